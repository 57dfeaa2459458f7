add_library(firstuse-snippets STATIC Snippets.cpp)
target_link_libraries(firstuse-snippets PUBLIC firstuse-settings firstuse-extract firstuse-link)
firstuse_unittest(extract SOURCES ExtractTest.cpp USES snippets)
