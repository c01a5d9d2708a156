#pragma once

#include "compare/tools/flow/effects.h"

namespace dvm::flow {

/// Finds the uses and calls in one statement's own expressions and listings.
class Effects::Collector {
public:
    Collector(const Effects& effects, const Statement& statement);

    Own take() { return std::move(own_); }

private:
    void evaluate(const Expression& expression);
    /// Evaluates what it takes to find the place, but does not touch it.
    void locate(const Expression& designator);
    void touch(const Expression& designator, Touch touch);
    void perhaps(const Expression& expression, std::size_t firstOperand);
    void call(const Expression& call);
    void externalCall(const Expression& call);
    void list(const outline::Listing& listing);
    Use& add(const Expression& expression, Touch touch, Data data);

    const Effects& effects_;
    const Statement& statement_;
    const Routine& routine_;
    Own own_;
    bool isCertain_ = true;
};

} // namespace dvm::flow
