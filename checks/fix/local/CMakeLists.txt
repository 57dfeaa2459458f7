firstuse_library(local PCH clang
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
