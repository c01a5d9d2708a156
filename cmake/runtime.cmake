# libdvmh, static for executables and shared for libraries: the four layers that run inside the user's program.
# Also the headers that generated code includes.
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(MPI REQUIRED COMPONENTS C)
include(CheckSymbolExists)
block()
    set(CMAKE_REQUIRED_INCLUDES ${MPI_C_INCLUDE_DIRS})
    check_symbol_exists(OPEN_MPI mpi.h HAVE_OPEN_MPI)
endblock()
if(NOT HAVE_OPEN_MPI)
    unset(HAVE_OPEN_MPI CACHE)
    message(FATAL_ERROR "${MPI_C_COMPILER} is not Open MPI's, and MPICH and its derivatives are not supported; set MPI_C_COMPILER")
endif()

file(GLOB nonshared_sources CONFIGURE_DEPENDS core-runtime/nonshared/*.cpp)
set(cuda_folder ${PROJECT_SOURCE_DIR}/core-runtime/devices/cuda)
add_layer(dvm_runtime OBJECT core-runtime APART ${nonshared_sources} ${cuda_folder}/compile_server/main.cpp)
add_layer(dvm_report OBJECT compare/report USES dvm_runtime)
add_layer(dvm_policy OBJECT compare/policy USES dvm_report)
add_layer(dvm_engine OBJECT compare/engine USES dvm_policy)
set(layers_in_program dvm_runtime dvm_report dvm_policy dvm_engine)

# This file runs between the program's instructions, with only the general registers saved.
set_source_files_properties(compare/engine/instrumentation/screen_access.cpp PROPERTIES
    COMPILE_OPTIONS "-mno-sse;-mno-mmx;-fno-sanitize=all;-fno-stack-protector" SKIP_PRECOMPILE_HEADERS ON)
file(GLOB runtime_headers CONFIGURE_DEPENDS core-runtime/include/*)

file(GLOB embedded_files CONFIGURE_DEPENDS core-runtime/include/dvmh_kernel*.h)
list(APPEND embedded_files
    ${PROJECT_SOURCE_DIR}/core-runtime/include/dvmh_launch.h
    ${PROJECT_SOURCE_DIR}/core-runtime/devices/chunk_hash.h
    ${PROJECT_SOURCE_DIR}/core-runtime/devices/surely_close.h
    ${PROJECT_SOURCE_DIR}/core-runtime/devices/cuda/service_kernels.cu)
set(embedded_source ${PROJECT_BINARY_DIR}/generated/embedded_sources.cpp)
add_custom_command(OUTPUT ${embedded_source}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded_files}" -DOUTPUT=${embedded_source}
            -P ${CMAKE_CURRENT_LIST_DIR}/embed_sources.cmake
    DEPENDS ${embedded_files} ${CMAKE_CURRENT_LIST_DIR}/embed_sources.cmake
    VERBATIM)

# The program that compiles kernels in the background goes inside the library.
set(compile_server ${PROJECT_BINARY_DIR}/generated/compile_server)
add_executable(compile_server ${cuda_folder}/compile_server/main.cpp ${cuda_folder}/cache_entry.cpp
    ${cuda_folder}/nvrtc.cpp core-runtime/index/digest.cpp core-runtime/index/hash.cpp)
set_target_properties(compile_server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(compile_server PRIVATE dvm_common ${CMAKE_DL_LIBS})
target_link_options(compile_server PRIVATE LINKER:--gc-sections,--strip-all)
add_dependencies(dvm_runtime compile_server)
set_source_files_properties(${cuda_folder}/background_compiler.cpp PROPERTIES
    COMPILE_DEFINITIONS DVMH_COMPILE_SERVER="${compile_server}" OBJECT_DEPENDS ${compile_server})

# GCC's libbacktrace goes inside the library, as not every system installs it with the compiler.
function(find_gcc_file result name)
    execute_process(COMMAND ${GCC_PROGRAM} -print-file-name=${name} OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT IS_ABSOLUTE "${path}")
        message(FATAL_ERROR "${GCC_PROGRAM} has no ${name}; install its libgcc-N-dev package")
    endif()
    set(${result} ${path} PARENT_SCOPE)
endfunction()
find_program(GCC_PROGRAM gcc REQUIRED)
find_gcc_file(backtrace_archive libbacktrace.a)
find_gcc_file(backtrace_header include/backtrace.h)
file(COPY ${backtrace_header} DESTINATION ${PROJECT_BINARY_DIR}/generated/backtrace)
set(backtrace_object ${PROJECT_BINARY_DIR}/generated/backtrace.o)
add_custom_command(OUTPUT ${backtrace_object}
    COMMAND ${CMAKE_LINKER} -r --whole-archive ${backtrace_archive} -o ${backtrace_object}
    DEPENDS ${backtrace_archive}
    VERBATIM)

# So does Zstandard, for golden runs: under names of our own, as a program may have another version for itself.
find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)
set(zstd_object ${PROJECT_BINARY_DIR}/generated/zstd.o)
foreach(name ZSTD_compress ZSTD_compressBound ZSTD_decompress ZSTD_isError)
    list(APPEND zstd_wanted --undefined=${name})
    list(APPEND zstd_renamed --redefine-sym=${name}=dvmh_${name} --keep-global-symbol=dvmh_${name})
    set_property(SOURCE compare/engine/golden/compression.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${name}=dvmh_${name})
endforeach()
add_custom_command(OUTPUT ${zstd_object}
    COMMAND ${CMAKE_LINKER} -r ${zstd_wanted} ${ZSTD_ARCHIVE} -o ${zstd_object}
    COMMAND ${CMAKE_OBJCOPY} ${zstd_renamed} ${zstd_object}
    DEPENDS ${ZSTD_ARCHIVE}
    VERBATIM)

# And Zydis, which decodes the host code that a comparison instruments.
find_library(ZYDIS_LIBRARY Zydis REQUIRED)
set_source_files_properties(compare/engine/instrumentation/instruction.cpp PROPERTIES
    COMPILE_DEFINITIONS DVMH_ZYDIS_LIBRARY="${ZYDIS_LIBRARY}" OBJECT_DEPENDS ${ZYDIS_LIBRARY})

target_sources(dvm_runtime PRIVATE ${embedded_source})
foreach(layer IN LISTS layers_in_program)
    set_target_properties(${layer} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_link_libraries(${layer} PRIVATE OpenMP::OpenMP_CXX)
    # Only MPI's headers: the runtime finds its library in the running process.
    target_include_directories(${layer} SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS} ${PROJECT_BINARY_DIR}/generated/backtrace)
    target_compile_definitions(${layer} PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
    # Otherwise a thread's first use of a thread-local variable calls malloc, whose hooks use such variables too.
    target_compile_options(${layer} PRIVATE -ftls-model=initial-exec)
    if(DVMH_SANITIZE)
        target_compile_options(${layer} PRIVATE -fsanitize=${DVMH_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
    endif()
    if(layer STREQUAL dvm_runtime)
        target_precompile_headers(${layer} PRIVATE ${common_headers})
    else()
        target_precompile_headers(${layer} REUSE_FROM dvm_runtime)
    endif()
endforeach()

# The four layers with all their symbols, for dvm itself and the unit tests.
add_library(dvmh STATIC ${backtrace_object} ${zstd_object})
set_target_properties(dvmh PROPERTIES OUTPUT_NAME dvm_layers LINKER_LANGUAGE CXX)
target_link_libraries(dvmh PRIVATE ${layers_in_program} OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
if(DVMH_SANITIZE)
    target_link_options(dvmh INTERFACE -fsanitize=${DVMH_SANITIZE})
endif()

add_library(dvmh_nonshared STATIC ${nonshared_sources})
set_target_properties(dvmh_nonshared PROPERTIES POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${DVMH_LIB_DIR})
target_include_directories(dvmh_nonshared PRIVATE ${PROJECT_SOURCE_DIR})

# The linker must wrap exactly the functions that the runtime has hooks for.
set(wrapped)
foreach(hooks ${PROJECT_SOURCE_DIR}/core-runtime/data/allocation_hooks.cpp ${nonshared_sources})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${hooks})
    file(READ ${hooks} hooks_text)
    string(REGEX MATCHALL "__wrap_[a-z_0-9]+" names "${hooks_text}")
    list(APPEND wrapped ${names})
endforeach()
list(TRANSFORM wrapped REPLACE "^__wrap_" "--wrap=")
list(JOIN wrapped "," DVMH_WRAP_OPTIONS)

set(version_script ${CMAKE_CURRENT_LIST_DIR}/exports.map)

# Users' executables get the layers as one object, which links in a third of the time. Only its entry points are global,
# as in the shared library, so that our copy of fmt cannot clash with a program's own.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${version_script})
file(STRINGS ${version_script} entry_points REGEX "global:")
string(REGEX MATCHALL "[a-z_]*_\\*?" entry_points "${entry_points}")
list(TRANSFORM entry_points PREPEND --keep-global-symbol=)
set(joined_object ${PROJECT_BINARY_DIR}/generated/dvmh.o)
set(static_runtime ${DVMH_LIB_DIR}/libdvmh.a)
add_custom_command(OUTPUT ${static_runtime}
    COMMAND ${CMAKE_LINKER} -r -T ${CMAKE_CURRENT_LIST_DIR}/runtime.ld --force-group-allocation
            --whole-archive $<TARGET_FILE:dvmh> -o ${joined_object}
    COMMAND ${CMAKE_OBJCOPY} --wildcard ${entry_points} ${joined_object}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${static_runtime}
    COMMAND ${CMAKE_AR} rcs ${static_runtime} ${joined_object}
    DEPENDS dvmh ${CMAKE_CURRENT_LIST_DIR}/runtime.ld
    VERBATIM)
add_custom_target(dvmh_static ALL DEPENDS ${static_runtime})

add_library(dvmh_shared SHARED ${backtrace_object} ${zstd_object})
add_dependencies(dvmh_shared dvmh)
set_target_properties(dvmh_shared PROPERTIES
    OUTPUT_NAME dvmh LIBRARY_OUTPUT_DIRECTORY ${DVMH_LIB_DIR} LINKER_LANGUAGE CXX LINK_DEPENDS ${version_script})
target_link_libraries(dvmh_shared PRIVATE ${layers_in_program} OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
target_link_options(dvmh_shared PRIVATE
    LINKER:${DVMH_WRAP_OPTIONS},--version-script=${version_script},--gc-sections,-z,nodelete)
# Executables export the same symbols.
add_custom_command(TARGET dvmh_shared POST_BUILD
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:dvmh_shared> -DOUTPUT=${DVMH_LIB_DIR}/exports.list
            -P ${CMAKE_CURRENT_LIST_DIR}/list_exports.cmake
    BYPRODUCTS ${DVMH_LIB_DIR}/exports.list
    VERBATIM)

set(staged_headers)
foreach(header IN LISTS runtime_headers)
    cmake_path(GET header FILENAME name)
    add_custom_command(OUTPUT ${DVMH_LIB_DIR}/include/${name}
        COMMAND ${CMAKE_COMMAND} -E copy ${header} ${DVMH_LIB_DIR}/include/${name}
        DEPENDS ${header}
        VERBATIM)
    list(APPEND staged_headers ${DVMH_LIB_DIR}/include/${name})
endforeach()
add_custom_target(dvmh_headers ALL DEPENDS ${staged_headers})

install(TARGETS dvmh_shared dvmh_nonshared DESTINATION lib/dvmh)
install(FILES ${static_runtime} ${DVMH_LIB_DIR}/exports.list DESTINATION lib/dvmh)
install(FILES ${runtime_headers} DESTINATION lib/dvmh/include)
