firstuse_library(apply
  SOURCES
    CachingAdvisor.cpp
    FixPlan.cpp
    ForcedBranch.cpp
    Mirror.cpp
    OwnCompiler.cpp
    ParseAgain.cpp
    ProjectFrontend.cpp
    Round.cpp
    SurveyJobs.cpp
    SymbolLists.cpp
    VariantFlags.cpp
    Variants.cpp
    Workspace.cpp
    Write.cpp
    WriteYaml.cpp
  USES export index local order)
