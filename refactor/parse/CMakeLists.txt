firstuse_library(parse PCH clang
  SOURCES
    FastParser.cpp
    Heap.cpp
    Inputs.cpp
    LibraryHeaders.cpp
    Parse.cpp
    PchDeclOrder.cpp
    PchGroups.cpp
    PchValidator.cpp
    Preamble.cpp
    ProjectHeaders.cpp
    QuickAction.cpp
    SharedHeader.cpp
    Workers.cpp
  USES extract project)
