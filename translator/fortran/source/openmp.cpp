#include "translator/fortran/source/openmp.h"

#include "translator/fortran/source/module_files.h"

#include <llvm/ADT/StringExtras.h>

namespace dvm::fortran {
namespace {

using Kind = directives::OpenMp::Kind;

} // namespace

OpenMpConstructs::OpenMpConstructs(const ParsedSource& source, const FortranSettings& settings)
    : source_(source), settings_(settings) {
    const std::vector<OpenMpLines> all = readOpenMp(source.listing());
    if (!all.empty())
        findStatements(source.program().units);
    for (const OpenMpLines& written : all) {
        if (!settings.openMp && written.directive.kind != Kind::Atomic)
            continue;
        threadPrivate_.insert(written.directive.variables.begin(), written.directive.variables.end());
        if (written.directive.ends)
            end(written);
        else
            begin(written);
    }
}

analysis::TextRange OpenMpConstructs::stretchOf(Span span) const {
    return {source_.lineOf(span.begin), source_.lineOf(span.end - 1)};
}

void OpenMpConstructs::findStatements(const std::vector<ProgramUnit>& units) {
    for (const ProgramUnit& unit : units) {
        forEachStatement(unit.body, [&](const Statement& s) {
            const analysis::TextRange lines = stretchOf({s.source.begin, s.end});
            if (s.kind != Statement::Kind::Marker)
                statements_.emplace(lines.first, &s);
            codeLines_.insert({lines.first, lines.last});
        });
        findStatements(unit.children);
    }
}

/// Until its END directive is seen, a construct holds the one statement that follows it.
void OpenMpConstructs::begin(const OpenMpLines& written) {
    const std::size_t line = written.lines.front();
    analysis::OpenMpConstruct construct{written.directive, written.position, {line, line}, {line, line}};
    if (const auto next = statements_.upper_bound(line); next != statements_.end() && !written.directive.standsAlone) {
        construct.statements = stretchOf({next->second->source.begin, next->second->end});
        construct.whole.last = construct.statements.last;
        if (written.directive.kind == Kind::Atomic)
            atomics_.emplace(next->second, written.directive.atomic);
        open_.push_back(constructs_.size());
    }
    constructs_.push_back(std::move(construct));
    lines_.push_back(written.lines);
}

void OpenMpConstructs::end(const OpenMpLines& written) {
    const std::size_t line = written.lines.front();
    const auto afterCode = codeLines_.lower_bound(line);
    const std::size_t lastCode = afterCode != codeLines_.begin() ? *std::prev(afterCode) : 0;
    const auto afterStatements = statements_.lower_bound(line);
    const auto closes = [&](std::size_t number) {
        const analysis::OpenMpConstruct& construct = constructs_[number];
        // The END of a loop's directive is optional, so an inner one may have none.
        const bool endsHere =
            afterStatements == statements_.begin() || std::prev(afterStatements)->first <= construct.statements.last;
        return construct.directive.name == written.directive.name && (!construct.directive.takesLoop || endsHere);
    };
    const auto found = llvm::find_if(llvm::reverse(open_), closes);
    if (found == open_.rend())
        return;
    analysis::OpenMpConstruct& construct = constructs_[*found];
    construct.whole.last = line;
    construct.lastLine = written.position.line;
    if (!construct.directive.takesLoop)
        construct.statements = {*codeLines_.upper_bound(construct.whole.first), lastCode};
    llvm::append_range(lines_[*found], written.lines);
    open_.erase(std::prev(found.base()), open_.end());
}

std::optional<directives::AtomicClause> OpenMpConstructs::atomicOn(const Statement& statement) const {
    const auto found = atomics_.find(&statement);
    return found != atomics_.end() ? std::optional(found->second) : std::nullopt;
}

const std::set<std::string>& OpenMpConstructs::threadPrivateOf(const Scope& module) const {
    const auto [entry, isNew] = threadPrivateOfModule_.try_emplace(module.name);
    if (isNew)
        for (const std::string& name : readModuleComments(module.name, threadPrivateMark, settings_.searchFolders))
            entry->second.insert(name);
    return entry->second;
}

bool OpenMpConstructs::isThreadPrivate(const Symbol& variable) const {
    if (!settings_.openMp || (!variable.saved && !isGlobal(variable)))
        return false;
    const std::string name = variable.common != nullptr ? "/" + variable.common->name + "/" : variable.name;
    const bool imported = variable.owner->kind == Scope::Kind::Module && !variable.declaration;
    return (imported ? threadPrivateOf(*variable.owner) : threadPrivate_).contains(name);
}

} // namespace dvm::fortran
