// What a directive says, whatever its spelling. Names and expressions are left to the front end, as runs of tokens.
#pragma once

#include "core-runtime/include/dvmh_unit.h"
#include "translator/model/position.h"

#include <optional>
#include <vector>

namespace dvm::directives {

struct Token {
    std::string text;
    model::Position position;
    bool isName = false;
};

/// The tokens from `begin` up to but not including `end`.
struct Phrase {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Both bounds are included; one that is left out is the array's own.
struct Subscript {
    std::optional<Phrase> first;
    std::optional<Phrase> last;
    bool single = false; ///< `first` alone is the index.
};

struct Section {
    Phrase variable;
    std::vector<Subscript> subscripts;
    dvmh::Direction direction = dvmh::Direction::Plain;
};

/// Whether one says that the values are wanted after the region, and the other that they are not.
bool contradict(dvmh::Direction a, dvmh::Direction b);

struct Reduction {
    Token keyword;
    dvmh::Operation operation = dvmh::Operation::Sum;
    Phrase variable;
    std::optional<Phrase> location;
    std::optional<Phrase> locationCount;
};

/// Says which loop index walks each dimension of an array. The sign of `-i` is not kept: subscripts show the direction.
struct Tie {
    Phrase array;
    std::vector<std::optional<Token>> indices;
};

/// Says how far below and above the element that it writes an iteration reaches, in each dimension of an array.
struct Across {
    struct Lengths {
        Phrase low;
        Phrase high;
    };

    Phrase array;
    std::vector<Lengths> dimensions;
    bool out = false;
};

struct Directive {
    enum class Kind : char { Region, Parallel, Actual, GetActual, HostSection, Routine };

    Kind kind = Kind::Region;
    std::vector<Token> tokens;

    std::vector<Section> sections;
    bool allData = false; ///< `actual` or `get_actual` with no list.
    dvmh::Targets targets = dvmh::Targets::Any;

    std::optional<Phrase> depth;
    std::vector<Token> indices; ///< Where the loops are named, not counted.
    std::vector<Token> privates;
    std::vector<Reduction> reductions;
    std::vector<Tie> ties;
    std::vector<Across> across;
    std::vector<Phrase> blockShape;

    /// It applies to the statement that follows it.
    [[nodiscard]] bool attaches() const {
        return kind == Kind::Region || kind == Kind::Parallel || kind == Kind::HostSection;
    }
    [[nodiscard]] const std::string& keyword() const { return tokens[0].text; }
    [[nodiscard]] model::Position positionOf(Phrase phrase) const { return tokens[phrase.begin].position; }
    [[nodiscard]] std::string spell(Phrase phrase) const;
    /// In the order in which a loop's header passes them.
    [[nodiscard]] std::vector<Phrase> acrossLengths() const;
    /// All that the front end must look up in the directive's scope.
    [[nodiscard]] std::vector<Phrase> phrases() const;
};

} // namespace dvm::directives
