#include "translator/c/constructs/nest.h"

#include <fmt/format.h>

namespace dvm::c {
namespace {

using namespace clang;
using dvmh::Comparison;

/// The loop that is all of the statement, inside any braces. Null if there is none.
const ForStmt* loneLoop(const Stmt* statement) {
    if (const auto* attributed = dyn_cast<AttributedStmt>(statement))
        return loneLoop(attributed->getSubStmt());
    const auto* block = dyn_cast<CompoundStmt>(statement);
    if (block == nullptr)
        return dyn_cast<ForStmt>(statement);
    const auto isCode = [](const Stmt* inner) { return !isa<NullStmt>(inner); };
    return llvm::count_if(block->body(), isCode) == 1 ? loneLoop(*llvm::find_if(block->body(), isCode)) : nullptr;
}

const BinaryOperator* binaryIn(const Stmt* statement) {
    const auto* expression = dyn_cast_or_null<Expr>(statement);
    return expression != nullptr ? dyn_cast<BinaryOperator>(expression->IgnoreParenImpCasts()) : nullptr;
}

class NestReader {
public:
    explicit NestReader(const UnitLowering& unit) : unit_(unit) {}

    std::vector<NestLoop> read(const Marker& marker) {
        names_ = marker.directive.indexNames();
        const long depth = readDepth(marker);
        for (const Stmt* next = &marker.subject(); std::ssize(loops_) < depth;
             next = loops_.back().statement->getBody()) {
            const ForStmt* statement = loneLoop(next);
            if (statement == nullptr)
                refuse(marker.location,
                       fmt::format("the directive names {} loops, but loop {} holds something other than one for loop; "
                                   "parallel loops must be tightly nested",
                                   depth, loops_.size()));
            add(*statement);
        }
        return finish();
    }

    std::vector<NestLoop> read(llvm::ArrayRef<const Stmt*> statements) {
        takesAnyTest_ = true;
        for (const Stmt* statement : statements) {
            if (!isa<ForStmt>(statement))
                refuse(statement->getBeginLoc(), "a parallel loop cannot have attributes");
            add(*cast<ForStmt>(statement));
        }
        return finish();
    }

private:
    void add(const ForStmt& statement) {
        NestLoop& loop = loops_.emplace_back(NestLoop{&statement});
        readStart(loop);
        readTest(loop);
        readStep(loop);
        checkName(loop);
    }

    std::vector<NestLoop> finish() {
        for (const NestLoop& loop : loops_) {
            checkRectangular(loop);
            checkUnchanged(*loop.index);
        }
        return std::move(loops_);
    }

    [[noreturn]] void refuse(SourceLocation location, std::string message) const {
        unit_.reporter.refuse(location, std::move(message));
    }

    [[noreturn]] void refusePart(const NestLoop& loop, const Stmt* part, std::string message) const {
        refuse(part != nullptr ? part->getBeginLoc() : loop.statement->getForLoc(), std::move(message));
    }

    [[nodiscard]] long readDepth(const Marker& marker) const {
        const auto* counted = marker.directive.find<directives::LoopDepth>();
        const long depth = counted != nullptr ? constantOf(marker.expression(counted->count), unit_.ast).value_or(0)
                                              : std::ssize(names_);
        if (depth < 1 || depth > DVMH_MAX_DEPTH)
            refuse(marker.location,
                   fmt::format("the number of parallel loops must be a constant from 1 to {}", DVMH_MAX_DEPTH));
        return depth;
    }

    void readStart(NestLoop& loop) const {
        const Stmt* start = loop.statement->getInit();
        const auto* declaration = dyn_cast_or_null<DeclStmt>(start);
        if (declaration != nullptr && declaration->isSingleDecl()) {
            loop.index = dyn_cast<VarDecl>(declaration->getSingleDecl());
            loop.first = loop.index != nullptr ? loop.index->getInit() : nullptr;
            loop.declaresIndex = true;
        } else if (const BinaryOperator* assignment = binaryIn(start);
                   assignment && assignment->getOpcode() == BO_Assign) {
            loop.index = variableIn(assignment->getLHS());
            loop.first = assignment->getRHS();
        }
        if (loop.index == nullptr || loop.first == nullptr || isa<InitListExpr>(loop.first))
            refusePart(loop, start, "a parallel loop must start by setting one index, as in 'i = 0' or 'int i = 0'");
        const QualType type = loop.index->getType();
        if (!type->isIntegerType() || type->isBooleanType() || unit_.ast.getTypeSize(type) > 64)
            refusePart(loop, start,
                       fmt::format("the index '{}' of a parallel loop must be an integer of at most 64 bits, not '{}'",
                                   loop.index->getNameAsString(), type.getAsString()));
    }

    void readTest(NestLoop& loop) const {
        const BinaryOperator* test = binaryIn(loop.statement->getCond());
        BinaryOperatorKind operation = test != nullptr ? test->getOpcode() : BO_Comma;
        const bool reversed =
            takesAnyTest_ && test != nullptr && test->isComparisonOp() && variableIn(test->getRHS()) == loop.index;
        if (reversed)
            operation = BinaryOperator::reverseComparisonOp(operation);
        if (takesAnyTest_ && operation == BO_NE && matchStep(loop) && loop.step == nullptr)
            operation = loop.subtracts ? BO_GT : BO_LT;
        if (!BinaryOperator::isRelationalOp(operation) || (!reversed && variableIn(test->getLHS()) != loop.index))
            refusePart(loop, loop.statement->getCond(),
                       fmt::format("the test of a parallel loop must be '{} < limit', or the same with <=, > or >=",
                                   loop.index->getNameAsString()));
        static const std::map<BinaryOperatorKind, Comparison> comparisons = {{BO_LT, Comparison::Less},
                                                                             {BO_LE, Comparison::LessOrEqual},
                                                                             {BO_GT, Comparison::Greater},
                                                                             {BO_GE, Comparison::GreaterOrEqual}};
        loop.comparison = comparisons.at(operation);
        loop.limit = reversed ? test->getLHS() : test->getRHS();
    }

    /// Returns whether the step has one of the forms that are allowed.
    static bool matchStep(NestLoop& loop) {
        const Expr* step = loop.statement->getInc();
        if (const auto* unary = dyn_cast_or_null<UnaryOperator>(step != nullptr ? step->IgnoreParens() : nullptr)) {
            loop.subtracts = unary->isDecrementOp();
            return unary->isIncrementDecrementOp() && variableIn(unary->getSubExpr()) == loop.index;
        }
        const BinaryOperator* change = binaryIn(step);
        if (change == nullptr || variableIn(change->getLHS()) != loop.index)
            return false;
        if (change->getOpcode() == BO_Assign)
            change = binaryIn(change->getRHS());
        else if (!change->isCompoundAssignmentOp())
            return false;
        if (change == nullptr)
            return false;
        loop.subtracts = change->getOpcode() == BO_Sub || change->getOpcode() == BO_SubAssign;
        if (!loop.subtracts && change->getOpcode() != BO_Add && change->getOpcode() != BO_AddAssign)
            return false;
        const bool indexFirst = variableIn(change->getLHS()) == loop.index;
        loop.step = (indexFirst ? change->getRHS() : change->getLHS())->IgnoreImpCasts();
        return (indexFirst || (!loop.subtracts && variableIn(change->getRHS()) == loop.index)) &&
               loop.step->getType()->isIntegerType();
    }

    void readStep(NestLoop& loop) const {
        const Expr* step = loop.statement->getInc();
        if (!matchStep(loop))
            refusePart(
                loop, step,
                fmt::format("the step of a parallel loop must be '{0}++', '{0}--', '{0} += n' or '{0} -= n', with "
                            "an integer n",
                            loop.index->getNameAsString()));
        const std::optional<long> amount = loop.step != nullptr ? constantOf(*loop.step, unit_.ast) : 1;
        if (!amount)
            return;
        const long signedStep = loop.subtracts ? -*amount : *amount;
        loop.constantStep = signedStep;
        if (signedStep == 0 || (signedStep > 0) != model::Axis{nullptr, loop.comparison}.ascends())
            refusePart(loop, step,
                       fmt::format("the step of this parallel loop, {}, does not lead to its limit", signedStep));
    }

    void checkName(const NestLoop& loop) const {
        const std::string name = loop.index->getNameAsString();
        if (llvm::count_if(loops_, [&](const NestLoop& other) { return other.index->getName() == name; }) > 1)
            refusePart(loop, loop.statement->getInit(),
                       fmt::format("two loops of a parallel nest have the index '{}'", name));
        if (names_.empty())
            return;
        const directives::Token& named = names_[loops_.size() - 1];
        if (named.text != name)
            throw model::Refusal{named.position,
                                 fmt::format("the directive names '{}', but the index of loop {} is '{}'", named.text,
                                             loops_.size(), name)};
    }

    void checkRectangular(const NestLoop& loop) const {
        for (const Expr* part : loop.header())
            traverse(part, [&](const Stmt& inner) {
                const VarDecl* variable = isa<DeclRefExpr>(inner) ? variableIn(cast<Expr>(&inner)) : nullptr;
                const auto* owner =
                    llvm::find_if(llvm::ArrayRef(loops_), [&](const NestLoop& l) { return l.index == variable; });
                // The outermost loop may start from its index's current value.
                if (owner != llvm::ArrayRef(loops_).end() && (part != loops_[0].first || owner != loops_.data()))
                    refuse(
                        inner.getBeginLoc(),
                        fmt::format("the header of a parallel loop cannot depend on the index '{}': the nest must be "
                                    "rectangular; make fewer of its loops parallel",
                                    variable->getNameAsString()));
                return true;
            });
    }

    void checkUnchanged(const VarDecl& index) const {
        traverse(loops_.back().statement->getBody(), [&](const Stmt& inner) {
            const auto* binary = dyn_cast<BinaryOperator>(&inner);
            const auto* unary = dyn_cast<UnaryOperator>(&inner);
            if ((binary != nullptr && binary->isAssignmentOp() && variableIn(binary->getLHS()) == &index) ||
                (unary != nullptr && unary->isIncrementDecrementOp() && variableIn(unary->getSubExpr()) == &index))
                refuse(inner.getBeginLoc(), fmt::format("the body of a parallel loop cannot change its index '{}'",
                                                        index.getNameAsString()));
            return true;
        });
    }

    const UnitLowering& unit_;
    std::vector<directives::Token> names_;
    bool takesAnyTest_ = false;
    std::vector<NestLoop> loops_;
};

} // namespace

std::vector<const Expr*> NestLoop::header() const {
    return step != nullptr ? std::vector{first, limit, step} : std::vector{first, limit};
}

std::vector<NestLoop> readNest(const Marker& marker, const UnitLowering& unit) {
    return NestReader(unit).read(marker);
}

std::vector<NestLoop> readNest(llvm::ArrayRef<const Stmt*> loops, const UnitLowering& unit) {
    return NestReader(unit).read(loops);
}

} // namespace dvm::c
