#pragma once

#include "translator/constructs/tree.h"

#include <map>

namespace dvm::emit {

/// Tells which procedure holds a directive or a statement. It points into the trees' views.
class ProcedureNames {
public:
    ProcedureNames() = default;
    explicit ProcedureNames(std::span<const constructs::Tree> trees);

    /// Empty unless a directive or a statement of a procedure begins on that line.
    [[nodiscard]] std::string_view at(const model::Position& position) const;

private:
    void add(constructs::StatementViews statements, std::string_view name);

    std::map<std::pair<int, std::string_view>, std::string_view> byLineAndFile_;
};

} // namespace dvm::emit
