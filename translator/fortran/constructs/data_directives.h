#pragma once

#include "translator/constructs/tree.h"
#include "translator/fortran/constructs/mapped_sections.h"
#include "translator/fortran/host/edits.h"
#include "translator/fortran/source/references.h"

namespace dvm::fortran {

/// Lowers the directives among one program unit's statements that map data, and knows which of them enclose the
/// statement that is being lowered. Its functions throw model::Refusal.
class DataDirectives {
public:
    using Unlisted = directives::RegionDefaults::Unlisted;

    DataDirectives(UnitLowering& unit, HostEdits& host) : unit_(unit), host_(host) {}

    /// A directive that applies to no statements.
    void standAlone(const Marker& marker);
    void dataRegion(const constructs::Construct& construct, const std::function<void()>& lowerSubject);
    void hostData(const constructs::Construct& construct, const std::function<void()>& lowerSubject);

    /// Whether some names stand for addresses on the device here.
    [[nodiscard]] bool hasViews() const { return !viewed_.empty(); }
    /// Whether an enclosing construct or a declaration maps the variable.
    [[nodiscard]] bool isListed(const Symbol& variable) const { return directionAround(variable).has_value(); }
    /// What becomes of the region's variables that no clause lists. An enclosing construct may have said so.
    [[nodiscard]] Unlisted unlistedIn(const Marker& region) const;
    /// The sections and clauses of a region, with the sections that its surroundings and its paths imply. `outer` must
    /// hold all that the steps use.
    MappedSections ofRegion(const Marker& marker, OuterVariables& outer);
    /// What goes around the calls of a region whose variables may hold addresses on the device.
    emit::Enclosure aroundRegion(const Marker& marker, Statements body);

private:
    using Directions = std::map<const Symbol*, dvmh::Direction>;

    [[nodiscard]] std::optional<dvmh::Direction> directionAround(const Symbol& variable) const;
    [[nodiscard]] std::optional<dvmh::Direction> impliedDirection(const OuterVariables::Entry& entry,
                                                                  const Marker& region) const;
    void surround(const constructs::Construct& construct, const emit::Enclosure& calls);

    UnitLowering& unit_;
    HostEdits& host_;
    Directions enclosing_; ///< The whole variables that the enclosing constructs map.
    SymbolSet viewed_;     ///< The variables that have views on the device. In a region their names keep their meaning.
    std::set<std::size_t> replaced_;
    Unlisted unlisted_ = Unlisted::Copied;
};

} // namespace dvm::fortran
