// What a front end tells of a procedure's statements, so that its constructs can be found.
#pragma once

#include "translator/directives/directive.h"

#include <optional>
#include <span>

namespace dvm::constructs {

/// A directive is a statement of its own, and what it applies to follows it in the same list.
struct StatementView {
    enum class Kind : char {
        Simple,
        Declaration,
        Directive,
        Block,       ///< Braces.
        CountedLoop, ///< `for`, or DO with an index.
        Control,     ///< Any other branch, loop, label or jump that the host can run between the steps of a region.
        Branch,      ///< ELSE IF or CASE: a part of the enclosing statement, which cannot run by itself.
        Opaque,      ///< A region cannot be divided into steps inside it.
    };

    Kind kind = Kind::Simple;
    const void* node = nullptr; ///< The front end's own statement.
    model::Position position;
    const directives::Directive* directive = nullptr;
    /// It is the whole body of another statement, without braces.
    bool isBareBody = false;
    const char* description = nullptr;             ///< Of an opaque statement, for messages: `a BLOCK construct`.
    std::vector<std::vector<StatementView>> lists; ///< The statements inside it.

    template <class Node>
    [[nodiscard]] const Node& as() const {
        return *static_cast<const Node*>(node);
    }
};

using StatementViews = std::span<const StatementView>;

class ProcedureView {
public:
    virtual ~ProcedureView() = default;

    std::string name;
    std::vector<StatementView> body;

    /// How many of these consecutive statements, counted from the first, form a run that no jump leaves or enters.
    [[nodiscard]] virtual std::size_t closedPrefix(StatementViews statements) const = 0;
    /// Throws model::Refusal at a jump into or out of these consecutive statements, which are `what`: `a region`.
    virtual void requireClosed(StatementViews statements, std::string_view what) const = 0;
};

} // namespace dvm::constructs
