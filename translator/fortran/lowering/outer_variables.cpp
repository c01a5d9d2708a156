#include "translator/fortran/lowering/outer_variables.h"

#include "translator/fortran/source/references.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace dvm::fortran {
namespace {

using Form = emit::HostVariable::Form;
using Kind = Expr::Kind;

constexpr const char* imported = "dvmh_imported";

bool isTransparent(const Expr& e) {
    return e.kind == Kind::Intrinsic && (e.name == "convert" || e.name == "()") &&
           e.operands[0]->type.category == Category::Integer;
}

/// Writes a path as Fortran, and gathers the conditions under which host code may follow it.
class PathSpeller {
public:
    PathSpeller(const ParsedSource& source, const Scope* scope) : source_(source), scope_(scope) {}

    emit::HostVariable describe(const Expr& path) {
        description_.designator = spell(path, true);
        description_.rank = path.rank;
        return description_;
    }

private:
    std::string spell(const Expr& e, bool leads = false) {
        if (const std::optional<long> value = constantOf(&e))
            return std::to_string(*value);
        switch (e.kind) {
        case Kind::Name: return guarded(*e.symbol, name(*e.symbol, leads));
        case Kind::Component: {
            const std::string base = spell(*e.operands[0], leads);
            return e.symbol->isParent ? base : guarded(*e.symbol, base + "%" + declaredName(*e.symbol, source_));
        }
        case Kind::Element: return element(e, leads);
        default: return isTransparent(e) ? spell(*e.operands[0]) : operation(e);
        }
    }

    std::string name(const Symbol& symbol, bool leads) {
        if (const std::optional<std::string> local = nameIn(scope_, symbol))
            return *local == symbol.name ? declaredName(symbol, source_) : *local;
        // The COMMON of a called procedure is found by the linker, so no host code names it.
        if (symbol.common != nullptr && (scope_ == nullptr || scope_->kind == Scope::Kind::Module))
            return declaredName(symbol, source_);
        if (!leads || symbol.owner->kind != Scope::Kind::Module)
            throw Unsupported{
                fmt::format("it uses a variable '{}' that cannot be named at the directive", symbol.name)};
        description_.use = fmt::format("use {}, only: {} => {}", symbol.owner->name, imported, symbol.name);
        return imported;
    }

    std::string guarded(const Symbol& symbol, const std::string& text) {
        if (symbol.optional)
            description_.guards.push_back(fmt::format("dvmh_present({})", text));
        if (symbol.allocatable || symbol.pointer)
            description_.guards.push_back(
                fmt::format("dvmh_{}({})", symbol.pointer ? "associated" : "allocated", text));
        return text;
    }

    /// The code may use the element only where its subscripts are valid.
    std::string element(const Expr& e, bool leads) {
        const std::string base = spell(*e.operands[0], leads);
        std::vector<std::string> subscripts;
        for (const Expr* subscript : llvm::drop_begin(e.operands)) {
            subscripts.push_back(spell(*subscript));
            if (!isOpenEnded(*e.operands[0]->symbol))
                description_.guards.push_back(
                    fmt::format("dvmh_lbound({0}, {1}) <= {2} .and. {2} <= dvmh_ubound({0}, {1})", base,
                                subscripts.size(), subscripts.back()));
        }
        return fmt::format("{}({})", base, fmt::join(subscripts, ","));
    }

    std::string operation(const Expr& e) {
        if (!isSpellable(e))
            throw Unsupported{"a subscript before a component is too intricate; compute it beforehand"};
        const auto operand = [&](const Expr& part) {
            const Expr* bare = &part;
            while (isTransparent(*bare))
                bare = bare->operands[0];
            const bool simple = isDesignator(*bare) || constantOf(bare) >= 0;
            return simple ? spell(part) : "(" + spell(part) + ")";
        };
        if (e.name == "negate")
            return "-" + operand(*e.operands[0]);
        const std::string left = operand(*e.operands[0]);
        return left + e.name + operand(*e.operands[1]);
    }

    const ParsedSource& source_;
    const Scope* scope_;
    emit::HostVariable description_;
};

/// Whether a private copy of the path's variable would hold a copy of the path too.
bool isCopyable(const Expr& path) {
    if (path.kind == Kind::Name)
        return !isOpenEnded(*path.symbol) && !path.symbol->pointer;
    return path.kind == Kind::Component && !isIndirect(*path.symbol) && !path.operands[0]->type.polymorphic &&
           isCopyable(*path.operands[0]);
}

bool mayBeStrided(const Symbol& symbol) {
    return symbol.rank > 0 && !isOpenEnded(symbol) &&
           (symbol.type.polymorphic || symbol.kind == Symbol::Kind::Association ||
            (!symbol.contiguous && (symbol.pointer || symbol.shape == Symbol::Shape::AssumedShape)));
}

/// Paths with subscripts, or a structure and its component, may be the same memory under two names.
model::Aliasing aliasingOfPath(const Expr& path) {
    if (path.kind == Kind::Name)
        return path.type.category == Category::Derived && path.rank == 0 ? model::Aliasing::Pointer
                                                                         : aliasingOf(*path.symbol);
    if (path.kind != Kind::Component || path.symbol->pointer || path.type.category == Category::Derived)
        return model::Aliasing::Pointer;
    const Expr* base = path.operands[0];
    while (base->kind == Kind::Component && !base->symbol->pointer)
        base = base->operands[0];
    const bool distinct = base->kind == Kind::Name && aliasingOf(*base->symbol) != model::Aliasing::Pointer;
    return distinct ? model::Aliasing::Object : model::Aliasing::Pointer;
}

} // namespace

model::Aliasing aliasingOf(const Symbol& variable) {
    if (variable.pointer || variable.equivalenced || variable.crayPointee ||
        variable.kind == Symbol::Kind::Association || (variable.target && variable.dummy))
        return model::Aliasing::Pointer;
    return variable.target ? model::Aliasing::Object : model::Aliasing::Exclusive;
}

const model::Variable* OuterVariables::get(const Expr& path, const Scope* scope) {
    return describe(path, scope, false);
}

const model::Variable* OuterVariables::getListed(const Expr& path, const Scope* scope) {
    return describe(path, scope, source_.dialect() != dvmh::Dialect::Dvmh && path.type.category != Category::Unknown);
}

std::optional<OuterVariables::StoredPointer> OuterVariables::storedPointerOf(const Expr& path, const Scope* scope) {
    if (path.kind != Kind::Component || !isIndirect(*path.symbol) || path.operands[0]->type.record == nullptr)
        return std::nullopt;
    const std::optional<model::Field> field = types_.fieldOf(*path.operands[0]->type.record, *path.symbol);
    if (!field)
        return std::nullopt;
    emit::HostVariable address = PathSpeller(source_, scope).describe(*path.operands[0]);
    address.form = Form::Spelled;
    address.words = {fmt::format("dvmh_loc({}) + {}_8", address.designator, field->offset)};
    return StoredPointer{static_cast<int>(field->type->size), std::move(address)};
}

const model::Variable* OuterVariables::describe(const Expr& path, const Scope* scope, bool anyScalar) {
    const Symbol& symbol = *path.symbol;
    emit::HostVariable description = PathSpeller(source_, scope).describe(path);
    model::Variable variable{description.designator, types_.layoutOf(path.type), true};
    variable.form = path.rank > 0 ? dvmh::Form::Array : dvmh::Form::Scalar;
    variable.rank = path.rank;
    variable.member = path.kind != Kind::Name;
    variable.aliasing = aliasingOfPath(path);
    variable.constant = symbol.intentIn && !symbol.pointer && path.type.category != Category::Derived;
    variable.copyable = isCopyable(path);
    variable.distributionKind = path.kind == Kind::Name && distributed_.of(&symbol) != nullptr
                                    ? dvmh::DistributionKind::Array
                                    : dvmh::DistributionKind::None;
    variable.strided = mayBeStrided(symbol) && variable.distributionKind == dvmh::DistributionKind::None;
    variable.allocatable =
        symbol.allocatable && !variable.strided && variable.distributionKind == dvmh::DistributionKind::None;

    const bool known = variable.type != nullptr && variable.type->size > 0;
    if (symbol.shape == Symbol::Shape::AssumedRank || path.rank != symbol.rank ||
        (!known && ((path.rank == 0 && !anyScalar) || variable.strided ||
                    variable.distributionKind != dvmh::DistributionKind::None || isOpenEnded(symbol))))
        throw Unsupported{fmt::format("it uses '{}', whose type or rank dvm does not know", variable.name)};
    if (known) {
        description.form = isOpenEnded(symbol) ? Form::OpenEnded : Form::Plain;
        description.form = variable.strided ? Form::Strided : description.form;
        description.mismatch = mismatchOf(path, description.designator, variable.type->size);
    } else {
        description.form = Form::Bytes;
        variable.type = build_.scalarType(model::TypeKind::Bytes, 1);
        variable.form = dvmh::Form::Array;
        variable.rank = 1;
    }
    const std::size_t earlier = entries_.size();
    const model::Variable* added = add(std::move(variable), path, scope, std::move(description));
    if (entries_.size() > earlier)
        entries_.back().storedPointer = storedPointerOf(path, scope);
    return added;
}

const model::Variable* OuterVariables::existenceOf(const Expr& path, const Scope* scope, bool present) {
    emit::HostVariable description = PathSpeller(source_, scope).describe(path);
    description.form = Form::Existence;
    if (present)
        description.guards.resize(1);
    model::Variable variable{fmt::format("{}({})", present ? "present" : "allocated", description.designator),
                             build_.indexType(), true, dvmh::Form::Array, 1};
    variable.member = true;
    return add(std::move(variable), path, scope, std::move(description));
}

const model::Variable* OuterVariables::shapeOf(const Expr& array, const Scope* scope) {
    emit::HostVariable description = PathSpeller(source_, scope).describe(array);
    description.form = Form::Shape;
    model::Variable variable{fmt::format("shape({})", description.designator), build_.indexType(), true,
                             dvmh::Form::Array, array.rank};
    variable.member = true;
    return add(std::move(variable), array, scope, std::move(description));
}

const model::Variable* OuterVariables::getTemplate(const DistributedNames::Entry& entry,
                                                   const std::vector<std::pair<std::string, std::string>>& bounds) {
    const model::Variable*& known = known_[{nullptr, entry.name}];
    if (known != nullptr)
        return known;
    model::Variable variable{entry.name, build_.scalarType(model::TypeKind::Bytes, 1), true, dvmh::Form::Array,
                             static_cast<int>(bounds.size())};
    variable.member = true;
    variable.distributionKind = dvmh::DistributionKind::Template;
    emit::HostVariable description{.form = Form::Spelled, .words = {emit::wordInFortran(entry.key())}};
    for (const auto& [lower, upper] : bounds)
        description.words.insert(description.words.end(), {lower, fmt::format("({}) - ({}) + 1", upper, lower)});
    known = &build_.newVariable(std::move(variable));
    entries_.push_back({known, nullptr, nullptr, std::move(description)});
    return known;
}

const model::Variable* OuterVariables::addRemoteCopy(const model::Variable* array) {
    model::Variable copy = *array;
    copy.distributionKind = dvmh::DistributionKind::Remote;
    copy.wholeDimensions = 0;
    Entry entry = entryOf(array);
    return entries_.emplace_back(std::move(entry)).variable = &build_.newVariable(std::move(copy));
}

const model::Variable* OuterVariables::add(model::Variable variable, const Expr& path, const Scope* scope,
                                           emit::HostVariable description) {
    const Symbol* root = rootOf(path);
    if (const std::size_t alias = variable.name.find(imported); alias != std::string::npos)
        variable.name.replace(alias, std::string_view(imported).size(), root->name);
    if (temporaries_.contains(root))
        variable.name = temporaries_.at(root);
    const model::Variable*& known = known_[{root, variable.name}];
    if (known == nullptr) {
        known = &build_.newVariable(std::move(variable));
        entries_.push_back({known, root, scope, std::move(description), path.symbol});
    }
    return known;
}

/// A test that gfortran gives the variable another size than we do. It is a constant, so it costs nothing.
std::string OuterVariables::mismatchOf(const Expr& path, const std::string& designator, long bytes) const {
    static const std::map<int, int> digitsOfReal = {{4, 24}, {8, 53}, {10, 64}, {16, 113}};
    const DataType& type = path.type;
    if (type.polymorphic || (type.category != Category::Derived && !source_.incomplete()))
        return "";
    if (type.category == Category::Integer)
        return fmt::format("dvmh_digits({}) /= {}", designator, (8 * bytes) - 1);
    if (type.category == Category::Real && digitsOfReal.contains(type.kind))
        return fmt::format("dvmh_digits({}) /= {}", designator, digitsOfReal.at(type.kind));
    return fmt::format("dvmh_storage_size({}, 8) /= {}_8", designator, 8 * bytes);
}

const OuterVariables::Entry& OuterVariables::entryOf(const model::Variable* variable) const {
    return *std::ranges::find(entries_, variable, &Entry::variable);
}

std::vector<const model::Variable*> OuterVariables::variables() const {
    std::vector<const model::Variable*> all;
    std::ranges::transform(entries_, std::back_inserter(all), &Entry::variable);
    return all;
}

std::vector<emit::HostVariable> OuterVariables::descriptions() const {
    std::vector<emit::HostVariable> all;
    std::ranges::transform(entries_, std::back_inserter(all), &Entry::description);
    return all;
}

emit::HostVariable describeOnHost(const Expr& path, const ParsedSource& source, const Scope* scope) {
    return PathSpeller(source, scope).describe(path);
}

bool isSpellable(const Expr& subscript) {
    constexpr std::array operators = {"+", "-", "*", "negate"};
    const bool known = isTransparent(subscript) || constantOf(&subscript) ||
                       (subscript.kind == Kind::Intrinsic && llvm::is_contained(operators, subscript.name)) ||
                       (isDesignator(subscript) && subscript.kind != Kind::ComplexPart);
    return known && llvm::all_of(subscript.operands, [](const Expr* part) { return isSpellable(*part); });
}

std::string declaredName(const Symbol& symbol, const ParsedSource& source) {
    const std::string spelled = symbol.declaration ? source.spell(*symbol.declaration) : "";
    return llvm::StringRef(spelled).equals_insensitive(symbol.name) ? spelled : symbol.name;
}

} // namespace dvm::fortran
