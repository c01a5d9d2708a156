#include "translator/fortran/flang/converter.h"

#include <flang/Evaluate/fold.h>
#include <flang/Semantics/tools.h>

#include <array>
#include <cstring>
#include <regex>

namespace dvm::fortran::flang {
namespace {

using Fortran::common::TypeCategory;
using semantics::Attr;

/// The constant's value; zero for the kinds that C has no type for.
template <int RealKind, class Real>
long double valueOf(const Real& real) {
    const std::array<std::uint64_t, 2> bits = {real.RawBits().ToUInt64(), real.RawBits().SHIFTR(64).ToUInt64()};
    std::conditional_t<RealKind == 4, float, std::conditional_t<RealKind == 8, double, long double>> value = 0;
    if constexpr (RealKind == 4 || RealKind == 8 || RealKind == 10)
        std::memcpy(&value, bits.data(), sizeof value);
    return value;
}

template <class T>
Number numberOf(const evaluate::Scalar<T>& value) {
    if constexpr (T::category == TypeCategory::Integer && T::kind == 16)
        return {static_cast<__int128_t>(__uint128_t{value.SHIFTR(64).ToUInt64()} << 64 | value.ToUInt64())};
    else if constexpr (T::category == TypeCategory::Integer)
        return {value.ToInt64()};
    else if constexpr (T::category == TypeCategory::Logical)
        return {value.IsTrue()};
    else if constexpr (T::category == TypeCategory::Real)
        return {0, valueOf<T::kind>(value)};
    else
        return {0, valueOf<T::kind>(value.REAL()), valueOf<T::kind>(value.AIMAG())};
}

/// The generic name of an intrinsic or of a procedure of the IEEE modules; nothing for other procedures.
std::optional<std::string> intrinsicNameOf(const evaluate::ProcedureDesignator& callee) {
    std::string name = callee.GetName();
    if (callee.GetSpecificIntrinsic() != nullptr)
        return name.rfind("__builtin_ieee_", 0) == 0 ? name.substr(name.find("ieee_")) : name;
    const semantics::Symbol& procedure = callee.GetSymbol()->GetUltimate();
    name = procedure.name().ToString();
    if (name.rfind("ieee_", 0) != 0 || !procedure.owner().IsModule() ||
        !procedure.owner().parent().IsIntrinsicModules())
        return std::nullopt;
    // The specific names end in the kinds of their arguments: ieee_rem_a8_a4.
    return std::regex_replace(name, std::regex("(_[ail][0-9]+)+$"), "");
}

} // namespace

/// Each overload converts one kind of Flang's nodes; the overload for the enclosing Expr then adds the type and rank.
class Converter::Visitor {
public:
    explicit Visitor(Converter& converter) : converter_(converter) {}

    template <class T>
    Expr* operator()(const evaluate::Expr<T>& x) {
        Expr* node = Fortran::common::visit(*this, x.u);
        if constexpr (evaluate::IsSpecificIntrinsicType<T> || std::is_same_v<T, evaluate::SomeDerived>) {
            node->type = converter_.type(x.GetType());
            node->rank = x.Rank();
        }
        return node;
    }

    template <class T>
    Expr* operator()(const evaluate::Constant<T>& x) {
        Expr* node = make(T::category == TypeCategory::Derived ? Expr::Kind::Array : Expr::Kind::Constant);
        node->shape.assign(x.shape().begin(), x.shape().end());
        if constexpr (T::category == TypeCategory::Derived) {
            for (const evaluate::StructureConstructorValues& values : x.values())
                node->operands.push_back(structure(values, x.GetType()));
            if (x.Rank() == 0)
                *node = *node->operands[0];
        } else if constexpr (T::category == TypeCategory::Character) {
            node->name.assign(x.values().begin(), x.values().end());
        } else {
            for (const auto& value : x.values())
                node->numbers.push_back(numberOf<T>(value));
        }
        return node;
    }

    Expr* operator()(const evaluate::StructureConstructor& x) { return structure(x.values(), x.GetType()); }

    template <class T>
    Expr* operator()(const evaluate::ArrayConstructor<T>& x) {
        return addValues<T>(make(Expr::Kind::Array), x);
    }

    template <class T>
    Expr* operator()(const evaluate::ImpliedDo<T>& x) {
        Expr* node = make(Expr::Kind::ImpliedLoop, {(*this)(x.lower()), (*this)(x.upper()), (*this)(x.stride())});
        node->name = x.name().ToString();
        return addValues<T>(node, x.values());
    }

    Expr* operator()(const evaluate::ImpliedDoIndex& x) { return named(Expr::Kind::ImpliedIndex, x.name.ToString()); }

    template <class T>
    Expr* operator()(const evaluate::Designator<T>& x) {
        return Fortran::common::visit(*this, x.u);
    }

    Expr* operator()(const evaluate::DataRef& x) { return Fortran::common::visit(*this, x.u); }
    Expr* operator()(const evaluate::SymbolRef& x) { return reference(make(Expr::Kind::Name), *x, x->Rank()); }

    Expr* operator()(const evaluate::Component& x) {
        return reference(make(Expr::Kind::Component, {(*this)(x.base())}), x.GetLastSymbol(), x.Rank());
    }

    Expr* operator()(const evaluate::NamedEntity& x) {
        return x.IsSymbol() ? (*this)(*x.UnwrapSymbolRef()) : (*this)(x.GetComponent());
    }

    Expr* operator()(const evaluate::ArrayRef& x) {
        Expr* node = make(Expr::Kind::Element, {(*this)(x.base())});
        node->type = node->operands[0]->type;
        node->rank = x.Rank();
        for (const evaluate::Subscript& subscript : x.subscript())
            node->operands.push_back(Fortran::common::visit(*this, subscript.u));
        return node;
    }

    Expr* operator()(const evaluate::IndirectSubscriptIntegerExpr& x) { return (*this)(x.value()); }

    Expr* operator()(const evaluate::Triplet& x) {
        return make(Expr::Kind::Triplet, {optional(x.GetLower()), optional(x.GetUpper()), (*this)(x.GetStride())});
    }

    Expr* operator()(const evaluate::ComplexPart& x) {
        const bool real = x.part() == evaluate::ComplexPart::Part::RE;
        return named(Expr::Kind::ComplexPart, real ? "re" : "im", {(*this)(x.complex())});
    }

    Expr* operator()(const evaluate::Substring& x) {
        const auto* parent = x.GetParentIf<evaluate::DataRef>();
        const auto last = x.upper();
        return named(Expr::Kind::Intrinsic, "substring",
                     {optional(parent), (*this)(x.lower()), last ? (*this)(*last) : nullptr});
    }

    Expr* operator()(const evaluate::DescriptorInquiry& x) {
        constexpr std::array names = {"lbound", "size", "stride", "rank", "len"};
        Expr* dimension = make(Expr::Kind::Constant);
        dimension->type = {Category::Integer, 4};
        dimension->numbers = {{x.dimension() + 1}};
        return named(Expr::Kind::Intrinsic, names.at(static_cast<std::size_t>(x.field())),
                     {(*this)(x.base()), dimension});
    }

    Expr* operator()(const evaluate::ProcedureRef& x) {
        const evaluate::ProcedureDesignator& callee = x.proc();
        const std::optional<std::string> intrinsic = intrinsicNameOf(callee);
        Expr* node = named(intrinsic ? Expr::Kind::Intrinsic : Expr::Kind::Call, intrinsic.value_or(callee.GetName()));
        // If the object's dynamic type is known, Flang has already replaced the binding with its procedure.
        if (const semantics::Symbol* target = intrinsic ? nullptr : &callee.GetSymbol()->GetUltimate()) {
            node->dispatched = target->has<semantics::ProcBindingDetails>();
            if ((node->dispatched || callee.GetComponent() == nullptr) && !target->attrs().test(Attr::DEFERRED))
                node->symbol = converter_.symbol(target);
        }
        for (const std::optional<evaluate::ActualArgument>& argument : x.arguments())
            node->operands.push_back(argument ? converter_.expression(argument->UnwrapExpr()) : nullptr);
        return node;
    }

    Expr* operator()(const evaluate::CoarrayRef& /*x*/) { return named(Expr::Kind::Unknown, "a coarray"); }
    Expr* operator()(const evaluate::TypeParamInquiry& /*x*/) { return named(Expr::Kind::Unknown, "a type parameter"); }
    Expr* operator()(const evaluate::BOZLiteralConstant& /*x*/) {
        return named(Expr::Kind::Unknown, "a typeless constant");
    }
    Expr* operator()(const evaluate::NullPointer& /*x*/) { return named(Expr::Kind::Intrinsic, "null"); }
    Expr* operator()(const evaluate::ProcedureDesignator& /*x*/) {
        return named(Expr::Kind::Unknown, "a procedure as a value");
    }

    Expr* operator()(const evaluate::Relational<evaluate::SomeType>& x) { return Fortran::common::visit(*this, x.u); }

    template <class Derived, class Result, class... Operands>
    Expr* operator()(const evaluate::Operation<Derived, Result, Operands...>& x) {
        Expr* node = named(Expr::Kind::Intrinsic, nameOf(x.derived()), {(*this)(x.left())});
        if constexpr (sizeof...(Operands) > 1)
            node->operands.push_back((*this)(x.right()));
        return node;
    }

    template <class T>
    const Expr* optional(const T* x) {
        return x != nullptr ? (*this)(*x) : nullptr;
    }

    Expr* make(Expr::Kind kind, std::vector<const Expr*> operands = {}) {
        Expr& node = converter_.program_.expressions.emplace_back();
        node.kind = kind;
        node.operands = std::move(operands);
        return &node;
    }

private:
    // clang-format off
    template <class T, TypeCategory From> static auto nameOf(const evaluate::Convert<T, From>&) { return "convert"; }
    template <class T> static auto nameOf(const evaluate::Parentheses<T>&) { return "()"; }
    template <class T> static auto nameOf(const evaluate::Negate<T>&) { return "negate"; }
    template <class T> static auto nameOf(const evaluate::Add<T>&) { return "+"; }
    template <class T> static auto nameOf(const evaluate::Subtract<T>&) { return "-"; }
    template <class T> static auto nameOf(const evaluate::Multiply<T>&) { return "*"; }
    template <class T> static auto nameOf(const evaluate::Divide<T>&) { return "/"; }
    template <class T> static auto nameOf(const evaluate::Power<T>&) { return "**"; }
    template <class T> static auto nameOf(const evaluate::RealToIntPower<T>&) { return "**"; }
    template <int K> static auto nameOf(const evaluate::Not<K>&) { return ".not."; }
    template <int K> static auto nameOf(const evaluate::Concat<K>&) { return "//"; }
    template <int K> static auto nameOf(const evaluate::SetLength<K>&) { return "set_length"; }
    template <int K> static auto nameOf(const evaluate::ComplexConstructor<K>&) { return "cmplx"; }
    // clang-format on

    template <int K>
    static auto nameOf(const evaluate::ComplexComponent<K>& x) {
        return x.isImaginaryPart ? "aimag" : "real";
    }

    template <class T>
    static auto nameOf(const evaluate::Extremum<T>& x) {
        return x.ordering == evaluate::Ordering::Greater ? "max" : "min";
    }

    template <int K>
    static auto nameOf(const evaluate::LogicalOperation<K>& x) {
        constexpr std::array names = {".and.", ".or.", ".eqv.", ".neqv.", ".not."};
        return names.at(static_cast<std::size_t>(x.logicalOperator));
    }

    template <class T>
    static auto nameOf(const evaluate::Relational<T>& x) {
        constexpr std::array names = {"<", "<=", "==", "/=", ">=", ">"};
        return names.at(static_cast<std::size_t>(x.opr));
    }

    Expr* named(Expr::Kind kind, std::string name, std::vector<const Expr*> operands = {}) {
        Expr* node = make(kind, std::move(operands));
        node->name = std::move(name);
        return node;
    }

    Expr* reference(Expr* node, const semantics::Symbol& original, int rank) {
        node->symbol = converter_.symbol(&original);
        node->type = node->symbol->type;
        node->rank = rank;
        return node;
    }

    template <class T>
    Expr* addValues(Expr* node, const evaluate::ArrayConstructorValues<T>& values) {
        for (const evaluate::ArrayConstructorValue<T>& value : values)
            node->operands.push_back(Fortran::common::visit(*this, value.u));
        return node;
    }

    Expr* structure(const evaluate::StructureConstructorValues& values, const evaluate::DynamicType& type) {
        Expr* node = make(Expr::Kind::Structure);
        node->type = converter_.type(type);
        for (const auto& [component, value] : values) {
            node->components.push_back(converter_.symbol(&*component));
            node->operands.push_back((*this)(value.value()));
        }
        return node;
    }

    Converter& converter_;
};

const Expr* Converter::expression(const evaluate::Expr<evaluate::SomeType>* typed) {
    Visitor visit(*this);
    return typed != nullptr ? visit(*typed) : visit.make(Expr::Kind::Unknown);
}

const Expr* Converter::call(const evaluate::ProcedureRef* typed) {
    return typed != nullptr ? Visitor(*this)(*typed) : expression(nullptr);
}

const Expr* Converter::bound(const semantics::Bound& limit) {
    return Visitor(*this).optional(limit.GetExplicit() ? &*limit.GetExplicit() : nullptr);
}

} // namespace dvm::fortran::flang
