firstuse_library(binary
  SOURCES
    Binary.cpp
    Crowds.cpp
    DebugInfo.cpp
    DoubledRuntimes.cpp
    DuplicatedState.cpp
    Inventory.cpp
    LoaderCache.cpp
    Process.cpp
    ReadElf.cpp
    ReadPe.cpp
    Runtimes.cpp
    SymbolName.cpp
  USES model project report)
