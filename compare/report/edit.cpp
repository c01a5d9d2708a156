#include "compare/report/edit.h"

#include "compare/source/lines.h"
#include "core-runtime/index/hash.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace dvm {

std::string_view nameOf(Edit::Action action) {
    constexpr std::array names = {"add-before", "add-after", "add", "remove", "replace", "add-line"};
    return names.at(static_cast<std::size_t>(action));
}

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
    const auto source = readSource(file);
    return source ? Anchor{file, line, std::filesystem::absolute(file), digestOf(*source)} : Anchor{file, line};
}

} // namespace dvm
