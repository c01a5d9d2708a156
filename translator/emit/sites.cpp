#include "translator/emit/sites.h"

#include "translator/emit/spelling.h"

#include <fmt/format.h>

namespace dvm::emit {

std::string SiteTable::add(const Entry& entry) {
    const bool ofRegion = std::ranges::count(variables_, entry.variable) > 0 && !entry.isPrivate;
    rows_ += fmt::format("    {{{}, {}, {}, {}, {}, Role({}), Operation({}), {}, {}}},\n",
                         stringLiteral(entry.position.file), entry.position.line, stringLiteral(entry.name),
                         ofRegion ? numberIn(variables_, entry.variable) : -1,
                         entry.isPrivate ? entry.variable->number : -1, static_cast<int>(entry.update.role),
                         static_cast<int>(entry.update.operation), entry.indirect, entry.writes);
    return fmt::format("site({})", count_++);
}

std::string SiteTable::print() const {
    return fmt::format("static Site sites[] = {{\n{}    {{}}}};\n"
                       "static DVMH_INLINE Site* site(int number) {{ return sites + number; }}\n",
                       rows_);
}

} // namespace dvm::emit
