#include "cli/compiler/compile.h"

#include "cli/compiler/carried_outlines.h"
#include "cli/compiler/device_code.h"
#include "cli/compiler/fortran.h"
#include "cli/compiler/join_objects.h"
#include "cli/compiler/watching.h"
#include "cli/system/build_variables.h"
#include "cli/system/subprocess.h"

#include <boost/algorithm/string/erase.hpp>
#include <fmt/format.h>

namespace dvm {
namespace {

Words userCompiler(const BuildOptions& options, const Toolchain& tools, const Words& defaults = {}) {
    return concatenate({tools.c, {"-D_DVMH=1"}, defaults, options.compilerFlags, tools.searchFlags()});
}

std::string stageFlag(Goal goal) {
    if (goal == Goal::SyntaxCheck)
        return "-fsyntax-only";
    return goal == Goal::Assembly ? "-S" : "-c";
}

/// Flags that the user's own may override.
Words hostDefaults(const BuildOptions& options, const Words& compiler) {
    Words flags = concatenate({{"-g"}, optimisationFlags(options, compiler)});
#ifdef __x86_64__
    // Otherwise a program with more than 2 GB of static arrays does not link.
    if (!anyStartsWith(compiler, "-mcmodel="))
        flags.emplace_back("-mcmodel=medium");
#endif
    return flags;
}

std::string dependencyFile(const BuildOptions& options, const Input& input) {
    const std::string& named = options.dependencies.file;
    return named.empty() ? Path(compiledName(options, input)).replace_extension(".d").string() : named;
}

/// Names the file and the target as `cc` would have, had it been given the user's own output.
Words dependencyFlags(const BuildOptions& options, const Input& input) {
    const DependencyOptions& wanted = options.dependencies;
    const std::string target = compiledName(options, input);
    Words flags = wanted.flags;
    append(flags, {"-MF", dependencyFile(options, input)});
    if (!contains(flags, "-MT") && !contains(flags, "-MQ"))
        append(flags, {"-MQ", target});
    return flags;
}

bool compileUntranslated(const Input& input, const Path& output, const BuildOptions& options, const Toolchain& tools) {
    Words command = userCompiler(options, tools);
    if (!options.dependencies.mode.empty())
        append(command, concatenate({{options.dependencies.mode}, dependencyFlags(options, input)}));
    append(command, {stageFlag(options.goal), "-x", input.language, input.word, "-o", output});
    return runAndWait(command) == 0;
}

/// Compiles a translated source into an object file.
class SourceBuild {
public:
    SourceBuild(const Unit& unit, const BuildOptions& options, const Toolchain& tools)
        : input_(unit.input), translation_(*unit.translation), options_(options), tools_(tools), scratch_(unit.folder),
          tag_(unit.tag),
          // As deep as the source is, so that no `#include "../x.h"` finds a stranger among the temporary files.
          host_(scratch_ / "host" / weakly_canonical(absolute(Path(input_.word))).relative_path()) {}

    bool make(const Path& output) {
        if (translation_.carried && options_.goal == Goal::Assembly)
            throw std::runtime_error(fmt::format(
                "'{}': -S cannot put host code and kernels into one file; dvmsave=1 keeps their sources", input_.word));
        writeSources();
        if (input_.isFortran() && !prepareGfortran())
            return false;
        // The host code goes straight to the output, which so names side files such as those of --coverage.
        std::vector<Words> commands = {hostCommand(output)};
        if (!options_.dependencies.mode.empty() && !input_.isFortran())
            commands.push_back(dependencyCommand());
        std::optional<DeviceObject> companion;
        if (!translation_.companion.empty() && options_.goal != Goal::SyntaxCheck)
            companion.emplace(translation_.companion, input_.word, scratch_, tools_);
        const bool compilesCompanion = companion && !companion->command().empty();
        if (compilesCompanion)
            commands.push_back(companion->command());

        const std::vector<int> statuses = runTogether(commands);
        if (input_.isFortran())
            printMessagesOfUser(messagesFile());
        if (compilesCompanion && statuses.front() == 0)
            companion->finish(statuses.back());
        if (!std::ranges::all_of(statuses, std::logical_not()))
            return false;
        // The output may be /dev/null.
        if (options_.goal < Goal::Objects || !is_regular_file(output))
            return true;
        return editObject(output) && (!companion || mergeInto(output, companion->file()));
    }

private:
    [[nodiscard]] Path runtimeModuleFolder() const { return scratch_ / "runtime"; }
    [[nodiscard]] Path messagesFile() const { return scratch_ / "messages"; }

    /// With these, gfortran finds our module `openacc` before its own, however the source asks for it.
    [[nodiscard]] Words openAccModuleFlags() const {
        const std::string folder = runtimeModuleFolder();
        return options_.openAcc ? Words{"-I", folder, "-fintrinsic-modules-path", folder} : Words();
    }

    /// The module `openacc` is gone when make reads the dependencies.
    void dropModuleFromDependencies() const {
        const Path file = dependencyFile(options_, input_);
        if (!options_.openAcc || !is_regular_file(file))
            return;
        const std::string module = runtimeModuleFolder() / "openacc.mod";
        writeFile(file, boost::erase_all_copy(boost::erase_all_copy(readFile(file), module + ":"), module));
    }

    void writeSources() const {
        create_directories(host_.parent_path());
        writeFile(host_, translation_.host);
        if (!keepTranslationVariable.isOn())
            return;
        const std::string stem = Path(input_.word).stem();
        if (!translation_.host.empty())
            writeFile(stem + ".DVMH" + (input_.isFortran() ? Path(input_.word).extension().string() : ".c"),
                      translation_.host);
        if (!translation_.companion.empty())
            writeFile(stem + ".DVMH.cpp", translation_.companion);
    }

    [[nodiscard]] Words cHostCommand() const {
        Words command = userCompiler(
            options_, tools_,
            concatenate({hostDefaults(options_, tools_.c), {"-include", "dvmh_host.h", "-iquote", input_.folder()}}));
        if (translation_.usesOpenMp && !asksForOpenMp(options_, tools_.c))
            append(command, {"-fopenmp", "-U_OPENMP"});
        return concatenate({command, watchFlags(tools_.c, false, translation_.host, options_), {"-x", "c", host_}});
    }

    [[nodiscard]] Words fortranHostCommand() const {
        const bool original = translation_.host.empty();
        return concatenate(
            {fortranCommand(options_, tools_,
                            concatenate({hostDefaults(options_, tools_.fortran), {"-I", input_.folder()}})),
             watchFlags(tools_.fortran, true, original ? readFile(input_.word) : translation_.host, options_),
             original ? flagsForOriginal(input_, options_, tools_)
                      : flagsForTranslation(input_, translation_.usesOpenMp, options_, tools_),
             translation_.usesCrayPointers ? Words{"-fcray-pointer"} : Words(), openAccModuleFlags(),
             original ? Words{input_.word} : Words{host_, "-I", runtimeModuleFolder()}});
    }

    [[nodiscard]] Words hostCommand(const Path& output) const {
        Words command = input_.isFortran() ? fortranHostCommand() : cHostCommand();
        if (options_.strictFp)
            command.emplace_back("-ffp-contract=off");
        // Link-time code generation survives neither the merge with the kernels nor the linker's --wrap.
        append(command,
               {"-fno-lto", fmt::format("-ffile-prefix-map={}={}", host_.parent_path().string(), input_.folder())});
        append(command, {stageFlag(options_.goal), "-o", output});
        return input_.isFortran() ? withMessagesIn(messagesFile(), command) : command;
    }

    /// The dependencies and -Werror concern the user's own text, so that may need a run of its own. It writes modules
    /// too, so it must end before the real compilation starts.
    [[nodiscard]] bool prepareGfortran() const {
        if (options_.openAcc)
            makeRuntimeModule("openacc", runtimeModuleFolder(), tools_);
        const bool strict = contains(concatenate({tools_.fortran, options_.compilerFlags}), "-Werror");
        Words check = concatenate({fortranCommand(options_, tools_),
                                   flagsForOriginal(input_, options_, tools_),
                                   openAccModuleFlags(),
                                   {"-fsyntax-only", input_.word},
                                   strict ? Words() : Words{"-w"}});
        if (!options_.dependencies.mode.empty())
            append(check, concatenate({{options_.dependencies.mode}, dependencyFlags(options_, input_)}));
        if ((!options_.dependencies.mode.empty() || (strict && !translation_.host.empty())) && runAndWait(check) != 0)
            return false;
        if (!options_.dependencies.mode.empty())
            dropModuleFromDependencies();
        if (!translation_.host.empty())
            makeRuntimeModule("dvmh_host", runtimeModuleFolder(), tools_);
        return true;
    }

    /// Scans the user's own file, because the translated one is gone when make reads the result.
    [[nodiscard]] Words dependencyCommand() const {
        return concatenate({userCompiler(options_, tools_),
                            {"-w", options_.dependencies.mode == "-MD" ? "-M" : "-MM"},
                            dependencyFlags(options_, input_),
                            {"-x", "c", input_.word}});
    }

    /// Adds the texts of the functions, and the outline. In Fortran, it also points the host code at the unit's own
    /// tables, and at the runtime's wrapper for the packing of arguments.
    [[nodiscard]] bool editObject(const Path& object) const {
        Words edits;
        const auto addSection = [&](const char* name, const std::string& record) {
            writeFile(scratch_ / name, record);
            edits.push_back(fmt::format("--add-section={}={}", name, (scratch_ / name).string()));
        };
        if (translation_.carried)
            addSection(carriedUnitsSection, encode(*translation_.carried));
        if (translation_.outline)
            addSection(carriedOutlinesSection, encode(*translation_.outline));
        if (input_.isFortran())
            append(edits, {"--redefine-sym=dvmh_this_unit=dvmh_unit_" + tag_,
                           "--redefine-sym=_gfortran_internal_pack=dvmh_internal_pack"});
        return edits.empty() || runAndWait(concatenate({{"objcopy"}, edits, {absolute(object)}})) == 0;
    }

    [[nodiscard]] bool mergeInto(const Path& output, const Path& companion) const {
        const Path hostObject = scratch_ / "host.o";
        copy_file(output, hostObject);
        // Asking for the allocation hooks makes a link without --wrap fail, where the runtime would miss every free.
        return joinObjects({"-u", "__wrap_malloc", hostObject, companion}, output, scratch_);
    }

    const Input& input_;
    const Translation& translation_;
    const BuildOptions& options_;
    const Toolchain& tools_;
    Path scratch_;
    std::string tag_;
    Path host_;
};

} // namespace

bool compileUnit(const Unit& unit, const Path& output, const BuildOptions& options, const Toolchain& tools) {
    return unit.translation ? SourceBuild(unit, options, tools).make(output)
                            : compileUntranslated(unit.input, output, options, tools);
}

bool passToCompiler(const BuildOptions& options, const Toolchain& tools) {
    Words command = concatenate(
        {options.language == Language::Fortran ? fortranCommand(options, tools) : userCompiler(options, tools),
         options.dependencies.flags});
    if (!options.dependencies.mode.empty())
        command.push_back(options.dependencies.mode);
    if (!options.dependencies.file.empty())
        append(command, {"-MF", options.dependencies.file});
    for (const Input& input : options.inputs)
        if (input.isFortran())
            append(command, concatenate({flagsForOriginal(input, options, tools), {input.word}}));
        else
            append(command, input.isCompiled() ? Words{"-x", input.language, input.word} : Words{input.word});
    if (!options.output.empty())
        append(command, {"-o", options.output});
    return runAndWait(command) == 0;
}

} // namespace dvm
