cmake_minimum_required(VERSION 3.20)
project(gated LANGUAGES C Fortran)
find_package(DVMH 0.1 REQUIRED)
enable_testing()

dvmh_add_library(rod STATIC rod.c)
dvmh_add_executable(heat heat.c)
target_link_libraries(heat PRIVATE rod)
dvmh_add_compare_test(heat-gate heat ARGS 3)

dvmh_add_executable(cool cool.F90)
dvmh_add_compare_test(cool-gate cool OPTIONS --require-all)
