#include "core-runtime/distributed/datatypes.h"

#include <algorithm>
#include <limits>

namespace dvm {
namespace {

using Runs = std::shared_ptr<const std::vector<ByteRange>>;

/// A type of absolute addresses may span all memory.
constexpr Index widestProbe = Index{4} << 30;

/// MPI itself shows where an item goes, by unpacking one of all ones into zeros. That serves every kind of datatype.
std::vector<ByteRange> probe(MPI_Datatype type, ByteRange span, int size) {
    const std::vector<unsigned char> packed(size, 0xFF);
    std::vector<unsigned char> item(span.size());
    int position = 0;
    PMPI_Unpack(packed.data(), size, &position, bytesAt(addressOf(item.data()) - span.begin), 1, type, MPI_COMM_SELF);

    std::vector<ByteRange> runs;
    for (auto first = std::ranges::find(item, 0xFF); first != item.end();) {
        const auto end = std::find(first, item.end(), 0);
        runs.push_back({span.begin + (first - item.begin()), span.begin + (end - item.begin())});
        first = std::find(end, item.end(), 0xFF);
    }
    return runs;
}

int cacheKey() {
    static const int key = [] {
        const auto release = [](MPI_Datatype, int, void* runs, void*) {
            delete static_cast<Runs*>(runs);
            return MPI_SUCCESS;
        };
        int created = MPI_KEYVAL_INVALID;
        PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, release, &created, nullptr);
        return created;
    }();
    return key;
}

/// A type that is too large to probe counts as all of its span.
Runs runsOf(MPI_Datatype type) {
    MPI_Count lower = 0;
    MPI_Count extent = 0;
    MPI_Count size = 0;
    PMPI_Type_get_true_extent_x(type, &lower, &extent);
    PMPI_Type_size_x(type, &size);
    const ByteRange span{lower, lower + extent};
    if (size == extent || extent > widestProbe || size > std::numeric_limits<int>::max())
        return std::make_shared<const std::vector<ByteRange>>(1, span);

    Runs* cached = nullptr;
    int found = 0;
    PMPI_Type_get_attr(type, cacheKey(), static_cast<void*>(&cached), &found);
    if (found == 0) {
        cached = new Runs(std::make_shared<const std::vector<ByteRange>>(probe(type, span, static_cast<int>(size))));
        PMPI_Type_set_attr(type, cacheKey(), cached);
    }
    return *cached;
}

} // namespace

ReceiveBuffer describeBuffer(const void* base, int count, MPI_Datatype type) {
    MPI_Count lower = 0;
    MPI_Count extent = 0;
    PMPI_Type_get_extent_x(type, &lower, &extent);
    return {addressOf(base), count, extent, runsOf(type)};
}

} // namespace dvm
