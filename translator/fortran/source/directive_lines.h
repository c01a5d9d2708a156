#pragma once

#include "translator/directives/dialect.h"
#include "translator/fortran/source/listing.h"
#include "translator/translate.h"

namespace dvm::fortran {

/// A directive, with its line in the listing.
struct SourceDirective : directives::Directive {
    std::size_t line = 0;

    /// The phrase as Fortran code, for Flang and for the host. Inquiries such as `NUMBER_OF_PROCESSORS` become calls of
    /// the runtime.
    [[nodiscard]] std::string textOf(directives::Phrase phrase) const;
    /// The expressions whose types Flang must find: the phrases, the loop indices, the private variables, and for a
    /// loop the subscripts of its remote copies.
    [[nodiscard]] std::vector<directives::Phrase> markerOperands() const;
    /// The index of the phrase among those.
    [[nodiscard]] std::size_t operandNumber(directives::Phrase phrase) const;
};

/// The dialect of the source: OpenACC if the request allows it, unless the source has only DVMH's directives. Reports a
/// source that has both kinds.
const directives::Dialect& chooseDialect(const Listing& listing, model::Diagnostics& diagnostics,
                                         const TranslationRequest& request);

/// Finds and parses the directives. Reports malformed ones, and every line that looks like a directive but is not one.
std::vector<SourceDirective> readDirectives(const Listing& listing, const directives::Dialect& dialect,
                                            model::Diagnostics& diagnostics, const TranslationRequest& request);

} // namespace dvm::fortran
