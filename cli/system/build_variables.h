// The environment variables that steer a build.
#pragma once

#include "cli/system/words.h"

namespace dvm {

struct BuildVariable {
    const char* name;
    std::string_view help;
    std::string_view byDefault;

    /// A variable that is empty counts as not set.
    [[nodiscard]] std::string text() const;
    /// The same, split as a shell would.
    [[nodiscard]] Words words() const;
    /// Whether it is set to anything but 0.
    [[nodiscard]] bool isOn() const;
};

inline constexpr BuildVariable cCompilerVariable{"PCC", "the C compiler, with flags if you like", "cc"};
inline constexpr BuildVariable cxxCompilerVariable{"PCXX", "the C++ compiler, which builds the kernels", "c++"};
inline constexpr BuildVariable fortranCompilerVariable{"PFORT", "the Fortran compiler, with flags if you like",
                                                       "gfortran"};
inline constexpr BuildVariable librariesVariable{"USER_LIBS", "more libraries for every link"};
inline constexpr BuildVariable findingsVariable{"dvmjson",
                                                "a file that gathers the compiler's findings, as with --json"};
inline constexpr BuildVariable showCommandsVariable{"dvmshow", "1 shows the commands that dvm runs, as -v does"};
inline constexpr BuildVariable keepTranslationVariable{"dvmsave",
                                                       "1 keeps the translation, as NAME.DVMH.c and NAME.DVMH.cpp"};

} // namespace dvm
