#include "cli/system/subprocess.h"

#include "cli/system/build_variables.h"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <map>
#include <optional>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace dvm {
namespace {

int lastInterruption = 0;

sigset_t signalsThatEnd() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGQUIT, SIGTERM})
        sigaddset(&signals, signal);
    // nohup ignores this signal, but it would still arrive if it were blocked.
    if (struct sigaction hangUp{}; sigaction(SIGHUP, nullptr, &hangUp) == 0 && hangUp.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    return signals;
}

sigset_t withSignals(sigset_t signals, std::initializer_list<int> more) {
    for (const int signal : more)
        sigaddset(&signals, signal);
    return signals;
}

std::system_error cannotStart(const Words& command, int error) {
    return {error, std::generic_category(), fmt::format("cannot run '{}'", command.front())};
}

std::vector<char*> echoAndMakeArgv(const Words& command) {
    if (showCommandsVariable.isOn())
        fmt::print(stderr, "{}\n", joinWords(command));
    std::fflush(stdout);
    std::vector<char*> argv;
    for (const std::string& word : command)
        argv.push_back(const_cast<char*>(word.c_str()));
    argv.push_back(nullptr);
    return argv;
}

class Pipe {
public:
    Pipe() {
        if (pipe2(ends_.data(), O_CLOEXEC) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe() { std::ranges::for_each(ends_, close); }

    [[nodiscard]] int writingEnd() const { return ends_[1]; }

    std::string readToEnd() {
        close(std::exchange(ends_[1], -1));
        std::string text;
        std::array<char, 4096> buffer{};
        for (ssize_t size = 0; (size = read(ends_[0], buffer.data(), buffer.size())) > 0;)
            text.append(buffer.data(), size);
        return text;
    }

private:
    std::array<int, 2> ends_{};
};

class OpenFile {
public:
    OpenFile(const std::string& name, int flags) : descriptor_(open(name.c_str(), flags | O_CLOEXEC, DEFFILEMODE)) {
        if (descriptor_ < 0)
            throw std::system_error(errno, std::generic_category(), fmt::format("cannot open '{}'", name));
    }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    ~OpenFile() { close(descriptor_); }

    [[nodiscard]] int descriptor() const { return descriptor_; }

private:
    int descriptor_;
};

/// What a child does not inherit from dvm.
struct ChildSetup {
    std::optional<int> input;
    std::optional<int> output; ///< Takes standard output and standard error.
    bool leadsGroup = false;

    void apply() const {
        if (input)
            dup2(*input, STDIN_FILENO);
        if (output)
            for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
                dup2(*output, stream);
        if (leadsGroup)
            setpgid(0, 0);
    }
};

/// The child ends when dvm does.
pid_t spawn(const Words& command, char* const* environment, const ChildSetup& setup) {
    // dvm may have inherited an ignored SIGCHLD, under which no status can be collected.
    std::signal(SIGCHLD, SIG_DFL);
    const std::vector<char*> argv = echoAndMakeArgv(command);
    const bool isPath = command.front().find('/') != std::string::npos;
    // mpirun needs the time to end its processes.
    const int signalOnParentDeath = command.front() == "mpirun" ? SIGTERM : SIGKILL;
    const pid_t parent = getpid();
    Pipe failure;
    const pid_t child = fork();
    if (child == 0) {
        if (prctl(PR_SET_PDEATHSIG, signalOnParentDeath) == 0 && getppid() != parent)
            _exit(EXIT_FAILURE);
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        setup.apply();
        (isPath ? execve : execvpe)(argv.front(), argv.data(), environment);
        const char error = static_cast<char>(errno);
        std::ignore = write(failure.writingEnd(), &error, 1);
        _exit(EXIT_FAILURE);
    }
    if (child < 0)
        throw cannotStart(command, errno);
    if (const std::string error = failure.readToEnd(); !error.empty()) {
        waitpid(child, nullptr, 0);
        throw cannotStart(command, static_cast<unsigned char>(error.front()));
    }
    return child;
}

int statusFrom(int waitStatus) {
    return WIFSIGNALED(waitStatus) ? 128 + WTERMSIG(waitStatus) : WEXITSTATUS(waitStatus);
}

/// Child processes that run side by side. Signals are blocked meanwhile, and `waitForAll` takes them.
class Children {
public:
    Children() { sigprocmask(SIG_BLOCK, &signals_, &formerMask_); }
    Children(const Children&) = delete;
    Children& operator=(const Children&) = delete;

    /// Waits, so that no child writes files after the caller has given up because another could not start.
    ~Children() {
        waitForAll();
        sigprocmask(SIG_SETMASK, &formerMask_, nullptr);
    }

    void start(const Words& command, const ChildSetup& setup = {}) {
        // The orphans of a group become children of dvm, which can then wait for them.
        if (setup.leadsGroup)
            prctl(PR_SET_CHILD_SUBREAPER, 1);
        const pid_t child = spawn(command, environ, setup);
        if (setup.leadsGroup)
            group_ = child;
        running_.emplace(child, statuses_.size());
        statuses_.push_back(0);
    }

    const std::vector<int>& waitForAll() {
        while (!running_.empty() || isGroupEnding()) {
            siginfo_t origin{};
            const int signal = sigwaitinfo(&signals_, &origin);
            const bool ends = signal == SIGHUP || signal == SIGINT || signal == SIGQUIT || signal == SIGTERM;
            if (ends)
                lastInterruption = signal;
            if (signal == SIGCHLD)
                collectEnded();
            else if (ends && group_ != 0)
                endGroup();
            else if (signal > 0 && !sentToAllByTerminal(origin))
                for (const auto& [child, index] : running_)
                    kill(child, signal);
        }
        return statuses_;
    }

private:
    static bool sentToAllByTerminal(const siginfo_t& origin) {
        return origin.si_code == SI_KERNEL && origin.si_signo != SIGHUP;
    }

    /// A shell's background jobs ignore SIGINT. The second request to end cannot be refused.
    void endGroup() {
        kill(-group_, std::exchange(groupIsAskedToEnd_, true) ? SIGKILL : SIGTERM);
        kill(-group_, SIGCONT);
    }

    [[nodiscard]] bool isGroupEnding() const {
        siginfo_t member{};
        return groupIsAskedToEnd_ && waitid(P_PGID, group_, &member, WEXITED | WNOHANG | WNOWAIT) == 0;
    }

    void collectEnded() {
        int status = 0;
        for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;)
            if (const auto ended = running_.extract(child))
                statuses_[ended.mapped()] = statusFrom(status);
    }

    sigset_t signals_ = withSignals(signalsThatEnd(), {SIGCHLD, SIGUSR1, SIGUSR2});
    sigset_t formerMask_{};
    pid_t group_ = 0;
    bool groupIsAskedToEnd_ = false;
    std::map<pid_t, std::size_t> running_;
    std::vector<int> statuses_;
};

int runWithFiles(const Words& command, const Redirection& files, bool leadsGroup) {
    const OpenFile input(files.input, O_RDONLY);
    const OpenFile log(files.log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
    Children children;
    children.start(command, {input.descriptor(), log.descriptor(), leadsGroup});
    return children.waitForAll().front();
}

std::vector<char*> environmentInCLocale() {
    std::vector<char*> environment = {const_cast<char*>("LC_ALL=C")};
    for (char** entry = environ; *entry != nullptr; ++entry)
        if (!std::string_view(*entry).starts_with("LC_ALL="))
            environment.push_back(*entry);
    environment.push_back(nullptr);
    return environment;
}

} // namespace

std::vector<int> runTogether(const std::vector<Words>& commands) {
    Children children;
    for (const Words& command : commands)
        children.start(command);
    return children.waitForAll();
}

int runRedirected(const Words& command, const Redirection& files) {
    return runWithFiles(command, files, false);
}

int runRedirectedGroup(const Words& command, const Redirection& files) {
    return runWithFiles(command, files, true);
}

int interruptingSignal() {
    const sigset_t signals = signalsThatEnd();
    const timespec noWait{};
    if (const int held = sigtimedwait(&signals, nullptr, &noWait); held > 0)
        lastInterruption = held;
    return lastInterruption;
}

HeldSignals::HeldSignals() {
    const sigset_t signals = withSignals(signalsThatEnd(), {SIGPIPE, SIGUSR1, SIGUSR2});
    sigprocmask(SIG_BLOCK, &signals, &formerMask_);
}

HeldSignals::~HeldSignals() {
    sigprocmask(SIG_SETMASK, &formerMask_, nullptr);
}

std::string outputOf(const Words& command) {
    Pipe pipe;
    const pid_t child = spawn(command, environmentInCLocale().data(), {.output = pipe.writingEnd()});
    std::string text = pipe.readToEnd();
    if (int status = 0; waitpid(child, &status, 0) != child || status != 0)
        throw std::runtime_error(fmt::format("'{}' failed:\n{}", command.front(), boost::trim_right_copy(text)));
    return text;
}

void replaceProcessWith(const Words& command) {
    const std::vector<char*> argv = echoAndMakeArgv(command);
    execvp(argv.front(), argv.data());
    throw cannotStart(command, errno);
}

} // namespace dvm
