#pragma once

#include "compare/engine/mapped/loans.h"
#include "compare/engine/mapped/wrong_scalars.h"

namespace dvm {

/// The parts that judge mapped data, which last for the whole run.
struct MappingJudges {
    MappingJudges(const Process& process, ProcessJournal& processJournal, HostCopies& allHostCopies, DataJudge& latent,
                  WriterBlame& blame, HostWatch& watch, RequestAudit& requests)
        : journal(processJournal), hostCopies(allHostCopies), remedies(process.program, order),
          copies(hostCopies, remedies, process.threads),
          values({journal, hostCopies, latent, blame, copies, remedies, mistakes}), guards(watch),
          waits(journal, guards, order, remedies, requests) {}

    /// Something other than a kernel writes the device's copy. `write` puts the new values into the host's memory.
    void writeAsDevice(MappedCopy& copy, const ByteSet& bytes, const DataUse& use, const std::function<void()>& write) {
        waits.accessesDevice(copy, bytes, true, use);
        copy.synchronize(bytes);
        ValueJudge::deviceOverwrites(copy, bytes, use);
        values.deviceMayWrite(copy, bytes, use);
        write();
        copy.takeFromHost(bytes);
        copy.storage->coherence.deviceWrites(bytes);
    }

    /// The mapped copies that a region has borrowed in order to join them, and copies as one variable.
    [[nodiscard]] std::vector<MappedCopy*> joinedIn(const Operand& operand) {
        if (operand.holding != Holding::Copied || operand.kept.empty() || !loans.any())
            return {};
        std::vector<MappedCopy*> joined = copies.overlapping(operand.kept.hull());
        std::erase_if(joined, [](const MappedCopy* copy) { return copy->mapped == nullptr; });
        return joined;
    }

    ProcessJournal& journal;
    HostCopies& hostCopies;
    QueueOrder order;
    MappingRemedies remedies;
    MappedCopies copies;
    Mistakes mistakes{journal};
    ValueJudge values;
    HostGuards guards;
    WaitJudge waits;
    WrongScalars scalars{journal, guards};
    Loans loans{values, waits};
};

} // namespace dvm
