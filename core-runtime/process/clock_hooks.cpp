#include "core-runtime/process/clock_hooks.h"

#include "core-runtime/process/loaded_objects.h"

#include <algorithm>
#include <ctime>
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <set>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>

namespace dvm {
namespace {

void (*notify)() = nullptr;

/// No two of the functions have the same signature, so each has its own `original`.
template <class Result, class... Parameters>
struct ClockHook {
    static inline Result (*original)(Parameters...) = nullptr;

    static Result read(Parameters... arguments) {
        notify();
        return original(arguments...);
    }

    static FunctionHook of(const char* name, void* library) {
        original = reinterpret_cast<decltype(original)>(dlsym(library, name));
        return {name, reinterpret_cast<void*>(read)};
    }
};

} // namespace

void hookClocks(const Program& program, void (*beforeReading)()) {
    notify = beforeReading;
    void* library = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr)
        return;
    const std::array hooks = {ClockHook<int, clockid_t, timespec*>::of("clock_gettime", library),
                              ClockHook<int, timespec*, int>::of("timespec_get", library),
                              ClockHook<int, timeval*, void*>::of("gettimeofday", library),
                              ClockHook<int, int, rusage*>::of("getrusage", library),
                              ClockHook<clock_t, tms*>::of("times", library),
                              ClockHook<clock_t>::of("clock", library)};
    std::set<std::string> ownFiles;
    for (const LinkedUnit& linked : program.units())
        if (Dl_info object{}; dladdr(linked.unit, &object) != 0)
            ownFiles.insert(object.dli_fname);
    // Other libraries, such as the GPU's driver, may read a clock while they hold a lock.
    forEachLoadedObject([&](const LoadedObject& object) {
        const auto isNamed = [&](std::string_view name) { return object.fileName().starts_with(name); };
        if (object.path().empty() || ownFiles.contains(std::string(object.path())) ||
            std::ranges::any_of(std::array{"libgfortran.", "libgomp.", "libmpi."}, isNamed))
            object.hookImports(hooks);
    });
}

} // namespace dvm
