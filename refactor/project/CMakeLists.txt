firstuse_library(project
  SOURCES
    BuildFolder.cpp
    CMakeLinks.cpp
    CommandLine.cpp
    Compiler.cpp
    Database.cpp
    Files.cpp
    Flags.cpp
    GuessUnits.cpp
    Inputs.cpp
    InstalledHeaders.cpp
    LinkStep.cpp
    LinkUnits.cpp
    NinjaLinks.cpp
    Nvcc.cpp
    Parse.cpp
    Project.cpp
    Toolkits.cpp
    Translate.cpp
    TypeTables.cpp
    Workers.cpp)
set_source_files_properties(TypeTables.cpp PROPERTIES COMPILE_OPTIONS -fno-access-control)

# Headers that let Clang read code that is written for other compilers.
file(GLOB_RECURSE shims RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS shims/*.h)
foreach(shim IN LISTS shims)
  configure_file(${shim} ${PROJECT_BINARY_DIR}/${FIRSTUSE_PLUGIN_DIR}/${shim} COPYONLY)
endforeach()
install(DIRECTORY shims DESTINATION ${FIRSTUSE_PLUGIN_DIR} FILES_MATCHING PATTERN *.h)
