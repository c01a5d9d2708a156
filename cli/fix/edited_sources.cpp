#include "cli/fix/edited_sources.h"

#include <fmt/format.h>

#include <ranges>
#include <thread>

namespace dvm {
namespace {

/// Some file systems and some versions of make know only whole seconds. The rest is for the kernel's coarse clock.
constexpr std::chrono::milliseconds fileTimeStep{1020};

std::runtime_error changedMeanwhile(const Path& file) {
    return std::runtime_error(fmt::format("'{}' was changed while 'dvm fix' was at work", proximate(file).string()));
}

} // namespace

const std::string& EditedSources::textIn(const Version& version, const Path& file) const {
    const auto edited = version.find(file);
    return edited != version.end() ? edited->second : originals_.at(file);
}

EditedSources::Version EditedSources::with(const Changes& changes) {
    Version version = current_;
    for (const FixPlan::Change& change : changes) {
        const Path file = std::filesystem::canonical(change.path);
        const std::string& original = originals_.try_emplace(file, change.before).first->second;
        if (change.before != textIn(current_, file))
            throw changedMeanwhile(file);
        if (change.after == original)
            version.erase(file);
        else
            version[file] = change.after;
    }
    return version;
}

void EditedSources::switchTo(const Version& version) {
    Changes changes;
    for (const Path& file : std::views::keys(originals_))
        if (textIn(current_, file) != textIn(version, file))
            changes.push_back({file, textIn(current_, file), textIn(version, file)});
    if (changes.empty())
        return;
    if (!saved_)
        saved_.emplace();
    std::this_thread::sleep_until(earliestWrite_);
    for (const FixPlan::Change& change : changes) {
        if (readFile(change.path) != change.before)
            throw changedMeanwhile(change.path);
        SavedOriginals::announce(change.path, originals_.at(change.path), change.after);
    }
    writeChanges(changes);
    current_ = version;
}

void EditedSources::noteBuild() {
    earliestWrite_ = std::chrono::steady_clock::now() + fileTimeStep;
}

Changes EditedSources::changes() const {
    Changes changes;
    for (const auto& [file, text] : current_)
        changes.push_back({file, originals_.at(file), text});
    return changes;
}

void EditedSources::keep() {
    current_.clear();
    restore();
}

bool EditedSources::restore() {
    if (!saved_)
        return true;
    if (!current_.empty())
        std::this_thread::sleep_until(earliestWrite_);
    bool all = true;
    for (const auto& [file, original] : originals_) {
        try {
            if (const auto edited = current_.find(file); edited != current_.end() && readFile(file) != original) {
                if (readFile(file) != edited->second)
                    throw std::runtime_error("it was changed meanwhile");
                writeChanges({{file, edited->second, original}});
            }
            SavedOriginals::forget(file);
        } catch (const std::runtime_error& error) {
            SavedOriginals::reportKept(file, error.what());
            all = false;
        }
    }
    saved_.reset();
    originals_.clear();
    current_.clear();
    return all;
}

} // namespace dvm
