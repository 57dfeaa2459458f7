firstuse_library(analysis
  SOURCES
    DlopenEvaluator.cpp
    DlopenSearch.cpp
    FlowGraph.cpp
    Order.cpp
    OrderAtExit.cpp
    Paths.cpp
    Reach.cpp
    Timeline.cpp
  USES link)
