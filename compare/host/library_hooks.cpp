// The functions of dvmh_watch.h.
#include "compare/host/host_watch.h"
#include "core-runtime/include/dvmh_watch.h"

#include <algorithm>

using dvm::addressOf;
using dvm::ByteRange;
using dvm::FortranArray;
using dvm::HostWatch;

namespace {

bool isTrue(ByteRange logical) {
    return std::any_of(dvm::bytesAt(logical.begin), dvm::bytesAt(logical.end),
                       [](std::byte byte) { return byte != std::byte{}; });
}

} // namespace

extern "C" {

void dvmh_host_reads(const void* address, long bytes, const void* caller) {
    if (HostWatch* watch = HostWatch::active())
        watch->reads({addressOf(address), addressOf(address) + bytes}, caller);
}

void dvmh_host_writes(const void* address, long bytes) {
    if (HostWatch* watch = HostWatch::active())
        watch->outdated().clear({addressOf(address), addressOf(address) + bytes});
}

void dvmh_host_reads_array(const void* array, const void* mask, const void* caller) {
    HostWatch* watch = HostWatch::active();
    if (watch == nullptr)
        return;
    const FortranArray elements(array);
    if (mask == nullptr) {
        elements.forEachRun([&](ByteRange run) { watch->reads(run, caller); });
        return;
    }
    const FortranArray chosen(mask);
    for (dvm::Index number = 0; number < std::min(elements.size(), chosen.size()); ++number)
        if (isTrue(chosen.element(number)))
            watch->reads(elements.element(number), caller);
}

void dvmh_host_writes_array(const void* array) {
    if (HostWatch* watch = HostWatch::active())
        FortranArray(array).forEachRun([&](ByteRange run) { watch->outdated().clear(run); });
}

void* dvmh_block_moving(void* block, long bytes, const void* caller) {
    HostWatch* watch = HostWatch::active();
    const auto old = watch != nullptr ? dvm::AddressSpace::ofProgram().blockAt(addressOf(block)) : std::nullopt;
    if (!old || !watch->outdated().hasAny(old->range))
        return nullptr;
    return watch->blockMoving(old->range & ByteRange{addressOf(block), addressOf(block) + bytes}, caller).release();
}

void dvmh_block_moved(void* moving, const void* block, long bytes) {
    const std::unique_ptr<dvm::MovedBlock> moved(static_cast<dvm::MovedBlock*>(moving));
    HostWatch* watch = HostWatch::active();
    if (!moved || block == nullptr || watch == nullptr)
        return;
    moved->range = {addressOf(block), addressOf(block) + bytes};
    watch->blockMoved(std::move(*moved));
}

void dvmh_section_packed(const void* section, const void* copy) {
    // A descriptor begins with the address of its data, which is passed as it is if it is contiguous.
    if (copy == nullptr || copy == *static_cast<const void* const*>(section))
        return;
    const FortranArray elements(section);
    // No directive can name the copy once the procedure has returned, so a region must leave its results on the host.
    dvm::AddressSpace::ofProgram().beginBlock({rangeOfCopy(addressOf(copy), elements), DVMH_KEPT_CURRENT});
    if (HostWatch* watch = HostWatch::active())
        watch->sectionPacked(elements, addressOf(copy));
}

void dvmh_section_unpacked(const void* copy) {
    if (HostWatch* watch = HostWatch::active())
        watch->sectionUnpacked(addressOf(copy));
}
}
