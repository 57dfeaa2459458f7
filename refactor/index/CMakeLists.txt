firstuse_library(index
  SOURCES
    Analysis.cpp
    Baseline.cpp
    Blobs.cpp
    Conclusions.cpp
    Configuration.cpp
    Records.cpp
    Shards.cpp
    SharedList.cpp
    Summarize.cpp
  USES config parse rules)
# GNU ld needs the archive before the libraries that it uses.
target_link_libraries(firstuse-index PUBLIC
  ${FIRSTUSE_TIDY_LIBRARY} ${FIRSTUSE_CLANG_LIBRARY} LLVM)
