firstuse_library(audit
  SOURCES
    Binary.cpp
    BuiltFiles.cpp
    DebugInfo.cpp
    DoubledRuntimes.cpp
    DuplicatedState.cpp
    FoldFindings.cpp
    Inventory.cpp
    LoaderCache.cpp
    Membership.cpp
    Process.cpp
    ReadElf.cpp
    ReadPe.cpp
    Runtimes.cpp
    SymbolName.cpp
  USES index)
