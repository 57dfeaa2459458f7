firstuse_library(local CLANG
  SOURCES
    AngleList.cpp
    Assertion.cpp
    Constant.cpp
    LoadHelper.cpp
    LocalCure.cpp
    LocalPlanner.cpp
    ParsedText.cpp
    PreferLoadedCopy.cpp
    StaticAssert.cpp
    TemplateUses.cpp
  USES extract text)
