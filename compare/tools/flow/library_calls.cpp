#include "compare/tools/flow/library_calls.h"

#include <boost/algorithm/string/case_conv.hpp>

#include <array>
#include <map>

namespace dvm::flow {
namespace {

using Buffer = LibraryCall::Buffer;
using Others = LibraryCall::Others;
using Table = std::map<std::string, LibraryCall, std::less<>>;
using Names = std::initializer_list<const char*>;

Buffer message(std::size_t position, Touch touch, std::size_t count) {
    return {.position = position, .touch = touch, .count = count, .datatype = count + 1};
}

Buffer bytes(std::size_t position, Touch touch, std::size_t count, bool isFilled = false) {
    return {.position = position, .touch = touch, .count = count, .isFilled = isFilled};
}

Buffer whole(std::size_t position, Touch touch) {
    return {.position = position, .touch = touch};
}

void addAll(Table& table, Names names, const LibraryCall& call) {
    for (const char* name : names)
        table[name] = call;
}

/// Adds `mpi_NAME`, and `mpi_iNAME` with its request. MPI_IN_PLACE makes a collective call read what it writes.
void addMpi(Table& table, Names names, const std::vector<Buffer>& buffers, std::size_t request) {
    for (const std::string name : names) {
        table["mpi_" + name] = {.buffers = buffers, .others = Others::Ignored};
        table["mpi_i" + name] = {.buffers = buffers, .others = Others::Ignored, .request = request};
    }
}

void addMpiCalls(Table& table) {
    using enum Touch;
    addMpi(table, {"send", "ssend", "bsend", "rsend"}, {message(0, Read, 1)}, 6);
    addMpi(table, {"recv"}, {message(0, Write, 1)}, 6);
    addMpi(table, {"sendrecv"}, {message(0, Read, 1), message(5, Write, 6)}, 11);
    addMpi(table, {"sendrecv_replace"}, {message(0, Read, 1), message(0, Write, 1)}, 8);
    addMpi(table, {"bcast"}, {message(0, Read, 1), message(0, Write, 1)}, 5);
    const std::vector<Buffer> reduced = {message(0, Read, 2), message(1, Read, 2), message(1, Write, 2)};
    addMpi(table, {"allreduce", "scan", "exscan"}, reduced, 6);
    addMpi(table, {"reduce"}, reduced, 7);
    addMpi(table, {"gather"}, {message(0, Read, 1), whole(3, Read), whole(3, Write)}, 8);
    addMpi(table, {"gatherv"}, {message(0, Read, 1), whole(3, Read), whole(3, Write)}, 9);
    addMpi(table, {"allgather"}, {message(0, Read, 1), whole(3, Read), whole(3, Write)}, 7);
    addMpi(table, {"allgatherv"}, {message(0, Read, 1), whole(3, Read), whole(3, Write)}, 8);
    addMpi(table, {"scatter"}, {whole(0, Read), message(3, Write, 4)}, 8);
    addMpi(table, {"scatterv"}, {whole(0, Read), message(4, Write, 5)}, 9);
    addMpi(table, {"alltoall", "neighbor_alltoall"}, {whole(0, Read), whole(3, Read), whole(3, Write)}, 7);
    addMpi(table, {"alltoallv", "alltoallw", "neighbor_alltoallv", "neighbor_alltoallw"},
           {whole(0, Read), whole(4, Read), whole(4, Write)}, 9);
    const auto only = [](std::vector<Buffer> buffers) { return LibraryCall{std::move(buffers), Others::Ignored}; };
    addAll(table, {"mpi_wait", "mpi_test"}, only({whole(0, Complete)}));
    addAll(table, {"mpi_waitall", "mpi_waitany", "mpi_waitsome", "mpi_testall", "mpi_testany", "mpi_testsome"},
           only({whole(1, Complete)}));
    addAll(table, {"mpi_file_write", "mpi_file_write_all"}, only({message(1, Read, 2)}));
    addAll(table, {"mpi_file_write_at", "mpi_file_write_at_all"}, only({message(2, Read, 3)}));
    table["mpi_pack"] = only({message(0, Read, 1), whole(3, Write), whole(5, Write)});
    table["mpi_unpack"] = only({whole(0, Read), whole(2, Write), message(3, Write, 4)});
    table["mpi_type_vector"] = only({whole(4, Write)});
    table["mpi_type_contiguous"] = only({whole(2, Write)});
    addAll(table, {"mpi_type_commit", "mpi_type_free", "mpi_barrier", "mpi_abort"}, only({}));
}

void addOpenAccCalls(Table& table) {
    const auto add = [&](Names names, Touch touch) {
        for (const std::string name : names)
            for (const char* suffix : {"", "_async", "_finalize", "_finalize_async"})
                table["acc_" + name + suffix] = {{whole(0, touch)}, Others::Ignored};
    };
    add({"update_self"}, Touch::Fetch);
    add({"update_device"}, Touch::Send);
    add({"copyin", "pcopyin", "present_or_copyin", "create", "pcreate", "present_or_create", "map_data"}, Touch::Map);
    add({"copyout", "delete", "unmap_data"}, Touch::Unmap);
    addAll(table, {"acc_is_present", "acc_deviceptr"}, {{}, Others::Ignored});
}

void addCCalls(Table& table) {
    using enum Touch;
    addAll(table, {"memcpy", "memmove"}, {{bytes(1, Read, 2), bytes(0, Write, 2, true)}, Others::Ignored, {}, true});
    table["memset"] = {{bytes(0, Write, 2, true)}, Others::Ignored, {}, true};
    table["memcmp"] = {{bytes(0, Read, 2), bytes(1, Read, 2)}, Others::Ignored};
    table["fwrite"] = {{{.position = 0, .touch = Read, .count = 2, .itemBytes = 1}}, Others::Ignored};
    table["fread"] = {{{.position = 0, .touch = Write, .count = 2, .itemBytes = 1}}, Others::Ignored};
    table["qsort"] = {{{.position = 0, .touch = Read, .count = 1, .itemBytes = 2},
                       {.position = 0, .touch = Write, .count = 1, .itemBytes = 2, .isFilled = true}},
                      Others::Ignored};
    addAll(table, {"write", "pwrite"}, {{bytes(1, Read, 2)}, Others::Ignored});
    addAll(table, {"read", "pread"}, {{bytes(1, Write, 2)}, Others::Ignored});
    table["free"] = {{whole(0, Renew)}, Others::Ignored};
    table["realloc"] = {{whole(0, Read)}, Others::Ignored, {}, true};
    table["assume_aligned"] = {{}, Others::Ignored, {}, true};
    addAll(table, {"printf", "fprintf", "puts", "fputs", "strlen", "strcmp", "atoi", "atol", "atof"},
           {{}, Others::Read});
}

const Table& knownCalls() {
    static const Table table = [] {
        Table calls;
        addMpiCalls(calls);
        addOpenAccCalls(calls);
        addCCalls(calls);
        return calls;
    }();
    return table;
}

struct Predefined {
    std::string_view name;
    int fortranHandle; ///< Open MPI's; zero for a type of C.
    int bytes;
};

/// Default REAL and INTEGER are as the library was built.
constexpr std::array<Predefined, 23> predefinedTypes = {{
    {"byte", 1, 1},
    {"character", 5, 1},
    {"logical", 6, 4},
    {"integer", 7, 4},
    {"integer4", 10, 4},
    {"integer8", 11, 8},
    {"real", 13, 4},
    {"real4", 14, 4},
    {"real8", 15, 8},
    {"double_precision", 17, 8},
    {"complex", 18, 8},
    {"complex8", 19, 8},
    {"complex16", 20, 16},
    {"double_complex", 22, 16},
    {"char", 0, 1},
    {"short", 0, 2},
    {"int", 0, 4},
    {"unsigned", 0, 4},
    {"long", 0, 8},
    {"long_long_int", 0, 8},
    {"float", 0, 4},
    {"double", 0, 8},
    {"c_double_complex", 0, 16},
}};

} // namespace

std::string libraryName(const Expression& call) {
    std::string_view name = call.text;
    name = name.substr(0, name.find_last_not_of('_') + 1);
    for (const std::string_view suffix : {"_f08", "_f08ts"})
        if (name.ends_with(suffix))
            name.remove_suffix(suffix.size());
    if (const std::string_view builtin = "__builtin_"; name.starts_with(builtin))
        name.remove_prefix(builtin.size());
    return boost::to_lower_copy(std::string(name));
}

const LibraryCall& libraryCall(const Expression& call) {
    static const LibraryCall unknown;
    const auto found = knownCalls().find(libraryName(call));
    if (found == knownCalls().end())
        return unknown;
    // A program may have a procedure of its own with such a name, in a file that another compiler has built.
    const auto fits = [&](const Buffer& buffer) {
        return std::max({buffer.position, buffer.count.value_or(0), buffer.datatype.value_or(0),
                         buffer.itemBytes.value_or(0), found->second.request.value_or(0)}) < call.operands.size();
    };
    return std::ranges::all_of(found->second.buffers, fits) ? found->second : unknown;
}

bool isWellKnown(const Expression& call) {
    const std::string name = libraryName(call);
    return knownCalls().contains(name) || name.starts_with("mpi_") || name.starts_with("omp_");
}

std::optional<int> predefinedSize(const std::string& name) {
    const std::string lower = boost::to_lower_copy(name);
    for (const Predefined& type : predefinedTypes)
        if (const std::string own = "mpi_" + std::string(type.name); lower == own || lower == "ompi_" + own)
            return type.bytes;
    return std::nullopt;
}

std::optional<int> predefinedSize(std::int64_t fortranHandle) {
    const auto* found = std::ranges::find(predefinedTypes, fortranHandle, &Predefined::fortranHandle);
    return fortranHandle == 0 || found == predefinedTypes.end() ? std::nullopt : std::optional(found->bytes);
}

} // namespace dvm::flow
