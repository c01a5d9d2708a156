#include "cli/compiler/translation.h"

#include "cli/compiler/fortran.h"
#include "cli/compiler/front_end_arguments.h"
#include "cli/system/build_variables.h"
#include "cli/system/report_file.h"

#include <fmt/format.h>

namespace dvm {
namespace {

/// The same command gives the same tag, so that builds are reproducible. Other flags give another tag.
std::string unitTag(const BuildOptions& options, const Input& input, std::size_t position) {
    const Words identity = {absolute(Path(input.word)), options.output, std::to_string(position)};
    return fmt::format("{:016x}", std::hash<std::string>()(joinWords(concatenate({identity, options.compilerFlags}))));
}

std::optional<Translation> translate(const Unit& unit, TranslationRequest& request, const BuildOptions& options,
                                     const Toolchain& tools) {
    if (unit.input.isFortran()) {
        const std::optional<FortranSettings> settings = prepareFortran(unit.input, unit.folder, options, tools);
        return settings ? translateFortran(request, *settings) : std::nullopt;
    }
    if (!request.compiler.evaluate)
        request.compiler = describeCompiler(options, tools, unit.folder);
    return translateC(request);
}

std::string realPathOf(const Input& input) {
    std::error_code ignored;
    return weakly_canonical(absolute(Path(input.word)), ignored);
}

std::vector<ReportFile> openReportFiles(const BuildOptions& options) {
    Words sources;
    for (const Input& input : options.inputs)
        if (input.kind == Input::Kind::Source)
            sources.push_back(realPathOf(input));
    return {{options.jsonFile, sources, options.output}, {findingsVariable.text(), sources, options.output}};
}

} // namespace

std::optional<std::vector<Unit>> translateInputs(const BuildOptions& options, const Toolchain& tools,
                                                 ScratchFolder& scratch) {
    const std::vector<ReportFile> reportFiles = openReportFiles(options);
    std::vector<Finding> findings;
    TranslationRequest request{.strictFp = options.strictFp,
                               .ownOpenMp = asksForOpenMp(options, tools.c),
                               .openAcc = options.openAcc,
                               .explainsRegions = options.explainsRegions,
                               .noCuda = options.noCuda,
                               .ignoreDirectives = options.ignoreDirectives,
                               .ignoreRegions = options.ignoreRegions,
                               .threadsOutsideRegions = options.threadsOutsideRegions,
                               .timing = options.timing,
                               .warnings = options.warnings,
                               .findings = &findings,
                               .dump = options.dump};

    std::vector<Unit> units;
    bool wellFormed = true;
    for (const Input& input : options.inputs) {
        if (!input.isCompiled())
            continue;
        const std::size_t position = units.size();
        Unit& unit = units.emplace_back(Unit{input, scratch.path() / std::to_string(position)});
        create_directory(unit.folder);
        if (input.kind != Input::Kind::Source)
            continue;
        request.source = input.word;
        request.unitTag = unit.tag = unitTag(options, input, position);
        unit.translation = translate(unit, request, options, tools);
        wellFormed &= unit.translation.has_value();
        for (Finding& finding : findings)
            if (finding.compiledFrom.empty())
                finding.compiledFrom = realPathOf(input);
    }
    for (const ReportFile& file : reportFiles)
        file.write(findings);
    return wellFormed ? std::optional(std::move(units)) : std::nullopt;
}

bool asksForOpenMp(const BuildOptions& options, const Words& compiler) {
    bool asked = false;
    for (const std::string& flag : concatenate({compiler, options.compilerFlags}))
        asked = flag == "-fopenmp" || (asked && flag != "-fno-openmp");
    return asked;
}

} // namespace dvm
