#pragma once

#include "translator/fortran/lowering/outer_variables.h"
#include "translator/fortran/source/device_declarations.h"
#include "translator/fortran/source/host_text.h"
#include "translator/fortran/source/openmp.h"

namespace dvm::fortran {

/// What the lowering of one source file shares.
class UnitLowering {
public:
    /// How a device function takes an argument.
    enum class Passing : char {
        Address,
        Value,
        Shaped, ///< The address, then the lower bound, extent and pitch of each dimension.
    };

    UnitLowering(const ParsedSource& parsed, const DistributedNames& names, model::Diagnostics& reporter,
                 const FortranSettings& chosen);

    const ParsedSource& source;
    const DistributedNames& distributed;
    model::Diagnostics& diagnostics;
    const FortranSettings& settings;
    const OpenMpConstructs openMp{source, settings};
    const DeviceDeclarations declarations{source, settings, diagnostics};
    model::Builder build;
    Types types{build};
    model::Unit unit;
    OuterVariables globals = newOuterVariables();
    HostText host{source};
    bool usesOpenMp = false;       ///< The host's text has OpenMP directives of ours outside parallel loops.
    bool usesCrayPointers = false; ///< It has Cray pointers, though no array is distributed.
    /// The procedures that make the distributed arrays of modules, and map their data, when the program starts.
    std::vector<std::string> creators;
    std::set<const Statement*> unlabelled; ///< Statements whose labels have moved to generated code.
    std::set<const Expr*>
        checkedTargets; ///< Targets of assignments that run on a device only if they allocate nothing.

    OuterVariables newOuterVariables() { return {source, distributed, build, types}; }
    /// For a directive on distributed arrays. Returns the host's call of it; `words` follow those of the variables.
    emit::Statements addDirective(model::Position position, dvmh::Action action, const OuterVariables& outer,
                                  const std::vector<std::string>& words);
    /// The procedure as this file defines it, or null.
    [[nodiscard]] const Symbol* definitionOf(const Symbol& procedure) const;
    [[nodiscard]] const ProgramUnit* bodyOf(const Symbol& procedure) const;

    /// Gives each module procedure and external procedure of the file its device function.
    void lowerProcedures();
    /// The function that a call with so many arguments reaches. Throws Unsupported.
    const model::Function& functionFor(const Symbol& procedure, const DataType& result, std::size_t arguments);
    static Passing passingOf(const Symbol* dummy);

    /// Null unless the procedure is an internal one.
    [[nodiscard]] const ProgramUnit* internalProcedure(const Symbol& procedure) const;
    /// Whether the unit is pure in the host's text, and so cannot call the runtime.
    [[nodiscard]] bool isPure(const ProgramUnit& programUnit) const {
        return programUnit.symbol != nullptr && programUnit.symbol->pure && !madeImpure_.contains(programUnit.symbol);
    }
    /// Makes sure that the unit can call the runtime. Must come before any other change at its start.
    void useRuntimeIn(const ProgramUnit& programUnit);
    /// Adds a subroutine without arguments to the module. It can call the runtime, and C can call it.
    void addToModule(const ProgramUnit& module, const std::string& name, const emit::Statements& body);
    /// The symbols whose declarations lie within the span, in the program's order.
    [[nodiscard]] std::vector<const Symbol*> symbolsDeclaredIn(Span span) const;
    [[nodiscard]] Span spanOf(const ProgramUnit& programUnit) const;
    /// The first line in the span that Flang could not read, with Flang's message.
    [[nodiscard]] std::optional<model::Refusal> omissionIn(Span span) const;
    /// The designator of a variable and its components.
    const Expr& pathOf(const std::vector<const Symbol*>& chain);

private:
    void announceOverrides();
    [[nodiscard]] std::string linkNameOnDevice(const Symbol& procedure) const;
    model::Function signatureOf(const Symbol& procedure, const DataType& result, std::size_t arguments);

    std::map<const Symbol*, const ProgramUnit*> internal_;
    std::vector<std::pair<const ProgramUnit*, const Scope*>> exported_; ///< Each with its module.
    std::map<std::string, const ProgramUnit*> exportedByLinkName_;
    /// By the offset of its declaration, each symbol's number in the program.
    std::multimap<std::size_t, std::size_t> symbolsByOffset_;
    std::map<std::string, const model::Function*> functions_;
    std::set<const ProgramUnit*> usingRuntime_;
    std::set<const ProgramUnit*> extendedModules_;
    std::set<const Symbol*> madeImpure_;
    std::deque<Expr> paths_;
};

/// Why a dispatched call of the replaced procedure is kept off devices.
std::string describe(const Override& known);

} // namespace dvm::fortran
