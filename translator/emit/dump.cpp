#include "translator/emit/dump.h"

#include "translator/emit/kernels.h"
#include "translator/emit/region_tables.h"
#include "translator/model/dump.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace dvm::emit {
namespace {

using namespace model;

/// A mark stands on a line of its own, which may interrupt a statement.
std::string withoutLineMarks(std::string text) {
    for (std::size_t mark = 0; (mark = text.find("\n#line ", mark)) != std::string::npos;)
        text.erase(mark, text.find('\n', mark + 1) + 1 - mark);
    return text;
}

std::string underTitle(const std::string& title, const Code& code) {
    return fmt::format("// {}{}\n{}\n", title, code.checkerOnly ? ", for the access checker alone" : "",
                       withoutLineMarks(code.text));
}

} // namespace

std::string dumpKernels(const Unit& unit, const analysis::UnitFacts& facts) {
    std::string text;
    for (const Function& function : unit.functions)
        if (function.defined() && !facts.functions.at(&function).limits.noDevice)
            text +=
                underTitle("function " + function.name, printFunction(function, facts.functions.at(&function), unit));
    TablePrinter tables(unit);
    const std::vector<Code> kernels = printRegions(unit, facts, tables).kernels;
    auto kernel = kernels.begin();
    for (const Region& region : unit.regions)
        for (const Step& step : region.steps)
            if (const Code& code = *kernel++; !code.text.empty())
                text += underTitle(titleOf(step), code);
    return boost::replace_all_copy(text, unit.tag, "UNIT");
}

} // namespace dvm::emit
