#include "core-runtime/process/placement.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <initializer_list>
#include <numeric>
#include <omp.h>
#include <sched.h>
#include <set>
#include <sstream>
#include <unistd.h>

namespace dvm {
namespace {

/// The leading number of the first of these environment variables that has one.
std::optional<int> firstNumber(const Environment& environment, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        const auto entry = environment.find(name);
        if (entry == environment.end())
            continue;
        const std::string& text = entry->second;
        int value = 0;
        if (std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc() && value >= 0)
            return value;
    }
    return std::nullopt;
}

std::string valueOf(const Environment& environment, const char* name) {
    const auto entry = environment.find(name);
    return entry != environment.end() ? entry->second : "";
}

/// Reads this node's entry from Slurm's list for all nodes, such as `2(x3),1`.
std::optional<int> slurmTasksOnNode(const Environment& environment) {
    int node = firstNumber(environment, {"SLURM_NODEID"}).value_or(0);
    std::istringstream list(valueOf(environment, "SLURM_STEP_TASKS_PER_NODE"));
    for (std::string item; std::getline(list, item, ',');) {
        int tasks = 0;
        int nodes = 1;
        const char* end = item.data() + item.size();
        const auto [rest, error] = std::from_chars(item.data(), end, tasks);
        if (std::string_view(rest, end).starts_with("(x"))
            std::from_chars(rest + 2, end, nodes);
        if (error != std::errc() || nodes < 1)
            break;
        if (node < nodes)
            return tasks;
        node -= nodes;
    }
    return std::nullopt;
}

/// The shell of `srun -n 4 --pty bash` has the variables of the first of four tasks, but `dvm` starts only one process
/// there.
bool isAloneInSlurmStep(const Environment& environment) {
    return valueOf(environment, "DVMH_ALONE_IN_STEP") == "step" + valueOf(environment, "SLURM_STEP_ID") &&
           !environment.contains("OMPI_COMM_WORLD_SIZE") &&
           firstNumber(environment, {"PMI_RANK", "SLURM_PROCID"}).value_or(0) == 0;
}

int cyclic(const std::vector<int>& list, int rank) {
    return list[rank % list.size()];
}

} // namespace

Placement findPlacement(const Environment& environment, const std::vector<int>& processesPerNode) {
    // Slurm sets SLURM_PROCID in a batch script too; only a job step has SLURM_STEP_NUM_TASKS.
    const auto processes = firstNumber(environment, {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
    if (!processes || isAloneInSlurmStep(environment))
        return {};
    Placement placement;
    placement.rank = firstNumber(environment, {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"}).value_or(0);
    placement.processes = std::max(*processes, placement.rank + 1);

    if (processesPerNode.empty()) {
        placement.rankOnNode =
            firstNumber(environment, {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"})
                .value_or(placement.rank);
        const int onNode = firstNumber(environment, {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"})
                               .value_or(slurmTasksOnNode(environment).value_or(placement.processes));
        placement.processesOnNode = std::max(onNode, placement.rankOnNode + 1);
        return placement;
    }
    int node = 0;
    int firstOfNode = 0;
    while (firstOfNode + cyclic(processesPerNode, node) <= placement.rank)
        firstOfNode += cyclic(processesPerNode, node++);
    placement.rankOnNode = placement.rank - firstOfNode;
    placement.processesOnNode = std::min(cyclic(processesPerNode, node), placement.processes - firstOfNode);
    return placement;
}

Cores findCores() {
    const int own = omp_get_num_procs();
    // The launcher may have bound this process to some cores; the launcher's own mask shows what the job has.
    cpu_set_t launcher;
    return {own,
            sched_getaffinity(getppid(), sizeof launcher, &launcher) == 0 ? std::max(own, CPU_COUNT(&launcher)) : own};
}

std::vector<int> coresOfJob() {
    std::set<int> cores;
    const auto addCoresOf = [&](pid_t process) {
        if (cpu_set_t mask; sched_getaffinity(process, sizeof mask, &mask) == 0)
            for (int core = 0; core < CPU_SETSIZE; ++core)
                if (CPU_ISSET(core, &mask))
                    cores.insert(core);
    };
    addCoresOf(0);
    if (std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr)
        addCoresOf(getppid());
    for (int place = 0; place < omp_get_num_places(); ++place) {
        std::vector<int> ofPlace(omp_get_place_num_procs(place));
        omp_get_place_proc_ids(place, ofPlace.data());
        cores.insert(ofPlace.begin(), ofPlace.end());
    }
    return {cores.begin(), cores.end()};
}

int threadsFor(const Settings& settings, const Placement& placement, const Environment& environment, Cores cores) {
    if (!settings.threads.empty())
        return std::max(1, cyclic(settings.threads, placement.rank));
    const int share = std::min(cores.own, cores.onNode / placement.processesOnNode);
    return std::max(1, firstNumber(environment, {"OMP_NUM_THREADS"}).value_or(share));
}

std::optional<int> gpusAskedFor(const Settings& settings, const Placement& placement) {
    return settings.gpus.empty() ? std::nullopt : std::optional(cyclic(settings.gpus, placement.rank));
}

int gpuFor(const Settings& settings, const Placement& placement, int gpusOnNode) {
    std::int64_t assigned = 0;
    for (int rank = placement.rank - placement.rankOnNode; rank < placement.rank; ++rank)
        assigned += settings.gpus.empty() ? 1 : cyclic(settings.gpus, std::max(rank, 0));
    return static_cast<int>(assigned % gpusOnNode);
}

} // namespace dvm
