#include "compare/report/edit.h"

#include "core-runtime/index/hash.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace dvm {

bool extend(Fix& fix, const Fix& more) {
    const std::size_t known = fix.size();
    for (const Edit& edit : more)
        if (std::ranges::find(fix, edit) == fix.end())
            fix.push_back(edit);
    return fix.size() > known;
}

std::string digestOf(std::string_view bytes) {
    return fmt::format("{:016x}", hashBytes(bytes.data(), bytes.size()));
}

Anchor anchorIn(const std::string& file, int line) {
    std::error_code missing;
    if (!std::filesystem::is_regular_file(file, missing))
        return {file, line};
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return {file, line, std::filesystem::absolute(file), digestOf(text.str())};
}

} // namespace dvm
