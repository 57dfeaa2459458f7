firstuse_library(link PCH llvm
  SOURCES
    Binding.cpp
    Emission.cpp
    Layout.cpp
    LinkOrder.cpp
    Program.cpp
    PublicApi.cpp
    VersionScript.cpp
  USES model)
