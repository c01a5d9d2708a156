// What is known of the procedures of MPI, OpenACC and the C library: which arguments they read and write.
#pragma once

#include "compare/tools/flow/expressions.h"

#include <optional>

namespace dvm::flow {

/// What happens to a datum.
enum class Touch : char {
    Read,
    Write,
    Renew,    ///< It is allocated or freed.
    Fetch,    ///< The host gets the device's values.
    Send,     ///< The device gets the host's values.
    Map,      ///< It gets a copy on the device, or one more reference.
    Unmap,    ///< It loses a reference.
    Complete, ///< It holds requests of MPI, which the host waits for or tests.
};

struct LibraryCall {
    using Position = std::optional<std::size_t>;

    /// An argument that leads to memory. Its size is the product of those of the three other arguments that it has.
    struct Buffer {
        std::size_t position = 0;
        Touch touch = Touch::Read;
        Position count;
        Position datatype;     ///< Without one, the count is of bytes.
        Position itemBytes;    ///< As for `fread`.
        bool isFilled = false; ///< A write changes all of it, unlike a message that may be shorter or missing.
    };

    enum class Others : char { Ignored, Read, Unknown };

    std::vector<Buffer> buffers;
    Others others = Others::Unknown; ///< What it does with the memory that its other arguments lead to.
    Position request;                ///< It goes on after it has returned, until this request is completed.
    bool returnsArgument = false;    ///< Its value may point into its first argument.
};

/// In lower case, and without what compilers and bindings add: `mpi_send`, `memcpy`.
std::string libraryName(const Expression& call);

const LibraryCall& libraryCall(const Expression& call);

/// Whether the procedure belongs to a library that knows none of the program's variables by name.
bool isWellKnown(const Expression& call);

/// The size of an element of MPI's predefined datatype; nothing for any other expression.
std::optional<int> predefinedSize(const std::string& name);
std::optional<int> predefinedSize(std::int64_t fortranHandle);

} // namespace dvm::flow
