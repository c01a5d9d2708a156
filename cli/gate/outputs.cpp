#include "cli/gate/outputs.h"

#include "build_facts.h"
#include "cli/system/files.h"
#include "cli/system/messages.h"
#include "cli/system/source_suffixes.h"
#include "cli/system/terminal.h"
#include "compare/policy/suggestion.h"
#include "compare/report/grouped_text.h"
#include "compare/report/json.h"
#include "compare/report/verdict.h"
#include "compare/tools/formats/formats.h"

#include <set>

namespace dvm {
namespace {

using Writer = std::string (*)(const Report&);

std::vector<std::pair<std::string, Writer>> filesOf(const OutputNames& names) {
    std::vector<std::pair<std::string, Writer>> files = {
        {names.json, toJson},
        {names.sarif, [](const Report& report) { return toSarif(report, productVersion); }},
        {names.junit, toJunit},
        {names.html, toHtml}};
    std::erase_if(files, [](const auto& file) { return file.first.empty(); });
    return files;
}

template <class Action>
bool succeeds(const Action& action) {
    try {
        action();
        return true;
    } catch (const std::runtime_error& error) {
        printError(error.what());
        return false;
    }
}

} // namespace

Outputs::Outputs(OutputNames names, const Words& inputs) : names_(std::move(names)) {
    std::set<Path> seen;
    for (const auto& [name, writer] : filesOf(names_)) {
        const auto isIt = [&name](const std::string& input) { return input == name || isSameFile(input, name); };
        if (hasSourceSuffix(name) || Path(name).extension() == ".toml" || std::ranges::any_of(inputs, isIt))
            throw std::runtime_error(
                fmt::format("the report '{}' would replace a source, the program or an input", name));
        if (!isStream(name) && !seen.insert(absolute(Path(name)).lexically_normal()).second)
            throw std::runtime_error(fmt::format("two reports cannot both be '{}'", name));
    }
    const Report unfinished{.obstacle = Shortfall{Shortfall::programFailed, "dvm is still running, or was killed"}};
    for (const auto& [name, writer] : filesOf(names_))
        if (!isStream(name))
            replaceFile(name, writer(unfinished));
}

int Outputs::write(const Report& report) const {
    bool written = true;
    for (const auto& file : filesOf(names_))
        written &= succeeds([&] { replaceFile(file.first, file.second(report)); });
    if (names_.suggestion)
        written &= succeeds([&] { fmt::print("{}", suggestTolerances(report)); });
    const int status = exitStatusOf(report);
    return status == 0 && !written ? Shortfall::nothingJudged : status;
}

void printReport(const Report& report, std::FILE* stream, bool full) {
    const Style style = takesColour(stream) ? Style::Coloured : Style::Plain;
    // A stream that is full or closed must not cost the report files.
    std::fputs(describeReport(report, full ? Extent::Full : Extent::Brief, style).c_str(), stream);
}

} // namespace dvm
