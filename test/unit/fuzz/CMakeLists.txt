firstuse_unittest(fuzz SOURCES FuzzTest.cpp USES trace)
target_compile_definitions(fuzz-test PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
firstuse_unittest(fuzz-tokens SOURCES TokensTest.cpp USES export)
