firstuse_library(rules
  SOURCES
    Checks.cpp
    DeviceCallAtExit.cpp
    DeviceCallAtLoad.cpp
    DuplicatedState.cpp
    DuplicatedStateCure.cpp
    DuplicatedStateEvidence.cpp
    DuplicatedStateHome.cpp
    DuplicatedStateMessage.cpp
    DuplicatedStateVariable.cpp
    ExitOrder.cpp
    GlobalContainer.cpp
    InitOrder.cpp
    Rule.cpp
    RuntimeReload.cpp
    SfinaeSingletonKey.cpp
  USES analysis)
