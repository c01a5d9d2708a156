#include "core-runtime/fortran/fortran_array.h"

#include <cstring>

namespace dvm {
namespace {

/// The head of an array descriptor, as laid out since GCC 8. One `Triplet` for each dimension follows it.
struct Descriptor {
    const void* base;
    Index offset;
    Index elementBytes;
    int version;
    signed char rank;
    signed char type;
    short attribute;
    Index span;
};

struct Triplet {
    Index stride;
    Index lower;
    Index upper;
};

} // namespace

FortranArray::FortranArray(const void* descriptor) {
    const auto* head = static_cast<const Descriptor*>(descriptor);
    const auto* triplets = reinterpret_cast<const Triplet*>(head + 1);
    base_ = addressOf(head->base);
    elementBytes_ = head->elementBytes;
    for (int d = 0; d < head->rank; ++d)
        dimensions_.push_back(
            {triplets[d].stride * elementBytes_, std::max<Index>(triplets[d].upper - triplets[d].lower + 1, 0)});
}

/// A pointer to a scalar is only an address.
void FortranArray::pointLike(Address pointer, const void* descriptor, Address base) {
    if (const int rank = static_cast<unsigned char>(static_cast<const Descriptor*>(descriptor)->rank); rank > 0)
        std::memcpy(bytesAt(pointer), descriptor, sizeof(Descriptor) + (rank * sizeof(Triplet)));
    std::memcpy(bytesAt(pointer), &base, sizeof base);
}

bool FortranArray::isContiguous(const void* descriptor) {
    const FortranArray array(descriptor);
    Index run = array.elementBytes_;
    for (const auto& [pitch, extent] : array.dimensions_) {
        if (pitch != run && extent > 1)
            return false;
        run *= extent;
    }
    // The elements of a pointer to components are farther apart than their size.
    return static_cast<const Descriptor*>(descriptor)->span <= array.elementBytes_;
}

std::vector<Index> FortranArray::slice(const void* descriptor, Interval positions) {
    const auto* words = static_cast<const Index*>(descriptor);
    const int rank = static_cast<unsigned char>(static_cast<const Descriptor*>(descriptor)->rank);
    std::vector<Index> copy(words, words + ((sizeof(Descriptor) + (rank * sizeof(Triplet))) / sizeof(Index)));
    auto* head = reinterpret_cast<Descriptor*>(copy.data());
    Triplet& last = reinterpret_cast<Triplet*>(head + 1)[rank - 1];
    head->base = bytesAt(addressOf(head->base) + (positions.first * last.stride * head->elementBytes));
    last.upper = last.lower + positions.size() - 1;
    return copy;
}

Index FortranArray::size() const {
    Index count = base_ != 0 ? 1 : 0;
    for (const Dimension& dimension : dimensions_)
        count *= dimension.extent;
    return count;
}

ByteRange FortranArray::element(Index number) const {
    Address address = base_;
    for (const Dimension& dimension : dimensions_) {
        address += number % dimension.extent * dimension.pitch;
        number /= dimension.extent;
    }
    return {address, address + elementBytes_};
}

ByteRange FortranArray::hull() const {
    if (size() == 0)
        return {};
    ByteRange range = element(0);
    for (const Dimension& dimension : dimensions_)
        (dimension.pitch < 0 ? range.begin : range.end) += (dimension.extent - 1) * dimension.pitch;
    return range;
}

void FortranArray::forEachRun(const std::function<void(ByteRange)>& visit) const {
    Index run = 1;
    for (auto next = dimensions_.begin(); next != dimensions_.end() && next->pitch == run * elementBytes_; ++next)
        run *= next->extent;
    const Index count = size();
    for (Index number = 0; number < count; number += run) {
        const Address begin = element(number).begin;
        visit({begin, begin + (run * elementBytes_)});
    }
}

} // namespace dvm
