#pragma once

#include "compare/engine/data/mirror.h"
#include "compare/engine/mapped/data_use.h"
#include "compare/engine/mapped/queued_work.h"
#include "core-runtime/data/present_table.h"
#include "core-runtime/execution/region_run.h"

namespace dvm {

/// Finds the remedies for faults in the handling of mapped data. An update stands beside a directive that uses the
/// data, since only there is the data known to be mapped. Each function returns no remedy if it knows no right one.
class MappingRemedies {
public:
    MappingRemedies(const Program& program, const QueueOrder& order) : program_(program), order_(order) {}

    /// A region begins that uses the mapped operand. Only now do its variables show which section a pointer stands for.
    void regionTakes(const Operand& operand, const RegionRun& run);

    /// Sends at least `needed` before the use. The values that the writers have left on the device are fetched first.
    Remedies sendBefore(const DataUse& use, const MappedRange& mapped, ByteRange needed, const Mirror& mirror);
    /// Fetches the values before the finding's statement, for when no directive can stand after their writers.
    Remedies fetchBefore(const Finding& finding, const MappedRange& mapped);
    /// Fetches the values after each region that has left any of them on the device.
    Remedies fetchAfterWriters(const MappedRange& mapped, const HostCopy& copy, const ByteSet& bytes);
    /// Makes the clause that has begun the mapping copy to the device.
    Remedies copyIn(const MappedRange& mapped);
    /// Makes the clause that ends the mapping copy back. If some bytes are `unset`, they are copied in too.
    Remedies copyOut(const MappedRange& mapped, const DataClause& clause, bool unset);
    /// Makes a region copy data that it needs but does not find mapped.
    Remedies copyAbsent(const DataClause& clause);
    /// Makes a region attach the pointer that leads to the target, and copy the target unless it is mapped.
    static Remedies attach(const Operand& target, bool isMapped, const dvmh::Place& region);
    /// Waits before the use; or, if no directive can stand there, after the work that is `queued`.
    Remedies awaitBefore(const DataUse& use, const dvmh::Place& queued);

    /// Whether a clause of this directive ends mappings only after the statements that it applies to.
    bool isDataConstruct(const dvmh::Place& place);

private:
    struct Directive {
        const dvmh::Region* region = nullptr;
        std::optional<dvmh::Action> action; ///< Neither is set for a statement.
    };

    const Directive& directiveAt(const dvmh::Place& place);
    /// Empty for a statement.
    Remedies before(remedy::Action action, const DataUse& use);
    std::optional<remedy::Section> sectionFor(const dvmh::Place& place, const Operand& operand,
                                              const MappedRange& mapped, ByteRange needed);
    std::string listedText(const dvmh::Place& place, const std::string& variable, dvmh::Language language);
    /// The section that names all rows of a table of pointers, of which this range is one.
    std::string listedRows(const dvmh::Place& place, const Operand& operand, const MappedRange& mapped);
    std::string listedText(const dvmh::Place& place, const Operand& operand, ByteRange needed);
    bool isSurelyMapped(const dvmh::Place& place, const Operand& operand, const MappedRange& mapped);
    bool isInScope(const MappedRange& mapped, const dvmh::Place& place);
    /// A new update is not queued, so it must wait for the queues if the program has any.
    [[nodiscard]] Remedies withWait(Remedies update) const;

    const Program& program_;
    const QueueOrder& order_;
    std::map<const dvmh::Place*, Directive> directives_;
    std::map<const dvmh::Place*, std::string> texts_;
    std::map<std::pair<const dvmh::Place*, const dvmh::Place*>, bool> scopes_;
    /// The sections of bare pointers, by region, mapping directive and name; empty where none is known.
    std::map<std::tuple<const dvmh::Place*, const dvmh::Place*, std::string>, std::string, std::less<>> bareSections_;
};

} // namespace dvm
