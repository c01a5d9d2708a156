#include "cli/fix/saved_originals.h"

#include "compare/report/notation.h"

#include <fmt/format.h>

namespace dvm {
namespace {

// The folder has an entry for each source: a folder with the three files below. An entry counts once it has its name
// file, which is written last.
constexpr const char* originalsFolder = ".dvm-originals";
constexpr const char* originalFile = "original";
constexpr const char* digestsFile = "digests"; ///< Of each text that dvm has given the source, a line each.
constexpr const char* nameFile = "name";       ///< Relative, so that a copy of the project restores its own files.

Path entryOf(const Path& file) {
    return Path(originalsFolder) / digestOf(file.string());
}

std::vector<Path> savedEntries() {
    std::vector<Path> entries;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(originalsFolder, missing))
        if (exists(entry.path() / nameFile, missing))
            entries.push_back(entry.path());
    std::ranges::sort(entries);
    return entries;
}

void lockOriginals(std::optional<FileLock>& lock) {
    std::filesystem::create_directory(originalsFolder);
    if (!lock.emplace(Path(originalsFolder) / "lock", FileLock::IfTaken::GiveUp).isHeld())
        throw std::runtime_error("another 'dvm fix' is at work in this folder");
}

void removeUnusedFolder() {
    std::error_code ignored;
    if (savedEntries().empty())
        std::filesystem::remove_all(originalsFolder, ignored);
}

void printKept(const Path& entry, const Path& file, const std::string& reason) {
    std::error_code ignored;
    printStatus(fmt::format("'{}' is not restored, and may hold edits by dvm: {}; its original is '{}'",
                            proximate(file, ignored).string(), reason, (entry / originalFile).string()));
}

bool restoreEntry(const Path& entry) {
    const std::string file = readFile(entry / nameFile);
    try {
        const FixPlan::Change change{file, readFile(file), readFile(entry / originalFile)};
        if (change.before != change.after) {
            if (readFile(entry / digestsFile).find(digestOf(change.before)) == std::string::npos)
                throw std::runtime_error("it has changed since");
            writeChanges({change});
            printStatus(fmt::format("restored '{}'", file));
        }
        remove_all(entry);
        return true;
    } catch (const std::runtime_error& error) {
        printKept(entry, file, error.what());
        return false;
    }
}

} // namespace

void SavedOriginals::requireNone() {
    if (std::error_code missing; std::filesystem::exists(originalsFolder, missing))
        const SavedOriginals canBeHad;
}

bool SavedOriginals::restoreLeftovers() {
    std::optional<FileLock> lock;
    lockOriginals(lock);
    const std::vector<Path> entries = savedEntries();
    if (entries.empty())
        printStatus("nothing to restore");
    const bool all = std::ranges::count_if(entries, restoreEntry) == std::ssize(entries);
    removeUnusedFolder();
    return all;
}

SavedOriginals::SavedOriginals() {
    lockOriginals(lock_);
    if (const std::vector<Path> entries = savedEntries(); !entries.empty())
        throw std::runtime_error(
            fmt::format("an earlier 'dvm fix' has left edits in {}, such as '{}'; 'dvm fix --restore' undoes them, and "
                        "'rm -r {}' keeps them",
                        counted(std::ssize(entries), "file"), readFile(entries.front() / nameFile), originalsFolder));
}

SavedOriginals::~SavedOriginals() {
    removeUnusedFolder();
}

void SavedOriginals::announce(const Path& file, const std::string& original, const std::string& text) {
    const Path entry = entryOf(file);
    // The build may have cleaned the folder away.
    const bool saved = exists(entry / nameFile);
    create_directories(entry);
    replaceFile(entry / digestsFile, (saved ? readFile(entry / digestsFile) : "") + digestOf(text) + "\n");
    if (!saved) {
        replaceFile(entry / originalFile, original);
        replaceFile(entry / nameFile, proximate(file));
    }
}

void SavedOriginals::forget(const Path& file) {
    std::error_code ignored;
    remove(entryOf(file) / nameFile, ignored);
    remove_all(entryOf(file), ignored);
}

void SavedOriginals::reportKept(const Path& file, const std::string& reason) {
    printKept(entryOf(file), file, reason);
}

} // namespace dvm
