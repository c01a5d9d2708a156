# Settings that every target shares, and the libraries that are built from their headers.
include(CheckLinkerFlag)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Descriptors name only the members that differ from their defaults.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
if(DVMH_WERROR)
    add_compile_options(-Werror)
endif()
# GCC 12 sees overlapping copies in std::string's operator+ that cannot happen (GCC bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options(-Wno-restrict)
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without these settings ccache passes over whatever uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE_PROGRAM})
endif()
check_linker_flag(CXX -fuse-ld=lld HAVE_LLD)
if(HAVE_LLD)
    add_link_options(-fuse-ld=lld)
endif()

# Users' programs link libdvmh.a and what comes with their compiler, so the runtime may need no other library.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/version.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

add_library(dvm_common INTERFACE)
target_include_directories(dvm_common INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(dvm_common SYSTEM INTERFACE ${BOOST_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR} ${TOML_INCLUDE_DIR})
target_link_libraries(dvm_common INTERFACE nlohmann_json::nlohmann_json)
target_include_directories(dvm_common SYSTEM INTERFACE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
# Compiling fmt's code once, in process/fmt_code.cpp, halves the time of the build; but what that takes is fmt 9's own.
if(fmt_VERSION VERSION_GREATER_EQUAL 10)
    target_compile_definitions(dvm_common INTERFACE FMT_HEADER_ONLY)
endif()

set(common_headers <algorithm> <array> <chrono> <deque> <filesystem> <functional> <map> <memory> <mutex> <optional>
    <ranges> <set> <span> <string> <vector> <fmt/format.h> <fmt/ranges.h>)

# The build tree has the layout of the installed one, so that dvm finds its files from its own path in both.
set(DVMH_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(DVMH_LIB_DIR ${PROJECT_BINARY_DIR}/lib/dvmh)
