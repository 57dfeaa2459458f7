firstuse_library(order
  SOURCES
    FirstCall.cpp
    OrderPlanner.cpp
  USES export)
