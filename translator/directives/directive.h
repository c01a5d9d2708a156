// A parsed directive of any dialect: a kind and a list of clauses.
#pragma once

#include "translator/directives/clauses.h"

namespace dvm::directives {

class Dialect;

enum class Kind : char {
    Region, ///< Code that may run on a device.
    ParallelLoop,
    HostSection, ///< Host code inside a region.
    HostWrite,   ///< The host has changed the data.
    HostRead,    ///< The host needs the latest values of the data.
    Routine,     ///< A device may call the procedure.
    Declare,     ///< Declares distributed arrays, templates, processors or tasks.
    DistributedParameters,
    Remap,
    RemoteCopy,
    DefineShadowGroup,
    ExchangeShadowGroup,
    Barrier,
    OnOwner,
    MapTask,
    CreateTemplate,
    DeleteTemplate,
    AsynchronousCopies,
    Interval,
    Loop, ///< Says how a loop runs on a device, at any depth of a region or in a procedure that one calls.
    Atomic,
    DataRegion, ///< Maps data for as long as its subject runs.
    HostData,   ///< Within its subject, the names stand for the device's copies.
    EnterData,
    ExitData,
    Update,
    DeclareData, ///< Maps data for as long as the variables live.
    Wait,
    StartDevice,
    StopDevice,
    SelectDevice,
    NoEffect, ///< It only allows work to be done earlier or later, or gives advice.
};

/// What a directive applies to.
enum class Subject : char {
    None,
    Statement, ///< The next statement.
    Loop,      ///< The next statement, which must be a counted loop.
    Block,     ///< The next statement, which must be a block.
    UpToEnd,   ///< All statements up to the directive that closes it.
};

struct KindTraits {
    std::string_view name;       ///< For dumps.
    bool executable = false;     ///< It takes effect where it stands among the statements.
    bool onlyForDevices = false; ///< `-noH` ignores it.
    bool distributes = false;    ///< Its code needs the runtime's distributed arrays.
    /// A procedure that a kernel calls may contain it. It has no effect there.
    bool allowedInKernels = false;
};

KindTraits traitsOf(Kind kind);

struct Directive {
    const Dialect* dialect = nullptr;
    Kind kind = Kind::NoEffect;
    Subject subject = Subject::None;
    bool closes = false;      ///< It ends what an earlier directive of its kind began.
    std::string title;        ///< How messages name it: `'region'`, `END REGION`.
    model::Position position; ///< Of its sentinel. The front end sets it.
    std::vector<Token> tokens;
    std::vector<Clause> clauses; ///< In the order of the source.
    /// It is a region and, at once, the Loop directive of its subject. Its Private and Reduction clauses are the
    /// loop's.
    bool combined = false;

    [[nodiscard]] KindTraits traits() const { return traitsOf(kind); }
    [[nodiscard]] bool precedesItsSubject() const { return subject != Subject::None && subject != Subject::UpToEnd; }

    /// Whether it is a region whose data the program maps, as opposed to one whose data the runtime tracks.
    [[nodiscard]] bool isMappingRegion() const { return kind == Kind::Region && has<RegionDefaults>(); }

    /// The last clause of this type, or null.
    template <class T>
    [[nodiscard]] const T* find() const {
        const T* last = nullptr;
        for (const Clause& clause : clauses)
            last = std::holds_alternative<T>(clause) ? &std::get<T>(clause) : last;
        return last;
    }
    template <class T>
    [[nodiscard]] bool has() const {
        return find<T>() != nullptr;
    }
    /// The last clause of this type, or else one with default values.
    template <class T>
    [[nodiscard]] const T& get() const {
        static const T absent{};
        return has<T>() ? *find<T>() : absent;
    }
    template <class T>
    [[nodiscard]] std::vector<T> all() const {
        std::vector<T> found;
        for (const Clause& clause : clauses)
            if (const T* typed = std::get_if<T>(&clause))
                found.push_back(*typed);
        return found;
    }

    [[nodiscard]] const Token& firstToken(Phrase phrase) const { return tokens[phrase.begin]; }
    [[nodiscard]] model::Position positionOf(Phrase phrase) const { return firstToken(phrase).position; }
    /// With a blank between tokens.
    [[nodiscard]] std::string spell(Phrase phrase) const;
    /// Without blanks.
    [[nodiscard]] std::string spellCompactly(Phrase phrase) const;

    /// The names in the LoopIndex clauses, outermost loop first.
    [[nodiscard]] std::vector<Token> indexNames() const;
    /// The lengths of all carried dependences, in the order in which a loop's header passes them to the runtime.
    [[nodiscard]] std::vector<Phrase> dependenceLengths() const;
    /// The expressions in the clauses about distributed arrays that the host evaluates at the directive.
    [[nodiscard]] std::vector<Phrase> distributionPhrases() const;
    /// All phrases that the front end must resolve in the directive's scope. Loop indices and private variables are not
    /// among them, as the loop itself may declare those.
    [[nodiscard]] std::vector<Phrase> phrases() const;

    /// Throws a model::Refusal at the directive. Its message is the title, and then `why`.
    [[noreturn]] void refuse(std::string_view why) const;
};

} // namespace dvm::directives
