#include "compare/fixing/plan.h"

#include "compare/fixing/rewrite.h"
#include "compare/source/lines.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>

namespace dvm {
namespace {

struct FileWork {
    FixPlan::Change change;
    Fix edits;
};

/// By the file's real path, as several names may lead to it.
using Work = std::map<std::filesystem::path, FileWork>;

/// The name that the compiler was given comes first, so that a project which was moved or copied mends itself.
FixPlan::Change openUnchanged(const Anchor& anchor) {
    bool exists = false;
    for (const std::string& path : {anchor.file, anchor.path}) {
        const auto source = readSource(path);
        if (source && digestOf(*source) == anchor.digest)
            return {path, *source, *source};
        exists |= source.has_value();
    }
    if (!exists)
        throw Unfixable(fmt::format("'{}' cannot be read, here or where it was compiled", anchor.file));
    throw Unfixable(fmt::format("'{}' has changed since it was compiled; build and compare again", anchor.file));
}

Work withFixOf(const Finding& finding, Work work) {
    std::map<FileWork*, bool> touched;
    for (const Edit& edit : finding.fix) {
        const FixPlan::Change change = openUnchanged(edit.anchor);
        FileWork& file = work.try_emplace(std::filesystem::canonical(change.path), FileWork{change}).first->second;
        touched[&file] |= extend(file.edits, {edit});
    }
    for (const auto& [file, grown] : touched)
        if (grown)
            file->change.after = rewrite(file->change.before, file->change.path, finding.language, file->edits);
    return work;
}

} // namespace

FixPlan planFixes(const Report& report) {
    FixPlan plan;
    Work work;
    for (const Finding& finding : report.findings) {
        if (finding.fix.empty()) {
            if (finding.severity == Severity::Error)
                plan.beyondDirectives.push_back(&finding);
            continue;
        }
        try {
            work = withFixOf(finding, work);
            plan.mended.push_back(&finding);
        } catch (const Unfixable& obstacle) {
            plan.unwritten.push_back({&finding, obstacle.what()});
        }
    }
    for (auto& [path, file] : work)
        if (file.change.after != file.change.before)
            plan.changes.push_back(std::move(file.change));
    return plan;
}

} // namespace dvm
