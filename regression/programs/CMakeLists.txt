file(GLOB cases CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cases cases/*/*)
foreach(case IN LISTS cases)
    add_program_test(case/${case} check_cases.py cases/${case})
endforeach()

add_program_test(cases-on-gpu check_cases.py --device cuda cases/programs cases/faults)
set_tests_properties(cases-on-gpu PROPERTIES TIMEOUT 1800)

add_program_test(random-programs check_random_programs.py 0-299 --quick --jobs 2)
set_tests_properties(random-programs PROPERTIES PROCESSORS 2 TIMEOUT 1200)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" topic ${script})
    add_program_test(commands/${topic} ${script})
endforeach()
