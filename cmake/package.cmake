# `cpack` in the build folder makes a relocatable dvmh-VERSION-linux-ARCH.tar.xz.
set(CPACK_GENERATOR TXZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME dvmh-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
