#include "core-runtime/devices/cuda/background_compiler.h"

#include "core-runtime/process/placement.h"

#include <array>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// The server is part of the runtime, since programs must run where dvm is not installed.
asm(R"(
    .pushsection .rodata.dvmh_compile_server, "a"
dvmh_compile_server_begin:
    .incbin ")" DVMH_COMPILE_SERVER R"("
dvmh_compile_server_end:
    .popsection
)");
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] const char dvmh_compile_server_begin[], dvmh_compile_server_end[];

namespace dvm::cuda {
namespace {

constexpr const char* serverName = "dvmh-compile";

/// The program's environment, without the profilers and other tools that it preloads.
std::vector<char*> environmentOfServer() {
    std::vector<char*> variables;
    for (char** variable = environ; variable != nullptr && *variable != nullptr; ++variable)
        if (!std::string_view(*variable).starts_with("LD_PRELOAD="))
            variables.push_back(*variable);
    variables.push_back(nullptr);
    return variables;
}

/// The server has no output, so that nothing that reads the program's output waits for the server.
void spawnServer(const std::string& executable, int socket, int mostWorkers) {
    std::vector<std::string> words{serverName, std::to_string(mostWorkers)};
    for (const int core : coresOfJob())
        words.push_back(std::to_string(core));
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    pid_t starter = 0;
    if (posix_spawn(&starter, executable.c_str(), &files, nullptr, arguments.data(), environmentOfServer().data()) == 0)
        TEMP_FAILURE_RETRY(waitpid(starter, nullptr, 0));
    posix_spawn_file_actions_destroy(&files);
}

} // namespace

BackgroundCompiler::BackgroundCompiler(const Nvrtc& nvrtc, int mostWorkers) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        return;
    socket_ = ends[0];
    if (const int file = memfd_create(serverName, MFD_CLOEXEC); file >= 0) {
        const ssize_t size = dvmh_compile_server_end - dvmh_compile_server_begin;
        if (write(file, dvmh_compile_server_begin, size) == size)
            spawnServer("/proc/self/fd/" + std::to_string(file), ends[1], mostWorkers);
        close(file);
    }
    close(ends[1]); // If no server has started, every message fails from now on.

    CompileMessage setup{nvrtc.path()};
    for (const SourceFile& header : embeddedSources())
        setup.insert(setup.end(), {header.name, header.text});
    sendMessage(socket_, setup);
}

BackgroundCompiler::~BackgroundCompiler() {
    if (socket_ >= 0)
        close(socket_);
}

} // namespace dvm::cuda
