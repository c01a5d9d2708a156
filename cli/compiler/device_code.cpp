#include "cli/compiler/device_code.h"

#include "cli/system/build_variables.h"
#include "cli/system/subprocess.h"
#include "translator/emit/link_time.h"

#include <fmt/format.h>

#include <sched.h>
#include <span>

namespace dvm {
namespace {

/// The emulated device must compute what the kernel's text says, whatever flags the user's own code gets. The
/// vectorizer of GCC 12 drops the rounding from a pair of doubles to floats and back. Kernels have neither
/// `errno` nor traps, and either would keep their loops from being vectorized.
const Words deviceCodeFlags = {"-std=c++17",
                               "-O2",
                               "-fPIC",
                               "-w",
                               "-fwrapv",
                               "-fno-exceptions",
                               "-fno-strict-aliasing",
                               "-fno-rtti",
                               "-ffp-contract=off",
                               "-fno-tree-slp-vectorize",
                               "-fno-math-errno",
                               "-fno-trapping-math",
                               "-fno-lto"};

std::size_t usableCores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/// A digest of all that an object depends on, apart from its source.
const std::string& compilationDigest(const Toolchain& tools) {
    static const std::string digest = [&] {
        Words key = concatenate({identityOfProgram(tools.cxx.front()), tools.cxx, deviceCodeFlags});
        const std::set<Path> headers(std::filesystem::directory_iterator(tools.installation.runtimeHeaders()), {});
        for (const Path& header : headers)
            key.push_back(readFile(header));
        return CacheEntry(key).name();
    }();
    return digest;
}

/// Runs as many compilers side by side as there are cores.
void compileMissing(std::vector<DeviceObject> objects) {
    std::erase_if(objects, [](const DeviceObject& object) { return object.command().empty(); });
    const std::size_t cores = usableCores();
    for (std::size_t first = 0; first < objects.size(); first += cores) {
        std::vector<Words> commands;
        for (const DeviceObject& object : std::span(objects).subspan(first, std::min(cores, objects.size() - first)))
            commands.push_back(object.command());
        const std::vector<int> statuses = runTogether(commands);
        for (std::size_t number = 0; number < statuses.size(); ++number)
            objects[first + number].finish(statuses[number]);
    }
}

} // namespace

DeviceObject::DeviceObject(const std::string& text, std::string origin, const Path& folder, const Toolchain& tools)
    : entry_({compilationDigest(tools), text}), origin_(std::move(origin)), file_(folder / (entry_.name() + ".o")) {
    if (exists(file_))
        return;
    if (const std::optional<std::string> cached = entry_.read()) {
        writeFile(file_, *cached);
        return;
    }
    const Path source = folder / (entry_.name() + ".cpp");
    writeFile(source, text);
    command_ = concatenate(
        {tools.cxx, deviceCodeFlags, {"-I", tools.installation.runtimeHeaders(), "-c", source, "-o", file_}});
}

void DeviceObject::finish(int status) const {
    if (interruptingSignal() != 0)
        throw std::runtime_error("the build was interrupted");
    if (status != 0)
        throw std::runtime_error(
            fmt::format("'{}' cannot compile the kernels that dvm made of '{}'; dvmsave=1 keeps them for a bug report",
                        command_.front(), origin_));
    entry_.write(readFile(file_));
}

Words linkTimeObjects(const CarriedUnits& units, const Words& exported, const Toolchain& tools,
                      ScratchFolder& scratch) {
    const emit::LinkPlan plan = emit::planLink(units.indices(), exported);
    std::vector<DeviceObject> objects;
    for (const emit::UnitIndex& index : units.indices()) {
        if (!plan.functions.contains(index.tag))
            continue;
        const std::string text = emit::printAddedFunctions(index, units.textOf(index), plan.functions.at(index.tag));
        if (keepTranslationVariable.isOn())
            writeFile(Path(index.source).stem() += ".DVMH.linked.cpp", text);
        objects.emplace_back(text, index.source, scratch.path(), tools);
    }
    if (!plan.startup.empty())
        objects.emplace_back(plan.startup, units.indices().front().source, scratch.path(), tools);
    compileMissing(objects);
    Words files;
    for (const DeviceObject& object : objects)
        files.push_back(object.file());
    return files;
}

} // namespace dvm
