#include "translator/c/host/edits.h"

#include <llvm/ADT/STLExtras.h>

namespace dvm::c {
namespace {

class EditWriter {
public:
    EditWriter(const HostEdits& host, const model::Unit& unit, const analysis::UnitFacts& facts, TokenEditor& editor)
        : host_(host), unit_(unit), facts_(facts), editor_(editor) {}

    void operator()(const TextEdit& edit) {
        switch (edit.where) {
        case TextEdit::Where::Before: editor_.insertBefore(edit.token, edit.text); break;
        case TextEdit::Where::Instead: editor_.replace(edit.token, edit.text); break;
        case TextEdit::Where::After: editor_.insertAfter(edit.token, edit.text); break;
        }
    }

    void operator()(const DirectiveCall& edit) {
        const std::string call = emit::dataDirectiveInC(unit_, edit.number, edit.words);
        wrap(edit.span, edit.hasSubject ? emit::Wrapping{"{ " + call + " ", " }"} : emit::Wrapping{call, ""});
    }

    void operator()(const RegionCalls& edit) {
        const HostRegion& region = host_.regions[edit.region];
        emit::HostWords words = region.variables;
        llvm::append_range(words, region.bounds);
        const emit::Wrapping calls = emit::regionInC(unit_, edit.region, words, region.openMp);
        const emit::Wrapping declarations = emit::declarationsInC(region.declarations);
        // The directive of an implicit region is that of its loop, which has replaced it already.
        if (unit_.regions[edit.region].implicit)
            editor_.insertBefore(edit.span.directive, calls.before);
        else
            editor_.replace(edit.span.directive, declarations.before + calls.before);
        editor_.insertAfter(edit.span.last, calls.after + declarations.after);
    }

    void operator()(const HostSectionCalls& edit) {
        const emit::Wrapping calls = emit::hostSectionInC(edit.section);
        wrap(edit.span, {calls.before, rebinding(edit.region) + calls.after});
    }

    void operator()(const SerialStepCalls& edit) {
        const auto [region, step] = edit.number;
        const emit::Wrapping calls = emit::sequentialStepInC(step, edit.privates);
        const bool movesVariables = facts_.regions[region].steps[step].effects.mayMoveVariables();
        editor_.insertAfter(edit.before, rebindingBeforeStep(region) + calls.before);
        editor_.insertAfter(edit.last, calls.after + (movesVariables ? rebinding(region) : ""));
    }

    void operator()(const ControlStepCall& edit) {
        editor_.insertAfter(edit.before,
                            emit::controlStepInC(edit.number.step, rebindingBeforeStep(edit.number.region)));
    }

    void operator()(const LoopRewrite& edit) {
        const auto [region, step] = edit.number;
        const emit::HostLoop loop = emit::parallelLoopInC(step, unit_.regions[region].steps[step],
                                                          facts_.regions[region].steps[step], edit.spelling);
        for (const auto& [written, header] : llvm::zip_equal(edit.headers, loop.headers)) {
            editor_.replace(written.first, header.first);
            editor_.replace(written.test, header.test);
            editor_.replace(written.step, header.step);
        }
        editor_.insertBefore(edit.innermostFor, loop.beforeInnermost);
        editor_.insertAfter(edit.beforeBody, loop.beforeBody);
        const std::string opening = rebindingBeforeStep(region) + loop.nest.before;
        if (edit.opensAfter)
            editor_.insertAfter(edit.span.directive, " " + opening);
        else
            editor_.replace(edit.span.directive, opening);
        editor_.insertAfter(edit.span.last, loop.nest.after);
    }

private:
    void wrap(DirectiveSpan span, const emit::Wrapping& wrapping) {
        editor_.replace(span.directive, wrapping.before);
        editor_.insertAfter(span.last, wrapping.after);
    }

    /// Describes the region's variables again, after host code that may have given them other memory.
    [[nodiscard]] std::string rebinding(std::size_t region) const {
        return emit::rebindingInC(host_.regions[region].variables);
    }

    [[nodiscard]] std::string rebindingBeforeStep(std::size_t region) const {
        return facts_.regions[region].controlMovesVariables ? rebinding(region) : "";
    }

    const HostEdits& host_;
    const model::Unit& unit_;
    const analysis::UnitFacts& facts_;
    TokenEditor& editor_;
};

} // namespace

void applyEdits(const HostEdits& host, const model::Unit& unit, const analysis::UnitFacts& facts, TokenEditor& editor) {
    EditWriter writer(host, unit, facts, editor);
    for (const HostEdit& edit : host.edits)
        std::visit(writer, edit);
}

} // namespace dvm::c
