// What would fix a finding, as values that belong to no directive language. The speller turns them into text.
#pragma once

#include "compare/report/anchor.h"

#include <cstdint>
#include <variant>
#include <vector>

namespace dvm {
namespace remedy {

/// Selects indices of one dimension, in a way that stays right for other problem sizes.
struct Subscript {
    enum class Kind : char { All, First, Last, Expression, Range };

    Kind kind = Kind::All;
    // These are expressions of the source. Where a Range lacks its first or last index, the array's own bound is meant.
    std::string expression; ///< The one index of an Expression, or the first of a Range.
    std::string last;
    std::string length; ///< How many indices a Range has, if it has a `last`.

    bool operator==(const Subscript&) const = default;
};

struct Section {
    std::string variable;              ///< Any designator, such as `s->atoms->r` or `chunk%tiles(t)%u`.
    std::vector<Subscript> subscripts; ///< In the order of the source. There are none for the whole variable.
    std::string text;         ///< The section as a directive has written it. If it is set, it takes precedence.
    bool mayBeAbsent = false; ///< The data is not always mapped where the remedy stands.

    bool operator==(const Section&) const = default;
};

/// Bring the newest values of the section to the host.
struct UpdateHost {
    Section section;
    bool operator==(const UpdateHost&) const = default;
};

/// Let the device have the host's values of the section.
struct UpdateDevice {
    Section section;
    bool operator==(const UpdateDevice&) const = default;
};

/// Give a process copies of elements that other processes own.
struct CopyRemote {
    Section section;
    bool operator==(const CopyRemote&) const = default;
};

/// Have a region send the whole variable to the device.
struct SendWhole {
    /// What the region does with the variable. Each use allows all that the ones before it allow.
    enum class Use : char { Read, Scratch, Update };

    std::string variable;
    Use use = Use::Read;
    bool wasScratch = false; ///< The directive now says that the values are not wanted after the region.

    bool operator==(const SendWhole&) const = default;
};

/// Give each iteration a copy of the variable.
struct Privatize {
    std::string variable;
    bool operator==(const Privatize&) const = default;
};

struct Reduce {
    std::string variable;
    dvmh::Operation operation = dvmh::Operation::Sum;
    std::string location;      ///< The variable that notes where the extremum is; empty if there is none.
    std::string locationCount; ///< How many elements the location has, as an expression. It may be left empty in C.
    bool replaces = false;     ///< The directive has another reduction of the variable.

    bool operator==(const Reduce&) const = default;
};

/// Declare the dependence that an array carries, so that the iterations run in an order that keeps it.
struct OrderIterations {
    /// How far below and above the element that it writes an iteration reaches.
    struct Lengths {
        std::int64_t low = 0;
        std::int64_t high = 0;
        bool operator==(const Lengths&) const = default;
    };
    /// The loop index that walks a dimension; empty if none does.
    struct Walk {
        std::string index;
        bool downwards = false;
        bool operator==(const Walk&) const = default;
    };

    std::string variable;
    std::vector<Lengths> lengths;  ///< For each dimension, in the order of the source.
    bool writesNeighbours = false; ///< Otherwise they are only read.
    bool replaces = false;         ///< The directive declares a shorter dependence of the array.
    std::vector<Walk> walks;       ///< For each dimension; empty if the directive already says how the loop walks it.
    std::vector<std::string>
        indices; ///< All of the loop's, if the walks need them and the directive does not name them.

    bool operator==(const OrderIterations&) const = default;
};

/// Renew the shadows of a distributed array before the loop.
struct RenewShadows {
    std::string variable;
    bool corners = false;
    bool operator==(const RenewShadows&) const = default;
};

/// Have the directive that maps or unmaps the variable also copy it. The section that it lists stays as it is.
struct CopyWithMapping {
    std::string variable;
    dvmh::Direction from = dvmh::Direction::MapOnly; ///< The clause that lists the variable now.
    dvmh::Direction to = dvmh::Direction::MapTo;
    bool operator==(const CopyWithMapping&) const = default;
};

/// Wait for queued work.
struct AwaitQueues {
    std::string queue; ///< As an expression; empty for all queues.
    bool operator==(const AwaitQueues&) const = default;
};

/// Make the update on the anchor's line indivisible.
struct MakeAtomic {
    std::string variable;
    bool operator==(const MakeAtomic&) const = default;
};

/// Run the loop's iterations in order.
struct RunInOrder {
    bool operator==(const RunInOrder&) const = default;
};

/// Give each iteration a copy of the variable that starts with the host's value, in place of an undefined one.
struct InitializePrivate {
    std::string variable;
    bool operator==(const InitializePrivate&) const = default;
};

/// Have the blocks that the variable's pointers lead to stay on the device.
struct MakeResident {
    std::string variable;
    bool operator==(const MakeResident&) const = default;
};

/// A section, and the clause or data directive that lists it.
struct Listed {
    dvmh::Direction direction = dvmh::Direction::Plain;
    Section section;
    bool operator==(const Listed&) const = default;
};

/// Take one operand out of a directive, and list others there. A clause or data directive that is left empty goes.
struct Relist {
    std::string listed; ///< The operand as it is written, without blanks. If it is empty, nothing is taken out.
    dvmh::Direction from = dvmh::Direction::Plain;
    std::vector<Listed> replacement;
    bool operator==(const Relist&) const = default;
};

/// Keep the section mapped while the anchor's statements run.
struct MapAround {
    Listed listed;
    bool operator==(const MapAround&) const = default;
};

/// New directives at one place are written in this order.
using Action = std::variant<AwaitQueues, UpdateHost, UpdateDevice, CopyRemote, SendWhole, Privatize, Reduce,
                            OrderIterations, RenewShadows, CopyWithMapping, MakeAtomic, RunInOrder, InitializePrivate,
                            MakeResident, Relist, MapAround>;

/// Where an action takes place, relative to its anchor.
enum class Position : char {
    InDirective,     ///< As clauses of the anchor's directive.
    BeforeDirective, ///< As a directive of its own, like the two below.
    AfterRegion,
    BeforeLine,  ///< The line need hold no directive.
    AtRegionEnd, ///< As the last thing inside the region.
    BeforeStatement,
    AfterStatement,
    AroundStatements, ///< From the anchor's first character to its last.
};

/// Whether the action can take place there. One that was read from a file may not.
bool canStandAt(const Action& action, Position position);

/// Whether `section` surely has all elements of `other`.
bool covers(const Section& section, const Section& other);

} // namespace remedy

struct Remedy {
    remedy::Action action;
    Anchor anchor;
    remedy::Position position = remedy::Position::InDirective;

    bool operator==(const Remedy&) const = default;
};

/// All of them together fix a finding.
using Remedies = std::vector<Remedy>;

/// Adds the remedies of `more` that `remedies` lacks, and returns whether there were any.
bool extend(Remedies& remedies, const Remedies& more);

/// The remedies of each anchor and position, in the order in which those first occur.
std::vector<Remedies> groupByPlace(const Remedies& remedies);

/// Joins the remedies that concern one variable at one place, into one that does the work of them all.
Remedies reconcile(const Remedies& remedies);

} // namespace dvm
