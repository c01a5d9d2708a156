#pragma once

#include "cli/fix/changes.h"
#include "cli/system/file_lock.h"

#include <optional>

namespace dvm {

/// Copies of the sources that `dvm fix` is editing, in a hidden folder below the present one. They outlive a
/// `dvm fix` that is killed. Only one call at a time may have them: the one that holds this object.
class SavedOriginals {
public:
    /// Throws, and says what to do, if another call has such copies or has left them behind.
    static void requireNone();
    /// Puts back what a killed call has edited. Returns whether every file is as it was.
    static bool restoreLeftovers();

    /// Throws as `requireNone` does.
    SavedOriginals();
    SavedOriginals(const SavedOriginals&) = delete;
    SavedOriginals& operator=(const SavedOriginals&) = delete;
    /// Removes the folder, unless a copy is left in it.
    ~SavedOriginals();

    /// Call this before the file gets the text. Restoring overwrites no text but those that were announced.
    static void announce(const Path& file, const std::string& original, const std::string& text);
    /// The file needs no restoring any more.
    static void forget(const Path& file);

    /// Tells the user that the file could not be restored, and where its original is.
    static void reportKept(const Path& file, const std::string& reason);

private:
    std::optional<FileLock> lock_;
};

} // namespace dvm
