#pragma once

#include "core-runtime/data/array_view.h"

#include <optional>

namespace dvm {

/// A variable of a directive, as the unit's table and the words of host code describe it.
struct HostVariable {
    /// One mention of the variable in a clause.
    struct Section {
        dvmh::Direction direction;
        std::optional<Box> subscripts; ///< Nothing for the bare name.
        // But for `beyondPointers`, these are only for clauses that map data.
        std::vector<Index> steps{}; ///< For each dimension of `subscripts`; empty if all are 1.
        Box beyondPointers{};       ///< If the elements are pointers: the subscripts of what they point to.
        ByteRange storedPointer{};  ///< The pointer or array descriptor of a structure that leads to the variable.
        bool zeroed = false;
        bool implicit = false;
    };

    ArrayView view;
    dvmh::Form form = dvmh::Form::Scalar;
    bool fileScope = false;
    bool constant = false;
    bool allocatable = false;
    std::vector<Section> sections;

    // For a distributed array, `view` is the local part, and the boxes are in the coordinates of that view.
    dvmh::DistributionKind distributionKind = dvmh::DistributionKind::None;
    Address key = 0; ///< The address by which host code names the array.
    Box global;
    std::optional<Box> owned; ///< The local part without its shadows.

    /// Reads one variable's words. A distributed array is given its local part.
    static HostVariable read(const dvmh::Variable& variable, dvmh::Language language, WordReader& words);

    [[nodiscard]] bool isDistributed() const { return distributionKind != dvmh::DistributionKind::None; }
    /// The bytes that the process holds of a distributed array but does not own.
    [[nodiscard]] ByteSet shadows() const;
    /// Appends the words that give a kernel the variable's shape, as dvmh_launch.h lays them out.
    void appendShape(std::vector<dvmh::Word>& words) const;
    /// Points the view at a part of its distributed array, with the indices `held`, counted from zero.
    void takePart(Address base, const Box& held, const Box& ownedIndices);
};

/// Gives a distributed array its local part. It is set when a program with such arrays starts.
inline void (*findLocalPart)(HostVariable& variable, unsigned wholeDimensions) = nullptr;

} // namespace dvm
