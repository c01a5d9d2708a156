#include "compare/tools/fixing/rewrite.h"

#include "compare/report/remedy_text.h"
#include "compare/report/source/fortran_text.h"
#include "compare/tools/fixing/clauses.h"
#include "compare/tools/fixing/source_editor.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace dvm {
namespace {

using remedy::Position;
using Role = Keyword::Role;

/// Whether the remedy can be meant for a directive in this role.
bool suits(const Remedy& remedy, Role role) {
    const bool isRegion = role == Role::Region || role == Role::RegionAndLoop;
    switch (remedy.position) {
    case Position::InDirective:
        if (std::holds_alternative<remedy::SendWhole>(remedy.action) ||
            std::holds_alternative<remedy::MakeResident>(remedy.action))
            return isRegion;
        if (std::holds_alternative<remedy::CopyWithMapping>(remedy.action))
            return isRegion || role == Role::Standalone;
        if (std::holds_alternative<remedy::InitializePrivate>(remedy.action))
            return isRegion || role == Role::ParallelLoop;
        return role == Role::ParallelLoop || role == Role::RegionAndLoop;
    case Position::AfterRegion:
    case Position::AtRegionEnd: return isRegion || role == Role::Unknown;
    case Position::BeforeDirective:
    case Position::BeforeLine: break;
    case Position::BeforeStatement:
    case Position::AfterStatement:
    case Position::AroundStatements: return false;
    }
    return role != Role::RegionEnd && role != Role::RegionOrLoopEnd;
}

/// The file that is being rewritten, and the words that it is written in.
struct Source {
    const SourceEditor& editor;
    const Speller& speller;
    dvmh::Language language;
};

/// The line before which the remedy's directive goes.
int lineOf(const Remedy& remedy, const SourceEditor& editor) {
    if (std::holds_alternative<remedy::AwaitQueues>(remedy.action))
        return editor.lineForStandalone(remedy.anchor.line);
    if (std::holds_alternative<remedy::MakeAtomic>(remedy.action))
        return editor.lineOfSimpleStatement(remedy.anchor.line);
    return remedy.anchor.line;
}

DirectiveText anchorOf(const Remedy& remedy, const Source& source) {
    std::vector<DirectiveText> found = source.editor.directivesAt(remedy.anchor.line);
    std::erase_if(found, [&](const DirectiveText& directive) {
        return !suits(remedy, keywordOf(directive, source.speller).role);
    });
    if (found.size() > 1 && remedy.position != Position::InDirective)
        std::erase_if(found, [&](const DirectiveText& other) {
            return keywordOf(other, source.speller).role == Role::ParallelLoop;
        });
    if (found.size() != 1)
        throw Unfixable(
            fmt::format(fmt::runtime(found.empty() ? "line {} does not spell out the directive; a macro may make it"
                                                   : "line {} has several such directives"),
                        remedy.anchor.line));
    return found.front();
}

/// The remedies that share an anchor. Findings may spell its file in different ways, so the anchors are dropped.
class RemediesAtAnchor {
public:
    void add(const Remedy& remedy) {
        remedies_.push_back({remedy.action, {}, remedy.position});
        if (remedy.anchor.end.line > 0)
            regionEnd_ = remedy.anchor.end;
    }

    [[nodiscard]] Anchor::End regionEnd() const { return regionEnd_; }

    [[nodiscard]] Edits clauseEdits(const Source& source) const {
        return source.speller.edits(at(Position::InDirective), source.language);
    }

    /// The code of one directive for each kind of action.
    [[nodiscard]] std::vector<std::string> newDirectives(Position position, const Source& source) const {
        return newDirectivesFor(at(position), source.speller, source.language);
    }

private:
    [[nodiscard]] Remedies at(Position position) const {
        Remedies own = reconcile(remedies_);
        std::erase_if(own, [&](const Remedy& remedy) { return remedy.position != position; });
        return own;
    }

    Remedies remedies_;
    Anchor::End regionEnd_;
};

std::vector<Splice> splicesAt(DirectiveText anchor, const RemediesAtAnchor& remedies, const Source& source) {
    const auto& [editor, speller, language] = source;
    // What stands beside a directive runs under the same condition.
    const auto newDirectives = [&](Position position) {
        std::vector<std::string> directives = remedies.newDirectives(position, source);
        for (std::string& code : directives) {
            const std::string condition = conditionOf(anchor, source.speller, source.language);
            code = source.editor.matchCase(code, true, anchor) + (condition.empty() ? "" : " " + condition);
        }
        return directives;
    };
    const auto before = newDirectives(Position::BeforeDirective);
    const auto after = newDirectives(Position::AfterRegion);
    std::vector<Splice> splices;
    if (const auto last = newDirectives(Position::AtRegionEnd); !last.empty())
        splices = editor.append(anchor, remedies.regionEnd(), last);
    if (!before.empty() || !after.empty())
        std::ranges::move(editor.surround(anchor, remedies.regionEnd(), before, after), std::back_inserter(splices));

    Edits edits = remedies.clauseEdits(source);
    if (edits.empty())
        return splices;
    for (Edit& edit : edits) {
        edit.name = editor.matchCase(edit.name, true, anchor);
        edit.operand = editor.matchCase(edit.operand, edit.startsWithKeyword, anchor);
    }
    editClauses(anchor, edits, speller, language);
    splices.push_back({anchor.begin(), anchor.end(), anchor.render()});
    return splices;
}

fortran::SourceForm formOf(std::string_view source, const std::string& path, const Remedies& remedies,
                           const Speller& speller) {
    for (const Remedy& remedy : remedies)
        if (const std::optional<int> columns = remedy.anchor.fixedColumns)
            return {*columns};
    return inferForm(source, path, speller.sentinel(dvmh::Language::Fortran));
}

} // namespace

std::string rewrite(std::string_view source, const std::string& path, dvmh::Dialect dialect, dvmh::Language language,
                    const Remedies& remedies) {
    const Speller& words = speller(dialect);
    const auto editor = language == dvmh::Language::C
                            ? makeCEditor(source, words)
                            : makeFortranEditor(source, formOf(source, path, remedies, words), words);
    const Source file{*editor, words, language};
    std::map<std::size_t, std::pair<DirectiveText, RemediesAtAnchor>> byDirective;
    std::map<int, RemediesAtAnchor> byLine;
    for (const Remedy& remedy : remedies) {
        if (remedy.position == Position::BeforeLine) {
            byLine[lineOf(remedy, *editor)].add(remedy);
            continue;
        }
        const DirectiveText anchor = anchorOf(remedy, file);
        byDirective.try_emplace(anchor.begin(), anchor, RemediesAtAnchor()).first->second.second.add(remedy);
    }
    std::vector<Splice> splices;
    for (const auto& [begin, work] : byDirective)
        std::ranges::move(splicesAt(work.first, work.second, file), std::back_inserter(splices));
    for (const auto& [line, work] : byLine)
        for (const std::string& code : work.newDirectives(Position::BeforeLine, file))
            splices.push_back(editor->precede(line, code));
    std::ranges::stable_sort(splices, {}, [](const Splice& splice) { return std::pair(splice.begin, splice.end); });

    std::string result;
    std::size_t done = 0;
    for (const Splice& splice : splices) {
        result += source.substr(done, std::max(splice.begin, done) - done);
        result += splice.text;
        done = std::max(done, splice.end);
    }
    return result += source.substr(done);
}

} // namespace dvm
