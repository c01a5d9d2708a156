#include "cli/compiler/option_tables.h"

#include <fnmatch.h>

namespace dvm {
namespace {

using enum OptionRole;

/// The patterns use the shell's wildcards.
bool matchesAny(std::string_view word, const Words& patterns) {
    return std::ranges::any_of(patterns, [text = std::string(word)](const std::string& pattern) {
        return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
    });
}

constexpr ValueOption valueOptions[] = {
    {"-o", Output},
    {"-x", Language},
    {"-D", Preprocessor},
    {"-U", Preprocessor},
    {"-I", Preprocessor},
    {"-isystem", Preprocessor},
    {"-iquote", Preprocessor},
    {"-idirafter", Preprocessor},
    {"-include", Preprocessor},
    {"-imacros", Preprocessor},
    {"-iprefix", Preprocessor},
    {"-iwithprefixbefore", Preprocessor},
    {"-iwithprefix", Preprocessor},
    {"-isysroot", Other},
    {"-B", Other},
    {"-J", Other},
    {"-fintrinsic-modules-path", Other, false},
    {"--sysroot", Other, false},
    {"-MF", Dependency},
    {"-MT", Dependency},
    {"-MQ", Dependency},
    {"-l", Linker},
    {"-L", Linker},
    {"-Xlinker", Linker, false},
    {"-T", Linker, false},
    {"-e", Linker, false},
    {"-u", Linker, false},
    {"-z", Linker, false},
    {"--param", Other, false},
    {"--define-macro", Other, false},
    {"--undefine-macro", Other, false},
    {"--include", Other, false},
    {"--imacros", Other, false},
    {"--include-directory", Other, false},
    {"--std", Other, false},
    {"-specs", Other, false},
    {"--specs", Other, false},
    {"-Xassembler", Other, false},
    {"-Xpreprocessor", Other, false},
    {"-Xclang", Other, false},
    {"-mllvm", Other, false},
    {"-aux-info", Other, false},
    {"-dumpbase", Other, false},
    {"-dumpbase-ext", Other, false},
    {"-dumpdir", Other, false},
};

const Words linkerFlags = {"-Wl,*", "-shared", "-static*",  "-rdynamic",  "-pie",          "-no-pie",
                           "-s",    "-r",      "-nostdlib", "-fuse-ld=*", "-nostartfiles", "-nodefaultlibs"};
const Words dependencyFlags = {"-MD", "-MMD", "-MP", "-MG"};

const Words tuningOptions = {"-autoTfm", "-noTfm", "-Ohost", "-gpuO[01]", "-rtc", "-oneThread", "-collapse[0-9]*",
                             "-cacheIdx", "-[CF]_Cuda", "-noBI", "-dvmLoopAnalysis", "-dvmLoopAnalysisEC",
                             "-dvmIrregAnalysis", "-dynComp", "-Minfo", "-shared-dvm", "-mmic", "-ffo", "-noLimitLine",
                             "-bind[0-9]*", "-bufio[0-9]*", "-dbif[0-9]*", "-emp", "-noPureFunc", "-noRemote",
                             "-read_all", "-ioRTS",
                             // These come with -acc or -fopenacc in other compilers' Makefiles.
                             "-cuda", "-Mipa*", "-Mlist", "-foffload*", "-fopenacc-dim=*"};

const std::vector<std::pair<Words, std::string_view>> missingFeatures = {
    {{"-enable-indirect"}, "indirect distribution"},
    {{"-no-omp"}, "a build without OpenMP (DVMH_NUM_THREADS=1 runs on one thread)"},
    {{"-static", "-static-pie"}, "a static program, which could not load the GPU's driver,"},
    // With these options, the host's types or constants would differ from those of the kernels and the runtime.
    {{"-m16", "-m32", "-mx32", "-mlong-double-64", "-mlong-double-128", "-fpack-struct*", "-fpack-derived",
      "-fno-align-commons"},
     "another data layout"},
    {{"-freal-*-real-*", "-finteger-4-integer-8", "-fdefault-real-1[06]"}, "this change of kinds"},
    {{"-stdpar*"}, "running DO CONCURRENT on a device without a directive"},
    {{"-cudalib*", "-Mcudalib*"}, "finding CUDA's libraries (link them with -L and -l)"},
    {{"-fd-lines-as-code"}, "compiling debug lines"},
    {{"-dvmPrivateAnalysis"}, "finding private variables while compiling (dvm f --json and dvm fix add them)"},
    {{"-fsingle-precision-constant"}, "another type for real constants"},
};

} // namespace

std::optional<ValueOption> findValueOption(std::string_view word) {
    for (const ValueOption& option : valueOptions)
        if (option.joins ? word.starts_with(option.name) : word == option.name)
            return option;
    return std::nullopt;
}

OptionRole roleOfFlag(std::string_view word) {
    if (matchesAny(word, linkerFlags))
        return Linker;
    return matchesAny(word, dependencyFlags) ? Dependency : Other;
}

bool isTuningOption(std::string_view word) {
    return matchesAny(word, tuningOptions);
}

std::optional<std::string_view> missingFeatureOf(std::string_view word) {
    for (const auto& [patterns, feature] : missingFeatures)
        if (matchesAny(word, patterns))
            return feature;
    return std::nullopt;
}

} // namespace dvm
