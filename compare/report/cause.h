// Why a finding is made, in terms that belong to no directive language. The speller names each cause for the user.
#pragma once

#include <array>

namespace dvm {

enum class Cause : char {
    StaleOnDevice,       ///< The host changed data that the device holds, and the device's copy was not updated.
    StaleOnHost,         ///< The host reads or discards data whose newest values are on the device.
    LostDeviceWrite,     ///< A region writes values that are wanted later, but that are not among its outputs.
    UnsetOnDevice,       ///< Values that were neither sent to the device nor written there are used.
    NotMapped,           ///< A region or directive uses data that has no copy on the device, or no attached pointer.
    FreedWhileMapped,    ///< The host's memory is freed before its mapping has been ended.
    DeviceAddressOnHost, ///< Host code accesses memory through an address on the device.
    UnawaitedWork,       ///< Data is accessed while queued work or an MPI request uses it, and one of the two writes.
    SharedElements,      ///< Iterations update elements that the data chooses.
    SharedTemporary,     ///< Iterations share a variable that each one writes before it reads it.
    SharedAccumulator,   ///< Iterations accumulate into a shared variable.
    WrongReduction,      ///< A loop performs another reduction than its directive names.
    UnorderedNeighbours, ///< A dependence of constant length is not declared, or is longer than declared.
    Dependence,          ///< Any other conflict between iterations.
    StaleShadow,         ///< A loop reads shadow elements that their owner has changed.
    RemoteRead,          ///< A process reads elements that it neither owns nor has as shadows.
    OutOfBounds,
    Uninitialized,
    NonFinite,
    LooseTolerance,
    Departure, ///< From a golden run.
    Rounding,
    Mismatch, ///< Values differ for no known reason.
    Recopied, ///< Each execution of a region copies data that could stay on the device. It must stay last.
};

inline constexpr auto allCauses = [] {
    std::array<Cause, static_cast<std::size_t>(Cause::Recopied) + 1> causes{};
    for (std::size_t number = 0; number < causes.size(); ++number)
        causes[number] = static_cast<Cause>(number);
    return causes;
}();

/// Whether the cause says that values differ, and not that a directive or the code is wrong.
constexpr bool isAboutValues(Cause cause) {
    using enum Cause;
    return cause == NonFinite || cause == LooseTolerance || cause == Departure || cause == Rounding ||
           cause == Mismatch;
}

/// What makes the two sides round differently.
enum class RoundingCause : char { Fma, MathLibrary, ReductionOrder };

} // namespace dvm
