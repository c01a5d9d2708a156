#include "cli/compiler/fortran.h"

#include "cli/compiler/build_cache.h"
#include "cli/compiler/compiler_probes.h"
#include "cli/compiler/translation.h"
#include "cli/system/subprocess.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <climits>
#include <sstream>
#include <unistd.h>

namespace dvm {
namespace {

/// The flags of a compilation. Of several that conflict, the last one counts.
class Flags {
public:
    Flags(const BuildOptions& options, const Toolchain& tools)
        : words_(concatenate({expandResponseFiles(tools.fortran), options.compilerFlags})) {}

    /// Whether `-fNAME` is given, and no later `-fno-NAME`.
    [[nodiscard]] bool isOn(const std::string& name, bool byDefault = false) const {
        return choice({"-f" + name}, {"-fno-" + name}).value_or(byDefault);
    }

    /// Nothing if neither is given.
    [[nodiscard]] std::optional<bool> choice(const Words& yes, const Words& no) const {
        std::optional<bool> chosen;
        for (const std::string& word : words_)
            if (contains(yes, word) || contains(no, word))
                chosen = contains(yes, word);
        return chosen;
    }

    /// The values of `-Ivalue`, `-I value` or `-flag=value`.
    [[nodiscard]] Words valuesOf(std::string_view option) const {
        Words values;
        for (auto word = words_.begin(); word != words_.end(); ++word)
            if (*word == option && word + 1 != words_.end())
                values.push_back(*++word);
            else if (word->starts_with(option))
                values.push_back(word->substr(option.size()));
        return values;
    }

    [[nodiscard]] std::string lastValueOf(std::string_view option, const std::string& otherwise) const {
        const Words values = valuesOf(option);
        return values.empty() ? otherwise : values.back();
    }

private:
    Words words_;
};

bool isFixedForm(const Input& input, const Flags& flags) {
    const std::string suffix = boost::to_lower_copy(Path(input.word).extension().string());
    return flags.choice({"-ffixed-form"}, {"-ffree-form"})
        .value_or(input.language.starts_with("f77") || contains({".f", ".for", ".ftn", ".fpp", ".fdv"}, suffix));
}

bool isPreprocessed(const Input& input, const Flags& flags) {
    return flags.choice({"-cpp"}, {"-nocpp"}).value_or(input.language.ends_with("cpp-input")) &&
           !flags.isOn("preprocessed");
}

int columnsOf(const Flags& flags) {
    const int columns = std::atoi(flags.lastValueOf("-ffixed-line-length-", "72").c_str());
    return columns > 0 ? columns : unlimitedColumns;
}

long mostStackBytes(const Flags& flags, bool openMp) {
    if (!flags.isOn("automatic", true))
        return 0;
    const long usual = openMp || flags.isOn("recursive") ? LONG_MAX : FortranSettings().mostStackBytes;
    return std::atol(flags.lastValueOf("-fmax-stack-var-size=", std::to_string(usual)).c_str());
}

/// Only zero matters: other initial values are meant to expose unset variables, which a comparison finds anyway.
std::set<fortran::Category> zeroedLocals(const Flags& flags) {
    using enum fortran::Category;
    std::set<fortran::Category> zeroed;
    for (const auto& [category, option, zero] : {std::tuple{Integer, "-finit-integer=", "0"},
                                                 {Real, "-finit-real=", "zero"},
                                                 {Logical, "-finit-logical=", "false"}})
        if (flags.lastValueOf(option, flags.isOn("init-local-zero") ? zero : "") == zero)
            zeroed.insert(category);
    return zeroed;
}

Words formFlags(const Input& input, const Flags& flags, bool preprocess) {
    return {isFixedForm(input, flags) ? "-ffixed-form" : "-ffree-form", preprocess ? "-cpp" : "-nocpp", "-x",
            preprocess ? "f95-cpp-input" : "f95"};
}

/// Without the flags that PFORT may hold.
Words bareCompiler(const Toolchain& tools) {
    return {tools.fortran.begin(),
            std::ranges::find_if(tools.fortran, [](const std::string& word) { return word.starts_with('-'); })};
}

Words intrinsicModuleFolders(const Toolchain& tools) {
    constexpr const char* question = "-print-file-name=finclude";
    return splitWords(cachedCompilerResult(tools.fortran, question,
                                           [&] { return outputOf(concatenate({tools.fortran, {question}})); }));
}

Path openAccHeader(const Toolchain& tools) {
    return tools.installation.runtimeHeaders() / "openacc_lib.h";
}

/// Sources that were written for NVIDIA's compiler have long lines, calls whose arguments differ in type, names
/// that begin with an underscore, and Cray pointers.
Words openAccFlags(const BuildOptions& options) {
    return options.openAcc ? Words{"-ffree-line-length-none", "-fallow-argument-mismatch", "-fallow-leading-underscore",
                                   "-fcray-pointer"}
                           : Words();
}

/// NVIDIA's compiler lets a preprocessor's directive be indented, and gfortran does not. Returns a copy of the source
/// without that indentation, or nothing if it has none.
std::optional<Path> copyWithoutIndentedDirectives(const Input& input, const Path& scratch) {
    static const llvm::Regex indented("^[ \t]+#[ \t]*(if|el(se|if)|endif|define|undef|include|error)");
    std::string text = fmt::format("#line 1 \"{}\"\n", input.word);
    bool changed = false;
    const std::string source = readFile(input.word);
    for (const llvm::StringRef line : llvm::split(source, '\n')) {
        const bool isIndented = line.ltrim().starts_with("#") && indented.match(line);
        text += (isIndented ? line.ltrim() : line).str() + "\n";
        changed |= isIndented;
    }
    if (!changed)
        return std::nullopt;
    writeFile(scratch / "unindented", text);
    return scratch / "unindented";
}

/// With OpenACC, NVIDIA's compiler takes a line that begins with `!@acc` as code.
void activateConditionalLines(FortranSettings& settings, const Input& input, const Path& scratch) {
    constexpr llvm::StringLiteral sentinel = "!@acc";
    std::string text = fmt::format("# 1 \"{}\"\n", input.word);
    bool changed = false;
    const std::string source = readFile(settings.textFile);
    for (const llvm::StringRef line : llvm::split(source, '\n')) {
        const llvm::StringRef code = line.ltrim();
        const bool isConditional = code.starts_with_insensitive(sentinel) &&
                                   (code.size() == sentinel.size() || !llvm::isAlnum(code[sentinel.size()]));
        const std::size_t blanked = isConditional ? line.size() - code.size() + sentinel.size() : 0;
        text += std::string(blanked, ' ') + line.drop_front(blanked).str() + "\n";
        changed |= isConditional;
    }
    if (!changed)
        return;
    settings.textFile = scratch / "activated";
    settings.originalIsUnusable = true;
    writeFile(settings.textFile, text);
}

} // namespace

std::optional<FortranSettings> prepareFortran(const Input& input, const Path& scratch, const BuildOptions& options,
                                              const Toolchain& tools) {
    const Flags flags(options, tools);
    FortranSettings settings{input.word, isFixedForm(input, flags) ? columnsOf(flags) : 0};
    if (isPreprocessed(input, flags)) {
        settings.textFile = scratch / "preprocessed";
        const std::optional<Path> copy = options.openAcc && settings.fixedColumns == 0
                                             ? copyWithoutIndentedDirectives(input, scratch)
                                             : std::nullopt;
        settings.originalIsUnusable = copy.has_value();
        if (runAndWait(concatenate({fortranCommand(options, tools, copy ? Words{"-I", input.folder()} : Words()),
                                    flagsForOriginal(input, options, tools),
                                    {"-E", copy.value_or(input.word), "-o", settings.textFile}})) != 0)
            return std::nullopt;
    }
    if (options.openAcc)
        activateConditionalLines(settings, input, scratch);
    const FortranDialect dialect = probeFortran(fortranCommand(options, tools), scratch);
    settings.integerKind = dialect.integerKind;
    settings.realKind = dialect.realKind;
    settings.doubleKind = dialect.doubleKind;
    settings.backslashEscapes = dialect.backslashEscapes;
    settings.signsZero = dialect.signsZero;
    settings.underscores = dialect.underscores;
    settings.openMp = asksForOpenMp(options, tools.fortran);
    settings.mostStackBytes = mostStackBytes(flags, settings.openMp);
    settings.zeroed = zeroedLocals(flags);

    settings.moduleFolder = flags.lastValueOf("-J", ".");
    const Words& mpiFolders = askMpi("mpif90", "incdirs");
    settings.searchFolders = concatenate({{input.folder()},
                                          flags.valuesOf("-I"),
                                          {settings.moduleFolder, "."},
                                          options.openAcc ? Words{tools.installation.runtimeHeaders()} : Words(),
                                          mpiFolders.empty() ? mpiHeaderFolders() : mpiFolders,
                                          intrinsicModuleFolders(tools)});
    settings.intrinsicModuleFolder = tools.installation.flangModules();
    settings.scratchFolder = scratch;
    settings.openAccHeader = options.openAcc ? openAccHeader(tools) : Path();
    return settings;
}

Words fortranCommand(const BuildOptions& options, const Toolchain& tools, const Words& defaults) {
    Words command = concatenate({tools.fortran, {"-D_DVMH=1"}, openAccFlags(options), defaults, options.compilerFlags});
    if (options.openAcc)
        append(command, {"-I", tools.installation.runtimeHeaders()});
    for (const std::string& folder : askMpi("mpif90", "incdirs"))
        if (is_directory(Path(folder)))
            append(command, {"-I", folder});
    // Threads in one procedure are no recursion.
    if (anyStartsWith(command, "-fcheck="))
        command.emplace_back("-fcheck=no-recursion");
    return command;
}

Words flagsForOriginal(const Input& input, const BuildOptions& options, const Toolchain& tools) {
    const Flags flags(options, tools);
    return formFlags(input, flags, isPreprocessed(input, flags));
}

Words flagsForTranslation(const Input& input, bool usesOpenMp, const BuildOptions& options, const Toolchain& tools) {
    const Flags flags(options, tools);
    // gfortran finds it surprising that a module can rename an intrinsic.
    Words words = {"-Wno-surprising", "-Wno-error"};
    if (flags.lastValueOf("-std=", "").starts_with('f'))
        words.emplace_back("-std=gnu");
    // On its own, -fopenmp would put every local array on the stack, however large.
    if (usesOpenMp && !asksForOpenMp(options, tools.fortran)) {
        words.emplace_back("-fopenmp");
        if (const long most = mostStackBytes(flags, false); most > 0 && most < LONG_MAX)
            words.push_back(fmt::format("-fmax-stack-var-size={}", most));
    }
    return concatenate({words, formFlags(input, flags, false)});
}

Words withMessagesIn(const Path& file, const Words& command) {
    const bool coloured = isatty(STDERR_FILENO) != 0 && !anyStartsWith(command, "-fdiagnostics-");
    return concatenate(
        {{"sh", "-c", R"(exec "$@" 2>"$0")", file}, command, coloured ? Words{"-fdiagnostics-color"} : Words()});
}

void printMessagesOfUser(const Path& file) {
    std::istringstream messages(readFile(file));
    for (std::string line; std::getline(messages, line);)
        if (line.find("f951") == std::string::npos || line.find("-fopenmp") == std::string::npos)
            fmt::print(stderr, "{}\n", line);
}

void makeRuntimeModule(const std::string& name, const Path& folder, const Toolchain& tools) {
    const Words compiler = bareCompiler(tools);
    const Path headers = tools.installation.runtimeHeaders();
    const Path source = headers / (name + ".F90");
    const Path module = folder / (name + ".mod");
    const std::string included = name == "openacc" ? readFile(openAccHeader(tools)) : "";
    create_directory(folder);
    writeFile(module, cachedCompilerResult(compiler, readFile(source) + included, [&] {
                  outputOf(concatenate({compiler, {"-w", "-fsyntax-only", "-I", headers, "-J", folder, source}}));
                  return readFile(module);
              }));
}

} // namespace dvm
