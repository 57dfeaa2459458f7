firstuse_unittest(project
  SOURCES
    InstalledHeadersTest.cpp
    LinkUnitsTest.cpp
    ParseTest.cpp
    ProjectTest.cpp
    TranslateTest.cpp
    WorkersTest.cpp
  USES project)
target_compile_definitions(project-test PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
