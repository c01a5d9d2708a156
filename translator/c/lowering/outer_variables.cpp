#include "translator/c/lowering/outer_variables.h"

#include "translator/c/lowering/aliasing.h"
#include "translator/c/source/record_layouts.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dvm::c {
namespace {

using namespace clang;
using dvmh::Form;

constexpr const char* unknown = "DVMH_UNKNOWN";

/// Whether the path ends at an anonymous member. Its name then ends in a separator, for the next member to follow.
bool endsAtAnonymousMember(const Path& path) {
    return path.name.ends_with('.') || path.name.ends_with('>');
}

std::optional<Path> follow(const Expr& expression, bool throughElements) {
    const Expr* bare = expression.IgnoreParenLValueCasts();
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(bare); element && throughElements)
        return follow(*element->getBase()->IgnoreParenImpCasts(), true);
    if (const auto* unary = dyn_cast<UnaryOperator>(bare); unary && throughElements && unary->getOpcode() == UO_Deref)
        return follow(*unary->getSubExpr()->IgnoreParenImpCasts(), true);
    if (const auto* reference = dyn_cast<DeclRefExpr>(bare)) {
        const auto* variable = dyn_cast<VarDecl>(reference->getDecl());
        return variable != nullptr ? std::optional(Path::of(*variable)) : std::nullopt;
    }
    const auto* member = dyn_cast<MemberExpr>(bare);
    std::optional<Path> path = member != nullptr ? follow(*member->getBase(), throughElements) : std::nullopt;
    if (!path)
        return std::nullopt;
    path->field = cast<FieldDecl>(member->getMemberDecl());
    if (path->field->isBitField() || path->field->getParent()->hasAttr<PackedAttr>() ||
        path->field->getParent()->hasAttr<MaxFieldAlignmentAttr>() || mayHaveReversedBytes(*path->field))
        return std::nullopt;
    if (member->isArrow())
        path->pointers.push_back(path->name);
    if (!endsAtAnonymousMember(*path))
        path->name += member->isArrow() ? "->" : ".";
    path->name += path->field->getName();
    path->type = member->getType();
    return path;
}

/// A last member that is an array of one element, or none, stands for as many as were allocated.
bool isFlexibleArrayMember(const Path& path, const ConstantArrayType& array) {
    return path.field != nullptr && path.field->getNextDeclInContext() == nullptr && array.getZExtSize() <= 1;
}

bool isVisibleAtFileScope(const VarDecl& variable) {
    return llvm::any_of(variable.redecls(), [](const VarDecl* other) { return !other->isLocalExternDecl(); });
}

} // namespace

std::string extentOf(const ArrayType& array, const std::string& row) {
    if (const auto* constant = dyn_cast<ConstantArrayType>(&array))
        return std::to_string(constant->getZExtSize());
    return isa<VariableArrayType>(array) ? fmt::format("sizeof {0}[0] ? sizeof {0} / sizeof {0}[0] : 0", row) : unknown;
}

Path Path::of(const VarDecl& variable) {
    return {variable.getCanonicalDecl(), variable.getNameAsString(), variable.getType()};
}

std::optional<Path> Path::of(const Expr& expression) {
    std::optional<Path> path = follow(expression, false);
    return path && !endsAtAnonymousMember(*path) ? path : std::nullopt;
}

std::optional<Path> Path::listed(const Expr& expression) {
    if (std::optional<Path> plain = of(expression))
        return plain;
    const std::optional<Path> path = follow(expression, true);
    if (!path)
        return std::nullopt;
    const Expr* bare = expression.IgnoreParenLValueCasts();
    Path whole{path->root, "", bare->getType(), isa<MemberExpr>(bare) ? path->field : nullptr};
    llvm::raw_string_ostream name(whole.name);
    bare->printPretty(name, nullptr, path->root->getASTContext().getPrintingPolicy());
    if (isa<UnaryOperator>(bare))
        whole.name = "(" + whole.name + ")";
    return whole;
}

std::string Path::unlessNull(const std::string& word) const {
    return pointers.empty() ? word : fmt::format("{} ? (dvmh_word){} : 0", fmt::join(pointers, " && "), word);
}

std::size_t Path::subscriptDepth() const {
    std::size_t depth = 0;
    for (QualType rest = type; rest->isPointerType() || rest->isArrayType(); ++depth)
        rest = rest->isPointerType() ? rest->getPointeeType() : rest->getAsArrayTypeUnsafe()->getElementType();
    return depth;
}

const model::Variable* OuterVariables::get(const Path& path) {
    const model::Variable*& known = known_[path.key()];
    return known != nullptr ? known : known = add(path, nullptr);
}

const model::Variable* OuterVariables::getPart(const Path& path, const Extent& extent) {
    const model::Variable*& known =
        known_[{path.root, fmt::format("{}[{}:{}]", path.name, extent.first, extent.length)}];
    return known != nullptr ? known : known = add(path, &extent);
}

const model::Variable* OuterVariables::getConstant(const std::string& expression) {
    const model::Variable*& known = known_[{nullptr, expression}];
    if (known != nullptr)
        return known;
    model::Variable constant{fmt::format("dvmh_value{}", variables_.size()), build_.indexType(), true};
    constant.constant = true;
    constant.aliasing = model::Aliasing::Exclusive;
    constants_ += fmt::format("const dvmh_word {} = (dvmh_word)({}); ", constant.name, expression);
    words_.emplace_back(1, "&" + constant.name);
    return known = variables_.emplace_back(&build_.newVariable(std::move(constant)));
}

const Path* OuterVariables::pathOf(const model::Variable& variable) const {
    const auto found = paths_.find(&variable);
    return found != paths_.end() ? &found->second : nullptr;
}

const model::Variable* OuterVariables::add(const Path& path, const Extent* part) {
    const dvmh::DistributionKind distributionKind =
        path.field == nullptr ? distributed.distributionKindOf(path.root) : dvmh::DistributionKind::None;
    if (distributionKind == dvmh::DistributionKind::Template)
        return addTemplate(*path.root, {});

    model::Variable variable{path.name};
    variable.outer = true;
    variable.fileScope = path.root->hasGlobalStorage() && !path.root->isStaticLocal();
    variable.member = path.field != nullptr;
    variable.aliasing = aliasingOf(*path.root, path.type, variable.member, !path.pointers.empty());
    variable.copyable = !path.type->isIncompleteType() && path.type->isConstantSizeType();
    variable.form = path.type->isArrayType() ? Form::Array : Form::Scalar;
    QualType element = path.type;
    std::vector<std::string> extents;
    const std::string host =
        distributionKind != dvmh::DistributionKind::None ? distributed.hostName(*path.root) : path.name;
    std::string row = host;
    if (element->isPointerType()) {
        variable.form = Form::Pointer;
        element = element->getPointeeType();
        extents.push_back(declaredExtentOf(path).value_or(unknown));
        row += "[0]";
    }
    for (const ArrayType* array = nullptr; (array = ast_.getAsArrayType(element)) != nullptr; row += "[0]") {
        const auto* constant = dyn_cast<ConstantArrayType>(array);
        const bool openEnded = extents.empty() && constant != nullptr && isFlexibleArrayMember(path, *constant);
        extents.push_back(openEnded ? unknown : extentOf(*array, row));
        element = array->getElementType();
    }
    variable.rank = static_cast<int>(extents.size());
    variable.type = types_.lower(element);
    if (variable.type == nullptr || variable.type->size == 0)
        variable.type = build_.scalarType(model::TypeKind::Bytes, 1);
    // The target of a pointer to const may still change under another name.
    variable.constant = element.isConstQualified() && variable.form != Form::Pointer && path.pointers.empty();
    // A declaration that has moved before its region has lost its `const`.
    variable.constant &= !path.root->hasLocalStorage() || !undivided.contains(path.root);

    variable.distributionKind = distributionKind;
    variable.form = distributionKind != dvmh::DistributionKind::None ? Form::Array : variable.form;

    emit::HostWords& words = words_.emplace_back(
        1, distributionKind != dvmh::DistributionKind::None ? host : addressWord(path, variable.form));
    for (const std::string& extent : extents)
        words.insert(words.end(), {"0", extent});
    if (part != nullptr) {
        variable.form = Form::Array;
        variable.copyable = false;
        words[0] = path.unlessNull(fmt::format("({} + ({}))", path.name, part->first));
        words[1] = part->first;
        words[2] = part->length;
    }
    const model::Variable* added = variables_.emplace_back(&build_.newVariable(std::move(variable)));
    paths_.emplace(added, path);
    return added;
}

const model::Variable* OuterVariables::addTemplate(const VarDecl& variable, const std::vector<std::string>& extents) {
    model::Variable made{variable.getNameAsString(), build_.scalarType(model::TypeKind::Bytes, 1), true, Form::Array,
                         static_cast<int>(extents.size())};
    made.distributionKind = dvmh::DistributionKind::Template;
    emit::HostWords& words = words_.emplace_back(1, made.name);
    for (const std::string& extent : extents)
        words.insert(words.end(), {"0", extent});
    return known_[{variable.getCanonicalDecl(), variable.getNameAsString()}] =
               variables_.emplace_back(&build_.newVariable(std::move(made)));
}

const model::Variable* OuterVariables::addRemoteCopy(const model::Variable* array) {
    model::Variable copy = *array;
    copy.distributionKind = dvmh::DistributionKind::Remote;
    copy.wholeDimensions = 0;
    emit::HostWords words = words_[std::ranges::find(variables_, array) - variables_.begin()];
    words_.push_back(std::move(words));
    return variables_.emplace_back(&build_.newVariable(std::move(copy)));
}

emit::HostWords OuterVariables::allWords() const {
    emit::HostWords all;
    for (const emit::HostWords& more : words_)
        llvm::append_range(all, more);
    return all;
}

std::string OuterVariables::addressWord(const Path& path, Form form) const {
    std::string word = path.unlessNull((form == Form::Scalar ? "&" : "") + path.name);
    if (declaredExtent_ || isVisibleAtFileScope(*path.root))
        return word;
    return fmt::format("__extension__({{ extern __typeof__({}) {}; (dvmh_word)({}); }})",
                       path.root->getType().getAsString(ast_.getPrintingPolicy()), path.root->getNameAsString(), word);
}

std::optional<std::string> OuterVariables::declaredExtentOf(const Path& path) const {
    const auto* parameter = dyn_cast<ParmVarDecl>(path.root);
    return parameter != nullptr && path.isWholeVariable() && declaredExtent_ ? declaredExtent_(*parameter)
                                                                             : std::nullopt;
}

} // namespace dvm::c
