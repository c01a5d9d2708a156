#include "cli/compiler/build_cache.h"

#include "cli/system/files.h"
#include "core-runtime/index/digest.h"

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include <chrono>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace dvm {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days lifeOfUnusedEntry{30};
constexpr std::chrono::days timeBetweenSweeps{1};

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// Empty if the user has none.
Path cacheFolder() {
    if (const Path cache = variable("XDG_CACHE_HOME"); cache.is_absolute())
        return cache / "dvmh/build";
    const Path home = variable("HOME");
    return home.is_absolute() ? home / ".cache/dvmh/build" : Path();
}

/// A file that does not exist counts as old.
bool isOlderThan(const Path& file, std::chrono::days age) {
    std::error_code error;
    const fs::file_time_type written = last_write_time(file, error);
    return error || written < fs::file_time_type::clock::now() - age;
}

void removeUnusedEntries(const Path& folder) {
    const Path stamp = folder / "swept";
    if (!isOlderThan(stamp, timeBetweenSweeps) || !(std::ofstream(stamp) << '\n'))
        return;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error))
        if (isOlderThan(entry->path(), lifeOfUnusedEntry))
            fs::remove(entry->path(), error);
}

/// With its links resolved; empty if there is none.
Path findProgram(const std::string& name) {
    Words folders = {""};
    if (name.find('/') == std::string::npos)
        boost::split(folders, variable("PATH"), [](char c) { return c == ':'; });
    std::error_code error;
    for (const std::string& folder : folders)
        if (const Path file = Path(folder) / name; access(file.c_str(), X_OK) == 0 && is_regular_file(file, error))
            return canonical(file, error);
    return {};
}

/// Such as `x86_64-linux-gnu-gcc-12`, and not a script of that name.
bool isCompilerItself(const Path& program) {
    std::string name = "-" + program.filename().string();
    name.erase(name.find_last_not_of("-.0123456789") + 1);
    std::string magic;
    std::getline(std::ifstream(program, std::ios::binary), magic, 'F');
    return magic == "\177EL" && (name.ends_with("-gcc") || name.ends_with("-gfortran") || name.ends_with("-clang"));
}

/// Whether the flags alone decide what the compiler makes of a source that includes nothing. The only header that may
/// be forced on it is the runtime's, which changes no setting.
bool areSelfContained(const Words& command) {
    static const Words withValue = {"-D", "-U", "-I", "-J", "-isystem", "-idirafter", "-iquote"};
    static const Words plain = {"-D", "-U", "-I", "-J",    "-O", "-g",     "-W",
                                "-w", "-f", "-m", "-std=", "-p", "-nocpp", "-cpp"};
    static const Words readingFiles = {"-Wp,", "-Wa,", "-wrapper", "-fplugin", "-fpre-include"};
    for (auto word = command.begin() + 1; word != command.end(); ++word) {
        const auto begins = [&](const std::string& prefix) { return word->starts_with(prefix); };
        const bool hasNext = word + 1 != command.end();
        if (hasNext && (contains(withValue, *word) || (*word == "-include" && word[1] == "dvmh_host.h")))
            ++word;
        else if (std::ranges::none_of(plain, begins) || std::ranges::any_of(readingFiles, begins))
            return false;
    }
    return true;
}

} // namespace

CacheEntry::CacheEntry(const Words& key) {
    std::string digests;
    for (const std::string& part : key)
        digests += longDigestOf(part);
    name_ = longDigestOf(digests);
}

std::optional<std::string> CacheEntry::read() const {
    const Path folder = cacheFolder();
    if (folder.empty())
        return std::nullopt;
    const Path file = folder / name_;
    std::optional<std::string> bytes = readWithDigest(file);
    if (std::error_code error; bytes && isOlderThan(file, timeBetweenSweeps))
        last_write_time(file, fs::file_time_type::clock::now(), error);
    return bytes;
}

/// An entry gets its name only when it is complete.
void CacheEntry::write(const std::string& bytes) const {
    const Path folder = cacheFolder();
    if (folder.empty())
        return;
    std::error_code error;
    create_directories(folder, error);
    const Path unfinished = folder / fmt::format("{}.{}", name_, getpid());
    if (std::ofstream(unfinished, std::ios::binary) << withDigest(bytes) << std::flush)
        rename(unfinished, folder / name_, error);
    fs::remove(unfinished, error);
    removeUnusedEntries(folder);
}

Words identityOfProgram(const std::string& name) {
    const Path program = findProgram(name);
    if (program.empty())
        return {};
    return {program, std::to_string(file_size(program)),
            std::to_string(last_write_time(program).time_since_epoch().count())};
}

std::string cachedCompilerResult(const Words& command, const std::string& input,
                                 const std::function<std::string()>& run) {
    Words key = identityOfProgram(command.front());
    if (key.empty() || !isCompilerItself(key.front()) || !areSelfContained(command))
        return run();
    append(key, command);
    key.push_back(input);
    for (const char* name : {"GCC_EXEC_PREFIX", "COMPILER_PATH", "CPATH", "C_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS"})
        key.push_back(variable(name));
    const CacheEntry entry(key);
    if (std::optional<std::string> known = entry.read())
        return std::move(*known);
    std::string result = run();
    entry.write(result);
    return result;
}

} // namespace dvm
