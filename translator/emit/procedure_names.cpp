#include "translator/emit/procedure_names.h"

namespace dvm::emit {

ProcedureNames::ProcedureNames(std::span<const constructs::Tree> trees) {
    for (const constructs::Tree& tree : trees)
        add(tree.procedure->body, tree.procedure->name);
}

void ProcedureNames::add(constructs::StatementViews statements, std::string_view name) {
    for (const constructs::StatementView& statement : statements) {
        byLineAndFile_.try_emplace({statement.position.line, statement.position.file}, name);
        for (const auto& list : statement.lists)
            add(list, name);
    }
}

std::string_view ProcedureNames::at(const model::Position& position) const {
    const auto found = byLineAndFile_.find({position.line, position.file});
    return found != byLineAndFile_.end() ? found->second : "";
}

} // namespace dvm::emit
