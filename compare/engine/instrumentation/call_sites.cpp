#include "compare/engine/instrumentation/call_sites.h"

#include "compare/engine/instrumentation/instrumentation.h"
#include "core-runtime/process/loaded_objects.h"
#include "core-runtime/process/program.h"

#include <backtrace.h>

#include <algorithm>
#include <dlfcn.h>
#include <filesystem>
#include <functional>
#include <sys/auxv.h>
#include <unistd.h>
#include <utility>

namespace dvm {
namespace {

/// Code without debugging information is skipped.
void ignoreError(void* /*data*/, const char* /*message*/, int /*number*/) {}

/// An MPI library that was built from source has line numbers too, but is not the user's code.
bool isInMpi(std::uintptr_t instruction) {
    Dl_info library{};
    return dladdr(reinterpret_cast<void*>(instruction), &library) != 0 && library.dli_fname != nullptr &&
           std::filesystem::path(library.dli_fname).filename().string().starts_with("libmpi");
}

/// gfortran's library may be linked into the executable, with line numbers.
bool isSystemSource(std::string_view path) {
    return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/gcc/") ||
           path.find("/libgfortran/") != std::string_view::npos;
}

const void* moduleOf(const void* address) {
    Dl_info module{};
    return dladdr(address, &module) != 0 ? module.dli_fbase : nullptr;
}

/// The path relative to the working directory if it lies below it, as a compiler's message would show it.
std::string shortName(const std::filesystem::path& path) {
    std::error_code unknown;
    const std::filesystem::path normal = path.lexically_normal();
    const std::filesystem::path relative = normal.lexically_relative(std::filesystem::current_path(unknown));
    return relative.empty() || *relative.begin() == ".." ? normal : relative;
}

/// The source's name for a function of the debugging information. An optimizer's copies have suffixes such as
/// `.constprop.0`, and gfortran calls its procedures `name_` or `__module_MOD_name`.
std::string procedureOf(std::string_view symbol, bool fortran) {
    constexpr std::string_view afterModule = "_MOD_";
    std::string name(symbol.substr(0, symbol.find('.')));
    if (const std::size_t at = name.find(afterModule); fortran && name.starts_with("__") && at != std::string::npos)
        return name.replace(at, afterModule.size(), "::").substr(2);
    if (fortran && name.ends_with('_'))
        name.pop_back();
    return name;
}

} // namespace

const CallSite& CallSites::of(const void* returnAddress) {
    // The return address may belong to the next statement.
    const std::uintptr_t call = reinterpret_cast<std::uintptr_t>(returnAddress) - 1;
    if (const CallSite* site = ofFrame(call))
        return *site;

    const CallSite* found = nullptr;
    bool reached = false;
    std::function<int(std::uintptr_t)> visit = [&](std::uintptr_t instruction) {
        reached |= instruction == call;
        found = reached ? ofFrame(instruction) : nullptr;
        return found != nullptr ? 1 : 0;
    };
    const auto callback = [](void* data, std::uintptr_t at) { return (*static_cast<decltype(visit)*>(data))(at); };
    backtrace_simple(state_, 0, callback, ignoreError, &visit);
    // A thread that a library has started works on behalf of the call in which the main thread is waiting.
    if (found == nullptr && gettid() != getpid())
        found = at(instrumentation::latestLibraryCall());
    return found != nullptr ? *found : unknown_;
}

const CallSite& CallSites::atLine(const std::string& path, int line) {
    const auto known = byPlace_.find({path, line});
    if (known != byPlace_.end())
        return known->second;
    return line > 0 ? intern(path.c_str(), line) : unknown_;
}

const CallSite& CallSites::beside(const CallSite& site, int line) {
    if (line <= 0)
        return unknown_;
    const auto known = byPlace_.find({site.path, line});
    CallSite& other = known != byPlace_.end() ? known->second : intern(site.path.c_str(), line);
    if (other.procedure.empty())
        other.procedure = site.procedure;
    return other;
}

std::string CallSites::procedureAt(const std::string& file, int line) const {
    for (const auto& [place, site] : byPlace_)
        if (site.statement.line == line && site.file == file)
            return site.procedure;
    return "";
}

const CallSite& CallSites::of(std::span<const Address> instructions) {
    for (const Address instruction : instructions)
        if (const CallSite* site = ofFrame(instruction))
            return *site;
    return unknown_;
}

bool CallSites::isInProgram(Address instruction) const {
    const void* const module = moduleOf(bytesAt(instruction));
    return module == moduleOf(bytesAt(static_cast<Address>(getauxval(AT_PHDR)))) ||
           std::ranges::any_of(program_.units(), [&](const LinkedUnit& own) { return moduleOf(own.unit) == module; });
}

const CallSite* CallSites::ofFrame(std::uintptr_t instruction) {
    for (const Address jump : instrumentation::tailCallsReturningTo(static_cast<Address>(instruction) + 1))
        if (const CallSite* site = at(jump))
            return site;
    return at(instruction);
}

HostAccess CallSites::accessBy(std::span<const Address> instructions, bool writes, const CallSite* statement) {
    std::vector<const CallSite*> sites;
    for (const Address instruction : instructions) {
        for (const Address jump : instrumentation::tailCallsReturningTo(instruction + 1))
            if (at(jump) != nullptr) {
                std::ranges::copy(allAt(jump), std::back_inserter(sites));
                break;
            }
        std::ranges::copy(allAt(instruction), std::back_inserter(sites));
    }
    if (statement != nullptr && statement->statement.line > 0) {
        sites.resize(std::max<std::size_t>(sites.size(), 1));
        sites.front() = statement;
    }
    HostAccess access{writes};
    for (const CallSite* site : sites)
        access.stack.push_back(FileLine::of(site->path, site->statement.line));
    return access;
}

const CallSite* CallSites::at(std::uintptr_t instruction) {
    const std::vector<const CallSite*>& sites = allAt(instruction);
    return sites.empty() ? nullptr : sites.front();
}

const std::vector<const CallSite*>& CallSites::allAt(std::uintptr_t instruction) {
    const auto [entry, isNew] = byInstruction_.try_emplace(instruction);
    std::vector<const CallSite*>& sites = entry->second;
    if (!isNew)
        return sites;
    if (const auto now = loadCount(); std::exchange(librariesLoaded_, now) != now)
        state_ = backtrace_create_state(nullptr, 0, ignoreError, nullptr);
    if (isInMpi(instruction))
        return sites;

    // The callback sees inlined functions first, innermost to outermost.
    std::vector<std::tuple<const char*, int, const char*>> places;
    const auto callback = [](void* data, std::uintptr_t, const char* path, int line, const char* symbol) {
        if (path != nullptr && line != 0 && !isSystemSource(path))
            static_cast<decltype(places)*>(data)->emplace_back(path, line, symbol != nullptr ? symbol : "");
        return 0;
    };
    backtrace_pcinfo(state_, instruction, callback, ignoreError, &places);
    for (const auto& [path, line, symbol] : places) {
        CallSite& site = intern(path, line);
        site.procedure = procedureOf(symbol, site.statement.fortran);
        sites.push_back(&site);
    }
    // A line in a library is useful only if its source file can be read.
    if (!sites.empty() && sites.front()->statement.firstLine.empty() && !isInProgram(static_cast<Address>(instruction)))
        sites.clear();
    return sites;
}

CallSite& CallSites::intern(const char* path, int line) {
    Statement statement = statementAt(path, line);
    const std::pair<std::string, int> key{path, statement.line};
    return byPlace_.try_emplace(key, CallSite{shortName(path), std::move(statement), path}).first->second;
}

} // namespace dvm
