#include "cli/system/build_variables.h"

#include <cstdlib>

namespace dvm {

std::string BuildVariable::text() const {
    const char* value = std::getenv(name);
    return std::string(value != nullptr && *value != 0 ? value : byDefault);
}

Words BuildVariable::words() const {
    const Words given = splitWords(text());
    return given.empty() ? splitWords(std::string(byDefault)) : given;
}

bool BuildVariable::isOn() const {
    const Words value = words();
    return !value.empty() && value != Words{"0"};
}

} // namespace dvm
