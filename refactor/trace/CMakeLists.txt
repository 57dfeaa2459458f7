firstuse_library(trace
  SOURCES
    Events.cpp
    Findings.cpp
    Frames.cpp
    Launch.cpp
  USES audit)

include(CheckSymbolExists)
set(CMAKE_REQUIRED_DEFINITIONS -D_GNU_SOURCE)
check_symbol_exists(_dl_find_object dlfcn.h FIRSTUSE_HAVE_FIND_OBJECT)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 OR NOT FIRSTUSE_HAVE_FIND_OBJECT)
  message(STATUS "Leaving out the probe of 'firstuse trace': it needs x86-64 and glibc 2.35")
  return()
endif()

add_library(firstuse-probe MODULE
  probe/Exports.cpp
  probe/Log.cpp
  probe/Phase.cpp
  probe/Probe.cpp
  probe/StaticTls.cpp
  probe/Stubs.cpp)
target_link_libraries(firstuse-probe PRIVATE firstuse-settings)
# It enters every traced process, so it needs no library but C's.
target_compile_options(firstuse-probe PRIVATE
  -fasynchronous-unwind-tables -fno-sanitize=all -fno-lto)
target_link_options(firstuse-probe PRIVATE
  -fno-sanitize=all -static-libgcc -static-libstdc++ LINKER:--as-needed,--exclude-libs,ALL,-z,now,-z,defs)
set_target_properties(firstuse-probe PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
install(TARGETS firstuse-probe DESTINATION ${FIRSTUSE_PLUGIN_DIR})
