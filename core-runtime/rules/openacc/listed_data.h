// Turns the sections of data clauses into bytes.
#pragma once

#include "core-runtime/execution/map_transfers.h"

#include <deque>

namespace dvm {

/// The bytes that one clause lists of one variable, or of one row that a table of pointers leads to.
struct ListedData {
    DataClause clause;
    ByteSet bytes;
    ByteRange hull;
    const Operand::Section* section;
    ByteRange storedPointer{}; ///< The pointer to attach or detach, if one leads to the data.
    bool zeroed = false;
    bool isRow = false;

    // What the start of a construct has done, and its end undoes.
    Address heldRange = 0;
    long heldSerial = 0; ///< Zero if no reference was taken.
    bool attached = false;
};

/// The data that one execution of a directive lists.
class DataList {
public:
    DataList(AddressSpace& space, MapTransfers& transfers, Execution execution)
        : space_(space), transfers_(transfers), execution_(execution) {}

    /// Adds the section. The operand must stay where it is. Throws Fault if an extent is needed and not known.
    void add(Operand& operand, const Operand::Section& section);
    void addAll(std::vector<Operand>& operands);
    /// The bytes of a section, within the variable's object; nothing if they depend on an unknown extent.
    std::optional<ByteSet> select(Operand& operand, const Operand::Section& section);

    std::vector<ListedData> items;
    bool omitsRows = false; ///< A section that goes beyond the pointers of a table adds only that table.

private:
    void addRows(const Operand& table, const ByteSet& pointers, const Operand::Section& section);
    static std::optional<ByteSet> selectBareName(const Operand& operand, dvmh::Direction direction);
    void reportBeyond(const Operand& operand, const Operand::Section& section, ByteRange bytes);

    AddressSpace& space_;
    MapTransfers& transfers_;
    Execution execution_;
    std::deque<Operand> rows_;
};

/// Whether a clause maps data that is absent.
bool beginsMapping(dvmh::Direction direction);

/// The mapped ranges that a variable of unknown or uncertain extent may mean.
std::vector<MappedRange*> rangesPointedTo(const Operand& operand);
/// The unmapped bytes that such a variable reaches; nothing if their extent is unknown.
std::optional<ByteRange> unmappedReach(const Operand& operand);

/// The section as the source would write it, with the values of its bounds: `a[0:100]` or `a(1:100)`.
std::string spellSection(const Operand& operand, const Operand::Section& section);

} // namespace dvm
