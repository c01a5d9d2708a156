#include "translator/constructs/loop_clauses.h"

#include "translator/constructs/carried_dependences.h"
#include "translator/directives/dialect.h"
#include "translator/model/invariant.h"

namespace dvm::constructs {
namespace {

using directives::Phrase;
using directives::Token;
using dvmh::Operation;
using model::Refusal;

const char* nameOf(Role role) {
    switch (role) {
    case Role::Index: return "a loop index";
    case Role::Private: return "private";
    case Role::Reduction: return "a reduction variable";
    case Role::Location: return "the location of a reduction";
    }
    model::brokenInvariant("the role {} has no name", static_cast<int>(role));
}

/// What the operation needs, or null if these values will do.
const char* unmetNeed(Operation operation, ValueKind values, dvmh::Language language) {
    const bool ordered = values == ValueKind::Integer || values == ValueKind::Real;
    switch (operation) {
    case Operation::All:
    case Operation::Any:
    case Operation::Sum:
    case Operation::Product: return ordered || values == ValueKind::Complex ? nullptr : "numbers";
    case Operation::Max:
    case Operation::Min: return ordered ? nullptr : "integers or reals";
    case Operation::And:
    case Operation::Or:
    case Operation::Xor:
        if (language == dvmh::Language::Fortran)
            return values == ValueKind::Logical ? nullptr : "logicals";
        return values == ValueKind::Integer ? nullptr : "integers";
    case Operation::Last: break;
    }
    model::brokenInvariant("no clause names the operation {}", static_cast<int>(operation));
}

} // namespace

const char* LoopClauses::roleOf(VariableId variable) const {
    const auto found = roles_.find(variable);
    return found != roles_.end() ? nameOf(found->second) : nullptr;
}

void LoopClauses::assignRole(const ListedVariable& variable, const Token& name, Role role) {
    const auto refuse = [&](std::string_view why) {
        throw Refusal{name.position, fmt::format("'{}' cannot be {}: {}", name.text, nameOf(role), why)};
    };
    if (const auto [known, isNew] = roles_.emplace(variable.id, role); !isNew)
        refuse(fmt::format("it is already {}", nameOf(known->second)));
    if (variable.distributed)
        refuse("it is distributed");
    if (variable.obstacle != nullptr)
        refuse(variable.obstacle);
}

void LoopClauses::addIndex(VariableId index, const Token& name) {
    assignRole({index}, name, Role::Index);
}

void LoopClauses::addCopies() {
    for (const directives::Private& clause : directive_.all<directives::Private>())
        addPrivate(clause.variable);
    for (const directives::Reduction& clause : directive_.all<directives::Reduction>())
        addReduction(clause);
}

/// An index may be listed too, and a variable may be listed twice.
void LoopClauses::addPrivate(Phrase name) {
    const std::optional<ListedVariable> variable = scope_.describe(name, Role::Private);
    if (!variable || roles_.contains(variable->id))
        return;
    assignRole(*variable, directive_.firstToken(name), Role::Private);
    scope_.declarePrivate(name);
}

void LoopClauses::addReduction(const directives::Reduction& clause) {
    const ListedVariable variable = scope_.describe(clause.variable, Role::Reduction).value();
    assignRole(variable, directive_.firstToken(clause.variable), Role::Reduction);
    checkOperation(clause, variable);
    if (clause.location)
        assignRole(scope_.describe(*clause.location, Role::Location).value(), directive_.firstToken(*clause.location),
                   Role::Location);
    model::Reduction reduction = scope_.declareReduction(clause);
    reduction.operation = clause.operation;
    reduction.locationCount = clause.location ? locationCount(clause, reduction) : 0;
    step_.reductions.push_back(reduction);
}

void LoopClauses::checkOperation(const directives::Reduction& clause, const ListedVariable& variable) const {
    const Token& name = directive_.firstToken(clause.variable);
    if (const char* need = unmetNeed(clause.operation, variable.values, directive_.dialect->language()))
        throw Refusal{name.position, fmt::format("the reduction '{}' needs {}, but '{}' has the type '{}'",
                                                 clause.keyword.text, need, name.text, variable.typeName)};
    if (variable.isArray && clause.location)
        throw Refusal{name.position, fmt::format("the reduction '{}' needs a scalar, but '{}' is an array",
                                                 clause.keyword.text, name.text)};
}

/// A count that is no constant stands for the whole location, which gives the serial result whatever its value.
long LoopClauses::locationCount(const directives::Reduction& clause, const model::Reduction& reduction) const {
    const long elements = reduction.locationCopy->type->size / reduction.location->type->size;
    const long count = clause.locationCount ? scope_.constant(*clause.locationCount).value_or(elements) : elements;
    if (count < 1 || count > elements)
        throw Refusal{directive_.positionOf(clause.locationCount.value_or(*clause.location)),
                      fmt::format("the length of the location '{}' must be from 1 to {}",
                                  directive_.spell(*clause.location), elements)};
    return count;
}

void LoopClauses::addDependences() {
    resolveDependences(directive_, scope_, [&](VariableId variable) { return roles_.contains(variable); }, step_);
}

std::vector<std::string> LoopClauses::headerWords() const {
    std::vector<std::string> words;
    const auto tag = [&](dvmh::HeaderClause clause) { words.push_back(std::to_string(static_cast<int>(clause))); };
    if (const std::vector<Phrase> sizes = directive_.get<directives::BlockShape>().sizes; !sizes.empty()) {
        tag(dvmh::HeaderClause::BlockShape);
        for (std::size_t axis = 0; axis < 3; ++axis)
            words.push_back(axis < sizes.size() ? scope_.integer(sizes[axis]) : "1");
    }
    if (directive_.has<directives::CarriedDependence>()) {
        tag(dvmh::HeaderClause::DependenceLengths);
        for (const Phrase length : directive_.dependenceLengths())
            words.push_back(scope_.integer(length));
    }
    tag(dvmh::HeaderClause::End);
    return words;
}

} // namespace dvm::constructs
