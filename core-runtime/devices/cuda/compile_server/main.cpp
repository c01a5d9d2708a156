// The compile server: a small program that fills the kernel cache while the user's program runs, with one worker
// process for each core. The runtime carries its executable (background_compiler.h).
//
// Standard input is a socket to the runtime. The arguments are the most workers, and then the cores to run on.
#include "core-runtime/devices/cuda/cache_entry.h"
#include "core-runtime/devices/cuda/compile_messages.h"
#include "core-runtime/devices/cuda/nvrtc.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <deque>
#include <list>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace dvm::cuda {
namespace {

/// When the program has ended, running jobs get this long to finish, so that the next run finds their results.
constexpr unsigned secondsAfterProgram = 5;

/// In a worker, standard input leads to the server. This socket only shows whether the program still runs.
constexpr int programSocket = STDERR_FILENO + 1;

bool programHasEnded(int socket) {
    pollfd state{socket, 0, 0};
    return poll(&state, 1, 0) > 0;
}

/// Leaves out a job that another process has done or is doing. No file is created after the program has ended, when its
/// user may be deleting the cache.
void runJob(const CompileMessage& setup, const CompileMessage& job) {
    if (programHasEnded(programSocket))
        return;
    const std::string& file = job[JobPart::CacheFile];
    const CacheEntryLock lock(file, false);
    if (!lock.held() || readWithDigest(file))
        return;
    static const Nvrtc nvrtc(dlopen(setup.front().c_str(), RTLD_NOW));
    std::vector<SourceFile> headers;
    for (std::size_t part = 1; part + 1 < setup.size(); part += 2)
        headers.push_back({setup[part].c_str(), setup[part + 1].c_str()});
    lock.write(nvrtc.compile(job[JobPart::Source], headers, std::span(job).subspan(JobPart::Options)));
}

/// Answers each job with an empty message. If a job fails and the program needs its kernel, the program compiles the
/// kernel itself, and reports the error.
[[noreturn]] void work(const CompileMessage& setup) {
    try {
        while (const std::optional<CompileMessage> job = receiveMessage(STDIN_FILENO)) {
            runJob(setup, *job);
            sendMessage(STDIN_FILENO, {});
        }
    } catch (const std::exception&) {
        _exit(EXIT_FAILURE);
    }
    _exit(EXIT_SUCCESS);
}

class Server {
public:
    Server(CompileMessage setup, std::size_t mostWorkers) : setup_(std::move(setup)), mostWorkers_(mostWorkers) {}

    /// A worker lives only while there are jobs, since NVRTC holds much memory.
    void run() {
        while (program_ >= 0 || !workers_.empty()) {
            std::vector<pollfd> sockets{{program_, POLLIN, 0}};
            for (const int worker : workers_)
                sockets.push_back({worker, POLLIN, 0});
            poll(sockets.data(), sockets.size(), -1);
            if (sockets.front().revents != 0)
                takeJob();
            for (const pollfd& worker : std::span(sockets).subspan(1))
                if (worker.revents != 0 && !(receiveMessage(worker.fd) && giveJob(worker.fd)))
                    dismiss(worker.fd);
            while (!jobs_.empty() && workers_.size() < mostWorkers_ && addWorker())
                giveJob(workers_.back());
        }
    }

private:
    void takeJob() {
        std::optional<CompileMessage> job = programHasEnded(program_) ? std::nullopt : receiveMessage(program_);
        if (!job) {
            program_ = -1;
            jobs_.clear();
            alarm(secondsAfterProgram);
            return;
        }
        const auto isUrgent = [](const CompileMessage& message) { return message[JobPart::Urgency] == urgentJob; };
        const auto place = isUrgent(*job) ? std::ranges::partition_point(jobs_, isUrgent) : jobs_.end();
        jobs_.insert(place, std::move(*job));
    }

    bool giveJob(int worker) {
        if (jobs_.empty())
            return false;
        sendMessage(worker, jobs_.front());
        jobs_.pop_front();
        return true;
    }

    bool addWorker() {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
            return false;
        const pid_t worker = fork();
        if (worker == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            const int program = dup(program_);
            dup2(ends[1], STDIN_FILENO);
            dup2(program, programSocket);
            closefrom(programSocket + 1);
            work(setup_);
        }
        close(ends[1]);
        if (worker < 0)
            close(ends[0]);
        else
            workers_.push_back(ends[0]);
        return worker > 0;
    }

    void dismiss(int worker) {
        close(worker);
        workers_.remove(worker);
    }

    CompileMessage setup_;
    std::size_t mostWorkers_;
    int program_ = STDIN_FILENO;
    std::deque<CompileMessage> jobs_; ///< The urgent ones come first.
    std::list<int> workers_;          ///< The socket of each. All of them have a job.
};

} // namespace
} // namespace dvm::cuda

int main(int count, char** arguments) {
    using namespace dvm::cuda;
    closefrom(STDERR_FILENO + 1);
    // The server is no child of the program, which may wait for all its children.
    if (count < 2 || fork() != 0)
        return EXIT_SUCCESS;
    std::signal(SIGCHLD, SIG_IGN);
    std::signal(SIGALRM, SIG_DFL);
    sigset_t noSignals;
    sigemptyset(&noSignals);
    sigprocmask(SIG_SETMASK, &noSignals, nullptr);
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (const char* core : std::span(arguments, count).subspan(2))
        CPU_SET(std::stoi(core), &cores);
    sched_setaffinity(0, sizeof cores, &cores);
    if (std::optional<CompileMessage> setup = receiveMessage(STDIN_FILENO))
        Server(std::move(*setup), std::stoul(arguments[1])).run();
}
