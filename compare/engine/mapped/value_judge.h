#pragma once

#include "compare/engine/data/data_judge.h"
#include "compare/engine/mapped/mapped_copies.h"
#include "compare/engine/mapped/mistakes.h"
#include "core-runtime/execution/map_transfers.h"

namespace dvm {

/// Follows the values that a normal run's host and device would hold of mapped data, and reports where wrong ones are
/// read. After each finding it goes on as if the fix had been made.
class ValueJudge {
public:
    struct Context {
        ProcessJournal& journal;
        HostCopies& hostCopies;
        DataJudge& latent;
        WriterBlame& blame;
        MappedCopies& copies;
        MappingRemedies& remedies;
        Mistakes& mistakes;
    };

    explicit ValueJudge(const Context& context) : context_(context) {}

    void mappingBegins(MappedCopy& copy) const;
    /// `clause` is null if none ends it.
    void mappingEnds(MappedCopy& copy, const DataUse& use, const DataClause* clause);
    void copiesToDevice(MappedCopy& copy, const ByteSet& bytes, const DataUse& use, CopyReason reason) const;
    /// The bytes must have been synchronized.
    void copiesToHost(MappedCopy& copy, const ByteSet& bytes, const DataUse& use);

    /// A region is about to use the copy, whose mirror is up to date.
    void regionTakes(MappedCopy& copy, const DataUse& use);
    void deviceReads(MappedCopy& copy, const ByteSet& bytes, const DataUse& use);
    /// The device is sure to give the bytes new values.
    static void deviceOverwrites(MappedCopy& copy, const ByteSet& bytes, const DataUse& use);
    /// Call before the host's memory changes by what is a write of the device alone.
    void deviceMayWrite(MappedCopy& copy, const ByteSet& bytes, const DataUse& use) const;
    /// The same for a step that the CPU does not run.
    static void deviceRunsAlone(MappedCopy& copy, const DataUse& use);

    // A region uses the host's own copy of these bytes, whether or not they are mapped.
    void takesFromHost(const ByteSet& bytes, const DataUse& use) const;
    void writesOnHost(const ByteSet& bytes) const;

private:
    /// A reported fault whose fix sends a whole section.
    struct Reported {
        Finding finding;
        Mistake mistake;
    };

    std::shared_ptr<Remedies> remediesOfLoss(const MappedCopy& copy, const DataClause* clause);
    void readsUnset(MappedCopy& copy, const ByteSet& unset, const DataUse& use);
    void readsChanged(MappedCopy& copy, const ByteSet& bytes, const DataUse& use);
    /// Both return the directive and the name for which they have proposed an update, if they have.
    using Proposal = std::optional<std::pair<const dvmh::Place*, std::string>>;
    Proposal proposeSending(Finding& finding, const MappedCopy& copy, const ByteSet& bytes, const DataUse& use) const;
    Proposal proposeSetting(Finding& finding, const MappedCopy& copy, const ByteSet& unset, const DataUse& use) const;
    [[nodiscard]] Mistake mistakeOfUnset(const MappedCopy& copy) const;
    /// The finding for those of the bytes that are stale on the host, with them as `onHost`.
    std::optional<LatentFault> staleAmong(MappedCopy& copy, const ByteSet& bytes, const DataUse& use) const;
    void noteHostChanges(MappedCopy& copy, const DataUse& use) const;

    Context context_;
    std::map<std::pair<const dvmh::Place*, std::string>, Reported> sendings_; ///< By region and variable.
    /// By the construct that loses values, the region that has written them, its name for them, and their size.
    std::map<std::tuple<const dvmh::Place*, const dvmh::Place*, std::string, Index>, std::shared_ptr<Remedies>>
        swapped_;
};

} // namespace dvm
