# The plugin that .ci/lint builds and loads into clang-tidy.
add_library(own_code_only MODULE EXCLUDE_FROM_ALL .ci/own_code_only.cpp)
target_include_directories(own_code_only SYSTEM PRIVATE ${llvm_include_dir})
target_compile_options(own_code_only PRIVATE -O0)
