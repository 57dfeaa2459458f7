firstuse_library(parse
  SOURCES
    FastParser.cpp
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
    TypeTables.cpp
    Workers.cpp
  USES extract project)
set_source_files_properties(TypeTables.cpp PROPERTIES COMPILE_OPTIONS -fno-access-control)
