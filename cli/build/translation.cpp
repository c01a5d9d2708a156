#include "cli/build/translation.h"

#include "cli/build/front_end_arguments.h"
#include "cli/system/report_file.h"

#include <fmt/format.h>

namespace dvm {
namespace {

/// The same command gives the same tag, so that builds are reproducible; the same source with other macros another.
std::string unitTag(const BuildOptions& options, const Input& input, std::size_t position) {
    const Words identity = {absolute(Path(input.word)), options.output, std::to_string(position)};
    return fmt::format("{:016x}", std::hash<std::string>()(joinWords(concatenate({identity, options.compilerFlags}))));
}

} // namespace

std::optional<std::vector<Unit>> translateInputs(const BuildOptions& options, const Toolchain& tools) {
    const ReportFile reportFile(options.jsonFile, options.output);
    Report report{.onlyCompiled = true};
    TranslationRequest request{.strictFp = options.strictFp,
                               .ownOpenMp = asksForOpenMp(options, tools),
                               .noCuda = options.noCuda,
                               .ignoreDirectives = options.ignoreDirectives,
                               .threadsOutsideRegions = options.threadsOutsideRegions,
                               .warnings = options.warnings,
                               .findings = &report.findings};
    if (std::ranges::count(options.inputs, Input::Kind::Source, &Input::kind) > 0)
        request.frontEndArguments = frontEndArguments(options, tools);

    std::vector<Unit> units;
    bool wellFormed = true;
    for (const Input& input : options.inputs) {
        if (input.kind == Input::Kind::Source) {
            request.source = input.word;
            request.unitTag = unitTag(options, input, units.size());
            units.push_back({input, translateC(request)});
            wellFormed &= units.back().translation.has_value();
        } else if (input.isCompiled()) {
            units.push_back({input});
        }
    }
    reportFile.write(report);
    return wellFormed ? std::optional(std::move(units)) : std::nullopt;
}

bool asksForOpenMp(const BuildOptions& options, const Toolchain& tools) {
    bool asked = false;
    for (const std::string& flag : concatenate({tools.c, options.targetFlags}))
        asked = flag == "-fopenmp" || (asked && flag != "-fno-openmp");
    return asked;
}

} // namespace dvm
