file(GLOB cases CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cases
    cases/*/* cases/*/openacc/*)
list(FILTER cases EXCLUDE REGEX "/openacc$")
foreach(case IN LISTS cases)
    add_program_test(case/${case} check_cases.py cases/${case})
endforeach()

add_program_test(cases-on-gpu check_cases.py --device cuda cases/programs cases/faults)
set_tests_properties(cases-on-gpu PROPERTIES TIMEOUT 1800)

add_program_test(random-programs check_random_programs.py 0-39 --quick --jobs 1)
add_program_test(random-openacc-programs check_random_programs.py 1000000-1000023 --quick --jobs 1)

# The label `long` keeps a test out of `./bootstrap test`. These try more seeds than their short forms.
add_program_test(long/random-programs check_random_programs.py 40-399 --quick --jobs 2)
add_program_test(long/random-openacc-programs check_random_programs.py 1000024-1000199 --quick --jobs 2)
add_program_test(long/random_nests test_random_nests.py)
add_program_test(long/random_bodies test_random_bodies.py)
set_property(TEST long/random_nests APPEND PROPERTY ENVIRONMENT NEST_SEEDS=100-399)
set_property(TEST long/random_bodies APPEND PROPERTY ENVIRONMENT "SEEDS=2 3 4")
set_tests_properties(long/random-programs long/random-openacc-programs long/random_nests long/random_bodies
    PROPERTIES LABELS long TIMEOUT 1800)
set_tests_properties(long/random-programs long/random-openacc-programs PROPERTIES PROCESSORS 2)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" topic ${script})
    add_program_test(commands/${topic} ${script})
endforeach()
