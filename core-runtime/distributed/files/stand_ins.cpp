// What becomes of the calls that dvmh_shared_files.h catches. Only the program's own use of C's streams, and all of
// Fortran's input and output, is shared; MPI and other libraries keep their files to themselves.
#include "core-runtime/distributed/cluster/fortran_sections.h"
#include "core-runtime/distributed/cluster/mpi_cluster.h"
#include "core-runtime/distributed/files/shared_files.h"
#include "core-runtime/execution/runtime.h"
#include "core-runtime/include/dvmh_shared_files.h"

#include <atomic>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

namespace dvm {
namespace {

using dvmh::SharedFunction;
using enum dvmh::SharedFunction;

struct Call {
    SharedFunction function;
    const void* caller;
    long a, b, c, d;

    [[nodiscard]] long passOn() const {
#define DVMH_NAME(name) #name,
        static constexpr std::array names = {DVMH_SHARED_FUNCTIONS(DVMH_NAME)};
        static std::array<std::atomic<void*>, names.size()> originals;
        const auto number = static_cast<std::size_t>(function);
        if (originals.at(number) == nullptr)
            originals.at(number) = dlsym(RTLD_NEXT, names.at(number));
        return reinterpret_cast<long (*)(long, long, long, long)>(originals.at(number).load())(a, b, c, d);
    }

    /// For the functions whose result is an `int`.
    [[nodiscard]] std::function<long()> later() const {
        return [this] { return static_cast<int>(passOn()); };
    }

    [[nodiscard]] int file() const { return static_cast<int>(a); }

    [[nodiscard]] bool comesFrom(const void* objectWith) const {
        Dl_info own{};
        Dl_info other{};
        return objectWith != nullptr && dladdr(caller, &own) != 0 && dladdr(objectWith, &other) != 0 &&
               own.dli_fbase == other.dli_fbase;
    }

    [[nodiscard]] bool comesFromFortran() const {
        static const void* const library = dlsym(RTLD_NEXT, "_gfortran_st_open");
        return comesFrom(library);
    }

    [[nodiscard]] bool comesFromProgram() const {
        return !Runtime::worksHere() && comesFrom(reinterpret_cast<void*>(&dvmh_shared_call));
    }
};

const char* textAt(long word) {
    return reinterpret_cast<const char*>(bytesAt(word));
}

/// The letter `l` in the mode gives each process a file of its own; `p` and `s` only advise.
long openStream(Call call, SharedFiles* files) {
    std::string mode = textAt(call.b);
    const bool local = mode.find_first_of("lL") != std::string::npos;
    std::erase_if(mode, [](char letter) { return std::string_view("lLpPsS").find(letter) != std::string_view::npos; });
    const std::string path =
        local ? logFileName(textAt(call.a), MpiCluster::ofProgram()->world.rank()) : textAt(call.a);
    call = {Offopen, call.caller, addressOf(path.c_str()), addressOf(mode.c_str())};
    if (local || files == nullptr)
        return call.passOn();
    int flags = mode.starts_with('r') ? O_RDONLY : O_WRONLY | O_CREAT | (mode.starts_with('a') ? O_APPEND : O_TRUNC);
    if (mode.find('+') != std::string::npos)
        flags = (flags & ~O_ACCMODE) | O_RDWR;
    constexpr int permissions = 0666;
    const int file = files->open(path.c_str(), flags | (mode.find('x') != std::string::npos ? O_EXCL : 0), permissions);
    return file < 0 ? 0 : addressOf(SharedFiles::streamOf(file, mode.c_str()));
}

long reopenStream(const Call& call, SharedFiles& files) {
    auto* stream = reinterpret_cast<std::FILE*>(bytesAt(call.c));
    if (stream == stdout || stream == stderr)
        return files.byFirst([&] { return call.passOn() != 0 ? 0 : -1; }) == 0 ? call.c : 0;
    if (stream != stdin || call.a == 0)
        throw Fault("with several processes, freopen can only give stdin, stdout or stderr another file");
    stdin = reinterpret_cast<std::FILE*>(bytesAt(openStream(call, &files)));
    return addressOf(stdin);
}

long bytesIn(const Call& writev) {
    const std::span parts(reinterpret_cast<const iovec*>(bytesAt(writev.b)), static_cast<int>(writev.c));
    return std::accumulate(parts.begin(), parts.end(), 0L,
                           [](long sum, const iovec& part) { return sum + static_cast<long>(part.iov_len); });
}

bool isShared(const Call& call, const SharedFiles* files) {
    switch (call.function) {
    case Of_gfortran_transfer_array:
    case Of_gfortran_transfer_array_write: return true;
    case Offopen:
    case Offopen64: return call.comesFromProgram();
    case Offreopen:
    case Offreopen64:
    case Ofrename: return files != nullptr && call.comesFromProgram();
    case Ofremove: return files != nullptr && (call.comesFromProgram() || call.comesFromFortran());
    case Ofopen:
    case Ofstat:
    case Ofaccess: return files != nullptr && call.comesFromFortran();
    // A scratch file is each process's own, and is removed as soon as it is made.
    case Ofunlink: return files != nullptr && call.comesFromFortran() && !std::strstr(textAt(call.a), "gfortrantmp");
    case Ofread:
        return files != nullptr &&
               (files->isShared(call.file()) || (call.file() == STDIN_FILENO && call.comesFromFortran()));
    default: return files != nullptr && files->isShared(call.file());
    }
}

long share(const Call& call, SharedFiles* files) {
    const World::Bytes status(bytesAt(call.b), sizeof(struct stat));
    switch (call.function) {
    case Of_gfortran_transfer_array:
    case Of_gfortran_transfer_array_write:
        transferItem(bytesAt(call.b), call.function == Of_gfortran_transfer_array, call.caller, [&](const void* part) {
            std::ignore = Call{call.function, call.caller, call.a, addressOf(part), call.c, call.d}.passOn();
        });
        return 0;
    case Offopen:
    case Offopen64: return openStream(call, files);
    case Offreopen:
    case Offreopen64: return reopenStream(call, *files);
    case Ofopen: return files->open(textAt(call.a), static_cast<int>(call.b), static_cast<int>(call.c));
    case Ofclose: return files->close(call.file());
    case Ofread: return files->read(call.file(), bytesAt(call.b), call.c);
    case Ofwrite: return files->write([&] { return call.passOn(); }, call.c);
    case Ofwritev: return files->write([&] { return call.passOn(); }, bytesIn(call));
    case Oflseek: return files->seek(call.file(), call.b, static_cast<int>(call.c));
    case Offtruncate: return MpiCluster::ofProgram()->world.rank() == 0 ? call.passOn() : 0;
    case Offstat:
    case Ofstat: return files->byFirst(call.later(), status);
    default: return files->byFirst(call.later());
    }
}

} // namespace
} // namespace dvm

long dvmh_shared_call(dvmh::SharedFunction function, const void* caller, long a, long b, long c, long d) {
    const dvm::Call call{function, caller, a, b, c, d};
    dvm::SharedFiles* files = dvm::SharedFiles::ofProgram();
    if (dvm::MpiCluster::ofProgram() == nullptr || !isShared(call, files))
        return call.passOn();
    return dvm::Runtime::guarded([&](dvm::Runtime&) { return share(call, files); });
}
