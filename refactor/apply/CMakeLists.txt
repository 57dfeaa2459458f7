firstuse_library(apply
  SOURCES
    Diff.cpp
    FixPlan.cpp
    ParseAgain.cpp
    ProjectFrontend.cpp
    Round.cpp
    Workspace.cpp
    Write.cpp
    WriteYaml.cpp
  USES export index local)
