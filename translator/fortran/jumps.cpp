#include "translator/fortran/jumps.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using Kind = Statement::Kind;

/// The first RETURN, EXIT or CYCLE whose target is none of the constructs round it.
const Statement* findEscape(Statements statements, std::vector<const Statement*>& round, const Statement* loop) {
    for (const Statement& s : statements) {
        const auto isTarget = [&](const Statement* outer) {
            const bool isLoop =
                outer->kind == Kind::Do || outer->kind == Kind::DoWhile || outer->kind == Kind::Concurrent;
            return s.name.empty() ? isLoop : outer->name == s.name;
        };
        if (s.kind == Kind::Return ||
            ((s.kind == Kind::Exit || s.kind == Kind::Cycle) && llvm::none_of(round, isTarget) &&
             !(s.kind == Kind::Cycle && loop != nullptr && isTarget(loop))))
            return &s;
        round.push_back(&s);
        for (const Statements inner : {Statements(s.body), Statements(s.otherwise)})
            if (const Statement* escape = findEscape(inner, round, loop))
                return escape;
        round.pop_back();
    }
    return nullptr;
}

} // namespace

void requireClosed(Statements part, Statements whole, const Statement* loop, std::string_view what,
                   const ParsedSource& source) {
    const auto refuse = [&](const Statement& jump, std::string_view how) {
        throw model::Refusal{source.position(jump.source.begin), fmt::format("{} {}", how, what)};
    };
    std::vector<const Statement*> round;
    if (const Statement* escape = findEscape(part, round, loop)) {
        const std::string_view word = escape->kind == Kind::Exit ? "EXIT" : "CYCLE";
        refuse(*escape, fmt::format("{} cannot leave", escape->kind == Kind::Return ? "RETURN" : word));
    }

    std::set<const Statement*> inside;
    std::set<int> labels = {loop != nullptr ? loop->endLabel : 0};
    forEachStatement(part, [&](const Statement& s) {
        inside.insert(&s);
        labels.insert({s.label, s.endLabel});
    });
    forEachStatement(whole, [&](const Statement& s) {
        for (const int target : s.targets)
            if (s.kind != Kind::Marker && inside.contains(&s) != labels.contains(target))
                refuse(s, inside.contains(&s) ? "a jump cannot leave" : "a jump cannot enter");
    });
}

} // namespace dvm::fortran
