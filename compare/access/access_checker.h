#pragma once

#include "compare/access/byte_marks.h"
#include "compare/access/footprint.h"
#include "core-runtime/execution/kernel_launch.h"

namespace dvm {

/// Runs a step's kernel once more, serially, and sees each of its accesses. It reads the host's memory in place, and
/// writes to scratch copies.
class AccessChecker {
public:
    /// `scratch` is a device whose memory the host can address.
    AccessChecker(const StepRun& step, Device& scratch);

    void run();

    [[nodiscard]] Footprint footprint() const;
    [[nodiscard]] const std::vector<Escape>& escapes() const { return escapes_; }
    [[nodiscard]] Index accesses() const { return accesses_; }
    /// What the run took, as so many accesses.
    [[nodiscard]] Index cost() const;
    /// Gives the host the results of this run, in place of a loop that would corrupt memory.
    void deliverResults();

    /// Notes an access, and returns where to make it.
    template <bool Write>
    Address access(Address address, Index bytes, int site);

private:
    /// A storage, at the addresses that the kernel sees.
    struct Window {
        ByteRange range;
        Index shift;
        const Operand* operand;
        bool writable;
        ByteMarks marks;

        [[nodiscard]] bool holds(Address address, Index bytes) const {
            return range.begin <= address && address <= range.end - bytes;
        }
    };

    void openWindow(const Operand& operand, bool writable);
    Window* windowAt(Address address, Index bytes);
    [[nodiscard]] bool isKernelsOwn(Address address, bool write) const;
    Address escape(Address address, Index bytes, int site, bool write);
    [[nodiscard]] Escape classify(Address address, int site, bool write) const;

    const StepRun& step_;
    Device& scratch_;
    std::deque<Storage> copies_;
    std::map<const Storage*, Index> shifts_;
    std::vector<Window> windows_; ///< In ascending order.
    std::vector<Window*> windowOfSite_;
    std::optional<KernelLaunch> launch_;
    Address stackTop_ = 0;
    Index accesses_ = 0;
    std::vector<Escape> escapes_;
    std::deque<DeviceBuffer> decoys_; ///< Take the accesses that escape.
};

} // namespace dvm
