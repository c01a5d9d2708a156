#include "compare/report/openacc/openacc_speller.h"

namespace dvm {
namespace {

KindOfFinding kindFor(Cause cause) {
    using enum Cause;
    switch (cause) {
    case StaleOnDevice:
        return {"missing-update-device", "The host changed present data, and the device's old values are used."};
    case StaleOnHost:
        return {"missing-update-self", "Host code or MPI reads present data that is newest on the device."};
    case LostDeviceWrite:
        return {"missing-copyout", "The device's newer values were dropped, and the host reads the old ones."};
    case UnsetOnDevice: return {"missing-copyin", "Elements that were never sent or written on the device are used."};
    case UnorderedNeighbours: return commonKind(Dependence);
    default: return commonKind(cause);
    }
}

} // namespace

const Speller& openAccSpeller() {
    // It is never destroyed, as findings are still spelled in exit handlers.
    static const Speller* const openAcc = new OpenAccSpeller;
    return *openAcc;
}

std::string_view OpenAccSpeller::kindOf(Cause cause) const {
    return kindFor(cause).name;
}

std::string_view OpenAccSpeller::meaningOf(Cause cause) const {
    return kindFor(cause).meaning;
}

std::string_view OpenAccSpeller::patternOf(Wording wording) const {
    using enum Wording;
    switch (wording) {
    case UpdateDiscardsDeviceValues: return "update device overwrites values of {0} that are newest on the device";
    case GlobalScalarChanged: return "the host changed the global scalar {0} with no update device";
    case WriteOutsideOutputs: return "the construct writes {0} outside the part that is present";
    case ScratchUsedLater: return "the device's newer values of {0} were dropped, and the old ones are used";
    case ReadOutsideInputs: return "the construct reads {0} outside the part that is present";
    case OutputLeftUnwritten: return "some of {0} is copied back, though it was never sent or written on the device";
    case DependenceLongerThanDeclared: return "the iterations depend on each other through {0}";
    case DeclareDependence:
    case DeclareDependenceWithLengths:
    case GiveDimensionForEachLoop: return "mark the loop that carries the dependence through {0} as seq";
    case GiveSectionToRead:
    case GiveSectionToUpdate: return "give {0} a section in its data clause that holds these elements";
    case UpdateAroundHostWrite:
        return "add  update self({0})  before the host changes {0}, and  update device({0})  after that";
    case UpdateHostBeforeRead: return "add  update self({0})  between that construct and this line";
    case UpdateHostBeforeUnmapping:
        return "copy {0} out where its lifetime on the device ends, or add  update self({0})  before that";
    case AwaitBeforeAccess: return "add  wait  between the queued work and this access to {0}";
    case AttachPointer: return "map {0} before the data that it points to, or attach the pointer once both are present";
    // OpenACC has no distributed arrays.
    case RemoteCopyChangedInLoop:
    case CopyRemoteElements:
    case CopyRemoteForOwnStatement: break;
    }
    return {};
}

} // namespace dvm
