#pragma once

#include "cli/options/option.h"

#include <functional>

namespace dvm {

/// Reads a command line by tables of options. Its functions throw if the call is wrong.
class OptionParser {
public:
    /// `command` is for messages: `dvm cmph`.
    explicit OptionParser(std::string command) : command_(std::move(command)) {}

    /// The table and the target must outlive the parser.
    template <class Target>
    void add(const OptionTable<Target>& table, Target& target) {
        for (const Option<Target>& option : table.options)
            options_.push_back({&option.syntax, [&](const std::string& value) { option.apply(target, value); }});
    }

    /// Accepts the table's options for another command, and adds them to `words`, which must outlive the parser.
    template <class Target>
    void passOn(const OptionTable<Target>& table, Words& words) {
        for (const Option<Target>& option : table.options)
            options_.push_back(
                {&option.syntax, [&](const std::string& value) { append(words, spell(option.syntax, value)); }});
    }

    /// Options may stand anywhere. Returns the other words.
    [[nodiscard]] Words parse(const Words& arguments) const;

    /// Options and integers come first, in any order; the first other word starts a command line of its own.
    struct Prefix {
        std::vector<int> integers;
        Words command;
    };
    [[nodiscard]] Prefix parseUpToProgram(const Words& arguments) const;

    struct BoundOption {
        const OptionSyntax* syntax;
        std::function<void(const std::string&)> apply;
    };

private:
    static Words spell(const OptionSyntax& option, const std::string& value);
    [[nodiscard]] std::runtime_error unknown(const std::string& option) const;

    std::string command_;
    std::vector<BoundOption> options_;
};

} // namespace dvm
