#pragma once

#include "core-runtime/execution/executor.h"

namespace dvm {

/// What the language says of data: which bytes each directive sends, fetches and declares current. It is the same for
/// every executor.
class Protocol {
public:
    Protocol(Executor& executor, AddressSpace& space) : executor_(executor), space_(space) {}

    void getActual(std::vector<Operand> operands, Occasion occasion);
    void actual(std::vector<Operand> operands, Occasion occasion);

    void enter(RegionRun& run);
    void leave(RegionRun& run);
    /// Round a host section.
    void pause(RegionRun& run);
    void resume(RegionRun& run);

    /// Fetches what the host needs to start the step.
    void prepare(const StepRun& step);
    /// Returns the number of threads that the user's code runs with, or zero.
    int start(StepRun& step);
    void finish(StepRun& step);

private:
    using Action = std::function<void(const Part&)>;
    using Selection = ByteSet (*)(const Operand&);

    /// Visits the lasting storages that hold any of `bytes`.
    void forStored(const ByteSet& bytes, const Operand* operand, Occasion occasion, const Action& act) const;
    /// The same, and the region's transient ones.
    void forStored(ByteRange bytes, const Operand& operand, RegionRun& run, const Action& act) const;
    /// Visits the selected bytes of each operand that has a storage.
    static void forOperands(const RegionRun& run, Selection select, const Action& act);
    /// Visits what a data directive names, and then what the pointers in it lead to.
    void forNamed(std::vector<Operand>& operands, Occasion occasion, const Action& named, const Action& reached);

    [[nodiscard]] Action fetching(Motive motive) const;
    [[nodiscard]] Action calling(void (Executor::*primitive)(const Part&)) const;
    /// What is newest on the device is left alone.
    void hostMayHaveWritten(const Part& part) const;

    void takeToHost(const RegionRun& run);
    void takeToDevice(const RegionRun& run, Selection sent);
    void publishResult(ByteRange bytes, const Operand& operand, RegionRun& run);

    Executor& executor_;
    AddressSpace& space_;
};

} // namespace dvm
