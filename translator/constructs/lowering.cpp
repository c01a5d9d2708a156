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
    case Kind::Region:
        if (directive.isMappingRegion())
            mappingRegion(construct);
        else
            region(construct);
        break;
    case Kind::Loop:
    case Kind::Atomic: orphan(construct); break;
    case Kind::DataRegion: dataRegion(construct); break;
    case Kind::HostData: hostData(construct); break;
    case Kind::EnterData:
    case Kind::ExitData:
    case Kind::Update:
    case Kind::DeclareData:
    case Kind::Wait:
    case Kind::StartDevice:
    case Kind::StopDevice:
    case Kind::SelectDevice: mappingDirective(construct); break;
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

dvmh::Action actionOf(const directives::Directive& directive) {
    using dvmh::Action;
    switch (directive.kind) {
    case Kind::HostRead: return Action::HostRead;
    case Kind::HostWrite: return Action::HostWrite;
    case Kind::DataRegion: return Action::BeginData;
    case Kind::HostData: return Action::BeginHostData;
    case Kind::EnterData: return Action::EnterData;
    case Kind::ExitData: return Action::ExitData;
    case Kind::Update: return Action::Update;
    case Kind::DeclareData: return Action::DeclareData;
    case Kind::Wait: return Action::Wait;
    case Kind::StartDevice: return Action::StartDevice;
    case Kind::StopDevice: return Action::StopDevice;
    case Kind::SelectDevice: return Action::SelectDevice;
    default: model::brokenInvariant("{} at line {} has no action", directive.title, directive.position.line);
    }
}

} // namespace dvm::constructs
