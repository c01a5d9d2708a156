// The clauses of directives, named for what they mean and not for how any dialect spells them. A clause that lists
// several variables becomes one clause for each.
#pragma once

#include "core-runtime/include/dvmh_distribution.h"
#include "core-runtime/include/dvmh_unit.h"
#include "translator/directives/openmp.h"
#include "translator/directives/token.h"
#include "translator/model/levels.h"

#include <variant>
#include <vector>

namespace dvm::directives {

/// Both bounds are included. A bound that is left out is the array's own.
struct Subscript {
    std::optional<Phrase> first;
    std::optional<Phrase> last;
    bool single = false;          ///< `first` alone is the index.
    std::optional<Phrase> length; ///< Stands in place of `last`.
    std::optional<Phrase> step;
};

/// How far something reaches below and above an index, in one dimension.
struct Width {
    Phrase low;
    Phrase high;
};
using Widths = std::vector<Width>;

/// An array or template with subscripts that may use dummies: those of an alignment, or the indices of a loop.
struct Target {
    struct Subscript {
        dvmh::Subscript form = dvmh::Subscript::Any;
        std::optional<Phrase> written;
        std::size_t dummy = 0;
        std::vector<std::optional<Phrase>> values; ///< See dvmh::Subscript.
    };

    Token name;
    std::vector<Subscript> subscripts; ///< Empty for the whole.
};

// Clauses about data on devices.

/// A variable, or part of an array, and the direction in which its values flow.
struct Section {
    Token keyword; ///< The word that gave the direction.
    dvmh::Direction direction = dvmh::Direction::Plain;
    Phrase variable;
    std::vector<Subscript> subscripts;
    bool zeroed = false;      ///< A new mapping starts as zeros.
    bool commonBlock = false; ///< `variable` is the name of a COMMON block, and stands for all its members.
};

/// A clause whose value goes to the runtime. It has an expression, or else a constant.
struct RunTimeValue {
    dvmh::DirectiveClause tag = dvmh::DirectiveClause::End;
    std::optional<Phrase> value;
    dvmh::Word constant = 0;

    [[nodiscard]] bool isCondition() const {
        return tag == dvmh::DirectiveClause::Condition || tag == dvmh::DirectiveClause::OnHost;
    }
};

/// Says what becomes of variables that no clause lists. Every region that maps data has this clause. A DataRegion may
/// have it, for the regions inside.
struct RegionDefaults {
    enum class Unlisted : char { Copied, Mapped, Refused };

    dvmh::RegionKind kind = dvmh::RegionKind::Tracked;
    Unlisted unlisted = Unlisted::Copied;
};

/// The directive applies to all of the program's data.
struct AllData {};

struct AllowedDevices {
    dvmh::Targets targets = dvmh::Targets::Any;
};

// Clauses of parallel loops.

/// How many nested loops are parallel. A directive has either this or a LoopIndex for each loop.
struct LoopDepth {
    Phrase count;
};

struct LoopIndex {
    Phrase variable;
};

struct Private {
    Phrase variable;
    std::vector<Subscript> subscripts; ///< Empty for the whole.
};

/// Who shares the iterations of a loop, or of the loops in a procedure. A loop of a region that maps data has it.
struct LoopSchedule {
    enum class Independence : char {
        Default, ///< Promised, except in a region of the kind `Kernels`.
        Promised,
        ToProve,
        Serial,
    };

    model::Levels levels; ///< Empty if the translator is to choose.
    Independence independence = Independence::Default;
    std::size_t tiledLoops = 0; ///< Counts as a LoopDepth.
    bool looseNest = false;     ///< Statements may stand between the loops that LoopDepth counts.
    int gangDimension = 1;      ///< Gang loops may nest if each has a higher one than the loops inside it.
};

struct AtomicAccess {
    AtomicClause kind = AtomicClause::Update;
};

/// A device calls this procedure in place of the one that the directive is about.
struct DeviceName {
    Token name;
    bool isLinkName = false; ///< It was given as a string.
};

/// The host never calls the procedure.
struct DeviceOnly {};

struct Reduction {
    Token keyword; ///< The word that names the operation.
    dvmh::Operation operation = dvmh::Operation::Sum;
    Phrase variable;
    std::optional<Phrase> location;
    std::optional<Phrase> locationCount;
    std::vector<Subscript> subscripts; ///< Empty for the whole.
    /// The operation takes its operands as truth values. With `Xor`, `negated` makes it equivalence.
    bool logical = false;
    bool negated = false;
};

/// Says which loop index runs over each dimension of an array. The sign of `-i` is dropped, because the subscripts in
/// the body show the direction.
struct IndexMap {
    Phrase array;
    std::vector<std::optional<Token>> indices;
};

/// Says how far an iteration reaches from the element that it writes, in each dimension of an array.
struct CarriedDependence {
    Phrase array;
    Widths lengths;
    bool out = false; ///< Iterations also write the elements that they reach.
};

/// The shape of a GPU's thread blocks.
struct BlockShape {
    std::vector<Phrase> sizes;
};

// Clauses that declare and map distributed arrays.

enum class Entity : char { Array, Template, Processors, Task };

/// What the directive declares its names to be.
struct Declares {
    Entity entity = Entity::Array;
};

/// A name that the directive is about, with any bounds or subscripts.
struct ListedName {
    Token name;
    std::vector<Subscript> bounds;
};

/// All procedures that declare the name mean the same object.
struct SharedByName {};

/// The names are distributed or aligned. A deferred mapping leaves it to a later directive to say how.
struct Mapping {
    struct Format {
        dvmh::Format kind = dvmh::Format::Whole;
        std::optional<Token> table;
        std::optional<Phrase> number;
    };

    dvmh::Mapping kind = dvmh::Mapping::Deferred;
    std::vector<Format> formats;
    std::vector<Token> dummies; ///< One for each dimension: a name, `*` or `:`.
    Target target;
};

/// The processes that receive the data or the task.
struct OntoProcesses {
    ListedName processes;
};

struct ShadowWidths {
    Widths widths;
};

/// A new mapping need not keep the array's values.
struct DiscardValues {};

// Clauses about work on distributed arrays.

/// The work runs on the processes that own this element.
struct OnOwner {
    Target element;
};

/// The array's shadow gets the neighbours' values.
struct ShadowExchange {
    Token array;
    Widths widths; ///< Empty for the whole shadow.
    bool corners = false;
};

/// The shadows of a group are exchanged after the loop.
struct ExchangeAfter {
    Token group;
};

/// The loop also computes the elements in the shadow, which their owners compute too.
struct ComputeShadow {
    Widths widths; ///< Empty for the whole shadow.
};

/// Each process gets a copy of elements that others own.
struct RemoteCopy {
    Target elements;
};

/// After the loop, all processes get what any of them wrote to these elements of a regular array.
struct GatherAfter {
    Target elements;
};

struct PipelineStages {
    Phrase count;
};

// Clauses for statistics.

/// Tells apart the runs of one timed interval.
struct IntervalLabel {
    Phrase value;
};

using Clause = std::variant<Section, AllData, AllowedDevices, LoopDepth, LoopIndex, Private, Reduction, IndexMap,
                            CarriedDependence, BlockShape, Declares, ListedName, SharedByName, Mapping, OntoProcesses,
                            ShadowWidths, DiscardValues, OnOwner, ShadowExchange, ExchangeAfter, ComputeShadow,
                            RemoteCopy, GatherAfter, PipelineStages, IntervalLabel, RunTimeValue, RegionDefaults,
                            LoopSchedule, AtomicAccess, DeviceName, DeviceOnly>;

} // namespace dvm::directives
