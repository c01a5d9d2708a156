#include "cli/launch/launch.h"

#include "cli/compiler/build.h"
#include "cli/system/installation.h"
#include "cli/system/other_mpi.h"
#include "cli/system/subprocess.h"
#include "compare/report/json.h"
#include "compare/report/speller.h"
#include "core-runtime/process/log.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cerrno>
#include <cstdlib>
#include <unistd.h>

namespace dvm {
namespace {

/// A source that is run directly has no build file to choose a dialect. Its text decides, unless it shows the sentinels
/// of both dialects or of neither. Then it is translated on trial; if that fails, the build says why.
bool hasDvmhDirectives(const SourceBuild& source) {
    try {
        const std::string text = boost::to_lower_copy(readFile(source.arguments.front()));
        const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
        const auto shows = [&](const Speller& dialect) {
            return has("pragma " + std::string(dialect.sentinel(dvmh::Language::C))) ||
                   has(boost::to_lower_copy(std::string(dialect.sentinel(dvmh::Language::Fortran))));
        };
        const bool showsOpenAcc = shows(openAccSpeller());
        if (!showsOpenAcc && shows(dvmhSpeller()))
            return true;
        if (showsOpenAcc && !has("dvm") && !has("include \"") && !has("include '"))
            return false;
        return !outputOf(concatenate({source.compiler, {"-w", "-fdump=directives"}, source.arguments})).empty();
    } catch (const std::runtime_error&) {
        return false;
    }
}

Path buildInScratch(const LaunchOptions& options, ScratchFolder& scratch) {
    const SourceBuild source(options, scratch);
    BuildOptions wanted = parseBuildOptions(source.arguments, Convention::Classic);
    wanted.jsonFile = scratch.path() / "findings";
    if (!build(wanted))
        throw SourceRefused(fmt::format("'{}' does not build", options.program),
                            fromJson(readFile(wanted.jsonFile)).findings);
    return source.executable;
}

Words mpiLauncher(int processes) {
    if (const auto refusal = refusalOfMpi({"mpirun", "--version"}))
        throw std::runtime_error(*refusal);
    // Open MPI would bind each rank to one core, and all its threads with it.
    Words command = {"mpirun", "--allow-run-as-root",    "--oversubscribe", "--bind-to", "none",
                     "-n",     std::to_string(processes)};
    // Processes on other nodes inherit nothing unless it is named.
    for (const auto& [name, value] : currentEnvironment())
        if (name.starts_with("DVMH_") || name.starts_with("OMP_") || name.starts_with("ACC_"))
            append(command, {"-x", name});
    return command;
}

} // namespace

SourceBuild::SourceBuild(const LaunchOptions& options, ScratchFolder& scratch)
    : executable(scratch.path() / "bin" / Path(options.program).stem()), arguments{options.program} {
    create_directory(executable.parent_path());
    const bool isFortran = parseBuildOptions(arguments, Convention::Classic).language == Language::Fortran;
    compiler = {Installation().root() / "bin/dvm", isFortran ? "f" : "c"};
    if (isFortran)
        append(arguments, {"-J", scratch.path()});
    append(arguments, {hasDvmhDirectives(*this) ? "-fno-openacc" : "-fopenacc", "-o", executable});
    if (options.strictFp)
        arguments.emplace_back("--strict-fp");
    if (options.mode == LaunchMode::Compare)
        arguments.emplace_back("-d");
}

Settings checkSettings() {
    Settings settings = readSettings(currentEnvironment());
    const Log canBeOpened(settings, Placement());
    return settings;
}

Path findExecutable(const LaunchOptions& options, ScratchFolder& scratch) {
    if (hasSourceSuffix(options.program))
        return buildInScratch(options, scratch);
    if (access(options.program.c_str(), X_OK) != 0)
        throw std::system_error(errno, std::generic_category(), fmt::format("cannot run '{}'", options.program));
    if (std::filesystem::is_directory(options.program))
        throw std::runtime_error(fmt::format("cannot run '{}': it is a folder", options.program));
    // A program is a file, never a name to look up in PATH.
    return Path(options.program).has_parent_path() ? options.program : "./" + options.program;
}

Words prepareLaunch(const LaunchOptions& options, const Path& executable) {
    if (!options.grid.empty())
        setenv("DVMH_PROC_GRID", fmt::to_string(fmt::join(options.grid, ",")).c_str(), 1);
    // A step that the program's script starts with srun has another number.
    if (Environment now = currentEnvironment(); options.processes == 1 && now.contains("SLURM_STEP_NUM_TASKS"))
        setenv("DVMH_ALONE_IN_STEP", ("step" + now["SLURM_STEP_ID"]).c_str(), 1);
    if (options.strictFp)
        setenv("DVMH_STRICT_FP", "1", 1);
    if (options.processes > 1 && contains(options.arguments, ":"))
        throw std::runtime_error("mpirun would take the argument ':' for the start of another program");
    return concatenate(
        {options.processes > 1 ? mpiLauncher(options.processes) : Words(), {executable}, options.arguments});
}

int runProgram(const LaunchOptions& options) {
    checkSettings();
    ScratchFolder scratch;
    const Words command = prepareLaunch(options, findExecutable(options, scratch));
    // dvm stays alive to remove a program that it built for this run, and to pass signals on to mpirun, which would
    // leave its processes running if it were killed outright.
    if (!hasSourceSuffix(options.program) && options.processes == 1)
        replaceProcessWith(command);
    return runAndWait(command);
}

} // namespace dvm
