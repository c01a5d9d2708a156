// The parts of a kernel that accumulate arrays in bins (dvmh_kernel_bins.h).
#pragma once

#include "translator/emit/kernels.h"

namespace dvm::emit {

class KernelBins {
public:
    explicit KernelBins(const KernelSource& source);

    static std::string partialType(const model::Reduction& reduction);

    /// The value of the kernel's `reducesArrays`, from what it would be without bins.
    [[nodiscard]] std::string reducesArrays(bool withoutBins) const;
    /// The kernel's further members; none if it has no bins.
    [[nodiscard]] std::string members() const;
    /// For CodePrinter::binned.
    [[nodiscard]] const auto& accesses() const { return accesses_; }

private:
    std::map<const model::Expression*, std::pair<std::string, std::string>> accesses_;
    std::string services_;
    bool rounds_ = false;
};

} // namespace dvm::emit
