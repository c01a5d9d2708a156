#include "compare/tools/fixing/rewrite.h"

#include "compare/report/remedy_text.h"
#include "compare/report/source/fortran_text.h"
#include "compare/tools/fixing/clauses.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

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
        if (std::holds_alternative<remedy::CopyWithMapping>(remedy.action) ||
            std::holds_alternative<remedy::Relist>(remedy.action))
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
    void drop(Position position, std::size_t action) {
        std::erase_if(remedies_,
                      [&](const Remedy& own) { return own.position == position && own.action.index() == action; });
    }

    [[nodiscard]] Edits clauseEdits(const Source& source) const {
        return source.speller.edits(at(Position::InDirective), source.language);
    }

    /// The code of one directive for each kind of action.
    [[nodiscard]] std::vector<std::string> newDirectives(Position position, const Source& source) const {
        return newDirectivesFor(at(position), source.speller, source.language);
    }

    [[nodiscard]] Remedies at(Position position) const {
        Remedies own = remedies_;
        std::erase_if(own, [&](const Remedy& remedy) { return remedy.position != position; });
        return reconcile(own);
    }

private:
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
    if (editClauses(anchor, edits, speller, language))
        splices.push_back({anchor.begin(), anchor.end(), anchor.render()});
    else
        std::ranges::move(editor.remove(anchor, remedies.regionEnd()), std::back_inserter(splices));
    return splices;
}

/// The remedies of one file, by where they stand.
class Sites {
public:
    explicit Sites(const Source& source) : source_(source) {}

    void add(const Remedy& remedy) {
        const Anchor& anchor = remedy.anchor;
        if (remedy.position >= Position::BeforeStatement) {
            const Extent extent{anchor.line, anchor.column, -anchor.end.line, -anchor.end.column};
            byStatement_.try_emplace(extent, anchor, RemediesAtAnchor()).first->second.second.add(remedy);
        } else if (remedy.position == Position::BeforeLine) {
            byLine_[lineOf(remedy, source_.editor)].add(remedy);
        } else {
            at(anchorOf(remedy, source_)).add(remedy);
        }
        if (remedy.position != Position::InDirective && remedy.position != Position::AfterStatement &&
            remedy.position != Position::AroundStatements)
            linesPreceded_.insert(anchor.line);
        if (remedy.position != Position::InDirective)
            edges_[remedy.position == Position::AfterStatement ? anchor.end.line + 1 : anchor.line].insert(
                remedy.position);
        if (remedy.position == Position::AroundStatements)
            edges_[anchor.end.line + 1].insert(remedy.position);
    }

    std::vector<Splice> splices() {
        std::vector<Insertion> insertions;
        for (auto& [extent, work] : byStatement_) {
            auto& [anchor, remedies] = work;
            joinNeighbour(anchor, remedies, Position::BeforeStatement);
            joinNeighbour(anchor, remedies, Position::AfterStatement);
            const std::vector<std::string> construct = remedies.newDirectives(Position::AroundStatements, source_);
            Insertion insertion{anchor, construct.empty() ? "" : construct.front(),
                                remedies.newDirectives(Position::BeforeStatement, source_),
                                remedies.newDirectives(Position::AfterStatement, source_),
                                linesPreceded_.contains(anchor.line)};
            if (insertion.hasStandalones() || !construct.empty())
                insertions.push_back(std::move(insertion));
        }
        std::vector<Splice> splices = source_.editor.insert(insertions);
        for (const auto& [begin, work] : byDirective_)
            std::ranges::move(splicesAt(work.first, work.second, source_), std::back_inserter(splices));
        for (const auto& [line, work] : byLine_)
            for (const std::string& code : work.newDirectives(Position::BeforeLine, source_))
                splices.push_back(source_.editor.precede(line, code));
        return splices;
    }

private:
    /// The beginning, and the negated end, so that a statement comes before those within it.
    using Extent = std::array<int, 4>;

    RemediesAtAnchor& at(const DirectiveText& directive) {
        return byDirective_.try_emplace(directive.begin(), directive, RemediesAtAnchor()).first->second.second;
    }

    /// Moves the updates that would stand next to a directive of their own kind into that directive.
    void joinNeighbour(const Anchor& statement, RemediesAtAnchor& remedies, Position position) {
        const bool above = position == Position::BeforeStatement;
        Remedies own = remedies.at(position);
        const int edge = above ? statement.line : statement.end.line + 1;
        if (own.empty() || edges_.at(edge).size() > 1 || !source_.editor.runsWithLine(statement, above))
            return;
        const auto kindOf = [](const Remedy& remedy) { return remedy.action.index(); };
        const std::size_t kind = kindOf(above ? std::ranges::min(own, {}, kindOf) : std::ranges::max(own, {}, kindOf));
        std::erase_if(own, [&](const Remedy& remedy) { return kindOf(remedy) != kind; });
        const std::vector<DirectiveText> found = source_.editor.directivesAt(above ? edge - 1 : edge);
        const auto fits = [&](const Edit& edit) {
            return canTakeOperandOf(found.front(), edit, source_.speller, source_.language);
        };
        if (found.size() != 1 || !std::ranges::all_of(source_.speller.edits(own, source_.language), fits))
            return;
        for (const Remedy& remedy : own) {
            const auto* fetch = std::get_if<remedy::UpdateHost>(&remedy.action);
            const remedy::Listed listed =
                fetch != nullptr
                    ? remedy::Listed{dvmh::Direction::ToHost, fetch->section}
                    : remedy::Listed{dvmh::Direction::ToDevice, std::get<remedy::UpdateDevice>(remedy.action).section};
            at(found.front()).add({remedy::Relist{.replacement = {listed}}});
        }
        remedies.drop(position, kind);
    }

    const Source& source_;
    std::map<std::size_t, std::pair<DirectiveText, RemediesAtAnchor>> byDirective_;
    std::map<int, RemediesAtAnchor> byLine_;
    std::map<Extent, std::pair<Anchor, RemediesAtAnchor>> byStatement_;
    std::set<int> linesPreceded_;
    /// For each line, the positions of the new directives that will stand just above it.
    std::map<int, std::set<Position>> edges_;
};

} // namespace

SourceRewriter::SourceRewriter(std::string_view source, const std::string& path, dvmh::Dialect dialect,
                               dvmh::Language language, const Anchor& anchor)
    : source_(source), speller_(speller(dialect)), language_(language) {
    if (language == dvmh::Language::C)
        editor_ = makeCEditor(source, speller_);
    else if (anchor.fixedColumns)
        editor_ = makeFortranEditor(source, {*anchor.fixedColumns}, speller_);
    else
        editor_ = makeFortranEditor(source, inferForm(source, path, speller_.sentinel(language)), speller_);
}

std::vector<Splice> SourceRewriter::splicesFor(const Remedies& remedies) const {
    const Source file{*editor_, speller_, language_};
    Sites sites(file);
    for (const Remedy& remedy : remedies)
        sites.add(remedy);
    std::vector<Splice> splices = sites.splices();
    std::ranges::stable_sort(splices, {}, [](const Splice& splice) { return std::pair(splice.begin, splice.end); });
    return splices;
}

std::string SourceRewriter::rewritten(const Remedies& remedies) const {
    std::string result;
    std::size_t done = 0;
    for (const Splice& splice : splicesFor(remedies)) {
        result += source_.substr(done, std::max(splice.begin, done) - done);
        result += splice.text;
        done = std::max(done, splice.end);
    }
    return result += source_.substr(done);
}

std::string rewrite(std::string_view source, const std::string& path, dvmh::Dialect dialect, dvmh::Language language,
                    const Remedies& remedies) {
    return SourceRewriter(source, path, dialect, language, remedies.at(0).anchor).rewritten(remedies);
}

} // namespace dvm
