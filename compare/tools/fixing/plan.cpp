#include "compare/tools/fixing/plan.h"

#include "compare/report/remedy_text.h"
#include "compare/report/source/lines.h"
#include "compare/tools/fixing/rewrite.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <span>

namespace dvm {
namespace {

using Path = std::filesystem::path;

/// A directive at a statement lists its variables by name, whatever the order of the findings and reports.
Remedies byVariable(Remedies remedies) {
    std::ranges::stable_sort(remedies, {}, [](const Remedy& remedy) -> std::string_view {
        if (remedy.position != remedy::Position::BeforeStatement && remedy.position != remedy::Position::AfterStatement)
            return {};
        if (const auto* fetch = std::get_if<remedy::UpdateHost>(&remedy.action))
            return fetch->section.variable;
        const auto* send = std::get_if<remedy::UpdateDevice>(&remedy.action);
        return send != nullptr ? send->section.variable : std::string_view();
    });
    return remedies;
}

/// In a copy of a project, the copy is fixed and never the original. Below the present folder, though, the name that
/// the compiler was given may mean another file, as with `make -C`.
std::string locate(const Anchor& anchor) {
    std::error_code missing;
    const bool below =
        !anchor.path.empty() && *Path(anchor.path).lexically_proximate(std::filesystem::current_path()).begin() != "..";
    const bool compiledHere = below && std::filesystem::exists(anchor.path, missing);
    return !compiledHere && std::filesystem::exists(anchor.file, missing) ? anchor.file : anchor.path;
}

/// Gathers the remedies of the findings that can be fixed, file by file.
class FixPlanner {
public:
    FixPlan plan(const Report& report) {
        std::vector<Fix> fixes;
        for (const Finding& finding : report.findings) {
            if (finding.remedies.empty()) {
                if (finding.severity == Severity::Error)
                    plan_.withoutRemedy.push_back(&finding);
                continue;
            }
            try {
                fixes.push_back(fixOf(finding));
            } catch (const Unfixable& obstacle) {
                plan_.unwritten.push_back({&finding, obstacle.what()});
            }
        }
        accept(fixes);
        std::ranges::sort(plan_.unwritten, {}, &FixPlan::Omission::finding);
        for (const auto& [path, file] : files_)
            if (!file.accepted.empty())
                if (std::string after = file.rewriter->rewritten(byVariable(file.accepted)); after != file.source)
                    plan_.changes.push_back({file.path, file.source, std::move(after)});
        return std::move(plan_);
    }

private:
    struct File {
        std::string path;
        std::string source;
        std::string digest;
        std::unique_ptr<SourceRewriter> rewriter;
        Remedies accepted;
    };

    struct Fix {
        const Finding* finding;
        std::map<File*, Remedies> remedies;
    };

    File& open(const Anchor& anchor) {
        File*& file = byName_[{anchor.file, anchor.path}];
        if (file != nullptr)
            return *file;
        const std::string path = locate(anchor);
        const auto source = readSource(path);
        if (!source)
            throw Unfixable(fmt::format("'{}' cannot be read, here or where it was compiled", anchor.file));
        file =
            &files_.try_emplace(std::filesystem::canonical(path), File{path, *source, digestOf(*source)}).first->second;
        return *file;
    }

    /// Throws Unfixable unless the finding's remedies can be written by themselves.
    Fix fixOf(const Finding& finding) {
        Fix fix{&finding};
        for (const Remedy& remedy : finding.remedies) {
            const Anchor& anchor = remedy.anchor;
            File& file = open(anchor);
            if (file.digest != anchor.digest)
                throw Unfixable(
                    fmt::format("'{}' has changed since it was compiled; build and compare again", anchor.file));
            if (!file.rewriter)
                file.rewriter = std::make_unique<SourceRewriter>(file.source, file.path, finding.dialect,
                                                                 languageAt(anchor, finding.language), anchor);
            fix.remedies[&file].push_back(remedy);
        }
        for (const auto& [file, remedies] : fix.remedies)
            std::ignore = file->rewriter->splicesFor(remedies);
        return fix;
    }

    /// Fixes seldom exclude each other, so all are tried at once, and the halves only if that fails.
    void accept(std::span<const Fix> fixes) {
        std::map<File*, Remedies> grown;
        for (const Fix& fix : fixes)
            for (const auto& [file, remedies] : fix.remedies)
                std::ranges::copy(remedies, std::back_inserter(grown.try_emplace(file, file->accepted).first->second));
        try {
            for (const auto& [file, remedies] : grown)
                std::ignore = file->rewriter->splicesFor(remedies);
        } catch (const Unfixable& obstacle) {
            if (fixes.size() == 1) {
                plan_.unwritten.push_back({fixes.front().finding, obstacle.what()});
                return;
            }
            accept(fixes.first(fixes.size() / 2));
            accept(fixes.subspan(fixes.size() / 2));
            return;
        }
        for (auto& [file, remedies] : grown)
            file->accepted = std::move(remedies);
        for (const Fix& fix : fixes)
            plan_.fixed.push_back(fix.finding);
    }

    FixPlan plan_;
    std::map<Path, File> files_; ///< By the real path, as several names may lead to one file.
    std::map<std::pair<std::string, std::string>, File*> byName_;
};

} // namespace

FixPlan planFixes(const Report& report) {
    return FixPlanner().plan(report);
}

} // namespace dvm
