# The product is built in layers. Each is one folder and one target, and may include only the layers that it uses.
find_program(Python3_EXECUTABLE python3 HINTS /usr/bin) # The tests need the modules of the system's own Python.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# add_layer(TARGET OBJECT|STATIC FOLDER [USES TARGET...] [APART SOURCE...])
# The target gets all sources under the folder but those set apart. As a layer can only use one that exists already,
# layers form no cycle.
function(add_layer target kind folder)
    cmake_parse_arguments(PARSE_ARGV 3 layer "" "" "USES;APART")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(REMOVE_ITEM sources ${layer_APART} "")
    add_library(${target} ${kind} ${sources})
    compile_by_folder(${target})
    target_link_libraries(${target} PUBLIC dvm_common ${layer_USES})

    set(visible ${folder})
    foreach(lower IN LISTS layer_USES)
        get_target_property(folders ${lower} DVM_VISIBLE_FOLDERS)
        list(APPEND visible ${folders})
    endforeach()
    list(REMOVE_DUPLICATES visible)
    set_target_properties(${target} PROPERTIES DVM_VISIBLE_FOLDERS "${visible}")
    list(JOIN visible "," description)
    set_property(GLOBAL APPEND PROPERTY DVM_LAYERS ${description})
endfunction()

# Makes the target fail to build if an #include goes against the layers, or closes a cycle of folders.
function(check_layers_before target)
    get_property(layers GLOBAL PROPERTY DVM_LAYERS)
    set(patterns ${layers})
    list(TRANSFORM patterns REPLACE ",.*" "/*")
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
    set(script ${PROJECT_SOURCE_DIR}/cmake/check_layers.py)
    add_custom_command(OUTPUT layers.checked
        COMMAND Python3::Interpreter -B ${script} ${PROJECT_SOURCE_DIR} ${layers}
        COMMAND ${CMAKE_COMMAND} -E touch layers.checked
        DEPENDS ${script} ${files}
        COMMENT "Checking the layers"
        VERBATIM)
    add_custom_target(check_layers DEPENDS layers.checked)
    add_dependencies(${target} check_layers)
endfunction()
