#include "translator/outline/inherited_reads.h"

#include "translator/outline/nodes.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

namespace dvm::outline {
namespace {

using Kind = Expression::Kind;

bool isSelection(const Expression& expression) {
    return expression.kind == Kind::Element || expression.kind == Kind::Member;
}

/// The variable that a designator, or an address within it, starts from; -1 for any other expression.
std::int64_t rootOf(const Expression& expression) {
    if (expression.kind == Kind::Variable)
        return expression.value;
    const bool leadsOn = isSelection(expression) || expression.kind == Kind::Address ||
                         expression.kind == Kind::Reinterpret ||
                         (expression.kind == Kind::Add && expression.type == Type::Pointer);
    return leadsOn ? rootOf(expression.operands[0]) : -1;
}

/// The operands that the expression itself may assign.
std::vector<const Expression*> assignedOperands(const Expression& expression, bool passesByReference) {
    std::vector<const Expression*> assigned;
    for (const Expression& operand : expression.operands) {
        const bool isTarget = &operand == expression.operands.data() &&
                              (expression.kind == Kind::Assign || expression.kind == Kind::Modify ||
                               expression.kind == Kind::Point || expression.kind == Kind::Address);
        const bool isPassed =
            isCall(expression) && (passesByReference || operand.type == Type::Array || operand.type == Type::Pointer);
        if ((isTarget || isPassed || expression.kind == Kind::Input) && rootOf(operand) >= 0)
            assigned.push_back(&operand);
    }
    return assigned;
}

/// Whether two designators of one variable differ in a member, or in a constant subscript.
bool areApart(const Expression& one, const Expression& other) {
    const auto selections = [](const Expression* designator) {
        std::vector<const Expression*> chain;
        for (; isSelection(*designator); designator = designator->operands.data())
            chain.insert(chain.begin(), designator);
        return chain;
    };
    const auto mayMeet = [](const Expression& a, const Expression& b) {
        return a.kind != Kind::Number || b.kind != Kind::Number || a.value == b.value;
    };
    const std::vector<const Expression*> ones = selections(&one);
    const std::vector<const Expression*> others = selections(&other);
    for (std::size_t level = 0; level < std::min(ones.size(), others.size()); ++level)
        if (ones[level]->kind == others[level]->kind &&
            (ones[level]->value != others[level]->value ||
             !std::ranges::equal(ones[level]->operands, others[level]->operands, mayMeet)))
            return true;
    return false;
}

/// The way that a path has taken at a branch, or whether it has entered a loop.
struct Decision {
    std::span<const Expression> conditions;
    std::size_t way = 0;

    [[nodiscard]] bool isOf(std::span<const Expression> others) const { return std::ranges::equal(conditions, others); }
};

/// Follows the paths through a loop's body on which one part of the variable is not assigned yet. A path takes the same
/// way at equal conditions.
class UnassignedPaths {
public:
    UnassignedPaths(const Expression& part, bool isArray, bool inFortran)
        : part_(part), isArray_(isArray), inFortran_(inFortran) {}

    /// Visits the statements. `depth` counts the branches and loops around them.
    void visit(const Statements& list, int depth);

    std::optional<int> readLine;
    bool isAlwaysRead = false; ///< Such a read stands under no condition.
    int assignments = 0;
    bool isAssignedInBranch = false;

private:
    using Path = std::vector<Decision>;
    using Paths = std::vector<Path>;

    static constexpr std::size_t mostPaths = 64;

    static void add(Paths& paths, Paths more);
    static Paths taking(Paths paths, std::span<const Expression> conditions, std::size_t way);
    [[nodiscard]] bool isPart(const Expression& designator) const;
    [[nodiscard]] bool dependsOnInnerIndex(std::span<const Expression> conditions) const;
    void followJump(const Statement& statement);
    void visitBranch(const Statement& branch, int depth);
    void visitLoop(const Statement& loop, int depth);
    void evaluate(const Expression& expression, int line, int depth, bool isStatement = false);
    void locate(const Expression& designator, int line, int depth);
    void assign(const Expression& target);

    const Expression& part_;
    bool isArray_;
    bool inFortran_;
    Paths paths_ = {Path()};
    std::vector<std::pair<bool, Paths>> exits_; ///< For each loop (true) or switch, the paths that jump to its end.
    std::map<int, Paths> atLabels_;
    std::vector<std::int64_t> innerIndices_;
    int branches_ = 0;
    bool hasJumped_ = false;
};

void UnassignedPaths::add(Paths& paths, Paths more) {
    std::ranges::move(more, std::back_inserter(paths));
    if (paths.size() > mostPaths)
        paths = {Path()};
}

UnassignedPaths::Paths UnassignedPaths::taking(Paths paths, std::span<const Expression> conditions, std::size_t way) {
    // Without its text, a condition has lost its operators.
    if (std::ranges::any_of(conditions, [](const Expression& condition) {
            return (condition.kind == Kind::Other || condition.kind == Kind::Choice) && condition.text.empty() &&
                   condition.value == 0;
        }))
        return paths;
    std::erase_if(paths, [&](const Path& path) {
        return std::ranges::any_of(path,
                                   [&](const Decision& made) { return made.isOf(conditions) && made.way != way; });
    });
    for (Path& path : paths)
        path.push_back({conditions, way});
    return paths;
}

bool UnassignedPaths::isPart(const Expression& designator) const {
    return rootOf(designator) == rootOf(part_) && !areApart(designator, part_);
}

bool UnassignedPaths::dependsOnInnerIndex(std::span<const Expression> conditions) const {
    return std::ranges::any_of(conditions, [&](const Expression& condition) {
        return anyPart(condition, [&](const Expression& part) {
            return part.kind == Kind::Variable && std::ranges::count(innerIndices_, part.value) > 0;
        });
    });
}

void UnassignedPaths::assign(const Expression& target) {
    if (isPart(target)) {
        paths_.clear();
        ++assignments;
        isAssignedInBranch |= branches_ > 0;
    }
    const auto isTarget = [&](const Expression& part) {
        return part.kind == Kind::Variable && part.value == rootOf(target);
    };
    for (Path& path : paths_)
        std::erase_if(path, [&](const Decision& made) {
            return std::ranges::any_of(made.conditions, [&](const Expression& one) { return anyPart(one, isTarget); });
        });
}

void UnassignedPaths::locate(const Expression& designator, int line, int depth) {
    for (const Expression& operand : designator.operands)
        if (&operand == designator.operands.data())
            locate(operand, line, depth);
        else
            evaluate(operand, line, depth);
}

void UnassignedPaths::evaluate(const Expression& expression, int line, int depth, bool isStatement) {
    if (expression.kind == Kind::Inquiry)
        return;
    if (expression.kind == Kind::Variable || isSelection(expression)) {
        locate(expression, line, depth);
        if (isPart(expression) && !paths_.empty()) {
            readLine = readLine.value_or(line);
            isAlwaysRead |= depth == 0 && !hasJumped_;
        }
        return;
    }
    const std::span operands(expression.operands);
    if (expression.kind == Kind::Choice && operands.size() == 3) {
        evaluate(operands[0], line, depth);
        const Paths before = std::exchange(paths_, {});
        Paths after;
        for (const std::size_t way : {0U, 1U}) {
            paths_ = taking(before, operands.first(1), way);
            evaluate(operands[1 + way], line, depth + 1);
            add(after, std::exchange(paths_, {}));
        }
        paths_ = std::move(after);
        return;
    }
    // A Fortran function is taken to read a scalar argument, and a subroutine to set it.
    const std::vector<const Expression*> assigned = assignedOperands(expression, inFortran_ && isStatement);
    for (const Expression& operand : operands)
        if (std::ranges::count(assigned, &operand) > 0 && expression.kind != Kind::Modify)
            locate(operand, line, depth);
        else
            evaluate(operand, line, depth + (expression.kind == Kind::Choice ? 1 : 0));
    for (const Expression* target : assigned)
        assign(*target);
}

void UnassignedPaths::visitBranch(const Statement& branch, int depth) {
    const Paths before = std::exchange(paths_, {});
    const int earlier = assignments;
    const bool hadJumped = std::exchange(hasJumped_, false);
    if (branch.isSwitch)
        exits_.emplace_back(false, Paths());
    ++branches_;
    Paths after;
    for (std::size_t way = 0; way < branch.lists.size(); ++way) {
        paths_ = taking(before, branch.expressions, way);
        visit(branch.lists[way], depth + 1);
        add(after, std::exchange(paths_, {}));
    }
    --branches_;
    if (branch.isSwitch) {
        add(after, std::move(exits_.back().second));
        exits_.pop_back();
    }
    paths_ = std::move(after);
    // A test of an inner loop's index only chooses elements.
    if (assignments > earlier && isArray_ && dependsOnInnerIndex(branch.expressions))
        paths_.clear();
    // A branch that decides nothing for the variable must not multiply the paths.
    if (assignments == earlier && !hasJumped_ && !paths_.empty() && branch.lists.size() > 1) {
        for (Path& path : paths_)
            std::erase_if(path,
                          [&](const Decision& made) { return made.conditions.data() == branch.expressions.data(); });
        const auto isSame = [](const Decision& a, const Decision& b) { return a.way == b.way && a.isOf(b.conditions); };
        Paths distinct;
        for (Path& path : paths_)
            if (std::ranges::none_of(distinct,
                                     [&](const Path& other) { return std::ranges::equal(path, other, isSame); }))
                distinct.push_back(std::move(path));
        paths_ = std::move(distinct);
    }
    hasJumped_ |= hadJumped;
}

void UnassignedPaths::visitLoop(const Statement& loop, int depth) {
    const bool isCounted = loop.kind == Statement::Kind::CountedLoop;
    const std::span limits = std::span(loop.expressions).subspan(isCounted ? 1 : 0);
    const bool isFixed = std::ranges::none_of(limits, [](const Expression& limit) {
        return anyPart(limit, [](const Expression& part) { return part.kind == Kind::Variable; });
    });
    if (isCounted)
        assign(loop.expressions[0]);
    innerIndices_.push_back(isCounted ? loop.expressions[0].value : -1);
    // An empty loop over an array's elements leaves none to be read. Other loops than counted ones are trusted to run.
    const bool mayBeEmpty = isCounted && !isFixed && !isArray_;
    Paths skipping = mayBeEmpty ? taking(paths_, limits, 0) : Paths();
    const int earlier = assignments;
    if (mayBeEmpty)
        paths_ = taking(std::move(paths_), limits, 1);
    exits_.emplace_back(true, Paths());
    visit(loop.lists[0], depth + 1);
    if (!isArray_ || assignments == earlier)
        add(paths_, std::move(exits_.back().second));
    add(paths_, std::move(skipping));
    exits_.pop_back();
    innerIndices_.pop_back();
}

void UnassignedPaths::followJump(const Statement& statement) {
    using enum Statement::Kind;
    for (const int label : statement.targets)
        add(atLabels_[label], paths_);
    const bool leaves = statement.kind == Break || statement.kind == Continue;
    int levels = leaves ? statement.depth : 0;
    for (auto exit = exits_.rbegin(); exit != exits_.rend() && levels > 0; ++exit)
        if ((exit->first || statement.kind == Break) && --levels == 0)
            add(exit->second, paths_);
    if (leaves || statement.kind == Return || statement.kind == Stop ||
        (statement.kind == Jump && statement.expressions.empty())) {
        paths_.clear();
        hasJumped_ |= !leaves || levels > 0;
    }
}

void UnassignedPaths::visit(const Statements& list, int depth) {
    using enum Statement::Kind;
    for (const Statement& statement : list) {
        if (statement.label != 0)
            add(paths_, std::exchange(atLabels_[statement.label], {}));
        for (const Expression& expression : std::span(statement.expressions).subspan(statement.kind == CountedLoop))
            evaluate(expression, statement.begin.line, depth, statement.kind == Simple);
        followJump(statement);
        if (statement.kind == Branch)
            visitBranch(statement, depth);
        else if (statement.kind == CountedLoop || statement.kind == Loop)
            visitLoop(statement, depth);
        else
            for (const Statements& inner : statement.lists)
                visit(inner, depth);
    }
}

template <class Test>
const Statement* findStatement(const Statements& list, const Test& test, bool entersParallelLoops = true) {
    for (const Statement& statement : list) {
        if (statement.isParallel && !entersParallelLoops)
            continue;
        if (test(statement))
            return &statement;
        for (const Statements& inner : statement.lists)
            if (const Statement* found = findStatement(inner, test, entersParallelLoops))
                return found;
    }
    return nullptr;
}

template <class Test>
bool anyPartOf(const Statement& statement, const Test& test) {
    return std::ranges::any_of(statement.expressions, [&](const Expression& whole) { return anyPart(whole, test); });
}

/// The body within the loops that one directive makes parallel, and within any others that only hold the next.
const Statements& innermostBody(const Statement& loop) {
    const Statements& body = loop.lists[0];
    const bool isNest = body.size() == 1 && body[0].kind == Statement::Kind::CountedLoop;
    return isNest ? innermostBody(body[0]) : body;
}

} // namespace

std::optional<int> findInheritedRead(const Statement& loop, const std::string& variable, const Procedure& procedure,
                                     const std::function<const Variable&(std::int64_t)>& variableOf) {
    const bool inFortran = !procedure.visible.empty();
    std::vector<const Expression*> parts;
    const auto collect = [&](const Expression& part) {
        const std::int64_t root = part.kind == Kind::Variable || isSelection(part) ? rootOf(part) : -1;
        const std::string_view name = root >= 0 ? std::string_view(variableOf(root).name) : "";
        if ((name == variable || (inFortran && boost::iequals(name, variable))) &&
            (part.type != Type::Array || inFortran) &&
            std::ranges::none_of(parts, [&](const Expression* known) { return *known == part; }))
            parts.push_back(&part);
        return false;
    };
    findStatement(loop.lists[0], [&](const Statement& statement) { return anyPartOf(statement, collect); });

    for (const Expression* part : parts) {
        const std::int64_t root = rootOf(*part);
        const bool isArray = anyPart(*part, [&](const Expression& one) { return one.type == Type::Array; });
        UnassignedPaths paths(*part, isArray, inFortran);
        paths.visit(innermostBody(loop), 0);
        if (!paths.readLine)
            continue;
        const auto assigns = [&](const Expression& expression) {
            return std::ranges::count(assignedOperands(expression, inFortran), root,
                                      [](const Expression* target) { return rootOf(*target); }) > 0;
        };
        const bool hasValue =
            variableOf(root).kind != Variable::Kind::Local ||
            findStatement(procedure.body, [&](const Statement& other) { return anyPartOf(other, assigns); }, false);
        if (hasValue || (paths.isAlwaysRead && paths.assignments == 1 && paths.isAssignedInBranch))
            return paths.readLine;
    }
    return std::nullopt;
}

std::optional<int> findInheritedRead(const Unit& unit, std::string_view file, int line, const std::string& variable) {
    const auto isLoop = [&](const Statement& statement) {
        return statement.isParallel && statement.directiveLine == line && !statement.lists.empty() &&
               unit.files[static_cast<std::size_t>(statement.file)].name == file;
    };
    for (const Procedure& procedure : unit.procedures)
        if (const Statement* loop = findStatement(procedure.body, isLoop))
            return findInheritedRead(*loop, variable, procedure, [&](std::int64_t number) -> const Variable& {
                return unit.variables[static_cast<std::size_t>(number)];
            });
    return std::nullopt;
}

std::string adviseOnInheritedRead(const std::string& variable, int line) {
    return fmt::format("line {} may read {} where the iteration has not assigned it, so it cannot be private yet; "
                       "assign it on every path first, or use a copy that each iteration makes",
                       line, variable);
}

} // namespace dvm::outline
