#include "compare/engine/instrumentation/liveness.h"

#include <bit>

namespace dvm::instrumentation {
namespace {

constexpr int mostInstructions = 8;
/// The sixth status flag, AF, serves decimal arithmetic and is unused in 64-bit code.
constexpr unsigned statusFlags =
    ZYDIS_CPUFLAG_CF | ZYDIS_CPUFLAG_PF | ZYDIS_CPUFLAG_ZF | ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_OF;

/// Bit sets of registers or flags. Each is live (`needed`), dead (`overwritten`), or in neither set if not yet known.
struct Liveness {
    unsigned needed = 0;
    unsigned overwritten = 0;

    void note(unsigned read, unsigned written) {
        needed |= read & ~overwritten;
        overwritten |= written & ~needed;
    }
};

unsigned bitOf(ZydisRegister name) {
    const std::optional<int> number = generalNumber(name);
    return number ? 1U << *number : 0;
}

void noteRegisters(const Instruction& instruction, Liveness& registers) {
    // These instructions may leave their destination unchanged, as `bsf` does if its source is zero.
    const bool mayKeep = instruction.mnemonicContains({"bsf", "bsr", "tzcnt", "lzcnt", "rdssp"});
    unsigned read = 0;
    unsigned written = 0;
    for (const ZydisDecodedOperand& operand : instruction.operands())
        if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY)
            read |= bitOf(operand.mem.base) | bitOf(operand.mem.index);
        else if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER)
            (operand.actions == ZYDIS_OPERAND_ACTION_WRITE && operand.size >= 32 && !mayKeep ? written : read) |=
                bitOf(operand.reg.value);
    registers.note(read, written);
}

void noteFlags(const Instruction& instruction, Liveness& flags) {
    const ZydisAccessedFlags* accessed = instruction.decoded.cpu_flags;
    if (accessed == nullptr)
        return;
    // With a count of zero, shifts, rotations and string instructions leave the flags unchanged.
    const ZydisInstructionCategory category = instruction.decoded.meta.category;
    const bool mayKeep =
        category == ZYDIS_CATEGORY_SHIFT || category == ZYDIS_CATEGORY_ROTATE || category == ZYDIS_CATEGORY_STRINGOP;
    flags.note(accessed->tested, mayKeep ? 0 : accessed->modified | accessed->set_0 | accessed->set_1);
}

/// The analysis stops at such an instruction, since the decoder cannot tell which registers are used after it.
bool leavesBasicBlock(const Instruction& instruction) {
    const ZydisInstructionCategory category = instruction.decoded.meta.category;
    return instruction.transfersControl() || category == ZYDIS_CATEGORY_SYSCALL ||
           category == ZYDIS_CATEGORY_INTERRUPT || category == ZYDIS_CATEGORY_SYSTEM ||
           instruction.decoded.mnemonic == ZYDIS_MNEMONIC_UD2;
}

} // namespace

DeadState deadStateBefore(const Instruction& instruction) {
    Liveness flags;
    // An unwinder needs the frame pointer, even where the code is about to restore it.
    Liveness registers{.needed = (1U << Rsp) | (1U << Rbp)};
    const auto flagsAreFree = [&] { return (flags.overwritten & statusFlags) == statusFlags; };
    std::optional<Instruction> next = instruction;
    for (int count = 0; next && count < mostInstructions && (!flagsAreFree() || registers.overwritten == 0); ++count) {
        if (leavesBasicBlock(*next)) {
            // The calling convention neither passes nor preserves the flags.
            if (next->decoded.mnemonic == ZYDIS_MNEMONIC_CALL || next->decoded.mnemonic == ZYDIS_MNEMONIC_RET)
                flags.note(0, statusFlags);
            break;
        }
        noteFlags(*next, flags);
        noteRegisters(*next, registers);
        next = Instruction::at(next->next());
    }
    return {flagsAreFree(),
            registers.overwritten != 0 ? std::optional(std::countr_zero(registers.overwritten)) : std::nullopt};
}

} // namespace dvm::instrumentation
