firstuse_library(safety
  SOURCES
    Advisor.cpp
    Dependencies.cpp
    FixGoals.cpp
    LateCode.cpp
    VisibleEffects.cpp
  USES rules)
