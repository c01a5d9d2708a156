// Handles the calls that instrumented code makes to the runtime, with all of the program's registers saved.
#include "compare/engine/instrumentation/accesses.h"
#include "compare/engine/instrumentation/state.h"
#include "compare/engine/instrumentation/threads.h"
#include "compare/engine/instrumentation/used_lanes.h"

#include <bit>
#include <cerrno>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <utility>

namespace dvm::instrumentation {
namespace {

void noteAccess(Direction direction, ByteRange bytes, const Registers& registers) {
    if (direction == Direction::Read)
        noteRead(bytes, bytesAt(registers.instruction + 1));
    else
        noteWriteBy(bytes, registers.instruction, registers.general[Rsp]);
}

/// `bytes` has one bit for each accessed byte, starting at the operand's address.
void noteAccesses(Direction direction, std::uint64_t bytes, const Registers& registers) {
    for (Address at = registers.frame.operand; bytes != 0;) {
        const int gap = std::countr_zero(bytes);
        const int length = std::countr_one(bytes >> gap);
        noteAccess(direction, {at + gap, at + gap + length}, registers);
        at += gap + length;
        bytes = gap + length < 64 ? bytes >> (gap + length) : 0;
    }
}

void handleAccess(CallOutSite& site, const Registers& registers, const VectorRegisters& vectors) {
    const ByteRange bytes{registers.frame.operand, registers.frame.operand + site.bytes};
    if (site.reads && (state->observesRead(bytes) || state->forbids(bytes))) {
        if (!std::exchange(site.usedBytesKnown, true))
            site.usedBytes = usedBytesOf(*Instruction::at(site.instruction), vectors, state->translations);
        noteAccesses(Direction::Read, site.usedBytes & (~std::uint64_t{0} >> (64 - site.bytes)), registers);
    }
    if (site.writes)
        noteWriteBy(bytes, site.instruction, registers.general[Rsp], &site);
}

void handleSystemCall(Registers& registers) {
    auto& general = registers.general;
    const Address number = general[Rax];
    const bool executable = (general[Rdx] & PROT_EXEC) != 0;
    if (number == SYS_munmap || ((number == SYS_mmap || number == SYS_mprotect) && executable && general[Rdi] != 0))
        state->translations.forgetCodeIn({general[Rdi], general[Rdi] + general[Rsi]});
    state->writeTimes.noteHidden();
    general[Rcx] = transfersData(number) ? 1 : 0;
}

/// GCC passes a nested or internal procedure as a trampoline: a few instructions on the stack, which load r11 with the
/// procedure and r10 with its frame. A cached copy would outlive those values, so the trampoline is emulated here.
Address emulateTrampoline(Address target, Registers& registers) {
    std::optional<Instruction> next = Instruction::at(target);
    if (next && next->decoded.mnemonic == ZYDIS_MNEMONIC_ENDBR64)
        next = Instruction::at(next->next());
    std::array<Address, 2> values{};
    for (const int loaded : {R11, R10}) {
        if (!next || next->decoded.mnemonic != ZYDIS_MNEMONIC_MOV || next->memoryOperand() != nullptr ||
            next->operands()[1].type != ZYDIS_OPERAND_TYPE_IMMEDIATE || !next->uses(loaded))
            return target;
        const Address value = next->operands()[1].imm.value.s;
        values[loaded - R10] = next->decoded.operand_width == 32 ? static_cast<std::uint32_t>(value) : value;
        next = Instruction::at(next->next());
    }
    if (!next || next->decoded.mnemonic != ZYDIS_MNEMONIC_JMP || !next->uses(R11))
        return target;
    registers.general[R10] = values[0];
    return registers.general[R11] = values[1];
}

/// If there is no instrumented copy, the thread continues natively in the original code.
void resumeAt(Address copy, Address original, Registers& registers) {
    if (copy == 0)
        state->observer.losesThread(original);
    registers.frame = {reinterpret_cast<Address>(dvmh_resume), copy != 0 ? copy : original};
}

void handle(Registers& registers, const VectorRegisters& vectors) {
    if (registers.frame.returnAddress == reinterpret_cast<Address>(dvmh_resume)) {
        const Address target = registers.instruction = emulateTrampoline(registers.frame.operand, registers);
        resumeAt(state->translations.copyOf(target), target, registers);
        return;
    }
    CallOutSite& site = CallOutSite::calledFrom(registers.frame.returnAddress);
    registers.instruction = site.instruction;
    using enum CallOutSite::Kind;
    switch (site.kind) {
    case Access: handleAccess(site, registers, vectors); break;
    case MaskedAccess:
        noteAccesses(site.writes ? Direction::Write : Direction::Read,
                     unmaskedBytes(*Instruction::at(site.instruction), vectors), registers);
        break;
    case Scattered: forEachScattered(*Instruction::at(site.instruction), registers, vectors, noteAccess); break;
    case Repeated: forEachRepeated(*Instruction::at(site.instruction), registers, noteAccess); break;
    case SystemCall: handleSystemCall(registers); break;
    case SystemCallEnded: forEachTransferred(registers.frame.operand, registers, noteAccess); break;
    case Branch: resumeAt(state->translations.link(site), site.instruction, registers); break;
    case StartsThreads: instrumentThreadBody(site.instruction, registers, state->translations); break;
    case Unsupported: resumeAt(0, site.instruction, registers); break;
    }
}

} // namespace
} // namespace dvm::instrumentation

using namespace dvm::instrumentation;

void dvmh_handle_call_out(Registers* registers, const VectorRegisters* vectors) {
    const int error = errno;
    handle(*registers, *vectors);
    errno = error;
}
