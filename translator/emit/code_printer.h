#pragma once

#include "translator/analysis/effects.h"

namespace dvm::emit {

/// A load or store that the checker watches.
struct Site {
    int line = 0;
    const model::Variable* variable = nullptr;

    bool operator==(const Site&) const = default;
};

/// Prints a body as C++ for the kernel prelude.
///
/// An outer variable goes by its name: as a value if it is among `byValue`, otherwise as the address of its memory.
class CodePrinter {
public:
    /// With no `sites` to add to, as in a function, accesses are not numbered.
    CodePrinter(const model::Unit& unit, const analysis::Effects& effects, model::VariableSet byValue,
                std::vector<Site>* sites)
        : unit_(unit), effects_(effects), byValue_(std::move(byValue)), sites_(sites) {}

    static std::string declare(const std::vector<const model::Variable*>& locals, int depth);
    std::string print(const model::Statement& statement, int depth);

private:
    using Expression = model::Expression;

    std::string braced(const model::Statement& statement, int depth);
    std::string value(const Expression& e);
    std::string values(const std::vector<const Expression*>& expressions);
    std::string place(const Expression& e, std::string_view access);
    std::string assignment(const Expression& e);
    std::string binary(const Expression& e);
    std::string moveBytes(const Expression& e);
    std::string block(const Expression& e);
    [[nodiscard]] bool inMemory(const model::Variable& variable) const;
    long site(const Expression& where, const model::Variable* variable);

    const model::Unit& unit_;
    const analysis::Effects& effects_;
    model::VariableSet byValue_;
    std::vector<Site>* sites_;
};

} // namespace dvm::emit
