#pragma once

#include "cli/fix/saved_originals.h"

#include <chrono>
#include <map>

namespace dvm {

/// The user's sources, while `dvm fix` tries edits in them. A file that anyone else changes is never overwritten.
class EditedSources {
public:
    /// The text of each file that differs from its original, by the file's real path.
    using Version = std::map<Path, std::string>;

    EditedSources() = default;
    EditedSources(const EditedSources&) = delete;
    EditedSources& operator=(const EditedSources&) = delete;
    ~EditedSources() { restore(); }

    [[nodiscard]] const Version& current() const { return current_; }

    /// The current version with these changes. Throws if they start from other text than dvm has written.
    [[nodiscard]] Version with(const Changes& changes);

    /// Writes all files that differ, or throws and writes none.
    void switchTo(const Version& version);

    /// A build has just ended. Files that are written later will look newer than all that it has made.
    void noteBuild();

    /// From the originals to the current version.
    [[nodiscard]] Changes changes() const;

    /// Makes the current version the original.
    void keep();
    /// Puts the originals back. Returns false, and says why, if a file cannot get its original.
    bool restore();

private:
    [[nodiscard]] const std::string& textIn(const Version& version, const Path& file) const;

    std::map<Path, std::string> originals_;
    Version current_;
    std::optional<SavedOriginals> saved_; ///< Made at the first edit.
    std::chrono::steady_clock::time_point earliestWrite_;
};

} // namespace dvm
