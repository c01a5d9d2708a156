#include "translator/fortran/constructs/intervals.h"

#include "translator/constructs/intervals.h"
#include "translator/fortran/distributed/serial_statements.h"
#include "translator/fortran/source/jumps.h"
#include "translator/fortran/source/marker.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using Kind = Statement::Kind;
using DirectiveKind = directives::Kind;

class IntervalWalker {
public:
    IntervalWalker(const ProgramUnit& programUnit, UnitLowering& unit, HostEdits& host,
                   const TranslationRequest& request)
        : programUnit_(programUnit), unit_(unit), host_(host), request_(request) {
        forEachStatement(programUnit.body, [&](const Statement& s) {
            if (s.kind == Kind::If && s.end == s.source.end && !s.body.empty())
                logicalIfs_[s.body.data()] = &s;
        });
    }

    /// `timesLoops` is false within regions, and under another tool's directive that may need its loops unchanged.
    void walk(Statements block, bool timesLoops) {
        timePairs(block);
        bool inRegion = false;
        const SourceDirective* previous = nullptr;
        for (const Statement& s : block) {
            const SourceDirective* parallel = std::exchange(previous, directiveAt(s, DirectiveKind::ParallelLoop));
            if (const SourceDirective* region = directiveAt(s, DirectiveKind::Region))
                inRegion = !region->closes;
            const bool isStep =
                parallel != nullptr && (parallel->has<directives::OnOwner>() || request_.threadsOutsideRegions);
            const bool timed = timesLoops && !inRegion && !isStep && s.kind != Kind::Concurrent &&
                               s.kind != Kind::Forall && !(isSerialLoop(s) && followsOtherDirective(s));
            if (timed && isSerialLoop(s) && (parallel != nullptr || isWanted(s))) {
                timeLoop(s);
            } else {
                walk(s.body, timed);
                walk(s.otherwise, timed);
            }
        }
    }

private:
    [[nodiscard]] const SourceDirective* directiveAt(const Statement& s, DirectiveKind kind) const {
        const SourceDirective* directive = s.kind == Kind::Marker ? &unit_.source.directiveOf(s) : nullptr;
        return directive != nullptr && directive->kind == kind ? directive : nullptr;
    }

    [[nodiscard]] bool followsOtherDirective(const Statement& loop) const {
        const Listing& listing = unit_.source.listing();
        for (std::size_t line = unit_.source.lineOf(loop.source.begin); line-- > 0;) {
            if (listing.form().holdsCode(listing.codeOf(line)))
                break;
            for (const char* sentinel : {"$omp", "$acc", "gcc$"})
                if (listing.form().afterSentinel(listing.lines()[line].text, sentinel))
                    return true;
        }
        return false;
    }

    [[nodiscard]] bool isWanted(const Statement& loop) const {
        bool wanted = request_.timing.loops == Timing::Loops::All;
        forEachStatement(loop.body,
                         [&](const Statement& s) { wanted |= directiveAt(s, DirectiveKind::ParallelLoop) != nullptr; });
        return wanted;
    }

    void timeLoop(const Statement& loop) {
        std::optional<emit::Enclosure> calls;
        if (loop.label == 0 && !endsOuterLoop(loop, programUnit_))
            calls = addInterval({&loop, 1}, unit_.source.position(loop.source.begin), dvmh::Action::TimedLoop, "0");
        walk(loop.body, true);
        if (!calls)
            return;
        host_.add(Insertion{HostPoint::before(loop), calls->before});
        host_.add(Insertion{HostPoint::after(loop.end), calls->after});
    }

    void timePairs(Statements block) {
        std::vector<const directives::Directive*> list;
        for (const Statement& s : block)
            list.push_back(directiveAt(s, DirectiveKind::Interval));
        for (const auto& [first, last] : constructs::pairIntervals(list, unit_.diagnostics).pairs)
            timePair(block.subspan(first, last - first + 1));
    }

    void timePair(Statements statements) {
        const Marker begin(statements.front(), unit_.source);
        if (programUnit_.symbol != nullptr && programUnit_.symbol->pure) {
            constructs::warnNotTimed(begin.directive, "its procedure is pure", unit_.diagnostics);
            return;
        }
        const auto* label = begin.directive.find<directives::IntervalLabel>();
        const auto calls = addInterval(statements, begin.directive.position, dvmh::Action::Interval,
                                       label != nullptr ? begin.integer(label->value) : "0");
        if (!calls) {
            constructs::warnNotTimed(begin.directive, "a jump that has a label or several targets leaves it",
                                     unit_.diagnostics);
            return;
        }
        // These go in at once, ahead of the start of any step that follows.
        unit_.host.insertAt(begin.directive, calls->before);
        unit_.host.insertAt(unit_.source.directiveOf(statements.back()), calls->after);
    }

    [[nodiscard]] bool canInsertCallBefore(const Statement& jump) const {
        const auto enclosing = logicalIfs_.find(&jump);
        const bool isPlain =
            jump.kind == Kind::Goto || jump.kind == Kind::Exit || jump.kind == Kind::Cycle || jump.kind == Kind::Return;
        return isPlain && jump.label == 0 && (enclosing == logicalIfs_.end() || enclosing->second->label == 0);
    }

    /// Outer intervals are added first. A jump ends the outermost interval that it leaves, which ends the inner ones.
    std::optional<emit::Enclosure> addInterval(Statements statements, model::Position position, dvmh::Action action,
                                               const std::string& label) {
        const std::vector<const Statement*> exits = findExits(statements);
        if (!llvm::all_of(exits, [&](const Statement* jump) { return canInsertCallBefore(*jump); }))
            return std::nullopt;
        unit_.useRuntimeIn(programUnit_);
        const std::size_t number = unit_.unit.directives.size();
        unit_.unit.directives.push_back({unit_.source.listing().place(position), action});
        const std::string end = fmt::format("call dvmh_interval_end(dvmh_unit, {}_4)", number);
        for (const Statement* jump : exits)
            if (closingJumps_.insert(jump).second)
                insertBefore(*jump, end);
        return emit::Enclosure{
            {fmt::format("call dvmh_interval_begin(dvmh_unit, {}_4, dvmh_int({}, 8))", number, label)}, {end}};
    }

    void insertBefore(const Statement& jump, const std::string& call) {
        if (!logicalIfs_.contains(&jump)) {
            unit_.host.insertBefore(jump.source.begin, {call});
            return;
        }
        unit_.host.replace({jump.source.begin, jump.source.begin}, {" then", call, ""});
        unit_.host.replace({jump.source.end, jump.source.end}, {"", "end if", ""});
    }

    const ProgramUnit& programUnit_;
    UnitLowering& unit_;
    HostEdits& host_;
    const TranslationRequest& request_;
    std::map<const Statement*, const Statement*> logicalIfs_; ///< By the statement that each holds.
    std::set<const Statement*> closingJumps_;
};

} // namespace

void timeIntervals(const ProgramUnit& programUnit, UnitLowering& unit, HostEdits& host,
                   const TranslationRequest& request) {
    // A statement that Flang has not seen may be a jump.
    const bool timesLoops = request.timing.loops != Timing::Loops::None &&
                            (programUnit.symbol == nullptr || !programUnit.symbol->pure) &&
                            !unit.omissionIn(unit.spanOf(programUnit));
    unit.diagnostics.attempt(
        [&] { IntervalWalker(programUnit, unit, host, request).walk(programUnit.body, timesLoops); });
}

} // namespace dvm::fortran
