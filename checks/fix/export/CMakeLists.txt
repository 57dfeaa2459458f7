firstuse_library(export
  SOURCES
    Definition.cpp
    ExportInPlace.cpp
    ExportPlanner.cpp
    FunctionText.cpp
    Home.cpp
    Macros.cpp
    MoveOrders.cpp
    OutlineVariable.cpp
    Outliner.cpp
    Surroundings.cpp
    UnbuiltUsers.cpp
    UnnamedNamespace.cpp
    VariablePlanner.cpp
  USES accessor)
