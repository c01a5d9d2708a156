#include "core-runtime/distributed/datatypes.h"

#include <algorithm>
#include <limits>

namespace dvm {
namespace {

using Runs = std::shared_ptr<const std::vector<ByteRange>>;

/// A structure of absolute addresses may span all memory, so wider ones are taken apart first.
constexpr Index widestProbedStructure = Index{1} << 20;

/// MPI itself shows where an item goes, by unpacking one of all ones into zeros. That serves every kind of datatype.
std::vector<ByteRange> probe(MPI_Datatype type, ByteRange span, int size) {
    const std::vector<unsigned char> packed(size, 0xFF);
    // From calloc, so that pages which the item leaves out take no memory.
    const std::unique_ptr<unsigned char, decltype(&std::free)> item(
        static_cast<unsigned char*>(std::calloc(span.size(), 1)), std::free);
    if (!item)
        return {};
    int position = 0;
    PMPI_Unpack(packed.data(), size, &position, bytesAt(addressOf(item.get()) - span.begin), 1, type, MPI_COMM_SELF);

    std::vector<ByteRange> runs;
    unsigned char* const last = item.get() + span.size();
    for (unsigned char* first = std::find(item.get(), last, 0xFF); first != last;) {
        unsigned char* const end = std::find(first, last, 0);
        runs.push_back({span.begin + (first - item.get()), span.begin + (end - item.get())});
        first = std::find(end, last, 0xFF);
    }
    return runs;
}

/// How a datatype was made.
struct Recipe {
    explicit Recipe(MPI_Datatype type) { PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner); }

    int integers = 0;
    int addresses = 0;
    int types = 0;
    int combiner = MPI_COMBINER_NAMED;
};

/// For the two constructors that take addresses. Both list the number of blocks, and then their lengths.
std::vector<ByteRange> takeApart(MPI_Datatype type, const Recipe& recipe) {
    std::vector<int> integers(recipe.integers);
    std::vector<MPI_Aint> addresses(recipe.addresses);
    std::vector<MPI_Datatype> types(recipe.types);
    PMPI_Type_get_contents(type, recipe.integers, recipe.addresses, recipe.types, integers.data(), addresses.data(),
                           types.data());
    for (MPI_Datatype& part : types)
        if (Recipe(part).combiner != MPI_COMBINER_NAMED)
            PMPI_Type_commit(&part);
    std::vector<ByteRange> runs;
    for (int block = 0; block < integers[0]; ++block)
        describeBuffer(bytesAt(addresses[block]), integers[block + 1], types[std::min(block, recipe.types - 1)])
            .forEachRun([&](ByteRange run) { runs.push_back(run); });
    for (MPI_Datatype& part : types)
        if (Recipe(part).combiner != MPI_COMBINER_NAMED)
            PMPI_Type_free(&part);
    return runs;
}

std::vector<ByteRange> findRuns(MPI_Datatype type, ByteRange span, MPI_Count size) {
    const Recipe recipe(type);
    const bool addressed = recipe.combiner == MPI_COMBINER_STRUCT || recipe.combiner == MPI_COMBINER_HINDEXED;
    if (addressed && span.size() > widestProbedStructure)
        return takeApart(type, recipe);
    return size > std::numeric_limits<int>::max() ? std::vector<ByteRange>()
                                                  : probe(type, span, static_cast<int>(size));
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

/// None, if the type is too large to follow.
Runs runsOf(MPI_Datatype type, MPI_Count size) {
    MPI_Count lower = 0;
    MPI_Count extent = 0;
    PMPI_Type_get_true_extent_x(type, &lower, &extent);
    const ByteRange span{lower, lower + extent};
    if (size == extent)
        return std::make_shared<const std::vector<ByteRange>>(1, span);

    Runs* cached = nullptr;
    int found = 0;
    PMPI_Type_get_attr(type, cacheKey(), static_cast<void*>(&cached), &found);
    if (found == 0) {
        cached = new Runs(std::make_shared<const std::vector<ByteRange>>(findRuns(type, span, size)));
        PMPI_Type_set_attr(type, cacheKey(), cached);
    }
    return *cached;
}

} // namespace

MessageBuffer describeBuffer(const void* base, Index count, MPI_Datatype type) {
    MPI_Count size = 0;
    // MPI itself complains of a wrong type, in the name of the program's call.
    if (count > 0 && type != MPI_DATATYPE_NULL)
        PMPI_Type_size_x(type, &size);
    if (size == 0)
        return {addressOf(base), 0, 0, std::make_shared<const std::vector<ByteRange>>()};
    MPI_Count lower = 0;
    MPI_Count extent = 0;
    PMPI_Type_get_extent_x(type, &lower, &extent);
    return {addressOf(base), count, extent, runsOf(type, size)};
}

} // namespace dvm
