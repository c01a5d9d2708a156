#pragma once

#include "translator/constructs/procedure_view.h"
#include "translator/fortran/source/references.h"

namespace dvm::fortran {

/// The nodes of its statements are of the type Statement.
class UnitView final : public constructs::ProcedureView {
public:
    UnitView(const ProgramUnit& unit, const ParsedSource& source);

    const ProgramUnit& programUnit;

    [[nodiscard]] std::size_t closedPrefix(constructs::StatementViews statements) const override;
    void requireClosed(constructs::StatementViews statements, std::string_view what) const override;

private:
    [[nodiscard]] std::vector<constructs::StatementView> viewsOf(Statements list, const Statement* owner) const;

    const ParsedSource& source_;
};

Statements nodesOf(constructs::StatementViews statements);

/// The ELSE IF that follows the branch, if one does.
const Statement* elseIfOf(const Statement& branch);

} // namespace dvm::fortran
