#pragma once

#include "compare/engine/findings/process_journal.h"

namespace dvm {

/// Recognizes a mistake in the mapping of data when it shows again, perhaps at another place and as another fault.
class Mistakes {
public:
    /// What a directive fails to do for a variable.
    enum class Omission : char { Sending, Fetching };

    explicit Mistakes(ProcessJournal& journal) : journal_(journal) {}

    /// If none is known for that directive and variable yet, it becomes `same`, or else a new one.
    Mistake at(const dvmh::Place& directive, const std::string& variable, Omission omission, Mistake same = noMistake) {
        return settled(byDirective_[{&directive, variable, omission}], same);
    }

    /// The variable is not mapped as far as the program uses it.
    Mistake inExtentOf(const Operand& operand) { return settled(byData_[keyOf(operand)], noMistake); }
    [[nodiscard]] bool knowsExtentOf(const Operand& operand) const { return byData_.contains(keyOf(operand)); }
    void blockEnds(ByteRange block) { byData_.erase(byData_.lower_bound(block.begin), byData_.lower_bound(block.end)); }

private:
    static Address keyOf(const Operand& operand) {
        return operand.form == dvmh::Form::Pointer && operand.block ? operand.block->range.begin : operand.view.base;
    }

    Mistake settled(Mistake& known, Mistake same) {
        if (known == noMistake)
            known = same != noMistake ? same : journal_.newMistake();
        return known;
    }

    ProcessJournal& journal_;
    std::map<std::tuple<const dvmh::Place*, std::string, Omission>, Mistake> byDirective_;
    std::map<Address, Mistake> byData_;
};

} // namespace dvm
