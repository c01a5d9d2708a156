#include "compare/tools/flow/jumps.h"

namespace dvm::flow {
namespace {

using enum Statement::Kind;

std::set<int> labelsWithin(const Statement& outer) {
    std::set<int> labels;
    forEachStatement(outer, [&](const Statement& inner) {
        if (inner.label != 0 && &inner != &outer)
            labels.insert(inner.label);
    });
    return labels;
}

/// `loops` and `switches` count those around the statement that a jump may end without leaving.
bool leaves(const Statement& statement, int loops, int switches, const std::set<int>& labels) {
    if (statement.kind == Return || (statement.kind == Break && statement.depth > loops + switches) ||
        (statement.kind == Continue && statement.depth > loops) ||
        std::ranges::any_of(statement.targets, [&](int target) { return !labels.contains(target); }))
        return true;
    return std::ranges::any_of(statement.lists, [&](const Statements& list) {
        return std::ranges::any_of(list, [&](const Statement& inner) {
            return leaves(inner, loops + (isLoop(statement) ? 1 : 0), switches + (statement.isSwitch ? 1 : 0), labels);
        });
    });
}

} // namespace

bool canBeLeft(const Statement& statement) {
    return leaves(statement, 0, 0, labelsWithin(statement));
}

bool canBeCutShort(const Statement& loop) {
    return std::ranges::any_of(loop.lists.front(), canBeLeft);
}

bool canBeEntered(const Statement& statement, const WholeProgram& program) {
    const std::set<int> labels = labelsWithin(statement);
    if (labels.empty())
        return false;
    bool isEntered = false;
    for (const Statement& outer : program.routineOf(statement).procedure->body)
        forEachStatement(outer, [&](const Statement& jump) {
            isEntered |= std::ranges::any_of(jump.targets, [&](int target) { return labels.contains(target); }) &&
                         !program.isWithin(jump, statement);
        });
    return isEntered;
}

bool hasJumps(const Statement& statement) {
    const Statement::Kind kind = statement.kind;
    return statement.label != 0 || kind == Break || kind == Continue || kind == Return || kind == Stop ||
           kind == Jump || std::ranges::any_of(statement.lists, [](const Statements& list) {
               return std::ranges::any_of(list, hasJumps);
           });
}

} // namespace dvm::flow
