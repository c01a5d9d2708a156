// Implements the functions of dvmh_fortran.h.
#include "core-runtime/data/address_space.h"
#include "core-runtime/data/scalar_bytes.h"
#include "core-runtime/fortran/external_names.h"
#include "core-runtime/fortran/fortran_array.h"
#include "core-runtime/include/dvmh_fortran.h"

#include <algorithm>
#include <span>

namespace {

using dvm::AddressSpace;
using dvm::ByteRange;

thread_local std::vector<dvmh_word> gathered;
thread_local std::vector<dvmh_word> taken;
thread_local std::vector<dvmh_word> dataConstructs;
/// For each running procedure, the blocks that it has registered.
thread_local std::vector<std::vector<dvm::Address>> frames;

/// Registers the objects as blocks, merging those that overlap, and returns where the new blocks begin. An object that
/// is already known is saved or lies in COMMON, and is skipped.
std::vector<dvm::Address> beginObjects(dvmh_word count, const dvmh_word* words) {
    std::vector<ByteRange> objects;
    for (dvmh_word n = 0; n < count; ++n)
        objects.push_back({words[2 * n], words[2 * n] + words[(2 * n) + 1]});
    std::ranges::sort(objects, {}, &ByteRange::begin);

    AddressSpace& space = AddressSpace::ofProgram();
    std::vector<dvm::Address> begun;
    for (auto next = objects.begin(); next != objects.end();) {
        ByteRange whole = *next;
        for (++next; next != objects.end() && next->begin < whole.end; ++next)
            whole.end = std::max(whole.end, next->end);
        if (!whole.empty() && !space.objectAt(whole.begin)) {
            space.beginBlock({whole});
            begun.push_back(whole.begin);
        }
    }
    return begun;
}

} // namespace

extern "C" {

void dvmh_put(dvmh_word count, const dvmh_word* words) {
    gathered.insert(gathered.end(), words, words + count);
}

void dvmh_pad(dvmh_word total) {
    gathered.resize(total);
}

const dvmh_word* dvmh_take_words(void) {
    taken.swap(gathered);
    gathered.clear();
    return taken.data();
}

void dvmh_move_words(dvmh_word* words) {
    std::ranges::copy(gathered, words);
    gathered.clear();
}

void dvmh_push_data(const dvmh_unit* unit, int directive, const dvmh_word* words) {
    dataConstructs.push_back(dvmh_data_begin(unit, directive, words));
}

void dvmh_pop_data(void) {
    dvmh_data_end(&dataConstructs.back());
    dataConstructs.pop_back();
}

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): gfortran chooses these names
void dvmh_point_like_(dvmh_word pointer, const void* original, dvmh_word address) {
    dvm::FortranArray::pointLike(pointer, original, address);
}
DVMH_OTHER_NAMES(dvmh_point_like);

/// Null unless the section is contiguous. gfortran may pass a copy of a pointer's target, so a section of a pointer
/// comes with the whole pointer and the true address of its first element.
void* dvmh_contiguous_address_(const void* section, const void* pointer, const dvmh_word* first) {
    using dvm::FortranArray;
    const bool isCopy = pointer != nullptr && FortranArray(pointer).base() != *first;
    return !isCopy && FortranArray::isContiguous(section) ? dvm::bytesAt(FortranArray(section).base()) : nullptr;
}
DVMH_OTHER_NAMES(dvmh_contiguous_address);
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

void* dvmh_partial(const dvmh_tile* tile, int number) {
    return tile->partials[number];
}

dvmh_word dvmh_opaque(dvmh_word value) {
    return value;
}

void dvmh_reserve_only(int on) {
    AddressSpace::reservesOnly = on != 0;
}

void dvmh_saved_objects(dvmh_word count, const dvmh_word* words) {
    beginObjects(count, words);
}

void dvmh_local_objects_begin(dvmh_word count, const dvmh_word* words) {
    frames.push_back(beginObjects(count, words));
}

void dvmh_local_objects_end(void) {
    for (const dvm::Address begin : frames.back())
        if (const std::optional<dvm::Block> block = AddressSpace::ofProgram().endBlock(begin))
            dvm::removeScalarsIn(block->range);
    frames.pop_back();
}

void dvmh_shared_scalar(dvmh_word address, dvmh_word bytes) {
    dvm::addScalar({address, address + bytes});
}
}
