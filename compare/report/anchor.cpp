#include "compare/report/anchor.h"

#include "compare/report/source/lines.h"

#include <filesystem>

namespace dvm {

Anchor anchorIn(const std::string& file, int line, int fixedColumns) {
    const auto source = readSource(file);
    return source ? Anchor{file, line, std::filesystem::absolute(file), digestOf(*source), fixedColumns}
                  : Anchor{file, line};
}

} // namespace dvm
