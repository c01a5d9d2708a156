#include "compare/engine/host/alias_watch.h"

#include "compare/engine/findings/wording.h"
#include "compare/engine/host/naming.h"
#include "core-runtime/process/guard.h"
#include "core-runtime/process/loaded_objects.h"

#include <fmt/format.h>

namespace dvm {
namespace {

/// The path of a loaded library that works on GPU memory; empty if there is none.
std::string findGpuLibrary() {
    constexpr std::array names = {"libcublas", "libcufft",    "libcusparse", "libcusolver",
                                  "libcurand", "libcutensor", "libnccl"};
    std::string found;
    forEachLoadedObject([&](const LoadedObject& object) {
        if (std::ranges::any_of(names, [&](const char* name) { return object.path().find(name) != std::string::npos; }))
            found = object.path();
    });
    return found;
}

/// The runs of the memory at `now` that differ from `before`.
std::vector<ByteRange> changesIn(ByteRange now, const std::vector<std::byte>& before) {
    constexpr Index lineBytes = 64;
    std::vector<ByteRange> runs;
    for (Index line = 0; line < now.size(); line += lineBytes) {
        const Index end = std::min(line + lineBytes, now.size());
        if (std::memcmp(bytesAt(now.begin + line), &before[line], end - line) == 0)
            continue;
        for (Address at = now.begin + line; at < now.begin + end; ++at) {
            if (*bytesAt(at) == before[at - now.begin])
                continue;
            if (runs.empty() || runs.back().end != at)
                runs.push_back({at, at});
            ++runs.back().end;
        }
    }
    return runs;
}

} // namespace

AliasWatch::AliasWatch(ProcessJournal& journal, HostCopies& copies, CallSites& sites)
    : journal_(journal), copies_(copies), sites_(sites) {
    DeviceAddresses::ofProgram().watchAliases(*this);
}

void AliasWatch::aliasBegins(ByteRange addresses) {
    const std::lock_guard lock(copies_.mutex);
    if (!std::exchange(started_, true)) {
        instrumentation::forbid(*this);
        if (const std::string library = findGpuLibrary(); !library.empty())
            journal_.noteUnjudged(fmt::format("the program has device addresses and uses {}, which cannot work on them "
                                              "during a comparison",
                                              library));
    }
    instrumentation::watch(addresses);
    bits.set(addresses);
}

void AliasWatch::aliasEnds(ByteRange addresses) {
    const std::lock_guard lock(copies_.mutex);
    bits.clear(addresses);
}

void AliasWatch::touched(ByteRange bytes, bool writes, const void* caller) noexcept {
    const std::lock_guard lock(copies_.mutex);
    guarded([&] {
        std::vector<Address> forbidden;
        bits.forEachSet(bytes, [&](ByteRange run) { forbidden.push_back(run.begin); });
        for (const Address address : forbidden) {
            DeviceAddresses& addresses = DeviceAddresses::ofProgram();
            const Exposure* live = addresses.exposureAt(address);
            if (const Exposure* exposure = live != nullptr ? live : addresses.allocationAt(address)) {
                report(*exposure, writes, caller);
                open(*exposure, writes ? bytes : ByteRange(), caller != nullptr ? caller : __builtin_return_address(0));
            }
        }
    });
}

void AliasWatch::report(const Exposure& exposure, bool writes, const void* caller) {
    if (running_ != nullptr) {
        journal_.noteUnjudged(
            fmt::format("the loop at {}:{} reaches {} through a device address that is in no pointer, "
                        "which a comparison cannot follow",
                        running_->place.file, running_->place.line, exposure.description()));
        return;
    }
    const CallSite& site = sites_.of(caller);
    const MappedRange* mapped = exposure.mapped();
    static constexpr dvmh::Type rawByte{dvmh::TypeKind::Bytes, 1, nullptr, {}, false};
    Operand operand;
    operand.view = {exposure.name, &rawByte, site.statement.fortran ? dvmh::Language::Fortran : dvmh::Language::C};
    operand.view.name =
        writes ? nameWrittenIn(site.statement, operand) : nameIn(site.statement, std::nullopt, operand, copies_);
    dvmh::Place place{site.file.c_str(), site.statement.line, site.statement.firstLine.c_str(), site.path.c_str()};
    if (place.line == 0 && mapped != nullptr)
        place = *mapped->execution.place;
    place.dialect = dvmh::Dialect::OpenAcc;
    Finding finding = makeFinding(Cause::DeviceAddressOnHost, operand.view.name.empty() ? nullptr : &operand,
                                  {&place, ++occurrences_[&site]},
                                  writes ? "the CPU writes {} through an address on the device"
                                         : "the CPU reads {} through an address on the device");
    finding.details.emplace_back("with a GPU, the program would crash here");
    journal_.record(std::move(finding));
}

void AliasWatch::open(const Exposure& exposure, ByteRange spared, const void* caller) {
    const ByteRange addresses = exposure.addresses;
    if (!bits.hasAny(addresses))
        return;
    Opened& opened = opened_.emplace_back(Opened{exposure, {}, caller});
    if (exposure.mapped() != nullptr) {
        opened.before.assign(bytesAt(exposure.host.begin), bytesAt(exposure.host.end));
        (ByteSet(addresses) - ByteSet(spared)).forEachRun([&](ByteRange run) {
            std::memcpy(bytesAt(run.begin), bytesAt(run.begin + exposure.toHost()), run.size());
        });
    }
    bits.clear(addresses);
}

void AliasWatch::close(bool ofStep,
                       const std::function<void(const Opened&, const std::vector<ByteRange>&)>& carryBack) {
    const std::lock_guard lock(copies_.mutex);
    for (Opened& opened : std::exchange(opened_, {})) {
        if (ofStep != (opened.caller == nullptr)) {
            opened_.push_back(std::move(opened));
            continue;
        }
        const Exposure& exposure = opened.exposure;
        if (exposure.mapped() != nullptr)
            carryBack(opened, changesIn(exposure.addresses, opened.before));
        bits.set(exposure.addresses);
    }
}

void AliasWatch::openFor(const StepRun& step) {
    const std::lock_guard lock(copies_.mutex);
    running_ = &step.step;
    for (const Exposure* exposure : step.region.aliases)
        open(*exposure, {}, nullptr);
}

void AliasWatch::closeAfterStep() {
    running_ = nullptr;
    close(true, [](const Opened& opened, const std::vector<ByteRange>& changes) {
        for (const ByteRange run : changes)
            std::memcpy(bytesAt(run.begin + opened.exposure.toHost()), bytesAt(run.begin), run.size());
    });
}

void AliasWatch::closeAfterHostCode() {
    close(false, [](const Opened& opened, const std::vector<ByteRange>& changes) {
        // A write may have left the value as it was, so all bytes count. That avoids findings which would only follow.
        if (!changes.empty())
            DeviceAddresses::ofProgram().write({opened.exposure.addresses}, 0, {"the CPU", opened.caller});
    });
}

} // namespace dvm
