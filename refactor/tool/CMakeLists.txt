# `firstuse explain` prints the manual's pages, so they are compiled in.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
set(table "{\"\", \"\"},\n")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  firstuse_embed(${page} pages/${name})
  string(APPEND table "{\"firstuse-${name}\",\n#include \"pages/${name}.inc\"\n},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/Pages.inc CONTENT "@table@" @ONLY)

add_executable(firstuse
  Check.cpp
  Explain.cpp
  Fix.cpp
  GitHubReport.cpp
  Index.cpp
  JsonReport.cpp
  Main.cpp
  Options.cpp
  Progress.cpp
  Report.cpp
  Run.cpp
  SarifReport.cpp
  SourceText.cpp
  Stale.cpp
  TextReport.cpp
  Tidy.cpp)
target_link_libraries(firstuse PRIVATE
  firstuse-analysis firstuse-apply ${FIRSTUSE_CLANG_LIBRARY} LLVM)
# For an LLVM outside the loader's own folders.
set_target_properties(firstuse PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS firstuse)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME firstuse)

add_custom_command(TARGET firstuse POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DTOOL=$<TARGET_FILE:firstuse> -DPAGE=${PROJECT_BINARY_DIR}/firstuse.1
          -P ${PROJECT_SOURCE_DIR}/cmake/WriteManPage.cmake
  BYPRODUCTS ${PROJECT_BINARY_DIR}/firstuse.1 VERBATIM)
install(FILES ${PROJECT_BINARY_DIR}/firstuse.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
