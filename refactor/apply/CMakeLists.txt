# What needs no analysis is apart, so that unit tests link little.
firstuse_library(output
  SOURCES
    Diff.cpp
    Export.cpp
    Write.cpp
  USES project rewriter)

firstuse_library(apply
  SOURCES
    FixPlan.cpp
    ParseAgain.cpp
    Planners.cpp
    ProjectHost.cpp
    Round.cpp
    Workspace.cpp
  USES accessor analysis exporter output)
