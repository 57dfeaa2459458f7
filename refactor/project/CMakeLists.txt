firstuse_library(project
  SOURCES
    BuildFolder.cpp
    CommandLine.cpp
    Database.cpp
    Files.cpp
    GuessUnits.cpp
    InstalledHeaders.cpp
    LinkStep.cpp
    LinkUnits.cpp
    MakefileLinks.cpp
    NinjaLinks.cpp
    Project.cpp
    flags/Compiler.cpp
    flags/Flags.cpp
    flags/Nvcc.cpp
    flags/OwnCommand.cpp
    flags/Toolkits.cpp
    flags/Translate.cpp)

# Headers that let Clang read code that is written for other compilers.
file(GLOB_RECURSE shims RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS shims/*.h)
foreach(shim IN LISTS shims)
  configure_file(${shim} ${PROJECT_BINARY_DIR}/${FIRSTUSE_PLUGIN_DIR}/${shim} COPYONLY)
endforeach()
install(DIRECTORY shims DESTINATION ${FIRSTUSE_PLUGIN_DIR} FILES_MATCHING PATTERN *.h)
