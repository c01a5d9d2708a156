#include "compare/report/dvmh/dvmh_speller.h"

namespace dvm {
namespace {

KindOfFinding kindFor(Cause cause) {
    using enum Cause;
    switch (cause) {
    case StaleOnDevice: return {"missing-actual", "The CPU changed data that the device holds, with no actual."};
    case StaleOnHost:
        return {"missing-get-actual", "CPU code reads, or an actual discards, data that is newest on the device."};
    case LostDeviceWrite:
        return {"missing-out", "A region writes outside its out and local parts, or a local value is used afterwards."};
    case UnsetOnDevice:
        return {"missing-in", "A region reads data that was never sent, or leaves unwritten what is later used."};
    case UnorderedNeighbours: return {"missing-across", "A dependence of constant length is not covered by across."};
    case StaleShadow: return {"missing-shadow-renew", "A loop reads shadow elements that are out of date."};
    case RemoteRead: return {"missing-remote-access", "A process reads beyond its own elements and its shadows."};
    case Recopied: return {"missing-resident", "Each execution of a region copies the data behind stored pointers."};
    default: return commonKind(cause);
    }
}

} // namespace

const Speller& dvmhSpeller() {
    // It is never destroyed, as findings are still spelled in exit handlers.
    static const Speller* const dvmh = new DvmhSpeller;
    return *dvmh;
}

std::string_view DvmhSpeller::kindOf(Cause cause) const {
    return kindFor(cause).name;
}

std::string_view DvmhSpeller::meaningOf(Cause cause) const {
    return kindFor(cause).meaning;
}

std::string_view DvmhSpeller::patternOf(Wording wording) const {
    using enum Wording;
    switch (wording) {
    case DependenceLongerThanDeclared:
        return "the iterations depend on each other through {0} further than across says";
    case RemoteCopyChangedInLoop:
        return "remote_access copies elements of {0} before the loop, but earlier iterations change them";
    case UpdateDiscardsDeviceValues: return "actual discards values of {0} that are newest on the device";
    case GlobalScalarChanged: return "the CPU changed the global scalar {0} with no actual";
    case WriteOutsideOutputs: return "the region writes {0} outside its out and local parts";
    case ScratchUsedLater: return "{0} is local to the region, but its values are used afterwards";
    case ReadOutsideInputs:
        return "the region reads {0} outside its in parts, which an earlier region happened to leave on the device";
    case OutputLeftUnwritten:
        return "{0} is out, but the region leaves some of it unwritten, and that is used afterwards";
    case DeclareDependence: return "name {0} in across";
    case DeclareDependenceWithLengths:
        return "name {0} in across, with how far below and above the element that it writes an iteration reaches";
    case GiveDimensionForEachLoop:
        return "across can order these iterations if {0} has a dimension for each parallel loop";
    case GiveSectionToRead: return "give {0} a section in in(...) that holds these elements";
    case GiveSectionToUpdate: return "give {0} a section in inout(...) that holds these elements";
    case UpdateAroundHostWrite: return "add  get_actual({0})  before the CPU changes {0}, and  actual({0})  after that";
    case UpdateHostBeforeRead: return "add  get_actual({0})  between that region and this line";
    case CopyRemoteElements: return "list those elements in remote_access";
    case CopyRemoteForOwnStatement: return "give it a statement of its own, after remote_access";
    // DVMH maps no data.
    case UpdateHostBeforeUnmapping:
    case AwaitBeforeAccess:
    case AttachPointer: break;
    }
    return {};
}

} // namespace dvm
