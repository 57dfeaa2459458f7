firstuse_library(project PCH llvm
  SOURCES
    BazelLinks.cpp
    BuildFolder.cpp
    BuildTree.cpp
    CommandLine.cpp
    Database.cpp
    Exclusions.cpp
    Files.cpp
    GuessUnits.cpp
    InstalledHeaders.cpp
    JobBuilder.cpp
    LinkStep.cpp
    LinkSymbols.cpp
    LinkUnits.cpp
    LoadProject.cpp
    MakefileLinks.cpp
    NinjaRecords.cpp
    Project.cpp
    TemporaryFolder.cpp
    WrapperScripts.cpp
    flags/Compilation.cpp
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
