// How object files carry the texts of their functions: as records in a section that is never loaded. The linker joins
// those sections, so its output tells exactly which units it has taken, also from archives.
#pragma once

#include "cli/system/files.h"
#include "translator/emit/unit_text.h"

namespace dvm {

constexpr const char* carriedUnitsSection = ".dvmh.units";

/// One record of the section.
std::string encode(const emit::CarriedUnit& unit);

/// The units of some files. Their texts stay compressed until they are asked for.
class CarriedUnits {
public:
    /// Throws if the section of `file` is damaged, was made by another version of dvm, or has another text for a known
    /// unit.
    void add(std::string_view section, const Path& file);

    [[nodiscard]] const std::vector<emit::UnitIndex>& indices() const { return indices_; }
    [[nodiscard]] emit::UnitText textOf(const emit::UnitIndex& index) const;

private:
    std::vector<emit::UnitIndex> indices_;
    std::map<std::string, std::string> compressedTexts_; ///< By tag.
};

} // namespace dvm
