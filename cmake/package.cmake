# What is installed beside the programs. `cpack` in the build folder makes a relocatable tarball and a Debian package.
include(CMakePackageConfigHelpers)

# Also in the build tree, so that a project can use that in the place of an installed one.
set(package_dir ${PROJECT_BINARY_DIR}/lib/cmake/DVMH)
configure_file(packaging/DVMHConfig.cmake ${package_dir}/DVMHConfig.cmake COPYONLY)
configure_file(packaging/launch ${package_dir}/launch COPYONLY)
write_basic_package_version_file(${package_dir}/DVMHConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${package_dir} DESTINATION lib/cmake USE_SOURCE_PERMISSIONS)

set(manual_page ${PROJECT_BINARY_DIR}/generated/dvm.1)
add_custom_command(TARGET dvm POST_BUILD COMMAND dvm help --man > ${manual_page} BYPRODUCTS ${manual_page} VERBATIM)
install(FILES ${manual_page} DESTINATION share/man/man1)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME dvm)
install(FILES packaging/report.schema.json DESTINATION share/dvmh)
install(FILES README.md DESTINATION share/doc/dvmh)
install(DIRECTORY docs fixtures DESTINATION share/doc/dvmh PATTERN .clang-format EXCLUDE)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME dvmh-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The dvmh project" CACHE STRING "The maintainer that the Debian package names")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(REGEX MATCH "^[0-9]+" gcc_major ${CMAKE_CXX_COMPILER_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:${gcc_major}), gfortran, diffutils")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libopenmpi-dev, openmpi-bin")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Compiles C and Fortran programs with DVMH directives, runs their regions on a GPU or on
CPU threads, and finds the directives that are missing or wrong by comparing the two.")
include(CPack)
