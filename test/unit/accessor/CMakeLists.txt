firstuse_unittest(accessor SOURCES EditTest.cpp USES rewriter)
