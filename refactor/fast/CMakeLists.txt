firstuse_library(fast
  SOURCES
    FastParser.cpp
    QuickAction.cpp
    SharedHeader.cpp
    Watch.cpp
  USES extract project)
