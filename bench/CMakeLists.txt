add_executable(link-scale EXCLUDE_FROM_ALL LinkScale.cpp)
target_link_libraries(link-scale PRIVATE firstuse-link LLVM)
