#pragma once

#include "translator/model/builder.h"

namespace dvm::model {

/// Copies code, and replaces some of its nodes. Whatever holds no replaced node is shared with the original.
class Rewriter {
public:
    explicit Rewriter(Builder& build) : build_(build) {}
    virtual ~Rewriter() = default;

    const Statement* rewrite(const Statement& s);
    const Expression* rewrite(const Expression& e);

    VariableMap<const Variable*> renamed;

protected:
    // These return null for a node that is only to be copied.
    virtual const Statement* replace(const Statement& /*s*/) { return nullptr; }
    virtual const Expression* replace(const Expression& /*e*/) { return nullptr; }

    /// Rewrites the parts of the statement.
    const Statement* copy(const Statement& s);
    [[nodiscard]] const Variable* rename(const Variable* variable) const;

private:
    const Expression* rewriteIfSet(const Expression* e) { return e != nullptr ? rewrite(*e) : nullptr; }
    For rewrite(For loop);

    Builder& build_;
    /// An update such as `x += 1` shares its place between the load and the store, and so must its copy.
    std::map<const Expression*, const Expression*> copies_;
};

} // namespace dvm::model
