# `firstuse explain` and SARIF print the manual's pages, so they are compiled in.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
set(table "{\"\", \"\"},\n")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  firstuse_embed(${page} pages/${name})
  string(APPEND table "{\"firstuse-${name}\",\n#include \"pages/${name}.inc\"\n},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/Pages.inc CONTENT "@table@" @ONLY)

firstuse_embed(${CMAKE_CURRENT_SOURCE_DIR}/report.css ReportStyle)

firstuse_library(report
  SOURCES
    GitHubReport.cpp
    GitLabReport.cpp
    Groups.cpp
    HtmlGraph.cpp
    HtmlReport.cpp
    JsonReport.cpp
    Pages.cpp
    Report.cpp
    SarifReport.cpp
    SourceText.cpp
    TextReport.cpp
  USES index text)
