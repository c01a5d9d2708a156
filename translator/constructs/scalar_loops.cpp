#include "translator/constructs/scalar_loops.h"

#include <algorithm>

namespace dvm::constructs {
namespace {

bool holdsHostSection(const StatementView& statement) {
    return (statement.directive != nullptr && statement.directive->kind == directives::Kind::HostSection) ||
           std::ranges::any_of(statement.lists,
                               [](StatementViews list) { return std::ranges::any_of(list, holdsHostSection); });
}

class ScalarLoops {
public:
    explicit ScalarLoops(const ProcedureView& procedure) : procedure_(procedure) {}

    /// Returns whether the host uses only scalars in the construct. An outer loop replaces the marks of inner ones.
    bool visit(Construct& construct) {
        const bool isDirective = construct.kind == Construct::Kind::Directive;
        if (isDirective && construct.directive().kind == directives::Kind::Region) {
            regions_.push_back(&construct);
            return !construct.directive().isMappingRegion() &&
                   std::ranges::none_of(construct.statements, holdsHostSection);
        }
        const std::size_t earlierRegions = regions_.size();
        bool onlyScalars = isDirective ? leavesArraysAlone(construct) : procedure_.usesOnlyScalars(construct.first());
        for (Constructs& list : construct.children)
            for (Construct& inner : list)
                onlyScalars &= visit(inner);
        if (onlyScalars && !isDirective && regions_.size() > earlierRegions)
            mark(construct, std::span(regions_).subspan(earlierRegions));
        return onlyScalars;
    }

private:
    [[nodiscard]] bool leavesArraysAlone(const Construct& construct) const {
        const directives::Kind kind = construct.directive().kind;
        return kind == directives::Kind::HostRead || kind == directives::Kind::Interval ||
               (kind == directives::Kind::HostWrite && !construct.directive().phrases().empty() &&
                procedure_.usesOnlyScalars(construct.first()));
    }

    void mark(const Construct& statement, std::span<Construct*> regions) const {
        const std::optional<model::Position> last = procedure_.lastLineOfLoop(statement.first());
        if (!last || procedure_.closedPrefix(statement.statements) == 0)
            return;
        for (Construct* region : regions)
            if (region->first().position.file == last->file)
                region->lineBelowLoops = last->line + 1;
    }

    const ProcedureView& procedure_;
    std::vector<Construct*> regions_;
};

} // namespace

void markScalarLoops(Tree& tree) {
    ScalarLoops loops(*tree.procedure);
    for (Construct& construct : tree.constructs)
        loops.visit(construct);
}

} // namespace dvm::constructs
