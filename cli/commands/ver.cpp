#include "build_facts.h"
#include "cli/commands.h"

#include <fmt/format.h>

namespace dvm {
namespace {

int printVersion(const Words& /*arguments*/) {
    fmt::print("dvm {}\n", productVersion);
    return 0;
}

} // namespace

const Command versionCommand = {
    .name = "ver", .summary = "Show the version", .manual = "Example:\n  dvm ver\n", .run = printVersion};

} // namespace dvm
