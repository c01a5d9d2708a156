// Which of DVMH's directives may stand where.
#include "translator/directives/dvmh/placement.h"

#include "translator/model/invariant.h"

#include <array>

namespace dvm::directives {
namespace {

constexpr std::string_view yes;
constexpr std::string_view nested = "cannot be nested in another region";
constexpr std::string_view inRegion = "cannot be inside a region";
constexpr std::string_view noSection = "cannot be inside a region, unless in a host section";
constexpr std::string_view noRegion = "must be inside a region";
constexpr std::string_view inSection = "cannot be inside a host section";
constexpr std::string_view inLoop = "cannot be inside a parallel loop";

/// In the order of Context.
using Row = std::array<std::string_view, 4>;

Row rowOf(Kind kind) {
    // clang-format off
    switch (kind) {
    //                                      host code region     section    loop
    case Kind::Region:              return {yes,      nested,    inSection, inLoop};
    case Kind::ParallelLoop:        return {yes,      yes,       inSection, inLoop};
    case Kind::HostSection:         return {noRegion, yes,       inSection, inLoop};
    case Kind::Interval:            return {yes,      yes,       yes,       inLoop};
    case Kind::HostWrite:
    case Kind::HostRead:
    case Kind::RemoteCopy:          return {yes,      noSection, yes,       inLoop};
    case Kind::Remap:
    case Kind::DefineShadowGroup:
    case Kind::ExchangeShadowGroup:
    case Kind::Barrier:
    case Kind::OnOwner:
    case Kind::MapTask:
    case Kind::CreateTemplate:
    case Kind::DeleteTemplate:
    case Kind::AsynchronousCopies:  return {yes,      inRegion,  inSection, inLoop};
    // These are not executable, so no statement encloses them.
    case Kind::Routine:
    case Kind::Declare:
    case Kind::DistributedParameters:
    case Kind::NoEffect:            return {yes,      yes,       yes,       yes};
    default: break;
    }
    // clang-format on
    model::brokenInvariant("DVMH has no directive of the kind {}", static_cast<int>(kind));
}

} // namespace

std::string_view whyMisplacedInDvmh(Kind kind, Context context) {
    return rowOf(kind).at(static_cast<std::size_t>(context));
}

} // namespace dvm::directives
