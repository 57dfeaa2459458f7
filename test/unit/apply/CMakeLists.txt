firstuse_unittest(apply SOURCES WriteTest.cpp USES apply)
target_compile_definitions(apply-test PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
