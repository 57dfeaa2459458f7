firstuse_unittest(link SOURCES ProgramTest.cpp USES snippets)
