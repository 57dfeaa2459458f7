firstuse_library(apply
  SOURCES
    FixPlan.cpp
    ParseAgain.cpp
    ProjectFrontend.cpp
    Round.cpp
    Workspace.cpp
    Write.cpp
    WriteYaml.cpp
  USES export index local)
