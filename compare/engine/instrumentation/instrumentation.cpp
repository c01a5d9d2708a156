#include "compare/engine/instrumentation/instrumentation.h"

#include "compare/engine/instrumentation/library_functions.h"
#include "compare/engine/instrumentation/state.h"
#include "compare/engine/instrumentation/threads.h"
#include "core-runtime/data/address_space.h"
#include "core-runtime/distributed/mpi_presence.h"
#include "core-runtime/process/loaded_objects.h"
#include "core-runtime/process/native_scope.h"

#include <link.h>
#include <sys/auxv.h>
#include <utility>

namespace dvm::instrumentation {

State* state = nullptr;

namespace {

std::map<Address, Interception>& interceptions() {
    static std::map<Address, Interception> byEntry;
    return byEntry;
}

/// Never destroyed, as threads run instrumented code until the process is gone.
SparseBits* markedInUse = nullptr;

bool isInUse(ByteRange bytes) {
    return (markedInUse != nullptr && markedInUse->hasAny(bytes)) || AddressSpace::busyHere() ||
           AddressSpace::ofProgram().blockAt(bytes.begin) || AddressSpace::ofProgram().blockAt(bytes.end - 1);
}

Libraries findLibraries() {
    const auto visit = [](dl_phdr_info* library, std::size_t, void* found) {
        const LoadedObject object(*library);
        if (object.path().empty() || object.imports("dvmh_unit_start"))
            return 0;
        Libraries& libraries = *static_cast<Libraries*>(found);
        for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
            const auto begin = static_cast<Address>(library->dlpi_addr + segment.p_vaddr);
            if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0)
                continue;
            libraries.code.push_back({begin, begin + static_cast<Index>(segment.p_memsz)});
            if (library->dlpi_addr == getauxval(AT_BASE))
                libraries.loader = libraries.code.back();
        }
        return 0;
    };
    Libraries libraries;
    dl_iterate_phdr(visit, &libraries);
    return libraries;
}

/// Marks the written bytes as no longer outdated. Returns whether their writer must be recorded.
bool makeCurrent(ByteRange bytes) {
    if (state->tables.outdated->hasAny(bytes))
        state->tables.outdated->clear(bytes);
    return !bytes.empty() && state->tables.writers->watchesAny(bytes);
}

void recordWriter(ByteRange bytes, LastWriters::Number writer) {
    state->writeTimes.note(bytes.begin, bytes.end);
    state->tables.writers->note(bytes, writer);
}

} // namespace

void noteWriteBy(ByteRange bytes, Address instruction, Address stackPointer, CallOutSite* site) {
    if (instruction != 0 && state->forbids(bytes))
        state->forbidden->touched(bytes, true, bytesAt(instruction + 1));
    if (const Guards* guards = state->tables.guards;
        guards != nullptr && instruction != 0 && guards->writes.hasAny(bytes))
        state->observer.writes(bytes, bytesAt(instruction + 1));
    if (!makeCurrent(bytes))
        return;
    LastWriters& writers = *state->tables.writers;
    LastWriters::Number writer =
        instruction != 0 ? writers.lookUp(instruction, stackPointer) : writers.identifyCaller();
    if (writer == LastWriters::none) {
        // A freed array stays watched until the next directive, and meanwhile the stack or the heap may reuse its
        // memory.
        if (!isInUse(bytes)) {
            forgetWriters(bytes);
            return;
        }
        const LastWriters::Identity identity = writers.identify(instruction, stackPointer);
        writer = identity.writer;
        if (site != nullptr && identity.inProgram)
            site->writer = writer;
    }
    recordWriter(bytes, writer);
}

void replace(const void* original, const void* replacement) {
    if (original != nullptr)
        interceptions().try_emplace(addressOf(original), Interception{Interception::Kind::Replaced, replacement});
}

void start(Observer& observer, Tables tables) {
    loadDecoder();
    replaceLibraryFunctions();
    for (const Address function : threadStarters())
        interceptions()[function] = {Interception::Kind::StartsThreads};
    state = new State{observer, tables, {}, {std::move(interceptions()), findLibraries()}};
    dvmh_instrumented_entry = dvmh_return_instrumented;
    instrumentOtherThreads(state->translations);
}

void useTables(Tables tables) {
    if (state != nullptr)
        state->tables = tables;
}

void forbid(ForbiddenMemory& memory) {
    if (state != nullptr)
        state->forbidden = &memory;
}

void stop() {
    dvmh_instrumented_entry = nullptr;
}

void watch(ByteRange range) {
    if (state == nullptr || range.empty())
        return;
    state->filter.watch(range);
    state->translations.checkAccesses(state->filter);
}

void watchWriters(ByteRange range) {
    watch(range);
    if (state == nullptr || range.empty())
        return;
    state->tables.writers->watch(range);
    state->writeTimes.watch(range);
}

void forgetWriters(ByteRange range) {
    if (state == nullptr)
        return;
    state->tables.writers->forget(range);
    state->writeTimes.forget(range);
}

void markInUse(ByteRange range, bool inUse) {
    if (markedInUse == nullptr)
        markedInUse = new SparseBits;
    if (inUse)
        markedInUse->set(range);
    else
        markedInUse->clear(range);
}

WriteTimes* writeTimes() {
    static Index knownCalls = 0;
    if (state == nullptr)
        return nullptr;
    if (const Index calls = mpi::callsEnded(); std::exchange(knownCalls, calls) != calls)
        state->writeTimes.noteHidden();
    return &state->writeTimes;
}

std::vector<Address> tailCallsReturningTo(Address returnAddress) {
    std::vector<Address> jumps;
    for (const TailCall* call = state != nullptr ? state->translations.libraryCalls().tailCalls : nullptr;
         call != nullptr; call = call->next)
        if (call->returnAddress == returnAddress)
            jumps.push_back(call->instruction);
    return jumps;
}

Address latestLibraryCall() {
    return state != nullptr ? state->translations.libraryCalls().latestOfMainThread : 0;
}

void noteRead(ByteRange bytes, const void* caller) {
    if (state != nullptr && state->forbids(bytes))
        state->forbidden->touched(bytes, false, caller);
    if (state != nullptr && state->observesRead(bytes))
        state->observer.reads(bytes, caller);
}

void noteWriteOfRun(ByteRange bytes, LastWriters::Number& writer) {
    if (state == nullptr || !makeCurrent(bytes))
        return;
    if (writer == LastWriters::none)
        writer = state->tables.writers->identifyCaller();
    recordWriter(bytes, writer);
}

void noteWrite(ByteRange bytes, const void* caller) {
    if (state != nullptr)
        noteWriteBy(bytes, caller != nullptr ? addressOf(caller) - 1 : 0, addressOf(__builtin_frame_address(0)));
}

} // namespace dvm::instrumentation
