firstuse_library(safety
  SOURCES
    Advisor.cpp
    Dependencies.cpp
    Effects.cpp
    FixGoals.cpp
    LateCode.cpp
  USES rules)
