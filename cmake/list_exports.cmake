# Writes the symbols that LIBRARY exports to OUTPUT, as a dynamic list for the linker. Patterns would also match hidden
# symbols, of which gold warns.
execute_process(COMMAND ${NM} --dynamic --defined-only --format=posix ${LIBRARY}
    OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "([^ \n]+) [^\n]*" "    \\1;" symbols "${symbols}")
file(WRITE ${OUTPUT} "{\n${symbols}};\n")
