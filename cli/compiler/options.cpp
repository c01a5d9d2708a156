#include "cli/compiler/options.h"

#include "cli/compiler/option_tables.h"
#include "cli/compiler/own_options.h"
#include "cli/system/files.h"

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include <deque>
#include <map>

namespace dvm {
namespace {

const std::map<std::string, Goal> goalOptions = {
    {"-E", Goal::Preprocessed},           {"-M", Goal::Preprocessed}, {"-MM", Goal::Preprocessed},
    {"-fsyntax-only", Goal::SyntaxCheck}, {"-S", Goal::Assembly},     {"-c", Goal::Objects},
};

class OptionReader {
public:
    OptionReader(const Words& arguments, Convention convention, Language language)
        : words_(arguments.begin(), arguments.end()) {
        options_.convention = convention;
        options_.language = language;
    }

    BuildOptions readAll() {
        while (!words_.empty()) {
            const std::string word = take();
            if (word == "-" || !word.starts_with('-'))
                options_.inputs.push_back(classifyFile(word, language_, options_.convention, options_.language));
            else if (!readOwnOption(word) && !unwrapPreprocessorOptions(word))
                readCompilerOption(word);
        }
        if (std::ranges::any_of(options_.inputs, &Input::isFortran))
            options_.language = Language::Fortran;
        if (options_.openAcc)
            options_.compilerFlags.emplace_back("-D_OPENACC=202211");
        if (options_.dump)
            options_.goal = std::min(options_.goal, Goal::SyntaxCheck);
        return options_;
    }

private:
    std::string take() {
        std::string word = words_.front();
        words_.pop_front();
        return word;
    }

    std::string takeValueOf(const std::string& option) {
        if (words_.empty())
            throw std::runtime_error(fmt::format("'{}' needs a value", option));
        return take();
    }

    bool readOwnOption(const std::string& word) {
        if (const auto feature = missingFeatureOf(word))
            throw std::runtime_error(fmt::format("'{}': {} is not implemented yet", word, *feature));
        return readFrom(compilerOptions(), word) || readFrom(openAccOptions(), word) ||
               readFrom(fortranOptions(), word) || isTuningOption(word) ||
               (options_.convention == Convention::Classic && readFrom(classicOptions(), word));
    }

    bool readFrom(const OptionTable<BuildOptions>& table, const std::string& word) {
        return std::ranges::any_of(table.options, [&](const Option<BuildOptions>& option) {
            const auto value = valueFor(option.syntax, word);
            if (value)
                option.apply(options_, *value);
            return value.has_value();
        });
    }

    /// Nothing if the word is not that option. A value that stands apart is taken off the command line.
    std::optional<std::string> valueFor(const OptionSyntax& option, const std::string& word) {
        if (option.takes == Takes::Nothing)
            return word == option.name || contains(option.synonyms, word) ? std::optional("") : std::nullopt;
        const std::string joined = fmt::format("{}{}", option.name, option.name.ends_with('=') ? "" : "=");
        if (word.starts_with(joined))
            return word.substr(joined.size());
        return word == option.name ? std::optional(takeValueOf(word)) : std::nullopt;
    }

    /// Macros and dependency files that hide in `-Wp,` concern the translator as much as plain ones do.
    bool unwrapPreprocessorOptions(const std::string& word) {
        Words parts;
        boost::split(parts, word, [](char c) { return c == ','; });
        if (parts.size() < 2 || parts[0] != "-Wp")
            return false;
        const auto first = findValueOption(parts[1]);
        if (parts[1] == "-MD" || parts[1] == "-MMD")
            parts.insert(parts.begin() + 2, "-MF");
        else if (!first || first->role != OptionRole::Preprocessor)
            return false;
        words_.insert(words_.begin(), parts.begin() + 1, parts.end());
        return true;
    }

    void readCompilerOption(const std::string& word) {
        if (const auto goal = goalOptions.find(word); goal != goalOptions.end()) {
            options_.goal = std::min(options_.goal, goal->second);
            if (goal->second == Goal::Preprocessed)
                options_.compilerFlags.push_back(word);
        } else if (const auto option = findValueOption(word)) {
            const std::string name(option->name);
            add(option->role, {name, word == name ? takeValueOf(word) : word.substr(name.size())});
        } else {
            options_.warnings &= word != "-w";
            add(roleOfFlag(word), {word});
        }
    }

    /// `option` is a flag, or a name and its value.
    void add(OptionRole role, const Words& option) {
        switch (role) {
        case OptionRole::Output: options_.output = option.back(); return;
        case OptionRole::Language: language_ = option.back(); return;
        case OptionRole::Dependency: addDependencyOption(option); return;
        case OptionRole::Linker: addLinkerOption(option); return;
        case OptionRole::Preprocessor:
        case OptionRole::Other: break;
        }
        append(options_.compilerFlags, option);
    }

    void addDependencyOption(const Words& option) {
        if (option.front() == "-MD" || option.front() == "-MMD")
            options_.dependencies.mode = option.front();
        else if (option.front() == "-MF")
            options_.dependencies.file = option.back();
        else
            append(options_.dependencies.flags, option);
    }

    void addLinkerOption(const Words& option) {
        for (const std::string& word : option.front() == "-l" ? Words{"-l" + option.back()} : option)
            options_.inputs.push_back({Input::Kind::LinkerOption, word});
    }

    std::deque<std::string> words_;
    std::string language_ = "none";
    BuildOptions options_;
};

} // namespace

BuildOptions parseBuildOptions(const Words& arguments, Convention convention, Language language) {
    return OptionReader(expandResponseFiles(arguments), convention, language).readAll();
}

Words optimisationFlags(const BuildOptions& options, const Words& compiler) {
    // Makefiles for the original DVM system give no -O, since it takes none and always optimises.
    const Words fallback = options.convention == Convention::Classic ? Words{"-O2"} : Words();
    Words flags = concatenate({fallback, compiler, options.compilerFlags});
    std::erase_if(flags, [](const std::string& word) { return !word.starts_with("-O"); });
    return flags.empty() ? flags : Words{flags.back()};
}

std::string programName(const BuildOptions& options) {
    if (!options.output.empty())
        return options.output;
    std::vector<Input> files = options.inputs;
    std::erase_if(files, [](const Input& input) { return input.kind == Input::Kind::LinkerOption; });
    const bool named = options.convention == Convention::Classic && files.size() == 1 && files.front().word != "-";
    return named ? Path(files.front().word).stem().string() : "a.out";
}

std::string compiledName(const BuildOptions& options, const Input& input) {
    if (!options.output.empty())
        return options.output;
    if (input.language == "c-header")
        return input.word + ".gch";
    return Path(input.word).stem().string() + (options.goal == Goal::Assembly ? ".s" : ".o");
}

} // namespace dvm
