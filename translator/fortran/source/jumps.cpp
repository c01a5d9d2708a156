#include "translator/fortran/source/jumps.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using Kind = Statement::Kind;

/// Finds each RETURN, and each EXIT or CYCLE whose target is not among the `enclosing` constructs.
void findEscapes(Statements statements, std::vector<const Statement*>& enclosing, const Statement* loop,
                 std::vector<const Statement*>& escapes) {
    for (const Statement& s : statements) {
        const auto isTarget = [&](const Statement* outer) {
            return s.name.empty() ? isLoop(*outer) : outer->name == s.name;
        };
        if (s.kind == Kind::Return ||
            ((s.kind == Kind::Exit || s.kind == Kind::Cycle) && llvm::none_of(enclosing, isTarget) &&
             (s.kind != Kind::Cycle || loop == nullptr || !isTarget(loop))))
            escapes.push_back(&s);
        enclosing.push_back(&s);
        for (const Statements inner : {Statements(s.body), Statements(s.otherwise)})
            findEscapes(inner, enclosing, loop, escapes);
        enclosing.pop_back();
    }
}

std::vector<const Statement*> escapesFrom(Statements part, const Statement* loop) {
    std::vector<const Statement*> enclosing;
    std::vector<const Statement*> escapes;
    findEscapes(part, enclosing, loop, escapes);
    return escapes;
}

/// A jump to a label across the boundary of some statements.
struct Crossing {
    const Statement* jump = nullptr;
    bool leaves = false;
};

/// The label `alsoInside` counts as inside the part, and the label `outside` does not.
Crossing findCrossing(Statements part, Statements whole, int alsoInside, int outside) {
    std::set<const Statement*> inside;
    std::set<int> labels = {alsoInside};
    bool jumps = false;
    forEachStatement(part, [&](const Statement& s) {
        inside.insert(&s);
        labels.insert({s.label, s.endLabel});
        jumps |= s.kind != Kind::Marker && !s.targets.empty();
    });
    labels.erase(0);
    labels.erase(outside);
    Crossing first;
    forEachStatement(jumps || !labels.empty() ? whole : Statements(), [&](const Statement& s) {
        for (const int target : s.targets)
            if (first.jump == nullptr && s.kind != Kind::Marker && inside.contains(&s) != labels.contains(target))
                first = {&s, inside.contains(&s)};
    });
    return first;
}

} // namespace

bool isClosed(Statements part, Statements whole, bool withoutFirstLabel) {
    return escapesFrom(part, nullptr).empty() &&
           findCrossing(part, whole, 0, withoutFirstLabel ? part[0].label : 0).jump == nullptr;
}

bool isJumpTarget(const Statement& statement, Statements whole) {
    bool found = false;
    forEachStatement(statement.label != 0 ? whole : Statements(), [&](const Statement& s) {
        found |= s.kind != Kind::Marker && llvm::is_contained(s.targets, statement.label);
    });
    return found;
}

std::vector<const Statement*> findExits(Statements part) {
    std::vector<const Statement*> exits = escapesFrom(part, nullptr);
    std::set<int> labels;
    forEachStatement(part, [&](const Statement& s) { labels.insert({s.label, s.endLabel}); });
    forEachStatement(part, [&](const Statement& s) {
        if (s.kind != Kind::Marker && llvm::any_of(s.targets, [&](int target) { return !labels.contains(target); }))
            exits.push_back(&s);
    });
    return exits;
}

void requireClosed(Statements part, Statements whole, const Statement* loop, std::string_view what,
                   const ParsedSource& source) {
    const auto refuse = [&](const Statement& jump, std::string_view how) {
        throw model::Refusal{source.position(jump.source.begin), fmt::format("{} {}", how, what)};
    };
    for (const Statement* escape : escapesFrom(part, loop)) {
        const std::string_view word = escape->kind == Kind::Exit ? "EXIT" : "CYCLE";
        refuse(*escape, fmt::format("{} cannot leave", escape->kind == Kind::Return ? "RETURN" : word));
    }
    if (const auto [jump, leaves] = findCrossing(part, whole, loop != nullptr ? loop->endLabel : 0, 0); jump != nullptr)
        refuse(*jump, leaves ? "a jump cannot leave" : "a jump cannot enter");
}

} // namespace dvm::fortran
