# The sources of one folder are compiled as one file. Most of the compiler's time goes on the templates and inline
# functions that neighbours share, and it then handles those once.
option(DVMH_UNITY "Compile the sources of each folder together" ON)

# These are compiled alone, since each has a private name that a neighbour has too.
set(compiled_alone
    cli/compiler/option_tables
    compare/engine/instrumentation/used_lanes
    compare/report/json_reader
    compare/tools/fixing/rewrite
    core-runtime/devices/cuda/gang_plan
    core-runtime/distributed/files/fortran_calls core-runtime/distributed/window_hooks
    core-runtime/index/hash
    translator/analysis/data_sharing/atomics
    translator/constructs/planning/lane_loop
    translator/directives/openmp translator/directives/dvmh/c_grammar translator/directives/openacc/clauses
    translator/emit/fortran_host
    translator/fortran/constructs/array_statements
    translator/fortran/lowering/variable_flow
    translator/fortran/source/array_references translator/fortran/source/openmp translator/fortran/source/references)
# This one starts the runtime, and so must not come into `dvm` with its neighbours.
list(APPEND compiled_alone core-runtime/entry/library)

function(compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${DVMH_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        string(REPLACE "${PROJECT_SOURCE_DIR}/" "" path ${source})
        string(REGEX REPLACE "\\.cpp$" "" path ${path})
        cmake_path(GET path PARENT_PATH folder)
        # Every command has a function `help`.
        if(NOT path IN_LIST compiled_alone AND NOT folder STREQUAL cli/commands)
            string(MAKE_C_IDENTIFIER "${folder}" group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
endfunction()
