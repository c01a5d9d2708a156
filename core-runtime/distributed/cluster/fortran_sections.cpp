#include "core-runtime/distributed/cluster/fortran_sections.h"

#include "core-runtime/distributed/cluster/sections.h"
#include "core-runtime/fortran/external_names.h"
#include "core-runtime/fortran/fortran_array.h"
#include "core-runtime/process/guard.h"

#include <ranges>
#include <sys/mman.h>
#include <unistd.h>

namespace dvm {
namespace {

using Mode = dvmh::ElementUse::Mode;

/// A section of an array's declared memory, decoded from its descriptor.
class DeclaredSection {
public:
    DeclaredSection(DistributedArray& within, const FortranArray& elements, const void* caller)
        : array(within), hull(elements.hull()), layout{elements.base(), {}, within.element->size},
          section(decode(elements, caller)) {}

    void release() const {
        const Index page = sysconf(_SC_PAGESIZE);
        const ByteRange pages{roundUp(hull.begin, page), hull.end / page * page};
        if (array.loans == 0 && !pages.empty())
            madvise(bytesAt(pages.begin), pages.size(), MADV_DONTNEED);
    }

    DistributedArray& array;
    ByteRange hull;
    ArrayLayout layout;
    ArraySection section;

private:
    /// Each stride of the descriptor is attributed to the slowest dimension whose pitch does not exceed it.
    ArraySection decode(const FortranArray& elements, const void* caller) {
        const ArrayLayout whole = ArrayLayout::packed(array.key, array.mapped().bounds(), layout.elementBytes);
        if (elements.elementBytes() != layout.elementBytes)
            throw Fault("a part of each element of the distributed array '" + array.name + "' cannot be taken");
        Alignment subscripts;
        Index rest = elements.base() - array.key;
        for (const Index pitch : whole.pitches) {
            subscripts.push_back({Image::constant, 0, rest / pitch});
            rest %= pitch;
        }
        std::vector<Index> counts;
        for (const auto [pitch, extent] : std::views::reverse(elements.dimensions())) {
            for (std::size_t d = 0; d < subscripts.size() && extent > 1; ++d)
                if (whole.pitches[d] <= std::abs(pitch) && array.extents[d] > 1) {
                    subscripts[d] = {static_cast<int>(counts.size()), pitch / whole.pitches[d], subscripts[d].offset};
                    break;
                }
            counts.push_back(extent);
            layout.pitches.push_back(pitch);
        }
        return {array, std::move(counts), subscripts, caller};
    }
};

/// Returns nothing for an empty section, or for one outside any array, which a condition must be guarding.
std::optional<DeclaredSection> sectionAt(const void* descriptor, const void* caller) {
    const FortranArray elements(descriptor);
    DistributedArray* array =
        elements.size() > 0 ? MpiCluster::ofProgram()->arrays.containing(elements.base()) : nullptr;
    return array != nullptr ? std::optional<DeclaredSection>(std::in_place, *array, elements, caller) : std::nullopt;
}

std::map<const dvmh::ElementUse*, DeclaredSection>& loans() {
    static std::map<const dvmh::ElementUse*, DeclaredSection> open;
    return open;
}

template <class Action>
void atSection(const dvmh_unit* unit, int number, const Action& action) {
    guarded([&] {
        currentPlace = &unit->elementUses[number].place;
        if (MpiCluster& cluster = *MpiCluster::ofProgram(); !cluster.services.regions.inStep())
            cluster.releaseEnded();
        action(unit->elementUses[number]);
    });
}

} // namespace

bool transferItem(const void* descriptor, bool reads, const void* caller, const std::function<void(void*)>& transfer) {
    const FortranArray item(descriptor);
    MpiCluster::ofProgram()->releaseEnded();
    DistributedArray* array = item.size() > 0 ? MpiCluster::ofProgram()->arrays.containing(item.base()) : nullptr;
    // A procedure that has borrowed the section may have changed it, so its declared memory is used as it is.
    const auto isLent = [&](const auto& loan) {
        return loan.first->mode == Mode::Updated && loan.second.hull.contains(item.base());
    };
    if (array == nullptr || item.dimensions().empty() || std::ranges::any_of(loans(), isLent))
        return false;
    const Index count = item.dimensions().back().extent;
    const Index step = std::max<Index>(transferBytes / (item.size() / count * item.elementBytes()), 1);
    for (Index first = 0; first < count; first += step) {
        std::vector<Index> slice = FortranArray::slice(descriptor, {first, std::min(first + step, count) - 1});
        const DeclaredSection part(*array, FortranArray(slice.data()), caller);
        // A READ may leave some elements unchanged.
        if (reads)
            part.section.copyOwn(part.layout);
        else
            part.section.gather(part.layout);
        transfer(slice.data());
        if (reads)
            part.section.store(part.layout);
        part.release();
    }
    return true;
}

} // namespace dvm

using dvm::DeclaredSection;

// NOLINTBEGIN(readability-identifier-naming): gfortran chooses these names
extern "C" {

void dvmh_borrow_(const dvmh_unit* unit, int number, const void* descriptor) {
    dvm::atSection(unit, number, [&, caller = __builtin_return_address(0)](const dvmh::ElementUse& use) {
        // The previous execution may have left the statement by a jump, without returning the section.
        const bool stillLent = dvm::loans().erase(&use) > 0;
        const std::optional<DeclaredSection> lent = dvm::sectionAt(descriptor, caller);
        if (!lent)
            return;
        if (use.mode != dvm::Mode::Written)
            lent->section.gather(lent->layout);
        lent->array.loans += stillLent ? 0 : 1;
        dvm::loans().emplace(&use, *lent);
    });
}

void dvmh_give_back_(const dvmh_unit* unit, int number) {
    dvm::atSection(unit, number, [&](const dvmh::ElementUse& use) {
        const auto loan = dvm::loans().extract(&use);
        if (!loan)
            return;
        const DeclaredSection& lent = loan.mapped();
        if (use.mode != dvm::Mode::ReadByAll)
            lent.section.store(lent.layout);
        --lent.array.loans;
        lent.release();
    });
}

/// Assigns one section to another, or fills a section with one value that is not distributed.
void dvmh_copy_(const dvmh_unit* unit, int number, const void* to, const void* from) {
    dvm::atSection(unit, number, [&, caller = __builtin_return_address(0)](const dvmh::ElementUse& use) {
        const dvm::FortranArray values(from);
        const std::optional<DeclaredSection> target = dvm::sectionAt(to, caller);
        const std::optional<DeclaredSection> source = dvm::sectionAt(from, caller);
        if (target && source) {
            target->section.copyFrom(source->section);
        } else if (target && values.size() == 1) {
            target->section.store({values.base(), std::vector<dvm::Index>(target->layout.pitches.size())});
        } else if (target || source || dvm::FortranArray(to).size() > 0) {
            throw dvm::Fault(std::string("the two sides of the assignment to '") + use.array +
                             "' must be allocated, within their bounds and of one shape");
        }
    });
}

// NOLINTBEGIN(bugprone-reserved-identifier)
DVMH_OTHER_NAMES(dvmh_borrow);
DVMH_OTHER_NAMES(dvmh_give_back);
DVMH_OTHER_NAMES(dvmh_copy);
// NOLINTEND(bugprone-reserved-identifier)
}
// NOLINTEND(readability-identifier-naming)
