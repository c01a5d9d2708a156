#include "translator/model/dump.h"

#include "translator/model/code_dump.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace dvm::model {
namespace {

std::string dump(const Body& body, CodeDump& code, int depth) {
    std::string text;
    for (const Variable* local : body.locals)
        text += fmt::format("{:{}}local {}\n", "", 2 * depth, code.declaration(*local));
    return text + code.statement(*body.code, depth);
}

std::string dump(const Function& function) {
    CodeDump code;
    std::vector<std::string> parameters;
    parameters.reserve(function.parameters.size());
    for (const auto& [variable, readOnly] : function.parameters)
        parameters.push_back(code.declaration(*variable) + (readOnly ? " read-only" : ""));
    const std::string signature =
        fmt::format("function {}({}): {}", function.name, fmt::join(parameters, ", "), dump(function.result));
    return signature + (function.defined() ? "\n" + dump(function.body, code, 1) : ", defined elsewhere\n");
}

std::string dump(const Operands& operands) {
    constexpr std::array directions = {", read",
                                       ", written",
                                       ", read and written",
                                       ", scratch",
                                       ", read, then scratch",
                                       ", resident",
                                       ", listed",
                                       ", mapped to and from",
                                       ", mapped to",
                                       ", mapped from",
                                       ", mapped",
                                       ", must be mapped",
                                       ", if mapped",
                                       ", unmapped",
                                       ", attached",
                                       ", detached",
                                       ", sent",
                                       ", fetched",
                                       ", a device address",
                                       ", its device address",
                                       ", private",
                                       ", private with its value"};
    std::string text;
    for (const Variable* variable : operands.variables) {
        text += "  variable " + CodeDump().declaration(*variable);
        for (const Section& section : operands.sections)
            if (section.variable == variable)
                text += fmt::format("{}{}{}", directions.at(static_cast<std::size_t>(section.direction)),
                                    section.subscripted ? " in part" : "", section.implicit ? " implicitly" : "");
        text += "\n";
    }
    return text;
}

std::string dump(const Step& step) {
    CodeDump code;
    std::string text = fmt::format("  {}\n", titleOf(step));
    if (!step.axes.empty())
        text += fmt::format("    {}{}\n", code.header(step), step.mapped ? " mapped" : "");
    for (const Expression* expression : step.header)
        if (expression->kind != Expression::Kind::Integer)
            text += fmt::format("    host evaluates {}\n", code.expression(*expression));
    for (const CarriedDependence& carried : step.carried)
        text += fmt::format("    carries dependences in {}\n", carried.array->name);
    return text + dump(step.body, code, 2);
}

} // namespace

std::string titleOf(const Region& region) {
    return fmt::format("{}region at line {}", region.implicit ? "implicit " : "", region.place.position.line);
}

std::string titleOf(const Step& step) {
    const char* what = step.axes.empty() ? "statements" : "loop";
    switch (step.kind) {
    case StepKind::Kernel: break;
    case StepKind::Control: what = "control"; break;
    case StepKind::Advance: what = "advance"; break;
    case StepKind::Bounds: what = "bounds"; break;
    }
    return fmt::format("{} at line {}", what, step.place.position.line);
}

std::string dump(const Unit& unit) {
    std::string text;
    for (const Variable* global : unit.globals)
        text += fmt::format("global {}\n", CodeDump().declaration(*global));
    for (const Function& function : unit.functions)
        text += dump(function);
    for (const Region& region : unit.regions) {
        text += titleOf(region) + "\n" + dump(region.operands);
        for (const Step& step : region.steps)
            text += dump(step);
    }
    for (const DataDirective& directive : unit.directives)
        text += fmt::format("directive at line {}\n{}", directive.place.position.line, dump(directive.operands));
    return text;
}

} // namespace dvm::model
