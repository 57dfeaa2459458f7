firstuse_library(safety
  SOURCES
    Advisor.cpp
    Dependencies.cpp
    FixGoals.cpp
    LateCode.cpp
    Process.cpp
    VisibleEffects.cpp
    VisibleEffectsAtExit.cpp
    VisibleEffectsOfInputs.cpp
  USES rules)
