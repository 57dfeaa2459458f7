firstuse_unittest(model
  SOURCES
    CatalogueTest.cpp
    ProgramTest.cpp
    TimelineTest.cpp
  USES analysis)
