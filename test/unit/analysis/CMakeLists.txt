firstuse_unittest(analysis
  SOURCES
    EffectSetsTest.cpp
    EffectsTest.cpp
    OrderTest.cpp
  USES analysis snippets)
