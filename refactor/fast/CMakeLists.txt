firstuse_library(fast
  SOURCES
    FastParser.cpp
    LibraryHeaders.cpp
    Preamble.cpp
    ProjectHeaders.cpp
    QuickAction.cpp
    SharedHeader.cpp
    Teams.cpp
    Unfolding.cpp
    Watch.cpp
  USES extract project)
