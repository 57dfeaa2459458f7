add_executable(firstuse
  Audit.cpp
  Check.cpp
  Console.cpp
  Explain.cpp
  Fix.cpp
  Index.cpp
  Inspection.cpp
  Main.cpp
  Options.cpp
  Run.cpp
  Stale.cpp
  Tidy.cpp
  Trace.cpp)
find_package(Threads REQUIRED)
target_link_libraries(firstuse PRIVATE firstuse-apply firstuse-audit firstuse-report firstuse-trace
  ${FIRSTUSE_CLANG_LIBRARY} LLVM Threads::Threads)
firstuse_use_pch(firstuse model)
# As the precompiled header is compiled.
set_target_properties(firstuse PROPERTIES COMPILE_OPTIONS -fPIC POSITION_INDEPENDENT_CODE OFF)
# Debian also puts LLVM's libraries in the loader's own folders, and forbids a search path.
if(NOT LLVM_INSTALL_PREFIX MATCHES "^/usr/lib/llvm-")
  set_target_properties(firstuse PROPERTIES INSTALL_RPATH "${LLVM_LIBRARY_DIRS}")
endif()
install(TARGETS firstuse)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME firstuse)

add_custom_command(TARGET firstuse POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DTOOL=$<TARGET_FILE:firstuse> -DPAGE=${PROJECT_BINARY_DIR}/firstuse.1
          -P ${PROJECT_SOURCE_DIR}/cmake/WriteManPage.cmake
  BYPRODUCTS ${PROJECT_BINARY_DIR}/firstuse.1 VERBATIM)
install(FILES ${PROJECT_BINARY_DIR}/firstuse.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
