find_package(GTest REQUIRED)

add_library(test_support INTERFACE)
target_compile_definitions(test_support INTERFACE REGRESSION_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/programs/inputs")
target_link_libraries(test_support INTERFACE dvm_cli OpenMP::OpenMP_CXX GTest::gmock GTest::gtest_main)
# The libraries' objects hold whole folders, with hooks that only a user's program can link.
target_link_options(test_support INTERFACE LINKER:--gc-sections)

add_subdirectory(unit)
add_subdirectory(sanitized)

# Runs a script of programs/ against the dvm just built. One that lacks a GPU or NVRTC exits with 77.
function(add_program_test name)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT "DVM=$<TARGET_FILE:dvm>;DVM_BUILD_TREE=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND}")
endfunction()

add_subdirectory(programs)
add_subdirectory(translator)
