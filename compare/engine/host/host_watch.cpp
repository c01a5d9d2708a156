#include "compare/engine/host/host_watch.h"

#include "compare/engine/host/library_hooks.h"
#include "compare/engine/host/naming.h"
#include "core-runtime/distributed/pending_receives.h"
#include "core-runtime/process/guard.h"

#include <fmt/format.h>

#include <pthread.h>
#include <ranges>

namespace dvm {
namespace {

/// A loop that reads a value is likely to read the values within this many bytes next.
constexpr Index neighbourhood = 1024;

ByteRange hullOf(ByteRange a, ByteRange b) {
    return a.empty() ? b : ByteRange{std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

dvmh::Place placeOf(const CallSite& site) {
    return {site.file.c_str(), site.statement.line, site.statement.firstLine.c_str()};
}

} // namespace

HostWatch::HostWatch(const Settings& settings, ProcessJournal& journal, HostCopies& copies, DataJudge& judge,
                     WriterBlame& blame)
    : journal_(journal), judge_(judge), copies_(copies), sites_(blame.sites), lastWriters_(blame.lastWriters) {
    journal_.useCallSites(sites_);
    PendingReceives::ofProgram().watch(*this);
    resume();
    if (settings.watchHost)
        start(blame);
    else
        journal_.noteUnjudged("host code was not watched for reads of stale data, as DVMH_WATCH_HOST is off");
}

void HostWatch::start(WriterBlame& blame) {
    // A forked child has neither the device nor a report of its own.
    pthread_atfork(nullptr, nullptr, [] {
        activeWatch = nullptr;
        instrumentation::stop();
    });
    try {
        followFortranPacking();
        instrumentation::start(*this, {&copies_.outdated, &blame.lastWriters});
        copies_.hostIsWatched = true;
    } catch (const std::runtime_error& error) {
        journal_.noteUnjudged(fmt::format("host code cannot be watched for reads of stale data: {}", error.what()));
    }
}

void HostWatch::losesThread(Address instruction) noexcept {
    const std::lock_guard lock(copies_.mutex);
    instrumentation::writeTimes()->giveUp();
    const CallSite& site = sites_.of(bytesAt(instruction + 1));
    journal_.noteUnjudged(fmt::format(
        "host code was not watched for reads of stale data after an instruction that cannot be instrumented{}",
        site.statement.line > 0 ? fmt::format(", at {}:{}", site.file, site.statement.line) : ""));
}

void HostWatch::noteUnwatched(const std::string& point) {
    if (instrumentation::WriteTimes* times = instrumentation::writeTimes())
        times->giveUp();
    journal_.noteUnjudged(fmt::format(
        "host code was not watched for reads of stale data before {}; a jump out of a signal handler can cause that",
        point));
}

void HostWatch::reads(ByteRange bytes, const void* caller) noexcept {
    if (GuardOwner* owner = deviceGuards_)
        checkGuards(owner, bytes, false, {caller});
    else
        read(bytes, {caller});
}

void HostWatch::writes(ByteRange bytes, const void* caller) noexcept {
    GuardOwner* const owner = deviceGuards_;
    checkGuards(owner != nullptr ? owner : hostGuards_.load(), bytes, true, {caller});
}

void HostWatch::guardHostCode(GuardOwner& owner) {
    hostGuards_ = &owner;
    switchTables();
}

void HostWatch::guardDeviceCode(GuardOwner* owner) {
    if (!nothingOutdated_)
        nothingOutdated_.emplace();
    deviceGuards_ = owner;
    switchTables();
}

void HostWatch::switchTables() {
    if (const GuardOwner* owner = deviceGuards_)
        instrumentation::useTables({&*nothingOutdated_, &lastWriters_, &owner->guards});
    else if (const GuardOwner* onHost = hostGuards_)
        instrumentation::useTables({&copies_.outdated, &lastWriters_, &onHost->guards});
    else
        instrumentation::useTables({&copies_.outdated, &lastWriters_});
}

void HostWatch::checkGuards(GuardOwner* owner, ByteRange bytes, bool writes, const Reader& reader) noexcept {
    if (owner == nullptr || finished_ || !(writes ? owner->guards.writes : owner->guards.reads).hasAny(bytes))
        return;
    const std::lock_guard lock(copies_.mutex);
    const auto locate = [&](const Operand& operand) -> GuardedAccess::Location {
        if (writes && !reader.argument) {
            const CallSite& site = sites_.of(reader.caller);
            return {site, nameWrittenIn(site.statement, operand)};
        }
        const CallSite& site = siteOf(reader, operand);
        return {site, reader.namesArray ? nameIn(site.statement, reader.argument, operand, copies_) : operand.name()};
    };
    guarded([&] { owner->touched({bytes, writes, reader.function, locate}); });
}

void HostWatch::aboutToFree(ByteRange block, const char* function, const void* caller) {
    checkGuards(hostGuards_, block, true, {caller, function});
}

void HostWatch::aboutToWrite(const MessageBuffer& buffer, const MpiCall& call) {
    const Reader writer{call.returnAddress, call.function, buffer.argument, call.hasBuffers};
    if (GuardOwner* owner = hostGuards_)
        buffer.forEachRun([&](ByteRange run) { checkGuards(owner, run, true, writer); });
    const std::lock_guard lock(copies_.mutex);
    postings_[buffer.base] = &stacks_.from(call.returnAddress);
}

void HostWatch::aboutToRead(const MessageBuffer& buffer, const MpiCall& call) {
    const Reader reader{call.returnAddress, call.function, buffer.argument, call.hasBuffers};
    buffer.forEachRun([&](ByteRange run) { read(run, reader); });
}

void HostWatch::written(const MessageBuffer& buffer) {
    LastWriters::Number writer = LastWriters::none;
    std::unique_lock lock(copies_.mutex);
    const auto posting = postings_.extract(buffer.base);
    lock.unlock();
    buffer.forEachRun([&](ByteRange run) {
        if (writer == LastWriters::none && posting && lastWriters_.watchesAny(run))
            writer = lastWriters_.identifyCaller(posting.mapped());
        instrumentation::noteWriteOfRun(run, writer);
    });
}

RemoteCall HostWatch::locate(const MpiCall& call) {
    const std::lock_guard lock(copies_.mutex);
    const CallSite& site = siteOfMpiCall(call, "");
    return {call.function, site.path, site.statement.line};
}

void HostWatch::readThroughWindow(const MessageBuffer& buffer, const RemoteCall& call) {
    const std::lock_guard lock(copies_.mutex);
    lateFetches_.judgeRead(buffer, call);
    const std::string& function = *remoteReaders_.insert(call.function + ", through a window,").first;
    const Reader reader{nullptr, function.c_str(), std::nullopt, false, &sites_.atLine(call.path, call.line)};
    buffer.forEachRun([&](ByteRange run) { read(run, reader); });
}

void HostWatch::sectionPacked(const FortranArray& section, Address copy) noexcept {
    const std::lock_guard lock(copies_.mutex);
    packed_.add(section, copy);
}

void HostWatch::sectionUnpacked(const FortranArray& section, Address copy, const void* caller) noexcept {
    const std::lock_guard lock(copies_.mutex);
    packed_.copyBack(section, copy, caller);
}

std::unique_ptr<MovedBlock> HostWatch::blockMoving(ByteRange kept, const void* caller) noexcept {
    return guarded([&]() -> std::unique_ptr<MovedBlock> {
        const auto paused = pause();
        HostCopy* copy = copies_.firstIn(kept);
        if (copy == nullptr || active() == nullptr || copy->hasEnded())
            return nullptr;
        std::vector<ByteRange> stale;
        copy->forEachStale(kept, [&](ByteRange run) { stale.push_back(run); });
        copy->dropCache();
        if (stale.empty())
            return nullptr;
        const auto fault = describe(
            {copy, &sites_.of(caller), {caller, "realloc"}, copy->describe(stale.front().begin)}, unite(stale));
        if (!fault)
            return nullptr;
        for (ByteRange& run : stale)
            run = {run.begin - kept.begin, run.end - kept.begin};
        return std::make_unique<MovedBlock>(fault->finding, kept, std::move(stale),
                                            std::vector(bytesAt(kept.begin), bytesAt(kept.end)));
    });
}

void HostWatch::blockMoved(MovedBlock block) noexcept {
    const auto paused = pause();
    // The old block's storage may be released later, which would clear the new block's marks.
    while (HostCopy* ended = copies_.firstIn(block.range))
        ended->release();
    moved_.add(std::move(block));
}

void HostWatch::regionBegins(const RegionRun& run) {
    const auto paused = pause();
    if (const dvmh::Place& place = run.region().place; !RuntimeScope::callerIsInstrumented())
        noteUnwatched(fmt::format("the region at {}:{}", place.file, place.line));
    for (const Operand& operand : run.operands)
        if (!moved_.empty())
            operand.in.forEachRun([&](ByteRange bytes) { moved_.judgeRead(bytes); });
    for (const Storage* storage : run.storages)
        moved_.forget(storage->range);
}

void HostWatch::read(ByteRange bytes, const Reader& reader) noexcept {
    checkGuards(hostGuards_, bytes, false, reader);
    if (active() == nullptr || !copies_.outdated.hasAny(bytes))
        return;
    const std::lock_guard lock(copies_.mutex);
    if (active() == nullptr)
        return;
    guarded([&] {
        if (!moved_.judgeRead(bytes) &&
            !packed_.forEachOriginal(bytes, [&](ByteRange original) { readStored(original, reader); }))
            readStored(bytes, reader);
    });
}

void HostWatch::readStored(ByteRange bytes, const Reader& reader) {
    while (HostCopy* copy = copies_.firstIn(bytes)) {
        const Storage& storage = copy->storage();
        if (copy->hasEnded()) {
            copies_.outdated.clear(bytes & storage.range);
        } else {
            examined_.insert(copy);
            if (Mirror::of(storage).latent.anyOnHostIn(bytes)) {
                const CallSite& site = siteOf(reader, copy->writers().back().operand);
                const dvmh::Place place = placeOf(site);
                judge_.hostReads({copy->storage(), ByteSet(bytes & storage.range), nullptr, {&place}},
                                 [&] { return accessBy(site, stackOf(reader)); });
            }
            bool anyStale = false;
            const auto note = [&](ByteRange stale) {
                anyStale = true;
                noteStale(*copy, stale, reader);
            };
            copy->forEachStale(bytes, note, reader.remote == nullptr);
            if (!anyStale && bytes.size() < neighbourhood)
                copy->forgetUnchanged({bytes.begin & -neighbourhood, roundUp(bytes.end, neighbourhood)});
        }
        bytes.begin = storage.range.end;
    }
}

const CallSite& HostWatch::siteOfMpiCall(const MpiCall& call, const std::string& array) {
    const CallSite& site = sites_.of(call.returnAddress);
    const auto [entry, isNew] = mpiSites_.try_emplace({&site, call.function, array});
    if (isNew)
        entry->second = &statementThatCalls(call.function, array, site, sites_);
    return *entry->second;
}

const CallSite& HostWatch::siteOf(const Reader& reader, const Operand& operand) {
    if (reader.remote != nullptr)
        return *reader.remote;
    if (reader.argument)
        return siteOfMpiCall({reader.function, reader.caller}, operand.name());
    // A library may make millions of reads, so its stack is looked up before it is unwound.
    const CallSite& onStack = sites_.of(stacks_.from(reader.caller));
    const CallSite& site = onStack.statement.line > 0 ? onStack : sites_.of(reader.caller);
    const auto [entry, isNew] = loadSites_.try_emplace({&site, operand.name()});
    if (isNew)
        entry->second = &statementThatLoads(operand, site, sites_);
    return *entry->second;
}

const CallStack* HostWatch::stackOf(const Reader& reader) {
    return reader.remote != nullptr ? nullptr : &stacks_.from(reader.caller);
}

HostAccess HostWatch::accessBy(const CallSite& site, const CallStack* stack) const {
    return stack != nullptr ? sites_.accessBy(*stack, false, &site) : HostAccess();
}

void HostWatch::noteStale(HostCopy& copy, ByteRange bytes, const Reader& reader) {
    const CallSite& site = siteOf(reader, copy.writers().back().operand);
    // A loop over many rows reads each for a while.
    auto known = !readings_.empty() && readings_.back().copy == &copy
                     ? std::prev(readings_.end())
                     : std::ranges::find(readings_, &copy, &StaleReads::copy);
    if (known == readings_.end()) {
        const bool repeats =
            !readings_.empty() && readings_.back().site == &site &&
            readings_.back().copy->writers().back().operand.name() == copy.writers().back().operand.name();
        known = readings_.insert(known, {&copy, &site, reader, copy.describe(bytes.begin), copies_.hostSection()});
        known->statements.emplace(&site, stackOf(reader));
        if (const auto fault = repeats ? std::nullopt : describe(*known, ByteSet(bytes)))
            journal_.saveProvisionally(fault->finding);
    }
    StaleReads& reading = *known;
    reading.statements.insert({&site, stackOf(reader)});
    if (reading.site == &site) {
        readBytes_.set(bytes);
        reading.hull = hullOf(reading.hull, bytes);
    } else {
        reading.otherSites.insert(&site);
        reading.otherHull = hullOf(reading.otherHull, bytes);
    }
}

/// Returns nothing if none of the bytes has a region's result waiting on the device.
std::optional<LatentFault> HostWatch::describe(const StaleReads& reading, const ByteSet& bytes) const {
    const HostCopy& copy = *reading.copy;
    const Writer* last = nullptr;
    ByteSet waiting;
    for (const Writer& writer : copy.writers())
        if (const ByteSet own = bytes & writer.bytes; !own.empty()) {
            waiting |= own;
            last = &writer;
        }
    if (last == nullptr)
        return std::nullopt;

    const bool located = reading.site->statement.line > 0;
    const dvmh::Place place = located ? placeOf(*reading.site) : *last->execution.place;
    const Reader& reader = reading.reader;
    const std::string name = reader.namesArray
                                 ? nameIn(reading.site->statement, reader.argument, last->operand, copies_)
                                 : last->operand.name();
    const Operand* mapped =
        copy.owner != nullptr && name != last->operand.name() ? copy.owner->operandNamed(name) : nullptr;
    ElementSet elements(mapped != nullptr ? *mapped : last->operand, waiting);
    Finding finding = staleRead(elements, {&place, last->execution.number}, reader.function, name);
    if (copy.owner != nullptr && located)
        finding.path = reading.site->path;
    finding.details.push_back("first: " + reading.example);
    if (!located)
        finding.details.emplace_back("the read comes after this region, in code that has no line numbers (-g)");
    if (!reading.otherSites.empty())
        finding.details.push_back("stale values are also read at " + listSites(reading.otherSites));
    for (const auto& [site, stack] : reading.statements)
        finding.trace.add(accessBy(*site, stack));
    const Mistake mistake = blameWriters(finding, copy, waiting | ByteSet(reading.otherHull), reading.hostSection);
    return LatentFault{.finding = std::move(finding), .mistake = mistake};
}

/// Afterwards the run continues as if the fix had been made, so that the fault causes no further findings.
void HostWatch::report(const StaleReads& reading) {
    const HostCopy& copy = *reading.copy;
    ByteSetBuilder builder(copy.writers().back().operand.view.folding());
    readBytes_.forEachSet(reading.hull, [&](ByteRange run) { builder.add(run); });
    readBytes_.clear(reading.hull);
    const ByteSet bytes = builder.finish();

    if (auto fault = describe(reading, bytes))
        journal_.record(std::move(fault->finding), fault->mistake);
    const dvmh::Place place = placeOf(*reading.site);
    judge_.readsUndefined({copy.storage(), bytes, nullptr, {&place}}, UndefinedBytes::Cause::Local, Consumer::HostCode);

    if (copy.owner != nullptr)
        reading.copy->fetchDeviceOnly(ByteSet(copy.storage().range));
    const ByteSet all = bytes | ByteSet(reading.otherHull);
    bytes.forEachRun([&](ByteRange run) { copies_.outdated.clear(run); });
    for (const Writer& writer : copy.writers())
        if (!(writer.bytes & all).empty())
            copies_.outdated.clear(writer.operand.whole.value_or(writer.hull) & copy.storage().range);
}

std::unique_lock<std::recursive_mutex> HostWatch::pause() {
    std::unique_lock lock(copies_.mutex);
    for (const StaleReads& reading : std::exchange(readings_, {}))
        report(reading);
    for (HostCopy* copy : std::exchange(examined_, {}))
        copy->dropCache();
    packed_.dropEnded();
    moved_.dropEnded();
    return lock;
}

void HostWatch::suspend() {
    const auto paused = pause();
    activeWatch = nullptr;
}

void HostWatch::resume() {
    activeWatch = finished_ ? nullptr : this;
}

void HostWatch::finish() {
    if (!RuntimeScope::callerIsInstrumented() && active() != nullptr && !copies_.byBegin.empty())
        noteUnwatched("the program's end");
    suspend();
    finished_ = true;
    instrumentation::stop();
}

} // namespace dvm
