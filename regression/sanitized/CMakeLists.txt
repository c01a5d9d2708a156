set(address_flags -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
set(thread_flags -fsanitize=thread)

add_custom_target(sanitized_tests)

# Some unit tests once more, with the code that they test. .ci/sanitize does the whole runtime, which takes minutes.
function(add_sanitized_tests kind)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_executable(${kind}_tests EXCLUDE_FROM_ALL ${sources})
    add_dependencies(sanitized_tests ${kind}_tests)
    # clang-tidy would check a file once for each of its commands.
    set_target_properties(${kind}_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_precompile_headers(${kind}_tests PRIVATE ${common_headers} <gmock/gmock.h>)
    target_include_directories(${kind}_tests SYSTEM PRIVATE ${llvm_include_dir})
    target_compile_options(${kind}_tests PRIVATE ${${kind}_flags} -O0 -g1)
    # The libraries' objects hold whole folders, and so these sources a second time. The first definition counts.
    target_link_options(${kind}_tests PRIVATE ${${kind}_flags} LINKER:--allow-multiple-definition)
    target_link_libraries(${kind}_tests PRIVATE test_support)
endfunction()

add_sanitized_tests(address
    regression/unit/fuzz_test.cpp translator/directives/*.cpp translator/directives/dvmh/*.cpp
    translator/directives/openacc/*.cpp
    compare/tools/formats/pictures.cpp
    compare/report/json_reader.cpp compare/report/measurement.cpp compare/report/sketch.cpp
    regression/unit/address_space_test.cpp regression/unit/byte_set_test.cpp regression/unit/index_set_test.cpp
    core-runtime/data/address_space.cpp core-runtime/index/*.cpp)
add_test(NAME sanitized/address COMMAND address_tests --gtest_brief=1)

add_sanitized_tests(thread
    regression/unit/address_space_test.cpp core-runtime/data/address_space.cpp
    regression/unit/wavefront_test.cpp core-runtime/execution/cpu/pipeline.cpp)
add_test(NAME sanitized/thread COMMAND thread_tests --gtest_brief=1 --gtest_filter=-Tiling.*)

set_tests_properties(sanitized/address sanitized/thread PROPERTIES LABELS long)
