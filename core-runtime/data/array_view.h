#pragma once

#include "core-runtime/include/dvmh_unit.h"
#include "core-runtime/index/byte_set.h"

#include <algorithm>
#include <string>

namespace dvm {

/// Reads the words that host code passes, in order.
class WordReader {
public:
    explicit WordReader(const dvmh_word* words) : next_(words) {}
    Index take() { return *next_++; }

private:
    const dvmh_word* next_;
};

/// Memory as one variable sees it. Dimensions are held slowest first and count from zero, whatever the language.
struct ArrayView {
    struct Dimension {
        Index lower;  ///< As declared.
        Index extent; ///< The first may be DVMH_UNKNOWN.
        Index pitch;
        bool reversed = false; ///< Higher subscripts lie at lower addresses.

        bool operator==(const Dimension&) const = default;
    };

    std::string name;
    const dvmh::Type* element = nullptr;
    dvmh::Language language = dvmh::Language::C;
    Address base = 0;
    std::vector<Dimension> dimensions;
    /// Its elements lie apart or out of order, as those of a Fortran section may. `base` is then the lowest of them.
    bool strided = false;

    static ArrayView read(const dvmh::Variable& variable, dvmh::Language language, WordReader& words);

    /// Reads a section's bounds, counted from zero. A bound that it leaves out is DVMH_UNKNOWN. If `steps` is given,
    /// each dimension has a step too.
    [[nodiscard]] Box readSection(WordReader& words, std::vector<Index>* steps = nullptr) const;

    [[nodiscard]] bool hasExtent() const { return dimensions.empty() || dimensions[0].extent != DVMH_UNKNOWN; }
    /// The bytes of the declared extent, which must be known.
    [[nodiscard]] ByteRange declared() const;
    [[nodiscard]] Folding folding() const;
    [[nodiscard]] ByteSet bytesOf(const Box& elements) const;
    /// The bytes of every so many elements of the box, from its first on. The steps are positive.
    [[nodiscard]] ByteSet bytesOf(const Box& elements, const std::vector<Index>& steps) const;
    [[nodiscard]] Box allElements() const;
    /// The address of the element whose subscripts are the lower bounds.
    [[nodiscard]] Address firstElement() const;

    /// Elements are numbered from `base` on, so a pointer may have negative ones. Gaps between them count too.
    [[nodiscard]] Index elementAt(Address address) const { return floorDivide(address - base, element->size); }
    [[nodiscard]] Address addressOfElement(Index number) const { return base + (number * element->size); }
    /// The element's subscripts, counted from zero. A gap counts as the element below it.
    [[nodiscard]] std::vector<Index> subscriptsOf(Index number) const;
    /// The element as the source would write it: `u[3][4]`.
    [[nodiscard]] std::string spell(Index number) const;

    /// Reorders one item for each dimension from the view's order into the source's, or back.
    template <class T>
    [[nodiscard]] std::vector<T> inSourceOrder(std::vector<T> items) const {
        if (language == dvmh::Language::Fortran)
            std::reverse(items.begin(), items.end());
        return items;
    }
};

/// `u[a][b]` or `u(a,b)`, from subscripts in the order of the source.
std::string spellSubscripts(const std::string& name, const std::vector<std::string>& subscripts,
                            dvmh::Language language);

} // namespace dvm
