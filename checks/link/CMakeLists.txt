firstuse_library(link
  SOURCES
    Binding.cpp
    Emission.cpp
    Layout.cpp
    LinkOrder.cpp
    Program.cpp
    VersionScript.cpp
  USES model)
