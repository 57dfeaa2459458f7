# What is installed besides the binaries, and the Debian package.
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/Firstuse)
configure_package_config_file(cmake/FirstuseConfig.cmake.in FirstuseConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_BINDIR FIRSTUSE_PLUGIN_DIR)
write_basic_package_version_file(FirstuseConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/FirstuseConfig.cmake
              ${PROJECT_BINARY_DIR}/FirstuseConfigVersion.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The firstuse maintainers" CACHE STRING "The package's maintainer")
# Debian requires an address.
if(NOT CPACK_PACKAGE_CONTACT MATCHES "@")
  set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_CONTACT} <nobody@firstuse.invalid>")
endif()
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/debian/Finish.cmake)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "find and fix faults of static initialization in C++")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A whole-program tool and a clang-tidy plugin for C++, CUDA and HIP.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The second has the headers that come with Clang, such as <stddef.h>.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "clang-tidy-${LLVM_VERSION_MAJOR}, libclang-common-${LLVM_VERSION_MAJOR}-dev")
# It reads the link commands of a Ninja build.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ninja-build)
include(CPack)
