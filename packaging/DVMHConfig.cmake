# find_package(DVMH) gives:
#   DVMH::dvm                              the driver
#   dvmh_add_executable(NAME SOURCE...)    add_executable, built by dvm
#   dvmh_add_library(NAME [TYPE] SOURCE...)
#   dvmh_enable(TARGET)                    the same for a target that exists
#   dvmh_add_compare_test(NAME TARGET [PROCESSES N...] [OPTIONS ...] [ARGS ...] [POLICY FILE] [WORKING_DIRECTORY DIR])
# The project keeps its own compilers: dvm goes in front of them, for these targets alone.
if(CMAKE_VERSION VERSION_LESS 3.20)
    set(DVMH_FOUND FALSE)
    set(DVMH_NOT_FOUND_MESSAGE "DVMH needs CMake 3.20 or later")
    return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

get_filename_component(DVMH_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT TARGET DVMH::dvm)
    add_executable(DVMH::dvm IMPORTED GLOBAL)
    set_target_properties(DVMH::dvm PROPERTIES IMPORTED_LOCATION "${DVMH_PREFIX}/bin/dvm")
endif()

function(dvmh_enable target)
    if(NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
        message(FATAL_ERROR "dvmh_enable: the generator must be for Make or Ninja, not ${CMAKE_GENERATOR}")
    endif()
    set(launcher "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/launch")
    set_target_properties(${target} PROPERTIES
        C_COMPILER_LAUNCHER "${launcher};C" Fortran_COMPILER_LAUNCHER "${launcher};Fortran")
    get_target_property(type ${target} TYPE)
    if(type MATCHES "EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY")
        # There is no linker launcher for Fortran before CMake 4.1.
        set_target_properties(${target} PROPERTIES RULE_LAUNCH_LINK "\"${launcher}\" link \"${CMAKE_Fortran_COMPILER}\" --")
    endif()
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        if(source MATCHES "\\.cdv$")
            set_source_files_properties("${source}" PROPERTIES LANGUAGE C)
        elseif(source MATCHES "\\.(fdv|FDV)$")
            set_source_files_properties("${source}" PROPERTIES LANGUAGE Fortran Fortran_FORMAT FIXED)
        endif()
    endforeach()
endfunction()

function(dvmh_add_executable name)
    add_executable(${name} ${ARGN})
    dvmh_enable(${name})
endfunction()

function(dvmh_add_library name)
    add_library(${name} ${ARGN})
    dvmh_enable(${name})
endfunction()

# The build folder may lie anywhere, so dvm could not find the project's policy from there.
function(_dvmh_find_policy result)
    set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
    while(NOT EXISTS "${folder}/dvm.toml" AND NOT folder STREQUAL CMAKE_SOURCE_DIR AND NOT folder STREQUAL "/")
        get_filename_component(folder "${folder}" DIRECTORY)
    endwhile()
    file(GLOB found CONFIGURE_DEPENDS "${folder}/dvm.toml")
    if(EXISTS "${folder}/dvm.toml")
        set(${result} "${folder}/dvm.toml" PARENT_SCOPE)
    endif()
endfunction()

function(dvmh_add_compare_test name target)
    cmake_parse_arguments(PARSE_ARGV 2 test "" "POLICY;WORKING_DIRECTORY" "PROCESSES;OPTIONS;ARGS")
    if(test_UNPARSED_ARGUMENTS OR NOT TARGET ${target})
        message(FATAL_ERROR "dvmh_add_compare_test: expected NAME TARGET [PROCESSES N...] [OPTIONS ...] [ARGS ...] "
                            "[POLICY FILE] [WORKING_DIRECTORY DIR], but got: ${ARGV}")
    endif()
    if(NOT test_POLICY)
        _dvmh_find_policy(test_POLICY)
    elseif(NOT test_POLICY STREQUAL "none")
        get_filename_component(test_POLICY "${test_POLICY}" ABSOLUTE)
    endif()
    if(test_POLICY)
        list(PREPEND test_OPTIONS --policy "${test_POLICY}")
    endif()
    if(NOT test_WORKING_DIRECTORY)
        set(test_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    endif()
    set(processes 1)
    foreach(extent IN LISTS test_PROCESSES)
        math(EXPR processes "${processes} * ${extent}")
    endforeach()

    string(REPLACE "/" "-" stem "${name}")
    set(stem "${CMAKE_BINARY_DIR}/dvm-reports/${stem}")
    file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/dvm-reports")
    add_test(NAME ${name} WORKING_DIRECTORY "${test_WORKING_DIRECTORY}"
        COMMAND DVMH::dvm cmph --json "${stem}.json" --html "${stem}.html" ${test_OPTIONS} ${test_PROCESSES}
                $<TARGET_FILE:${target}> ${test_ARGS})
    set_tests_properties(${name} PROPERTIES LABELS dvmh PROCESSORS ${processes})
endfunction()

cmake_policy(POP)
