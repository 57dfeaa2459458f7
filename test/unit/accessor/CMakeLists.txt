firstuse_unittest(accessor SOURCES EditTest.cpp LocalPlannerTest.cpp USES accessor)
