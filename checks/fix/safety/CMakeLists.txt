firstuse_library(safety
  SOURCES
    Advisor.cpp
    AdvisorAtExit.cpp
    Dependencies.cpp
    EarlierBuilds.cpp
    FixGoals.cpp
    LateCode.cpp
    Process.cpp
    VisibleEffects.cpp
    VisibleEffectsAtExit.cpp
    VisibleEffectsOfDeferral.cpp
    VisibleEffectsOfDestructor.cpp
    VisibleEffectsOfInputs.cpp
  USES rules)
