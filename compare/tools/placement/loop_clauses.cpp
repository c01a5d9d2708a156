#include "compare/tools/placement/loop_clauses.h"

#include "compare/tools/placement/region_footprints.h"
#include "translator/outline/inherited_reads.h"

#include <fmt/format.h>

namespace dvm::placement {
namespace {

using flow::Touch;

const Statement* parallelLoopAt(const Anchor& anchor, const flow::WholeProgram& program) {
    for (const Statement* statement : program.statementsAt(anchor.path, anchor.line))
        for (const Statement* at = statement; at != nullptr; at = program.siteOf(*at).parent) {
            // A combined construct is a region that holds its loop.
            const bool isCombined = at->kind == Statement::Kind::Region && !at->lists.empty() && !at->lists[0].empty();
            const Statement* loop = isCombined ? at->lists[0].data() : at;
            if (at->directiveLine == anchor.line && loop->isParallel && flow::isLoop(*loop))
                return loop;
        }
    return nullptr;
}

/// The reads and writes of the array in the loop's own text.
std::vector<const flow::Use*> accessesIn(const Statement& loop, const std::string& variable,
                                         sections::Context& context) {
    const flow::Expression* array = findArray(loop, variable, context.program);
    std::vector<const flow::Use*> accesses;
    flow::forEachStatement(loop, [&](const Statement& statement) {
        for (const flow::Use& use : context.effects.usesIn(statement)) {
            const std::optional<Footprint> element = sections::footprintOf(*use.expression, context.program);
            if (array != nullptr && element && !element->extents.empty() && use.call == nullptr &&
                use.listing == nullptr && context.algebra.isSame(element->array, *array))
                accesses.push_back(&use);
        }
    });
    return accesses;
}

/// Each of these returns advice if the clause is wrong for other input.
class ClauseCheck {
public:
    ClauseCheck(const Statement& loop, sections::Context& context) : loop_(loop), context_(context) {}

    std::string operator()(const remedy::Privatize& clause) const {
        const std::optional<int> line = outline::findInheritedRead(
            loop_, clause.variable, *context_.program.routineOf(loop_).procedure,
            [&](std::int64_t number) -> const outline::Variable& { return context_.program.variable(number); });
        return line ? outline::adviseOnInheritedRead(clause.variable, *line) : "";
    }

    /// A read belongs to an update if its statement also writes the array, as `if (x > most[k]) most[k] = x` does.
    std::string operator()(const remedy::Reduce& clause) const {
        const std::vector<const flow::Use*> accesses = accessesIn(loop_, clause.variable, context_);
        for (const flow::Use* read : accesses)
            if (read->touch == Touch::Read && std::ranges::none_of(accesses, [&](const flow::Use* write) {
                    return write->touch == Touch::Write &&
                           context_.program.isWithin(*write->statement, *read->statement);
                }))
                return fmt::format("a reduction clause would do for this run, but line {} may read the running value "
                                   "of {}; move that out of the loop",
                                   read->statement->begin.line, clause.variable);
        return "";
    }

    std::string operator()(remedy::OrderIterations& clause) const {
        const std::vector<const flow::Use*> accesses = accessesIn(loop_, clause.variable, context_);
        for (const flow::Use* write : accesses)
            for (const flow::Use* read : accesses)
                if (write->touch == Touch::Write && read->touch == Touch::Read && !lengthen(clause, *write, *read))
                    return fmt::format("the distance at which line {} reads {} depends on the input; declare the "
                                       "dependence with the greatest length that it can have",
                                       read->statement->begin.line, clause.variable);
        return "";
    }

    template <class Other>
    std::string operator()(const Other&) const {
        return "";
    }

private:
    [[nodiscard]] bool isConditional(const flow::Use& use) const {
        const Statement* at = use.statement;
        while (at != &loop_ && at->kind != Statement::Kind::Branch)
            at = context_.program.siteOf(*at).parent;
        return at != &loop_ || !use.isCertain;
    }

    /// Returns false if the input chooses the distance.
    bool lengthen(remedy::OrderIterations& clause, const flow::Use& write, const flow::Use& read) const {
        const std::vector<sections::Extent> written =
            sections::footprintOf(*write.expression, context_.program)->extents;
        const std::vector<sections::Extent> used = sections::footprintOf(*read.expression, context_.program)->extents;
        if (written.size() != clause.lengths.size() || used.size() != written.size())
            return true;
        const auto varies = [&](const flow::Expression& value) {
            return flow::overlap(context_.effects.changedBy(loop_), context_.effects.inputsOf(value));
        };
        for (std::size_t d = 0; d < written.size(); ++d) {
            const flow::Expression offset =
                context_.algebra.simplify(sections::operator-(used[d].first, written[d].first));
            if (flow::isAbsent(offset) || varies(offset) || !varies(written[d].first) ||
                (!clause.walks.empty() && clause.walks[d].index.empty()))
                continue;
            const std::optional<long> distance = context_.algebra.valueOf(context_.definitions.expand(offset, loop_));
            if (!distance)
                return false;
            std::int64_t& length = *distance < 0 ? clause.lengths[d].low : clause.lengths[d].high;
            if (isConditional(read))
                length = std::max<std::int64_t>(length, std::abs(*distance));
        }
        return true;
    }

    const Statement& loop_;
    sections::Context& context_;
};

} // namespace

bool proposesLoopClause(const Finding& finding) {
    return std::ranges::any_of(finding.remedies, [](const Remedy& remedy) {
        return std::holds_alternative<remedy::Privatize>(remedy.action) ||
               std::holds_alternative<remedy::Reduce>(remedy.action) ||
               std::holds_alternative<remedy::OrderIterations>(remedy.action);
    });
}

void checkLoopClauses(Finding& finding, sections::Context& context) {
    for (Remedy& remedy : finding.remedies) {
        const Statement* loop = parallelLoopAt(remedy.anchor, context.program);
        std::string advice = loop != nullptr ? std::visit(ClauseCheck(*loop, context), remedy.action) : "";
        if (advice.empty())
            continue;
        finding.advice = std::move(advice);
        finding.remedies.clear();
        return;
    }
}

} // namespace dvm::placement
