#include "core-runtime/data/operand.h"

namespace dvm {
namespace {

Operand::Section readSection(const dvmh::Section& listed, const ArrayView& view, WordReader& words) {
    Operand::Section section{.direction = listed.direction,
                             .subscripts = std::nullopt,
                             .zeroed = listed.zeroed,
                             .implicit = listed.implicit};
    if (listed.subscripted && !view.dimensions.empty())
        section.subscripts = view.readSection(words, listed.stepped ? &section.steps : nullptr);
    for (auto d = std::ssize(view.dimensions); listed.subscripted && d < listed.rank; ++d) {
        section.beyondPointers.push_back({words.take(), words.take()});
        if (listed.stepped)
            words.take();
    }
    if (listed.pointerBytes > 0) {
        const Address place = words.take();
        section.storedPointer = {place, place != 0 ? place + listed.pointerBytes : 0};
    }
    return section;
}

} // namespace

std::vector<Operand> readOperands(const dvmh::Operands& operands, dvmh::Language language, WordReader& words) {
    std::vector<Operand> result;
    result.reserve(operands.variables.count);
    for (const dvmh::Variable& variable : operands.variables)
        result.emplace_back(HostVariable::read(variable, language, words));
    for (const dvmh::Section& section : operands.sections) {
        // This clause has no words, and says nothing of the variable's own bytes.
        if (Operand& operand = result[section.variable]; section.direction != dvmh::Direction::Resident)
            operand.sections.push_back(readSection(section, operand.view, words));
    }
    return result;
}

} // namespace dvm
