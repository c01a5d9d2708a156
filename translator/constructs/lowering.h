#pragma once

#include "translator/constructs/tree.h"

namespace dvm::constructs {

/// Hands each construct to the function of the front end that adds it to the model. The tree has been checked, so these
/// functions need not ask where a construct stands. Each decides when to lower the construct's children, and may throw
/// model::Refusal.
class ConstructLowering {
public:
    explicit ConstructLowering(model::Diagnostics& diagnostics) : diagnostics_(diagnostics) {}
    virtual ~ConstructLowering() = default;

    /// Reports a refusal, and goes on with the next construct.
    void lower(const Constructs& constructs);

protected:
    void lowerChildren(const Construct& construct);

private:
    virtual void hostStatement(const Construct& construct) = 0;
    virtual void region(const Construct& construct) = 0;
    virtual void loopOutsideRegions(const Construct& construct) = 0;
    /// The host has written data, or is about to read them.
    virtual void hostAccess(const Construct& construct) = 0;
    virtual void remoteCopy(const Construct& construct) = 0;
    /// Any other directive about distributed arrays.
    virtual void distribution(const Construct& construct) = 0;

    // The parts of a region.
    virtual void serialStep(const Construct& construct) = 0;
    virtual void parallelStep(const Construct& construct) = 0;
    virtual void control(const Construct& construct) = 0;
    /// By default it is lowered as `control` is.
    virtual void hostStep(const Construct& construct) = 0;
    virtual void hostSection(const Construct& construct) = 0;

    // Where the program maps data.
    /// Its children hold the loops and atomic accesses, which are not dispatched.
    virtual void mappingRegion(const Construct& construct) = 0;
    virtual void dataRegion(const Construct& construct) = 0;
    virtual void hostData(const Construct& construct) = 0;
    /// A directive that stands alone. `actionOf` says what it does.
    virtual void mappingDirective(const Construct& construct) = 0;
    /// A loop or an atomic access outside regions, in a procedure that a kernel may call.
    virtual void orphan(const Construct& construct) = 0;

    void dispatch(const Construct& construct);
    void dispatchDirective(const Construct& construct);

    model::Diagnostics& diagnostics_;
};

/// What the runtime does for a directive that moves or maps data, waits, or concerns devices.
dvmh::Action actionOf(const directives::Directive& directive);

} // namespace dvm::constructs
