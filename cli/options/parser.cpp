#include "cli/options/parser.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <llvm/Support/JSON.h>

namespace dvm {
namespace {

using BoundOption = OptionParser::BoundOption;

void applyTexts(const BoundOption& option, const Words& values) {
    for (const std::string& value : values) {
        if (value.empty() || !llvm::json::isUTF8(value))
            throw std::runtime_error(fmt::format("{} needs a value, in UTF-8", option.syntax->name));
        option.apply(value);
    }
}

CLI::Option* declare(CLI::App& app, const BoundOption& option) {
    const std::string name(option.syntax->name);
    switch (option.syntax->takes) {
    case Takes::Nothing: break;
    case Takes::OnOrOff:
        return app.add_flag_function(fmt::format("{},!--no-{}", name, name.substr(2)),
                                     [&option](std::int64_t votes) { option.apply(votes > 0 ? "true" : "false"); });
    case Takes::OptionalValue:
        return app.add_flag(fmt::format("{}{{true}},--no-{}{{false}}", name, name.substr(2)))->each(option.apply);
    case Takes::Text:
        return app.add_option_function<Words>(name, [&option](const Words& values) { applyTexts(option, values); })
            ->allow_extra_args(false);
    case Takes::FileName: return app.add_option_function<std::string>(name, option.apply);
    }
    return app.add_flag_callback(name, [&option] { option.apply(""); });
}

void parseWith(CLI::App& app, const std::vector<BoundOption>& options, const Words& arguments) {
    app.set_help_flag();
    std::vector<const CLI::Option*> declared;
    declared.reserve(options.size());
    for (const BoundOption& option : options)
        declared.push_back(declare(app, option));
    app.parse(Words(arguments.rbegin(), arguments.rend()));
    for (std::size_t index = 0; index < options.size(); ++index)
        if (const std::string_view value = options[index].syntax->byDefault; !value.empty() && declared[index]->empty())
            options[index].apply(std::string(value));
}

/// As CLI11 wants it: the complaint, or nothing.
std::string checkInteger(const std::string& word) {
    const std::size_t digits = word.starts_with('-') ? 1 : 0;
    const bool isInteger = word.size() > digits && word.find_first_not_of("0123456789", digits) == std::string::npos;
    return isInteger ? "" : "no integer";
}

} // namespace

Words OptionParser::parse(const Words& arguments) const {
    CLI::App app;
    Words operands;
    app.allow_extras()->add_option("OPERANDS", operands);
    parseWith(app, options_, arguments);
    for (const std::string& extra : app.remaining())
        if (extra != "--")
            throw unknown(extra);
    return operands;
}

OptionParser::Prefix OptionParser::parseUpToProgram(const Words& arguments) const {
    CLI::App app;
    Prefix prefix;
    app.prefix_command()->validate_positionals();
    app.add_option("N", prefix.integers)->check(checkInteger);
    parseWith(app, options_, arguments);

    prefix.command = app.remaining();
    if (!prefix.command.empty() && prefix.command.front() == "--")
        prefix.command.erase(prefix.command.begin());
    if (prefix.command.empty())
        throw std::runtime_error("no program is named");
    if (prefix.command.front().starts_with('-'))
        throw unknown(prefix.command.front());
    return prefix;
}

Words OptionParser::spell(const OptionSyntax& option, const std::string& value) {
    const std::string name(option.name);
    switch (option.takes) {
    case Takes::Nothing: break;
    case Takes::OnOrOff:
    case Takes::OptionalValue:
        if (value == "false")
            return {"--no-" + name.substr(2)};
        return {value == "true" ? name : name + "=" + value};
    case Takes::Text:
    case Takes::FileName: return {name, value};
    }
    return {name};
}

std::runtime_error OptionParser::unknown(const std::string& option) const {
    return std::runtime_error(fmt::format("'{}' is not an option of '{}'", option, command_));
}

} // namespace dvm
