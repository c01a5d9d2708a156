#include "cli/compiler/own_options.h"

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

namespace dvm {
namespace {

using Value = const std::string&;

std::string allLinkNames() {
    return fmt::to_string(fmt::join(std::views::keys(linkNames), ", "));
}

Link linkNamed(std::string_view name) {
    for (const auto& [word, link] : linkNames)
        if (word == name)
            return link;
    throw std::runtime_error(fmt::format("'-fdump={}': expected one of: {}", name, allLinkNames()));
}

template <bool BuildOptions::* Switch>
void turnOn(BuildOptions& options, Value /*unused*/) {
    options.*Switch = true;
}

template <bool Intervals, Timing::Loops Loops>
void setTiming(BuildOptions& options, Value /*unused*/) {
    options.timing = {Intervals, Loops};
}

void ignore(BuildOptions& /*unused*/, Value /*unused*/) {}

Words itemsOf(Value list) {
    Words items;
    return boost::split(items, list, [](char c) { return c == ','; });
}

/// Of NVIDIA's many items, only these two kinds change what a program computes.
void setGpuItems(BuildOptions& options, Value list) {
    for (const std::string& item : itemsOf(list)) {
        if (contains({"managed", "unified", "mem:managed", "mem:unified", "deepcopy"}, item))
            throw std::runtime_error(fmt::format(
                "'{}' is not implemented: data reaches the device only as the directives say, so remove it, and let "
                "'dvm cmph' find the data that needs a directive",
                item));
        options.strictFp |= item == "nofma";
    }
}

void setTargets(BuildOptions& options, Value list) {
    std::string items = list;
    std::ranges::replace(items, ':', ',');
    setGpuItems(options, items);
    const auto isListed = [&](const char* item) { return contains(itemsOf(items), item); };
    options.openAcc = true;
    options.noCuda |=
        (isListed("host") || isListed("multicore")) && !isListed("gpu") && !isListed("tesla") && !isListed("nvidia");
}

void setInformation(BuildOptions& options, Value list) {
    for (const std::string& item : itemsOf(list))
        options.explainsRegions |= contains({"accel", "acc", "all"}, item);
}

} // namespace

const OptionTable<BuildOptions>& compilerOptions() {
    using enum Timing::Loops;
    static const OptionTable<BuildOptions> table{
        "Options",
        {{{.name = "-d",
           .help = "move no loads outside regions, so that 'dvm cmph' lists stale elements exactly; costs speed",
           .synonyms = {"-d1", "-d2", "-d3", "-d4"}},
          turnOn<&BuildOptions::watchHostCode>},
         {{"--json", Takes::FileName, "FILE",
           "keep the compiler's findings in FILE, beside those of other sources, for 'dvm fix'"},
          [](BuildOptions& options, Value file) { options.jsonFile = file; }},
         {{.name = "--strict-fp", .help = "fuse no multiply-adds, on the CPU or on the device"},
          turnOn<&BuildOptions::strictFp>},
         {{.name = "-noCuda", .help = "make no GPU code"}, turnOn<&BuildOptions::noCuda>},
         {{.name = "-noH", .help = "ignore regions and their data directives, but keep distributed arrays"},
          turnOn<&BuildOptions::ignoreRegions>},
         {{.name = "-Opl", .help = "use threads for parallel loops outside regions too", .synonyms = {"-Opl2"}},
          turnOn<&BuildOptions::threadsOutsideRegions>},
         {{.name = "-e1", .help = "for 'dvm pa', time the loops around regions and parallel loops, but no intervals"},
          setTiming<false, AroundParallel>},
         {{.name = "-e2", .help = "time the program's intervals, as without an option"}, setTiming<true, None>},
         {{.name = "-e3", .help = "time both"}, setTiming<true, AroundParallel>},
         {{.name = "-e4", .help = "time intervals and all loops"}, setTiming<true, All>},
         {{"-fdump=", Takes::Text, "LINK",
           "compile nothing, and print the result of a link of the translator: " + allLinkNames()},
          [](BuildOptions& options, Value name) { options.dump = linkNamed(name); }},
         {{"-dvm-entry", Takes::Text, "NAME", "accepted without effect, as the runtime starts before any function"},
          ignore}}};
    return table;
}

const OptionTable<BuildOptions>& openAccOptions() {
    static const OptionTable<BuildOptions> table{
        "Options for OpenACC",
        {{{.name = "-fopenacc", .help = "compile OpenACC's directives", .synonyms = {"-acc", "-hacc"}},
          turnOn<&BuildOptions::openAcc>},
         {{.name = "-fno-openacc", .help = "ignore them, as without an option", .synonyms = {"-noacc", "-hnoacc"}},
          [](BuildOptions& options, Value) { options.openAcc = false; }},
         {{"-acc=", Takes::Text, "LIST", "-fopenacc; with only 'host' or 'multicore' in the list, -noCuda too"},
          setTargets},
         {{"-ta=", Takes::Text, "LIST", "the same"}, setTargets},
         {{"-gpu=", Takes::Text, "LIST",
           "'nofma' means --strict-fp, managed memory is refused, and the rest has no effect"},
          setGpuItems},
         {{"-Minfo=", Takes::Text, "accel", "say how each construct is spread over the device, and what it copies"},
          setInformation},
         {{.name = "-fast", .help = "-O2", .synonyms = {"-fastsse"}},
          [](BuildOptions& options, Value) { options.compilerFlags.emplace_back("-O2"); }}}};
    return table;
}

const OptionTable<BuildOptions>& classicOptions() {
    static const OptionTable<BuildOptions> table{
        "Options that dvmcc and dvmfort leave to GCC",
        {{{.name = "-s", .help = "ignore all directives"}, turnOn<&BuildOptions::ignoreDirectives>},
         {{.name = "-v", .help = "show the commands that dvm runs"}, turnOn<&BuildOptions::verbose>},
         {{.name = "-p", .help = "accepted without effect", .synonyms = {"-w"}}, ignore}}};
    return table;
}

const OptionTable<BuildOptions>& fortranOptions() {
    static const OptionTable<BuildOptions> table{
        "Options for Fortran",
        {{{.name = "-f90", .help = "free form"},
          [](BuildOptions& options, Value) { options.compilerFlags.emplace_back("-ffree-form"); }},
         {{.name = "-FI", .help = "fixed form"},
          [](BuildOptions& options, Value) { options.compilerFlags.emplace_back("-ffixed-form"); }},
         {{.name = "-extend_source", .help = "132 columns in fixed form"},
          [](BuildOptions& options, Value) { options.compilerFlags.emplace_back("-ffixed-line-length-132"); }},
         {{.name = "-r8", .help = "default reals have 8 bytes"},
          [](BuildOptions& options, Value) {
              append(options.compilerFlags, {"-fdefault-real-8", "-fdefault-double-8"});
          }},
         {{.name = "-i8", .help = "default integers have 8 bytes"},
          [](BuildOptions& options, Value) { options.compilerFlags.emplace_back("-fdefault-integer-8"); }}}};
    return table;
}

} // namespace dvm
