# dvm_translator, with Clang and Flang linked statically so that the installed tree needs no LLVM.
# Clang's own CMake targets would pull in the shared libLLVM and libz3, so the archives are listed by hand.
find_program(LLVM_CONFIG NAMES llvm-config-19 llvm-config HINTS /usr/lib/llvm-19/bin REQUIRED)

function(ask_llvm result)
    execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(answer UNIX_COMMAND "${answer}")
    set(${result} ${answer} PARENT_SCOPE)
endfunction()

ask_llvm(llvm_version --version)
if(NOT llvm_version MATCHES "^19\\.")
    message(FATAL_ERROR "LLVM 19 is needed, but ${LLVM_CONFIG} is ${llvm_version}; set LLVM_CONFIG")
endif()
ask_llvm(llvm_triple --host-target)
ask_llvm(llvm_include_dir --includedir)
ask_llvm(llvm_library_dir --libdir)
ask_llvm(llvm_archives --link-static --libfiles frontendopenmp frontendopenacc option windowsdriver frontenddriver
    frontendhlsl)

set(clang_archives Frontend Driver Parse Serialization Sema APINotes Edit Analysis ASTMatchers AST Rewrite Lex Basic
    Support)
list(TRANSFORM clang_archives REPLACE ".+" "${llvm_library_dir}/libclang\\0.a")
set(flang_archives Semantics Evaluate Parser Decimal Common)
list(TRANSFORM flang_archives REPLACE ".+" "${llvm_library_dir}/libFortran\\0.a")
find_library(ZLIB_ARCHIVE libz.a REQUIRED)

file(GLOB_RECURSE clang_facing_sources CONFIGURE_DEPENDS translator/c/*.cpp)
file(GLOB flang_facing_sources CONFIGURE_DEPENDS translator/fortran/flang/*.cpp)

add_library(dvm_flang_facing OBJECT ${flang_facing_sources})
target_compile_definitions(dvm_flang_facing PRIVATE FLANG_LITTLE_ENDIAN=1)

# The C front end has a precompiled header of its own.
add_library(dvm_clang_facing OBJECT ${clang_facing_sources})
target_precompile_headers(dvm_clang_facing PRIVATE ${common_headers} <clang/AST/ASTContext.h> <clang/AST/Attr.h>
    <clang/AST/Expr.h> <clang/Basic/SourceManager.h>)
foreach(target dvm_clang_facing dvm_flang_facing)
    compile_by_folder(${target})
    target_link_libraries(${target} PRIVATE dvm_common)
endforeach()

add_layer(dvm_translator STATIC translator USES dvm_report APART ${clang_facing_sources} ${flang_facing_sources})
target_sources(dvm_translator PRIVATE $<TARGET_OBJECTS:dvm_clang_facing> $<TARGET_OBJECTS:dvm_flang_facing>)
target_precompile_headers(dvm_translator PRIVATE ${common_headers} <llvm/ADT/STLExtras.h> <llvm/ADT/StringRef.h>)
foreach(target dvm_translator dvm_clang_facing dvm_flang_facing)
    target_include_directories(${target} SYSTEM PRIVATE ${llvm_include_dir})
    # -O2 takes much longer to compile, and the time of a translation is spent in Clang and Flang themselves.
    target_compile_options(${target} PRIVATE -O1)
endforeach()
target_link_libraries(dvm_translator
    PRIVATE ${flang_archives} ${clang_archives} ${llvm_archives} ${ZLIB_ARCHIVE} ${ZSTD_ARCHIVE})

# Clang cannot parse some of GCC's own headers, such as immintrin.h.
file(REAL_PATH ${llvm_library_dir}/clang/19/include clang_headers)
if(NOT EXISTS ${clang_headers}/stddef.h)
    message(FATAL_ERROR "Clang's resource headers are not in ${clang_headers}; install libclang-common-19-dev")
endif()
# Links lead to other packages' files, which an installed tree must not depend on.
file(GLOB clang_header_entries ${clang_headers}/*)
foreach(entry IN LISTS clang_header_entries)
    if(NOT IS_SYMLINK ${entry})
        file(COPY ${entry} DESTINATION ${DVMH_LIB_DIR}/clang/include)
    endif()
endforeach()
# Clang's stdatomic.h would hand over to GCC's, whose macros Clang rejects.
file(READ ${clang_headers}/stdatomic.h atomics)
string(REPLACE "__has_include_next(<stdatomic.h>)" "0" atomics "${atomics}")
file(WRITE ${DVMH_LIB_DIR}/clang/include/stdatomic.h "${atomics}")
install(DIRECTORY ${DVMH_LIB_DIR}/clang DESTINATION lib/dvmh)

# Flang's intrinsic modules, under the suffix that keeps our module files apart from gfortran's.
file(GLOB flang_modules ${llvm_include_dir}/flang/*.mod)
list(FILTER flang_modules INCLUDE REGEX "/(__fortran_|iso_|ieee_|omp_lib)[^/]*$")
if(NOT flang_modules)
    message(FATAL_ERROR "Flang's modules are not in ${llvm_include_dir}/flang; install libflang-19-dev")
endif()
foreach(module IN LISTS flang_modules)
    cmake_path(GET module STEM name)
    configure_file(${module} ${DVMH_LIB_DIR}/flang/${name}.dvmmod COPYONLY)
endforeach()
install(DIRECTORY ${DVMH_LIB_DIR}/flang DESTINATION lib/dvmh)
