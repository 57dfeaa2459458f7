firstuse_unittest(project
  SOURCES
    InstalledHeadersTest.cpp
    LinkUnitsTest.cpp
    ProjectTest.cpp
    Scratch.cpp
    TranslateTest.cpp
  USES parse)
target_compile_definitions(project-test PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
