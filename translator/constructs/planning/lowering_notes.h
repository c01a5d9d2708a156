// What a front end tells the planner while it lowers the code of a region that maps data, or of a procedure.
#pragma once

#include "translator/directives/directive.h"
#include "translator/model/unit.h"

#include <functional>
#include <span>

namespace dvm::constructs {

/// A variable that a clause of a directive names.
struct NamedVariable {
    const directives::Directive* directive = nullptr;
    const directives::Clause* clause = nullptr; ///< A Private, a Reduction or a Section.
    directives::Phrase name;
    const model::Expression* place = nullptr;

    /// The variable that the place is, or that its address starts from; null if there is none.
    [[nodiscard]] const model::Variable* variable() const;
    template <class Clause>
    [[nodiscard]] const Clause* as() const {
        return std::get_if<Clause>(clause);
    }
    [[nodiscard]] const std::vector<directives::Subscript>& subscripts() const;
    /// Throws a model::Refusal at the name. Its message is the quoted name, and then `why`.
    [[noreturn]] void refuse(std::string_view why) const;
};

/// The front end lowers such code as if it had no Loop directives, and notes here what became of each statement.
class LoweringNotes {
public:
    /// The place that a name stands for in the code being lowered. For an array, any expression whose address starts
    /// from it will do. Null if the name is no variable of the model, such as a constant or a COMMON block.
    using PlaceOf = std::function<const model::Expression*(directives::Phrase)>;

    struct Lowered {
        const void* node = nullptr; ///< As in StatementView.
        const model::Statement* code = nullptr;
        std::vector<const model::Variable*> declared;
        const directives::Directive* directive = nullptr; ///< The one that the statement is the subject of, if any.
        std::vector<NamedVariable> named;                 ///< By that directive.
        std::optional<long> depth;                        ///< The value of its LoopDepth.
    };

    /// Notes a Loop directive or a combined region, before its loop `subject` is lowered. `depth` is the value of
    /// its LoopDepth, if it has one and that is a constant.
    void addDirective(const directives::Directive& directive, const void* subject, const PlaceOf& placeOf,
                      std::optional<long> depth);
    /// Notes a statement that has just been lowered. `code` is all of it, such as the bounds and the start of a loop,
    /// and must become a part of the body. `declared` are the locals that the body has gained meanwhile. A trial must
    /// note every statement; otherwise the counted loops suffice.
    void addStatement(const void* node, const model::Statement* code, std::span<const model::Variable* const> declared);

    /// Inner statements come before those around them. A statement that was inlined twice is there twice.
    [[nodiscard]] const std::vector<Lowered>& statements() const { return statements_; }

private:
    std::vector<Lowered> statements_;
    std::map<const void*, Lowered> pending_;
};

/// The variables of the directive's Private, Reduction and Section clauses.
std::vector<NamedVariable> namedBy(const directives::Directive& directive, const LoweringNotes::PlaceOf& placeOf);

} // namespace dvm::constructs
