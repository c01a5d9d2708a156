#include "compare/tools/fixing/plan.h"

#include "compare/report/source/lines.h"
#include "compare/tools/fixing/rewrite.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>

namespace dvm {
namespace {

using Path = std::filesystem::path;

struct FileWork {
    FixPlan::Change change;
    Remedies remedies;
};

/// By the file's real path, as several names may lead to it.
using Work = std::map<Path, FileWork>;

/// In a copy of a project, the copy is fixed and never the original. Below the present folder, though, the name that
/// the compiler was given may mean another file, as with `make -C`.
std::string locate(const Anchor& anchor) {
    std::error_code missing;
    const bool below =
        !anchor.path.empty() && *Path(anchor.path).lexically_proximate(std::filesystem::current_path()).begin() != "..";
    const bool compiledHere = below && std::filesystem::exists(anchor.path, missing);
    return !compiledHere && std::filesystem::exists(anchor.file, missing) ? anchor.file : anchor.path;
}

FixPlan::Change openUnchanged(const Anchor& anchor) {
    const std::string path = locate(anchor);
    const auto source = readSource(path);
    if (!source)
        throw Unfixable(fmt::format("'{}' cannot be read, here or where it was compiled", anchor.file));
    if (digestOf(*source) != anchor.digest)
        throw Unfixable(fmt::format("'{}' has changed since it was compiled; build and compare again", anchor.file));
    return {path, *source, *source};
}

Work withFixOf(const Finding& finding, Work work) {
    std::map<FileWork*, bool> touched;
    for (const Remedy& remedy : finding.remedies) {
        const FixPlan::Change change = openUnchanged(remedy.anchor);
        FileWork& file = work.try_emplace(std::filesystem::canonical(change.path), FileWork{change}).first->second;
        touched[&file] |= extend(file.remedies, {remedy});
    }
    for (const auto& [file, grown] : touched)
        if (grown)
            file->change.after =
                rewrite(file->change.before, file->change.path, finding.dialect, finding.language, file->remedies);
    return work;
}

} // namespace

FixPlan planFixes(const Report& report) {
    FixPlan plan;
    Work work;
    for (const Finding& finding : report.findings) {
        if (finding.remedies.empty()) {
            if (finding.severity == Severity::Error)
                plan.withoutRemedy.push_back(&finding);
            continue;
        }
        try {
            work = withFixOf(finding, work);
            plan.fixed.push_back(&finding);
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
