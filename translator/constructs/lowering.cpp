#include "translator/constructs/lowering.h"

#include "translator/model/invariant.h"

namespace dvm::constructs {

using directives::Kind;

void ConstructLowering::lower(const Constructs& constructs) {
    for (const Construct& construct : constructs)
        diagnostics_.attempt([&] { dispatch(construct); });
}

void ConstructLowering::lowerChildren(const Construct& construct) {
    for (const Constructs& list : construct.children)
        lower(list);
}

void ConstructLowering::hostStep(const Construct& construct) {
    control(construct);
}

void ConstructLowering::dispatch(const Construct& construct) {
    switch (construct.kind) {
    case Construct::Kind::HostStatement: hostStatement(construct); break;
    case Construct::Kind::SerialStep: serialStep(construct); break;
    case Construct::Kind::ParallelStep: parallelStep(construct); break;
    case Construct::Kind::HostStep: hostStep(construct); break;
    case Construct::Kind::Control: control(construct); break;
    case Construct::Kind::Directive: dispatchDirective(construct); break;
    }
}

void ConstructLowering::dispatchDirective(const Construct& construct) {
    const directives::Directive& directive = construct.directive();
    switch (directive.kind) {
    case Kind::Region: region(construct); break;
    case Kind::ParallelLoop:
        if (construct.context == directives::Context::Region)
            parallelStep(construct);
        else
            loopOutsideRegions(construct);
        break;
    case Kind::HostSection: hostSection(construct); break;
    case Kind::HostWrite:
    case Kind::HostRead: hostAccess(construct); break;
    case Kind::RemoteCopy: remoteCopy(construct); break;
    case Kind::Remap:
    case Kind::DefineShadowGroup:
    case Kind::ExchangeShadowGroup:
    case Kind::Barrier:
    case Kind::OnOwner:
    case Kind::MapTask:
    case Kind::CreateTemplate:
    case Kind::DeleteTemplate:
    case Kind::AsynchronousCopies: distribution(construct); break;
    case Kind::Interval: break; // A later pass times intervals, as their calls go around all other edits.
    case Kind::Routine:
    case Kind::Declare:
    case Kind::DistributedParameters:
    case Kind::NoEffect:
        model::brokenInvariant("{} at line {} is not executable, but is among the statements", directive.title,
                               directive.position.line);
    }
}

dvmh::Action actionOfHostAccess(const directives::Directive& directive) {
    return directive.kind == Kind::HostRead ? dvmh::Action::HostRead : dvmh::Action::HostWrite;
}

} // namespace dvm::constructs
