firstuse_library(extract CLANG
  SOURCES
    Branches.cpp
    Contents.cpp
    Dlopen.cpp
    DlopenCalls.cpp
    DlopenValues.cpp
    DlopenWalker.cpp
    Extract.cpp
    LibraryBodies.cpp
    LibraryCall.cpp
    Names.cpp
    SfinaeKey.cpp
    SfinaeParameter.cpp
    Shapes.cpp
    Sharing.cpp
    SourceFiles.cpp
    Statics.cpp
    StepBuilder.cpp
    Visibility.cpp
    WalkBranches.cpp
    WalkCalls.cpp
    WalkExpressions.cpp
    WalkStatements.cpp
  USES model)
