// The translator is one chain of links for every language. A front end supplies the parts that depend on the language.
#pragma once

#include "translator/analysis/analysis.h"
#include "translator/constructs/tree.h"
#include "translator/emit/startup.h"
#include "translator/model/builder.h"
#include "translator/translate.h"

namespace dvm {

/// A source file that its language's parser has read. The chain calls these functions once each, in this order.
class FrontEnd {
public:
    virtual ~FrontEnd() = default;

    /// In the order of the source.
    [[nodiscard]] virtual std::vector<const directives::Directive*> directives() const = 0;
    /// A procedure without directives may be left out. The views live as long as the front end.
    virtual std::vector<const constructs::ProcedureView*> procedures() = 0;
    /// There is one tree for each of those procedures, in the same order.
    virtual model::Unit& lower(std::span<const constructs::Tree> trees) = 0;
    /// The owner of that unit's nodes.
    virtual model::Builder& builder() = 0;
    /// The trees and the model must be free of errors.
    [[nodiscard]] virtual outline::Unit makeOutline() const = 0;
    virtual Translation editHost(const analysis::UnitFacts& facts) = 0;
    /// The language's part of the code that starts the unit.
    [[nodiscard]] virtual emit::Startup startup() const { return {}; }

    [[nodiscard]] virtual model::Diagnostics& diagnostics() = 0;
    /// Whether an error has been reported.
    [[nodiscard]] virtual bool failed() const = 0;
};

/// Returns nothing if an error has been reported. If the request asks for a dump, the chain stops after that link.
std::optional<Translation> runChain(FrontEnd& frontEnd, const TranslationRequest& request);

} // namespace dvm
