// Prints the entries of a unit's tables (dvmh_unit.h) that several kinds of table share.
#pragma once

#include "translator/analysis/analysis.h"
#include "translator/analysis/dataflow/member_uses.h"
#include "translator/emit/initializer.h"
#include "translator/emit/procedure_names.h"

namespace dvm::emit {

/// The initializer of a dvmh::Limits.
std::string printMemberUses(const analysis::MemberUses& uses);
std::string printLimits(const analysis::Limits& limits);

/// The initializer of a dvmh::Callee.
std::string printCallee(const model::Function& function, const model::Unit& unit, bool dispatched = false,
                        bool withLanes = false);
/// The list of the functions that a body calls.
std::string printCallees(const analysis::Effects& effects, const model::Unit& unit, Arrays& arrays);

/// Each function returns an initializer, and defines the arrays and types that it refers to.
class TablePrinter {
public:
    explicit TablePrinter(const model::Unit& unit, ProcedureNames procedures = {})
        : dialect_(unit.dialect), language_(unit.language), procedures_(std::move(procedures)) {}

    std::string place(const model::Place& place);
    std::string remoteSection(const model::RemoteSection& section);
    std::string variables(const std::vector<const model::Variable*>& variables);
    std::string operands(const model::Operands& operands);

    /// The definitions of all arrays and types. Call it last.
    std::string takeDefinitions();

    Arrays arrays{"table"};

private:
    /// For `dvm fix`: the initializers of a place's `path` and `digest`.
    struct FileIdentity {
        std::string path;
        std::string digest;
    };

    std::string type(const model::Type* type);

    dvmh::Dialect dialect_;
    dvmh::Language language_;
    ProcedureNames procedures_;
    std::vector<std::string> types_;
    std::map<const model::Type*, std::size_t> typeNumbers_;
    std::map<std::string, FileIdentity> files_;
};

} // namespace dvm::emit
