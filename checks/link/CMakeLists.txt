firstuse_library(link
  SOURCES
    Binding.cpp
    Emission.cpp
    Layout.cpp
    Program.cpp
    VersionScript.cpp
  USES model)
