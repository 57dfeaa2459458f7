firstuse_library(text
  SOURCES
    Conditionals.cpp
    Diff.cpp
    Edit.cpp
    Format.cpp
    Obstacle.cpp
    Planner.cpp
    SourceFile.cpp
    SourceSet.cpp
    Syntax.cpp
  USES model)
