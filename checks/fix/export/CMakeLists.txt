firstuse_library(export
  SOURCES
    Definition.cpp
    ExportInPlace.cpp
    ExportPlanner.cpp
    FunctionText.cpp
    Home.cpp
    Macros.cpp
    Outliner.cpp
    Surroundings.cpp
    UnbuiltUsers.cpp
    UnnamedNamespace.cpp
  USES accessor)
