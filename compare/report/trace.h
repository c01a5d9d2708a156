// What a run has seen of stale data. The placement of fixes starts from it.
#pragma once

#include <string>
#include <vector>

namespace dvm {

struct FileLine {
    std::string path; ///< Absolute, like Anchor::path, but without `.` and `..`.
    int line = 0;

    static FileLine of(const std::string& path, int line);
    auto operator<=>(const FileLine&) const = default;
};

/// A host statement that read stale elements, or wrote without telling the device.
struct HostAccess {
    bool writes = false;
    /// The program's own frames, also inlined ones, with the innermost first; none if the code has no line numbers. The
    /// callers of a statement that writes are those of its first execution.
    std::vector<FileLine> stack;
    auto operator<=>(const HostAccess&) const = default;
};

struct Trace {
    static constexpr std::size_t mostRegions = 64;
    static constexpr std::size_t mostAccesses = 256;

    std::vector<FileLine> regions;      ///< Regions and data directives that use the data.
    std::vector<std::string> variables; ///< For each of `regions`, its name for the data.
    std::vector<HostAccess> accesses;

    // Each `add` skips what is there already or exceeds the limits, and returns whether the trace has grown.
    bool add(const FileLine& region, const std::string& variable);
    bool add(const HostAccess& access);
    bool add(const Trace& other);

    bool operator==(const Trace&) const = default;
};

} // namespace dvm
