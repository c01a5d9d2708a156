#include "cli/system/other_mpi.h"

#include "cli/system/subprocess.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

namespace dvm {

std::optional<std::string> refusalOfMpi(const Words& question) {
    // The first two derive from MPICH, and may name it too.
    constexpr std::pair<const char*, const char*> signs[] = {
        {"Intel(R) MPI", "Intel MPI"}, {"MVAPICH", "MVAPICH"}, {"MPICH", "MPICH"}, {"HYDRA", "MPICH"}};
    std::string answer;
    try {
        answer = outputOf(question);
    } catch (const std::runtime_error& failure) {
        answer = failure.what();
    }
    for (const auto& [sign, name] : signs)
        if (boost::icontains(answer, sign) && !boost::contains(answer, "Open MPI") &&
            !boost::contains(answer, "OpenRTE"))
            return fmt::format("'{}' belongs to {}, which dvm does not support: put Open MPI's first in PATH",
                               question.front(), name);
    return std::nullopt;
}

} // namespace dvm
