#include "translator/c/constructs/intervals.h"

#include "translator/c/source/jumps.h"
#include "translator/constructs/intervals.h"
#include "translator/emit/spelling.h"

#include <fmt/format.h>

#include <set>

namespace dvm::c {
namespace {

using namespace clang;
using directives::Kind;
using Where = TextEdit::Where;

const Stmt& withoutLabels(const Stmt& statement) {
    if (const auto* label = dyn_cast<LabelStmt>(&statement))
        return withoutLabels(*label->getSubStmt());
    const auto* choice = dyn_cast<SwitchCase>(&statement);
    return choice != nullptr ? withoutLabels(*choice->getSubStmt()) : statement;
}

class IntervalWalker {
public:
    IntervalWalker(UnitLowering& unit, HostEdits& host, const TranslationRequest& request)
        : unit_(unit), host_(host), request_(request) {}

    /// `timesLoops` is false within regions, and under a pragma that may need its loops unchanged.
    void walk(const Stmt& statement, bool timesLoops) {
        if (const std::optional<Marker> marker = Marker::at(statement, unit_.pragmas)) {
            walkDirective(*marker, timesLoops);
            return;
        }
        if (const auto* block = dyn_cast<CompoundStmt>(&statement))
            timePairs({block->body_begin(), block->body_end()});
        const bool isLoop = isa<ForStmt, WhileStmt, DoStmt>(statement);
        timesLoops &= !isLoop || (unit_.editor.knows(statement.getBeginLoc()) && !followsPragma(statement));
        if (isLoop && timesLoops && isWanted(statement))
            timeLoop(statement, statement.getBeginLoc());
        else
            walkChildren(statement, timesLoops);
    }

private:
    void walkChildren(const Stmt& statement, bool timesLoops) {
        for (const Stmt* child : statement.children())
            if (child != nullptr)
                walk(*child, timesLoops);
    }

    void walkDirective(const Marker& marker, bool timesLoops) {
        if (marker.directive.kind != Kind::ParallelLoop)
            walk(marker.subject(),
                 timesLoops && marker.directive.kind != Kind::Region && marker.directive.kind != Kind::Loop);
        else if (timesLoops && !request_.threadsOutsideRegions && !marker.directive.has<directives::OnOwner>())
            timeLoop(marker.subject(), marker.location);
    }

    /// A directive of dvm's own does not count, as it has become a statement.
    [[nodiscard]] bool followsPragma(const Stmt& loop) const {
        const std::optional<SourceLocation> pragma = unit_.editor.pragmaBefore(loop.getBeginLoc());
        return pragma && !unit_.pragmas.directives.contains(*pragma);
    }

    [[nodiscard]] bool isWanted(const Stmt& loop) const {
        bool wanted = request_.timing.loops == Timing::Loops::All;
        traverse(&loop, [&](const Stmt& inner) {
            const std::optional<Marker> marker = Marker::at(inner, unit_.pragmas);
            wanted |= marker && (marker->directive.kind == Kind::ParallelLoop || marker->directive.isMappingRegion());
            return !wanted;
        });
        return wanted;
    }

    void timeLoop(const Stmt& loop, SourceLocation place) {
        const std::optional<emit::Wrapping> calls = addInterval({&loop}, place, dvmh::Action::TimedLoop, "0");
        walkChildren(loop, true);
        if (calls)
            wrap(loop, {"{ " + calls->before + " ", " " + calls->after + " }"});
    }

    void timePairs(llvm::ArrayRef<const Stmt*> block) {
        std::vector<const directives::Directive*> list;
        for (const Stmt* statement : block) {
            const std::optional<Marker> marker = markerAt(*statement);
            list.push_back(marker ? &marker->directive : nullptr);
        }
        const auto [pairs, unpaired] = constructs::pairIntervals(list, unit_.reporter);
        for (const std::size_t number : unpaired)
            replace(*markerAt(*block[number]), ";");
        for (const auto& [first, last] : pairs)
            timePair(block.slice(first, last - first + 1));
    }

    void timePair(llvm::ArrayRef<const Stmt*> statements) {
        const Marker begin = *markerAt(*statements.front());
        const Marker end = *markerAt(*statements.back());
        const auto* label = begin.directive.find<directives::IntervalLabel>();
        const auto calls = addInterval(statements.drop_front(), begin.location, dvmh::Action::Interval,
                                       label != nullptr ? begin.integer(label->value) : "0");
        if (!calls) {
            constructs::warnNotTimed(begin.directive, "a computed 'goto' may leave it", unit_.reporter);
            replace(begin, ";");
            replace(end, ";");
            return;
        }
        replace(begin, calls->before);
        replace(end, calls->after);
    }

    [[nodiscard]] std::optional<Marker> markerAt(const Stmt& statement) const {
        return Marker::at(withoutLabels(statement), unit_.pragmas);
    }

    /// Outer intervals are added first. A jump ends the outermost interval that it leaves, which ends the inner ones.
    std::optional<emit::Wrapping> addInterval(llvm::ArrayRef<const Stmt*> statements, SourceLocation place,
                                              dvmh::Action action, const std::string& label) {
        const std::vector<const Stmt*> exits = findExits(statements);
        if (llvm::any_of(exits, llvm::IsaPred<IndirectGotoStmt>))
            return std::nullopt;
        const std::string arguments =
            fmt::format("&{}, {}", emit::unitSymbol(unit_.unit), unit_.unit.directives.size());
        unit_.unit.directives.push_back({unit_.reporter.place(place), action});
        emit::Wrapping calls{fmt::format("dvmh_interval_begin({}, (dvmh_word)({}));", arguments, label),
                             fmt::format("dvmh_interval_end({});", arguments)};
        for (const Stmt* jump : exits)
            if (closingJumps_.insert(jump).second)
                callBefore(*jump, calls.after);
        return calls;
    }

    /// The closing brace goes in at once, ahead of the start of a step that follows the jump.
    void callBefore(const Stmt& jump, const std::string& call) {
        unit_.editor.insertAfter(lastToken(jump, unit_.editor), " }");
        wrap(jump, {"{ " + call + " ", ""});
    }

    void wrap(const Stmt& statement, const emit::Wrapping& wrapping) {
        host_.add(TextEdit{Where::Before, statement.getBeginLoc(), wrapping.before});
        host_.add(TextEdit{Where::After, lastToken(statement, unit_.editor), wrapping.after});
    }

    void replace(const Marker& marker, const std::string& text) {
        host_.add(TextEdit{Where::Instead, marker.location, text});
    }

    UnitLowering& unit_;
    HostEdits& host_;
    const TranslationRequest& request_;
    std::set<const Stmt*> closingJumps_;
};

} // namespace

void timeIntervals(const FunctionDecl& function, UnitLowering& unit, HostEdits& host,
                   const TranslationRequest& request) {
    const bool timesLoops =
        request.timing.loops != Timing::Loops::None && !function.hasAttr<PureAttr>() && !function.hasAttr<ConstAttr>();
    if (timesLoops || !unit.pragmas.directives.empty())
        unit.reporter.attempt([&] { IntervalWalker(unit, host, request).walk(*function.getBody(), timesLoops); });
}

} // namespace dvm::c
