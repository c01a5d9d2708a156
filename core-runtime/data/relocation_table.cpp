#include "core-runtime/data/relocation_table.h"

#include <algorithm>
#include <array>
#include <bit>

namespace dvm {
namespace {

/// The bits by which nine tenths of the pointers differ at least from the one below them.
int usualGapBits(std::span<const Address> ascending) {
    std::array<std::size_t, 64> gapsWithBits{};
    for (std::size_t number = 1; number < ascending.size(); ++number)
        ++gapsWithBits.at(std::bit_width(static_cast<std::uint64_t>(ascending[number] - ascending[number - 1])) - 1);
    int bits = 0;
    for (std::size_t narrower = gapsWithBits[0]; narrower <= ascending.size() / 10 && bits < 32;)
        narrower += gapsWithBits.at(++bits);
    return bits;
}

std::size_t countCollisions(dvmh::PointerHash hash, std::span<const Address> pointers) {
    std::vector<bool> taken(hash.slots());
    return std::ranges::count_if(pointers, [&](Address pointer) {
        const bool collides = taken[hash.firstSlot(pointer)];
        taken[hash.firstSlot(pointer)] = true;
        return collides;
    });
}

/// Rows mostly lie at even distances. If they are not mixed, each then has a slot of its own, beside its neighbours'.
dvmh::PointerHash chooseHash(std::span<const Address> ascending) {
    constexpr unsigned goldenRatio = 0x9E3779B9;
    const int slotBits = static_cast<int>(std::bit_width((3 * ascending.size()) | 1));
    const dvmh::PointerHash inOrder = dvmh::PointerHash::of(usualGapBits(ascending), 1U << (32 - slotBits), slotBits);
    const dvmh::PointerHash mixing = dvmh::PointerHash::of(3, goldenRatio, slotBits);
    const std::size_t collisions = countCollisions(inOrder, ascending);
    return collisions > 0 && countCollisions(mixing, ascending) < collisions ? mixing : inOrder;
}

} // namespace

const dvmh::Relocation* findRelocation(std::span<const dvmh::Relocation> ranges, Address pointer) {
    return dvmh::findRelocation(ranges.data(), std::ssize(ranges), pointer);
}

std::vector<dvmh::Word> makeRelocationTable(std::span<const dvmh::Relocation> ranges, std::vector<Address> pointers) {
    std::erase_if(pointers,
                  [&](Address pointer) { return pointer == 0 || findRelocation(ranges, pointer) == nullptr; });
    std::ranges::sort(pointers);
    pointers.erase(std::ranges::unique(pointers).begin(), pointers.end());

    const dvmh::RelocationTable head{chooseHash(pointers), std::ssize(ranges), 0};
    std::vector<dvmh::RelocatedPointer> slots(head.hash.slots());
    for (const Address pointer : pointers)
        slots[dvmh::findSlot(slots.data(), head.hash, pointer)] = {pointer,
                                                                   pointer + findRelocation(ranges, pointer)->shift};
    std::vector<dvmh::Word> words;
    for (const auto part : {std::as_bytes(std::span(&head, 1)), std::as_bytes(std::span(slots)), std::as_bytes(ranges)})
        if (const std::size_t first = words.size(); !part.empty()) {
            words.resize(first + (part.size() / sizeof(dvmh::Word)));
            std::memcpy(&words[first], part.data(), part.size());
        }
    return words;
}

} // namespace dvm
