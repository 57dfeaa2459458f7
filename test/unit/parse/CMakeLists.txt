firstuse_unittest(parse
  SOURCES ParseTest.cpp PchGroupsTest.cpp WorkersTest.cpp ../project/Scratch.cpp
  USES parse)
target_compile_definitions(parse-test PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
