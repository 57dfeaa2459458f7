firstuse_library(cures CLANG
  SOURCES
    AngleList.cpp
    Assertion.cpp
    LoadHelper.cpp
    LocalCure.cpp
    ParsedText.cpp
    PreferLoadedCopy.cpp
    StaticAssert.cpp
    TemplateUses.cpp
  USES extract rewriter)
