firstuse_unittest(fix
  SOURCES
    EditTest.cpp
    LocalPlannerTest.cpp
    TokenParserTest.cpp
  USES export local)
