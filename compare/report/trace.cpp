#include "compare/report/trace.h"

#include <algorithm>
#include <filesystem>

namespace dvm {

FileLine FileLine::of(const std::string& path, int line) {
    return {std::filesystem::path(path).lexically_normal(), line};
}

bool Trace::add(const FileLine& region, const std::string& variable) {
    if (regions.size() >= mostRegions)
        return false;
    for (std::size_t known = 0; known < regions.size(); ++known)
        if (regions[known] == region && variables[known] == variable)
            return false;
    regions.push_back(region);
    variables.push_back(variable);
    return true;
}

bool Trace::add(const HostAccess& access) {
    if (accesses.size() >= mostAccesses || std::ranges::find(accesses, access) != accesses.end())
        return false;
    accesses.push_back(access);
    return true;
}

bool Trace::add(const Trace& other) {
    bool grown = false;
    for (std::size_t number = 0; number < other.regions.size(); ++number)
        grown |= add(other.regions[number], other.variables[number]);
    for (const HostAccess& access : other.accesses)
        grown |= add(access);
    return grown;
}

} // namespace dvm
