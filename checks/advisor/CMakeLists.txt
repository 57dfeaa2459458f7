firstuse_library(advisor
  SOURCES
    Advisor.cpp
    Dependencies.cpp
    Effects.cpp
    LateCode.cpp
    Motives.cpp
  USES model)
