firstuse_unittest(fix SOURCES EditTest.cpp LocalPlannerTest.cpp USES local)
