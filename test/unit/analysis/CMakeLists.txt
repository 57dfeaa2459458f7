firstuse_unittest(analysis
  SOURCES
    EffectSetsTest.cpp
    EffectsTest.cpp
    OrderTest.cpp
    ScheduleTest.cpp
  USES analysis snippets)
