firstuse_unittest(fast SOURCES TeamsTest.cpp USES fast)
