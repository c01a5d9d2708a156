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
using Kind = Expr::Kind;
using Flag = semantics::Symbol::Flag;

Category categoryOf(TypeCategory category) {
    switch (category) {
    case TypeCategory::Integer: return Category::Integer;
    case TypeCategory::Real: return Category::Real;
    case TypeCategory::Complex: return Category::Complex;
    case TypeCategory::Character: return Category::Character;
    case TypeCategory::Logical: return Category::Logical;
    case TypeCategory::Derived: return Category::Derived;
    }
    return Category::Unknown;
}

/// Zero for the kinds that C has no type for.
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

/// Where the text that begins at `from` ends: at a comma outside brackets, or with its line.
const char* endOfEntity(const char* from) {
    for (int depth = 0; *from != '\n' && (depth > 0 || *from != ','); ++from)
        depth += static_cast<int>(*from == '(' || *from == '[') - static_cast<int>(*from == ')' || *from == ']');
    return from;
}

/// The generic name of an intrinsic or of a procedure of the IEEE modules; nothing for any other.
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

/// Each overload makes the node for one of Flang's; the Expr round it then supplies the type and the rank.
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
        Expr* node = make(T::category == TypeCategory::Derived ? Kind::Array : Kind::Constant);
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
        return addValues<T>(make(Kind::Array), x);
    }

    template <class T>
    Expr* operator()(const evaluate::ImpliedDo<T>& x) {
        Expr* node = make(Kind::ImpliedLoop, {(*this)(x.lower()), (*this)(x.upper()), (*this)(x.stride())});
        node->name = x.name().ToString();
        return addValues<T>(node, x.values());
    }

    Expr* operator()(const evaluate::ImpliedDoIndex& x) { return named(Kind::ImpliedIndex, x.name.ToString()); }

    template <class T>
    Expr* operator()(const evaluate::Designator<T>& x) {
        return Fortran::common::visit(*this, x.u);
    }

    Expr* operator()(const evaluate::DataRef& x) { return Fortran::common::visit(*this, x.u); }
    Expr* operator()(const evaluate::SymbolRef& x) { return reference(make(Kind::Name), *x, x->Rank()); }

    Expr* operator()(const evaluate::Component& x) {
        return reference(make(Kind::Component, {(*this)(x.base())}), x.GetLastSymbol(), x.Rank());
    }

    Expr* operator()(const evaluate::NamedEntity& x) {
        return x.IsSymbol() ? (*this)(*x.UnwrapSymbolRef()) : (*this)(x.GetComponent());
    }

    Expr* operator()(const evaluate::ArrayRef& x) {
        Expr* node = make(Kind::Element, {(*this)(x.base())});
        node->type = node->operands[0]->type;
        node->rank = x.Rank();
        for (const evaluate::Subscript& subscript : x.subscript())
            node->operands.push_back(Fortran::common::visit(*this, subscript.u));
        return node;
    }

    Expr* operator()(const evaluate::IndirectSubscriptIntegerExpr& x) { return (*this)(x.value()); }

    Expr* operator()(const evaluate::Triplet& x) {
        return make(Kind::Triplet, {optional(x.GetLower()), optional(x.GetUpper()), (*this)(x.GetStride())});
    }

    Expr* operator()(const evaluate::ComplexPart& x) {
        const bool real = x.part() == evaluate::ComplexPart::Part::RE;
        return named(Kind::ComplexPart, real ? "re" : "im", {(*this)(x.complex())});
    }

    Expr* operator()(const evaluate::Substring& x) {
        const auto* parent = x.GetParentIf<evaluate::DataRef>();
        const auto last = x.upper();
        return named(Kind::Intrinsic, "substring",
                     {optional(parent), (*this)(x.lower()), last ? (*this)(*last) : nullptr});
    }

    Expr* operator()(const evaluate::DescriptorInquiry& x) {
        constexpr std::array names = {"lbound", "size", "stride", "rank", "len"};
        Expr* dimension = make(Kind::Constant);
        dimension->type = {Category::Integer, 4};
        dimension->numbers = {{x.dimension() + 1}};
        return named(Kind::Intrinsic, names.at(static_cast<std::size_t>(x.field())), {(*this)(x.base()), dimension});
    }

    Expr* operator()(const evaluate::ProcedureRef& x) {
        const evaluate::ProcedureDesignator& callee = x.proc();
        const std::optional<std::string> intrinsic = intrinsicNameOf(callee);
        Expr* node = named(intrinsic ? Kind::Intrinsic : Kind::Call, intrinsic.value_or(callee.GetName()));
        // Where the object's type is certain, Flang has put the procedure in place of its binding.
        if (const semantics::Symbol* target = intrinsic ? nullptr : &callee.GetSymbol()->GetUltimate()) {
            node->dispatched = target->has<semantics::ProcBindingDetails>();
            if ((node->dispatched || callee.GetComponent() == nullptr) && !target->attrs().test(Attr::DEFERRED))
                node->symbol = converter_.symbol(target);
        }
        for (const std::optional<evaluate::ActualArgument>& argument : x.arguments())
            node->operands.push_back(argument ? converter_.expression(argument->UnwrapExpr()) : nullptr);
        return node;
    }

    Expr* operator()(const evaluate::CoarrayRef& /*x*/) { return named(Kind::Unknown, "a coarray"); }
    Expr* operator()(const evaluate::TypeParamInquiry& /*x*/) { return named(Kind::Unknown, "a type parameter"); }
    Expr* operator()(const evaluate::BOZLiteralConstant& /*x*/) { return named(Kind::Unknown, "a typeless constant"); }
    Expr* operator()(const evaluate::NullPointer& /*x*/) { return named(Kind::Intrinsic, "null"); }
    Expr* operator()(const evaluate::ProcedureDesignator& /*x*/) {
        return named(Kind::Unknown, "a procedure as a value");
    }

    Expr* operator()(const evaluate::Relational<evaluate::SomeType>& x) { return Fortran::common::visit(*this, x.u); }

    template <class Derived, class Result, class... Operands>
    Expr* operator()(const evaluate::Operation<Derived, Result, Operands...>& x) {
        Expr* node = named(Kind::Intrinsic, nameOf(x.derived()), {(*this)(x.left())});
        if constexpr (sizeof...(Operands) > 1)
            node->operands.push_back((*this)(x.right()));
        return node;
    }

    template <class T>
    const Expr* optional(const T* x) {
        return x != nullptr ? (*this)(*x) : nullptr;
    }

    Expr* make(Kind kind, std::vector<const Expr*> operands = {}) {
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

    Expr* named(Kind kind, std::string name, std::vector<const Expr*> operands = {}) {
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
        Expr* node = make(Kind::Structure);
        node->type = converter_.type(type);
        for (const auto& [component, value] : values) {
            node->components.push_back(converter_.symbol(&*component));
            node->operands.push_back((*this)(value.value()));
        }
        return node;
    }

    Converter& converter_;
};

Converter::Converter(semantics::SemanticsContext& context, parser::CharBlock cooked, Program& program)
    : context_(context), cooked_(cooked), program_(program) {
    for (const parser::Message& message : context.messages().messages())
        if (const auto range = message.GetProvenanceRange(context.allCookedSources()); range && message.IsFatal())
            errors_.insert(range->start());
}

const Expr* Converter::expression(const evaluate::Expr<evaluate::SomeType>* typed) {
    Visitor visit(*this);
    return typed != nullptr ? visit(*typed) : visit.make(Kind::Unknown);
}

const Expr* Converter::call(const evaluate::ProcedureRef* typed) {
    return typed != nullptr ? Visitor(*this)(*typed) : expression(nullptr);
}

Span Converter::span(parser::CharBlock source) const {
    const auto begin = static_cast<std::size_t>(source.begin() - cooked_.begin());
    return {begin, begin + source.size()};
}

Scope& Converter::scope(const semantics::Scope& original) {
    Scope*& known = scopes_[&original];
    if (known != nullptr)
        return *known;
    Scope& scope = *(known = &program_.scopes.emplace_back());
    if (original.IsTopLevel())
        return scope;
    switch (original.kind()) {
    case semantics::Scope::Kind::Module: scope.kind = Scope::Kind::Module; break;
    case semantics::Scope::Kind::MainProgram: scope.kind = Scope::Kind::Main; break;
    case semantics::Scope::Kind::Subprogram: scope.kind = Scope::Kind::Procedure; break;
    default: scope.kind = Scope::Kind::Construct; break;
    }
    scope.name = original.GetName().value_or(parser::CharBlock()).ToString();
    scope.parent = &this->scope(original.parent());
    return scope;
}

const Scope* Converter::scopeAt(parser::CharBlock source) {
    const semantics::Scope& innermost = context_.FindScope(source);
    for (const auto* next = &innermost; !next->IsTopLevel() && named_.insert(next).second; next = &next->parent())
        for (const auto& [name, original] : *next)
            scope(*next).names.emplace(name.ToString(), symbol(&*original));
    return &scope(innermost);
}

const Symbol* Converter::ownerOfScopeAt(parser::CharBlock source) {
    return symbol(context_.FindScope(source).symbol());
}

void Converter::addOverrides(const semantics::Scope& outer) {
    for (const semantics::Scope& inner : outer.children()) {
        addOverrides(inner);
        if (!inner.IsDerivedType() || inner.symbol() == nullptr)
            continue;
        for (const auto& [name, binding] : inner) {
            bool inaccessible = false;
            const semantics::Symbol* inherited = semantics::FindOverriddenBinding(*binding, inaccessible);
            if (inherited != nullptr && symbol(inherited) != symbol(&*binding))
                program_.overrides.push_back({symbol(inherited), inner.symbol()->name().ToString()});
        }
    }
}

DataType Converter::type(const std::optional<evaluate::DynamicType>& original) {
    if (!original || original->IsTypelessIntrinsicArgument())
        return {};
    DataType type{categoryOf(original->category())};
    type.polymorphic = original->IsPolymorphic();
    if (type.category != Category::Derived)
        type.kind = original->kind();
    else if (!original->IsUnlimitedPolymorphic())
        type.record = record(original->GetDerivedTypeSpec());
    if (type.category == Category::Character)
        type.length = original->knownLength().value_or(-1);
    return type;
}

const Record* Converter::record(const semantics::DerivedTypeSpec& spec) {
    const semantics::Scope* members = spec.typeSymbol().scope();
    const auto* details = spec.typeSymbol().detailsIf<semantics::DerivedTypeDetails>();
    if (members == nullptr || details == nullptr)
        return nullptr;
    const Record*& known = records_[members];
    if (known != nullptr)
        return known;
    Record& record = program_.records.emplace_back(Record{spec.typeSymbol().name().ToString()});
    known = &record;
    record.parameterized = !details->paramNames().empty();
    const std::string assignment = "assignment(=)";
    record.finalized = semantics::IsFinalizable(spec) != nullptr;
    record.assignsItself = members->find(parser::CharBlock(assignment)) != members->end();
    for (const parser::CharBlock name : details->componentNames())
        if (const auto found = members->find(name); found != members->end())
            record.components.push_back(symbol(&*found->second));
    return &record;
}

const Common* Converter::common(const semantics::Symbol& original) {
    const Common*& known = commons_[&original];
    if (known != nullptr)
        return known;
    Common& common = program_.commons.emplace_back(Common{original.name().ToString()});
    known = &common;
    if (const std::string* name = original.GetBindName())
        common.bindName = *name;
    for (const auto& member : original.get<semantics::CommonBlockDetails>().objects())
        common.members.push_back(symbol(&*member));
    return &common;
}

const Symbol* Converter::symbol(const semantics::Symbol* original) {
    if (original == nullptr)
        return nullptr;
    const semantics::Symbol& ultimate = original->GetUltimate();
    if (const auto* binding = ultimate.detailsIf<semantics::ProcBindingDetails>())
        return symbol(&binding->symbol());
    const Symbol*& known = symbols_[&ultimate];
    if (known != nullptr)
        return known;
    Symbol& symbol = program_.symbols.emplace_back();
    known = &symbol;

    symbol.name = ultimate.name().ToString();
    if (cooked_.Contains(ultimate.name()))
        symbol.declaration = span(ultimate.name());
    symbol.owner = &scope(ultimate.owner());
    symbol.allocatable = ultimate.attrs().test(Attr::ALLOCATABLE);
    symbol.pointer = ultimate.attrs().test(Attr::POINTER);
    symbol.optional = ultimate.attrs().test(Attr::OPTIONAL);
    symbol.dummy = semantics::IsDummy(ultimate);
    symbol.implicit = ultimate.test(Flag::Implicit);
    if (ultimate.has<semantics::ObjectEntityDetails>() || ultimate.has<semantics::AssocEntityDetails>() ||
        ultimate.has<semantics::EntityDetails>())
        describeObject(ultimate, symbol);
    else if (ultimate.has<semantics::SubprogramDetails>() || ultimate.has<semantics::ProcEntityDetails>())
        describeProcedure(ultimate, symbol);
    return &symbol;
}

void Converter::describeObject(const semantics::Symbol& original, Symbol& symbol) {
    symbol.kind = original.attrs().test(Attr::PARAMETER) ? Symbol::Kind::Constant : Symbol::Kind::Variable;
    symbol.rank = original.Rank();
    symbol.byValue = original.attrs().test(Attr::VALUE);
    symbol.contiguous = original.attrs().test(Attr::CONTIGUOUS);
    symbol.intentIn = original.attrs().test(Attr::INTENT_IN);
    symbol.intentOut = original.attrs().test(Attr::INTENT_OUT);
    symbol.target = original.attrs().test(Attr::TARGET);
    symbol.crayPointee = original.test(Flag::CrayPointee);
    symbol.inNamelist = original.test(Flag::InNamelist);
    symbol.isParent = original.test(Flag::ParentComp);
    symbol.isResult = original.IsFuncResult();
    symbol.saved = semantics::IsSaved(original);
    symbol.equivalenced = semantics::FindEquivalenceSet(original) != nullptr;
    if (!context_.HasError(original) && !hasFaultyDeclaration(original))
        symbol.type = type(evaluate::DynamicType::From(original));

    if (const auto* association = original.detailsIf<semantics::AssocEntityDetails>()) {
        symbol.kind = Symbol::Kind::Association;
        symbol.value = expression(association->expr() ? &*association->expr() : nullptr);
    }
    const auto* object = original.detailsIf<semantics::ObjectEntityDetails>();
    if (object == nullptr)
        return;
    symbol.coarray = object->IsCoarray();
    if (object->commonBlock() != nullptr)
        symbol.common = common(*object->commonBlock());
    if (object->init())
        symbol.value = expression(&*object->init());
    const auto bound = [&](const semantics::Bound& limit) {
        return Visitor(*this).optional(limit.GetExplicit() ? &*limit.GetExplicit() : nullptr);
    };
    for (const semantics::ShapeSpec& dimension : object->shape())
        symbol.bounds.push_back({bound(dimension.lbound()), bound(dimension.ubound())});
    if (object->IsAssumedRank())
        symbol.shape = Symbol::Shape::AssumedRank;
    else if (symbol.rank > 0 && (symbol.allocatable || symbol.pointer))
        symbol.shape = Symbol::Shape::Deferred;
    else if (object->IsAssumedShape())
        symbol.shape = Symbol::Shape::AssumedShape;
    else if (semantics::IsAssumedSizeArray(original))
        symbol.shape = Symbol::Shape::AssumedSize;
}

void Converter::describeProcedure(const semantics::Symbol& original, Symbol& symbol) {
    symbol.kind = Symbol::Kind::Procedure;
    symbol.implicitlyExternal = original.owner().IsGlobal() || original.implicitAttrs().test(Attr::EXTERNAL);
    if (const std::string* name = original.GetBindName())
        symbol.bindName = *name;
    const auto* details = original.detailsIf<semantics::SubprogramDetails>();
    if (details == nullptr) {
        symbol.type = type(evaluate::DynamicType::From(original));
        return;
    }
    symbol.hasInterface = true;
    symbol.elemental = original.attrs().test(Attr::ELEMENTAL);
    symbol.pure = original.attrs().test(Attr::PURE) || (symbol.elemental && !original.attrs().test(Attr::IMPURE));
    symbol.recursive = original.attrs().test(Attr::RECURSIVE);
    // An interface body that describes an external procedure does not make it one of its module.
    if (details->isInterface() && !original.attrs().test(Attr::MODULE))
        symbol.owner = &scope(context_.globalScope());
    for (const semantics::Symbol* dummy : details->dummyArgs())
        symbol.dummies.push_back(this->symbol(dummy));
    if (details->isFunction())
        symbol.result = this->symbol(&details->result());
    if (original.test(Flag::StmtFunction)) {
        symbol.kind = Symbol::Kind::StatementFunction;
        symbol.value = expression(details->stmtFunction() ? &*details->stmtFunction() : nullptr);
    }
}

/// Flang goes on with a default where a kind or a bound is in error.
bool Converter::hasFaultyDeclaration(const semantics::Symbol& original) const {
    const parser::CookedSource* source = errors_.empty() ? nullptr : context_.allCookedSources().Find(original.name());
    if (source == nullptr || original.test(Flag::Implicit) || original.has<semantics::AssocEntityDetails>())
        return false;
    const auto hasError = [&](const char* begin, const char* last) {
        const auto from = source->GetProvenanceRange(parser::CharBlock(begin));
        const auto to = source->GetProvenanceRange(parser::CharBlock(last));
        return from && to && errors_.lower_bound(from->start()) != errors_.upper_bound(to->start()) &&
               from->start() <= to->start();
    };
    const char* name = original.name().begin();
    const std::string_view before(source->AsCharBlock().begin(), name - source->AsCharBlock().begin());
    const std::string_view line = before.substr(before.find_last_of(";\n") + 1);
    const std::string_view attributes = line.substr(0, line.find("::"));
    return (!attributes.empty() && hasError(attributes.data(), &attributes.back())) ||
           hasError(name, endOfEntity(name) - 1);
}

} // namespace dvm::fortran::flang
