#include "translator/fortran/lowering/jump_targets.h"

#include "translator/fortran/source/references.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dvm::fortran {
namespace {

using Made = model::Statement::Kind;
using Written = Statement::Kind;

} // namespace

void JumpTargets::inProcedure(Statements statements, const Work& work) {
    const llvm::SaveAndRestore ofCaller(frame_, Frame());
    forEachStatement(statements, [&](const Statement& s) {
        for (const int target : s.targets)
            if (s.kind != Written::Marker && !frame_.labels.contains(target))
                frame_.labels[target] = ++labels_;
    });
    work();
    place(frame_.end);
}

void JumpTargets::inConstruct(const Statement& construct, const Work& work) {
    frame_.constructs.push_back({&construct});
    const auto leave = llvm::make_scope_exit([&] { frame_.constructs.pop_back(); });
    work();
    if (!isLoop(construct))
        placeLabel(construct.endLabel);
    place(frame_.constructs.back().exit);
}

void JumpTargets::placeLabel(int label) {
    if (frame_.labels.contains(label))
        place(frame_.labels.at(label));
}

void JumpTargets::endPass(const Statement& loop) {
    placeLabel(loop.endLabel);
    place(frame_.constructs.back().cycle);
}

void JumpTargets::cycleOrExit(const Statement& jump) {
    const auto target = llvm::find_if(llvm::reverse(frame_.constructs), [&](const Construct& outer) {
        return jump.name.empty() ? isLoop(*outer.statement) : outer.statement->name == jump.name;
    });
    if (target == frame_.constructs.rend())
        throw Unsupported{"it leaves a construct that is not there", true};
    goTo(jump.kind == Written::Cycle ? target->cycle : target->exit);
}

void JumpTargets::goTo(int& label) {
    if (label == 0)
        label = ++labels_;
    out_.emit({.kind = Made::Goto, .label = label});
}

void JumpTargets::place(int label) {
    if (label != 0)
        out_.emit({.kind = Made::Label, .label = label});
}

} // namespace dvm::fortran
