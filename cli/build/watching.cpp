#include "cli/build/watching.h"

#include "cli/build/join_objects.h"
#include "cli/build/library_calls.h"
#include "cli/system/subprocess.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

namespace dvm {
namespace {

/// The compiler calls a hook before each load and store. compare/host/ has the hooks, in place of the sanitizer's.
const Words accessFlags = {"-fsanitize=thread", "-U__SANITIZE_THREAD__", "-U_FORTIFY_SOURCE"};
/// No load that the source does not make, nor any before its time.
const Words gccAccessFlags = {"--param=tsan-instrument-func-entry-exit=0",
                              "-Wno-tsan",
                              "-fno-tree-loop-im",
                              "-fno-tree-cselim",
                              "-fno-hoist-adjacent-loads",
                              "-fno-code-hoisting",
                              "-fno-tree-pre",
                              "-fno-tree-sink"};
/// A call is known by its return address, so each keeps one of its own.
const Words gccCallFlags = {"-fno-crossjumping", "-fno-tree-tail-merge", "-fno-ipa-icf"};

bool isGcc(const Words& compiler) {
    return outputOf(concatenate({compiler, {"--version"}})).find("Free Software Foundation") != std::string::npos;
}

} // namespace

Words watchFlags(const Words& compiler, bool fortran, std::string_view hostSource, const BuildOptions& options) {
    // Only the library's packing of a section that is an argument can be followed.
    Words flags = fortran ? Words{"-fno-inline-arg-packing"} : Words();
    if (!options.watchHostCode && !boost::icontains(hostSource, "mpi_"))
        return flags;
    const bool gcc = isGcc(compiler);
    append(flags, concatenate({{"-fno-optimize-sibling-calls"}, gcc ? gccCallFlags : Words()}));
    if (!options.watchHostCode)
        return flags;
    append(flags, concatenate({accessFlags, gcc ? gccAccessFlags : Words()}));
    if (!fortran)
        append(flags, {"-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset", "-fno-builtin-memcmp"});
#ifdef __x86_64__
    if (gcc)
        flags.emplace_back("-mstringop-strategy=libcall");
#endif
    return flags;
}

bool watchLibraryCalls(const Path& object, bool fortran, const Path& scratch, const BuildOptions& options,
                       const Toolchain& tools) {
    if ((!options.watchHostCode && !fortran) || options.goal < Goal::Objects || !is_regular_file(object))
        return true;
    const Words called = splitWords(outputOf({"nm", "--undefined-only", "--format=just-symbols", object}));
    const Stubs stubs = stubsFor(called, options.watchHostCode);
    if (stubs.renamings.empty())
        return true;

    const Path source = scratch / "stubs.c";
    const Path compiled = scratch / "stubs.o";
    const Path renamed = scratch / "renamed.o";
    writeFile(source, stubs.source);
    Words rename = {"objcopy", object, renamed};
    for (const auto& [function, stub] : stubs.renamings)
        append(rename, {"--redefine-sym", fmt::format("{}={}", function, stub)});
    const Words compile = concatenate({tools.c,
                                       {"-O1", "-w", "-fPIC", "-fno-builtin", "-fno-lto", "-I",
                                        tools.installation.runtimeHeaders(), "-c", source, "-o", compiled}});
    return std::ranges::all_of(runTogether({rename, compile}), std::logical_not()) &&
           joinObjects({renamed, compiled}, object, scratch);
}

} // namespace dvm
