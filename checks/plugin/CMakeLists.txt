# It links no LLVM library: the clang-tidy that loads it has them all.
add_library(firstuse-plugin MODULE FileFixer.cpp Module.cpp TidyPreferences.cpp UnitAnalysis.cpp)
target_link_libraries(firstuse-plugin PRIVATE firstuse-accessor firstuse-config firstuse-local)
set_target_properties(firstuse-plugin PROPERTIES PREFIX "" SUFFIX .so DEFINE_SYMBOL "")
firstuse_use_pch(firstuse-plugin clang)
# Lazy binding lets it load into another version far enough to say what is wrong.
target_link_options(firstuse-plugin PRIVATE LINKER:-z,lazy)
install(TARGETS firstuse-plugin LIBRARY DESTINATION ${FIRSTUSE_PLUGIN_DIR})
