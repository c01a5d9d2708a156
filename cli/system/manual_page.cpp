#include "cli/system/manual_page.h"

#include "build_facts.h"
#include "compare/source/lines.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace dvm {
namespace {

std::string escaped(std::string_view plain) {
    std::string text(plain);
    for (const auto& [from, to] : {std::pair("\\", "\\e"), {"-", "\\-"}, {"'", "\\(aq"}})
        boost::replace_all(text, from, to);
    return "\\&" + text;
}

/// An indented line is a term and its meaning, with blanks between; more of that meaning; or an example.
std::string roffOf(std::string_view manual) {
    std::string roff;
    bool inProse = false;
    for (const Line& line : linesOf(manual)) {
        const std::string_view text = trimmed(line.text);
        const std::size_t indentation = line.indentation().size();
        const std::size_t gap = text.find("  ");
        if (!text.empty() && indentation == 0)
            roff += fmt::format("{}{}\n", inProse ? "" : ".PP\n", escaped(text));
        else if (indentation > 2)
            roff += escaped(text) + "\n";
        else if (gap != nowhere)
            roff +=
                fmt::format(".TP\n\\fB{}\\fR\n{}\n", escaped(text.substr(0, gap)), escaped(trimmed(text.substr(gap))));
        else if (!text.empty())
            roff += fmt::format(".RS\n.EX\n{}\n.EE\n.RE\n", escaped(text));
        inProse = !text.empty() && indentation == 0;
    }
    return roff;
}

} // namespace

std::string manualPage(std::string_view purpose, const std::vector<const Command*>& commands) {
    std::string roff =
        fmt::format(".TH DVM 1 \"\" \"dvm {}\"\n.SH NAME\ndvm, dvmcc, dvmfort \\- compile, run and compare "
                    "DVMH programs\n.SH SYNOPSIS\n.B dvm\n.I COMMAND\n.RI [ ARGUMENTS ]\n"
                    ".SH DESCRIPTION\n{}\n.SH COMMANDS\n",
                    productVersion, escaped(purpose));
    for (const Command* command : commands)
        roff += fmt::format(".SS {}\n{}.\n{}", escaped(usageOf(*command)), escaped(command->summary),
                            roffOf(command->manual));
    return roff +
           ".SH FILES\n.TP\n.I dvm.toml\nThe policy of a project's comparisons, in the present folder or above it.\n"
           ".TP\n.I share/doc/dvmh/\nThe full manual, under the prefix of the installation.\n";
}

} // namespace dvm
