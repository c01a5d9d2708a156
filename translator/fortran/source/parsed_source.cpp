#include "translator/fortran/source/parsed_source.h"

#include "translator/fortran/source/module_files.h"
#include "translator/fortran/source/openmp_lines.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/CrashRecoveryContext.h>

#include <fstream>

namespace dvm::fortran {
namespace {

/// Each attempt leaves out only the statement at the first syntax error, since later errors often follow from it.
constexpr int mostOmissions = 50;

std::string markerFor(const SourceDirective& directive, std::size_t number) {
    std::vector<std::string> operands;
    for (const directives::Phrase operand : directive.markerOperands())
        operands.push_back(directive.textOf(operand));
    return fmt::format("call {}{}({})", markerPrefix, number, fmt::join(operands, ","));
}

const Problem& earliest(const std::vector<Problem>& problems) {
    return *std::ranges::min_element(problems, {}, [](const Problem& p) { return p.origin.value_or(SIZE_MAX); });
}

/// Flang gives no symbol for an index that IMPLICIT NONE leaves undeclared. The user's compiler will report it.
void markUndeclaredIndices(std::vector<Statement>& statements) {
    for (Statement& s : statements) {
        if (llvm::is_contained(s.symbols, nullptr)) {
            s.kind = Statement::Kind::Other;
            s.name = "a name in it is not declared";
            s.symbols.clear();
            s.operands.clear();
        }
        markUndeclaredIndices(s.body);
        markUndeclaredIndices(s.otherwise);
    }
}

void markUndeclaredIndices(std::vector<ProgramUnit>& units) {
    for (ProgramUnit& unit : units) {
        markUndeclaredIndices(unit.body);
        markUndeclaredIndices(unit.children);
    }
}

} // namespace

ParsedSource::ParsedSource(const Listing& listing, dvmh::Dialect dialect,
                           const std::vector<SourceDirective>& directives, const FortranSettings& settings)
    : listing_(listing), dialect_(dialect), directives_(directives), request_{settings.scratchFolder + "/marked.f",
                                                                              settings.fixedColumns,
                                                                              settings.searchFolders,
                                                                              settings.intrinsicModuleFolder,
                                                                              moduleSuffix,
                                                                              settings.scratchFolder,
                                                                              settings.integerKind,
                                                                              settings.realKind,
                                                                              settings.doubleKind,
                                                                              settings.backslashEscapes} {
    // This folder comes last, so that a user's module with the same name as an MPI module wins.
    request_.moduleFolders.push_back(settings.scratchFolder);
    writeMpiModules(settings.searchFolders, settings.scratchFolder);
    if (!settings.openAccHeader.empty())
        writeOpenAccModule(settings.openAccHeader, settings.scratchFolder);

    parse(true);
    if (!program_->parsed) {
        parse(false);
        failAtFirstProblem();
        for (int round = 0; !program_->parsed && round < mostOmissions && omitUnparsed(); ++round)
            parse(false);
        if (program_->parsed) {
            failure_.reset();
            parse(true);
        }
    }
    if (!program_->analysed && !failure_)
        failAtFirstProblem();
    markUndeclaredIndices(program_->units);
    const std::string threadPrivate = settings.openMp ? threadPrivateComments(listing) : "";
    for (ModuleInterface& module : program_->modules) {
        module.text += threadPrivate;
        writeModuleFile(module, settings.moduleFolder);
    }
    incomplete_ |= !omitted_.empty() || llvm::any_of(program_->problems, [](const Problem& problem) {
        return llvm::StringRef(problem.message).contains("module");
    });
}

void ParsedSource::parse(bool withMarkers) {
    compose(withMarkers);
    if (!(std::ofstream(request_.path) << text_ << std::flush))
        throw std::system_error(errno, std::generic_category(), fmt::format("cannot write '{}'", request_.path));
    program_ = std::make_unique<Program>();
    llvm::CrashRecoveryContext::Enable();
    const bool survived = llvm::CrashRecoveryContext().RunSafely([&] { parseWithFlang(request_, *program_); });
    llvm::CrashRecoveryContext::Disable();
    if (!survived)
        program_->problems = {{std::nullopt, "Flang has failed on this file"}};
}

void ParsedSource::compose(bool withMarkers) {
    text_.clear();
    pieces_.clear();
    const SourceForm form = listing_.form();
    auto directive = directives_.begin();
    for (std::size_t line = 0; line < listing_.lines().size(); ++line) {
        if (directive != directives_.end() && directive->line == line) {
            pieces_.push_back({text_.size(), line, false});
            if (withMarkers && directive->traits().executable)
                text_ += form.layOut(markerFor(*directive, directive - directives_.begin()), "");
            ++directive;
        }
        const std::string code = listing_.codeOf(line);
        if (!form.holdsCode(code) || omitted_.contains(line) || isMpiSizeofHeader(listing_.lines()[line].file))
            continue;
        if (form.includedName(code)) {
            incomplete_ = true;
            continue;
        }
        pieces_.push_back({text_.size(), line, true});
        text_ += code + "\n";
    }
}

/// Hides the statement at the first syntax error from Flang. Returns whether there was one to hide.
bool ParsedSource::omitUnparsed() {
    const Problem& problem = earliest(program_->problems);
    if (!problem.origin || program_->origins.empty())
        return false;
    const auto isPast = [&](std::uint32_t origin) { return origin != Program::inserted && origin >= *problem.origin; };
    const std::size_t offset = std::ranges::find_if(program_->origins, isPast) - program_->origins.begin();
    const Span statement = logicalLine(std::min(offset, program_->origins.size() - 1));
    const std::size_t known = omitted_.size();
    for (std::size_t line = lineOf(statement.begin); line <= lineOf(statement.end - 1); ++line)
        omitted_.emplace(line, problem.message);
    return omitted_.size() > known;
}

void ParsedSource::failAtFirstProblem() {
    if (program_->problems.empty() || pieces_.empty())
        return;
    const Problem& problem = earliest(program_->problems);
    const model::Position position = positionOfOrigin(problem.origin.value_or(0));
    failure_ = {position, "dvm cannot read this source: " + problem.message};
    // The source parses without its markers, so the last one before the error is at fault.
    const auto next = std::ranges::upper_bound(directives_, listing_.lineOf(position), {}, &SourceDirective::line);
    if (program_->parsed || next == directives_.begin() || text_.find(markerPrefix) == std::string::npos)
        return;
    const SourceDirective& culprit = *std::prev(next);
    failure_ = {culprit.position,
                fmt::format("{} must stand among the executable statements, where a CALL could, and hold well-formed "
                            "expressions",
                            culprit.title)};
}

model::Position ParsedSource::positionOfOrigin(std::size_t origin) const {
    const Piece& piece = *std::prev(std::ranges::upper_bound(pieces_, origin, {}, &Piece::begin));
    if (piece.verbatim)
        return listing_.position(piece.line, origin - piece.begin);
    return std::ranges::find(directives_, piece.line, &SourceDirective::line)->position;
}

model::Position ParsedSource::position(std::size_t offset) const {
    const std::vector<std::uint32_t>& origins = program_->origins;
    const Span line = logicalLine(offset);
    std::size_t real = offset;
    while (real + 1 < line.end && origins[real] == Program::inserted)
        ++real;
    while (real > 0 && origins[real] == Program::inserted)
        --real;
    return positionOfOrigin(origins[real] != Program::inserted ? origins[real] : 0);
}

std::string_view ParsedSource::cooked(Span span) const {
    return std::string_view(program_->cooked).substr(span.begin, span.end - span.begin);
}

std::string ParsedSource::spell(Span span) const {
    std::string text;
    for (std::size_t offset = span.begin; offset < span.end; ++offset) {
        const std::uint32_t origin = program_->origins[offset];
        // Flang may escape one byte of a string as several characters, each with that byte's origin or with none.
        const bool repeats =
            offset > span.begin && origin == program_->origins[offset - 1] && program_->cooked[offset - 1] != ' ';
        if (program_->cooked[offset] == ' ')
            text += ' ';
        else if (origin != Program::inserted && !repeats)
            text += text_[origin];
    }
    return text;
}

Span ParsedSource::logicalLine(std::size_t offset) const {
    const std::string& text = program_->cooked;
    return {offset > 0 ? text.rfind('\n', offset - 1) + 1 : 0, std::min(text.find('\n', offset), text.size())};
}

std::optional<std::string> ParsedSource::errorWithin(Span span) const {
    const auto within = [&](const Problem& problem) {
        const auto origins = llvm::ArrayRef(program_->origins).slice(span.begin, span.end - span.begin);
        return problem.origin && llvm::is_contained(origins, *problem.origin);
    };
    const auto found = std::ranges::find_if(program_->problems, within);
    return found != program_->problems.end() ? std::optional(found->message) : std::nullopt;
}

} // namespace dvm::fortran
