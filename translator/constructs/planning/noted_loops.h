// The loops of a lowered body, each with what its directive says and what the analyses find.
#pragma once

#include "translator/analysis/loops/independence.h"
#include "translator/constructs/planning/lowering_notes.h"

#include <list>

namespace dvm::constructs {

using NamedVariables = model::VariableMap<NamedVariable>;

struct NotedLoop {
    enum class Order : char { Free, ToProve, Serial };

    const LoweringNotes::Lowered* note = nullptr;
    std::optional<analysis::CountedLoop> counted;
    model::Position position; ///< Of its own directive, if it has one.
    NotedLoop* parent = nullptr;
    std::vector<NotedLoop*> children;

    /// Its own directive, or that of a loop around it which covers it; null if there is neither.
    const directives::Directive* directive = nullptr;
    std::size_t depth = 1; ///< How many loops the directive covers, from this one inwards.
    Order order = Order::ToProve;
    bool distrusted = false; ///< Its directive promises independence, but its region has one thread for it.
    model::Levels levels;    ///< Those that the directive names.
    NamedVariables privates;
    NamedVariables reductions;
    std::vector<NamedVariable> ignored; ///< Privates that are the indices of loops around it.

    [[nodiscard]] bool hasOwnDirective() const { return note->directive != nullptr; }
    [[nodiscard]] const model::Statement& code() const { return *note->code; }
    [[nodiscard]] const model::Statement& body() const { return counted ? counted->body() : code(); }
    /// Whether the variable lives only within the loop.
    [[nodiscard]] bool declares(const model::Variable* variable) const;
    /// Whether its bounds are constants that leave too few iterations to be worth dividing.
    [[nodiscard]] bool isShort() const;

    /// Calls `visit` with each loop inside this one, outer ones first.
    template <class Visit>
    void forEachInner(const Visit& visit) const {
        for (const NotedLoop* child : children) {
            visit(*child);
            child->forEachInner(visit);
        }
    }
};

class NotedLoops {
public:
    /// With `promised`, a directive promises independence unless it says otherwise. `around` are the indices of the
    /// loops around the body.
    NotedLoops(const model::Statement& code, const LoweringNotes& notes, bool promised, model::VariableSet around = {});

    /// The program asks for one thread at each of these levels. A loop that has no other level may then rely on the
    /// order of its iterations, so its independence must be proved.
    void distrust(model::Levels single);
    /// The reductions among these clauses of the region apply to all loops.
    void inherit(std::span<const NamedVariable> named) { ofRegion_ = named; }

    [[nodiscard]] const std::list<NotedLoop>& all() const { return loops_; }
    /// The loop of a front end's statement; null if that is none.
    [[nodiscard]] const NotedLoop* find(const void* node) const;

    /// What the body of the loop changes.
    const analysis::Changes& changesOf(const NotedLoop& loop);
    analysis::Changes changesOf(const model::Statement& code);
    /// The loop must be counted.
    const analysis::DependenceTest& testOf(const NotedLoop& loop);
    /// Why the iterations must run in order, as the end of a sentence; empty if they need not.
    const std::string& whySerial(const NotedLoop& loop);

    /// In Fortran the copy for a reduction is the whole array, so a loop that reduces a section and also uses the array
    /// in other ways must run in order. Returns that clause, or null.
    const NamedVariable* mixedReductionOf(const NotedLoop& loop);

    /// The loop that is the whole body of this one, if its bounds stay the same throughout `outermost`; otherwise null.
    const NotedLoop* rectangularChild(const NotedLoop& loop, const NotedLoop& outermost);

private:
    struct Findings {
        std::optional<analysis::Changes> changes;
        std::optional<analysis::DependenceTest> test;
        std::optional<std::string> whySerial;
    };

    void gather(const model::Statement& s, NotedLoop* parent);
    NotedLoop& add(const LoweringNotes::Lowered& note, NotedLoop* parent);
    void readDirective(NotedLoop& loop) const;
    std::string findDependence(const NotedLoop& loop);

    bool promised_;
    model::VariableSet around_;
    std::span<const NamedVariable> ofRegion_;
    dvmh::Language language_ = dvmh::Language::C;
    std::map<const model::Statement*, const LoweringNotes::Lowered*> notes_; ///< By their code.
    std::list<NotedLoop> loops_;
    std::map<const NotedLoop*, Findings> findings_;
    analysis::KnownCallees callees_;
};

/// The loop that is the whole body of this one; otherwise null.
const NotedLoop* tightChild(const NotedLoop& loop);

/// Whether `code` names the variable only inside those of `loops` that `lists` it.
bool isConfined(const model::Variable* variable, const model::Statement& code, std::span<const NotedLoop* const> loops,
                NamedVariables NotedLoop::* lists);

/// The loops inside this one, outer ones first.
std::vector<const NotedLoop*> loopsInside(const NotedLoop& loop);

/// The operation that a Reduction clause stands for.
dvmh::Operation operationOf(const NamedVariable& reduction);

} // namespace dvm::constructs
