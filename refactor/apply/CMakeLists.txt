firstuse_library(apply
  SOURCES
    Diff.cpp
    FixPlan.cpp
    ParseAgain.cpp
    Planners.cpp
    ProjectHost.cpp
    Round.cpp
    Workspace.cpp
    Write.cpp
    WriteYaml.cpp
  USES export index local)
