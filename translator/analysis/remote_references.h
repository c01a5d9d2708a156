// A loop's references to distributed arrays, as text: by that `remote_access` picks them out.
#pragma once

#include "translator/directives/directive.h"
#include "translator/model/unit.h"

namespace dvm::analysis {

/// The first entry of the directive's `remote_access` that covers a read with these subscripts.
std::optional<std::size_t> remoteEntryFor(const directives::Directive& directive, const std::string& array,
                                          const std::vector<std::string>& subscripts, dvmh::Language language);

/// Notes in the step what `remote_access` would have to list for a read. `varying` are the names that the body changes.
void addRemedies(model::Step& step, const directives::Directive& directive, const model::Variable& array,
                 const std::vector<std::string>& subscripts, const std::set<std::string>& varying,
                 dvmh::Language language);

} // namespace dvm::analysis
