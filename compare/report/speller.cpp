#include "compare/report/speller.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm {
namespace {

constexpr std::array allDialects = {dvmh::Dialect::Dvmh, dvmh::Dialect::OpenAcc};

} // namespace

const Speller& speller(dvmh::Dialect dialect) {
    return dialect == dvmh::Dialect::OpenAcc ? openAccSpeller() : dvmhSpeller();
}

std::string spell(Wording wording, std::string_view variable, dvmh::Dialect dialect) {
    return fmt::format(fmt::runtime(speller(dialect).patternOf(wording)), variable);
}

KindOfFinding commonKind(Cause cause) {
    using enum Cause;
    switch (cause) {
    case NotMapped: return {"not-present", "Data is absent from the device, or a pointer to it was never attached."};
    case FreedWhileMapped: return {"missing-delete", "Data is freed while it is still present on the device."};
    case DeviceAddressOnHost: return {"device-address", "Host code accesses memory through an address on the device."};
    case UnawaitedWork:
        return {"missing-wait", "Data is used while queued work or MPI has it, and one of the two writes."};
    case SharedElements: return {"missing-atomic", "Iterations update elements that the data chooses."};
    case SharedTemporary:
        return {"missing-private", "Several iterations write a shared variable, each before reading it."};
    case SharedAccumulator: return {"missing-reduction", "Iterations accumulate into a shared variable."};
    case WrongReduction: return {"wrong-reduction", "The clause names another operation than the body performs."};
    case Dependence: return {"dependence", "Iterations conflict, so the loop is not parallel."};
    case OutOfBounds: return {"out-of-bounds", "A subscript leaves its dimension, or a pointer its block."};
    case Uninitialized: return {"uninitialized", "A private variable is read before it is written."};
    case NonFinite: return {"non-finite", "A region produces a NaN or an infinity."};
    case LooseTolerance: return {"loose-tolerance", "The values of an array are all below its absolute tolerance."};
    case Departure: return {"departure", "The first place where the run differs from a golden run."};
    case Rounding: return {"rounding", "Values differ beyond the tolerance, and arithmetic is shown to be the cause."};
    case Mismatch: return {"mismatch", "Values differ beyond the tolerance, and no cause is established."};
    case StaleOnDevice:
    case StaleOnHost:
    case LostDeviceWrite:
    case UnsetOnDevice:
    case UnorderedNeighbours:
    case StaleShadow:
    case RemoteRead:
    case Recopied: break;
    }
    return {};
}

std::vector<KindOfFinding> allKinds() {
    std::vector<KindOfFinding> kinds;
    for (const Cause cause : allCauses)
        for (const dvmh::Dialect dialect : allDialects)
            if (const std::string_view name = speller(dialect).kindOf(cause);
                !name.empty() && std::ranges::find(kinds, name, &KindOfFinding::name) == kinds.end())
                kinds.push_back({name, speller(dialect).meaningOf(cause)});
    return kinds;
}

std::optional<Cause> causeOfKind(std::string_view kind) {
    // DVMH comes first, since it tells apart two causes that OpenACC calls `dependence`.
    for (const dvmh::Dialect dialect : allDialects)
        for (const Cause cause : allCauses)
            if (!kind.empty() && speller(dialect).kindOf(cause) == kind)
                return cause;
    return std::nullopt;
}

} // namespace dvm
