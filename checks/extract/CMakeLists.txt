firstuse_library(extract CLANG
  SOURCES
    Contents.cpp
    Dlopen.cpp
    DlopenCalls.cpp
    DlopenValues.cpp
    DlopenWalker.cpp
    Extract.cpp
    FlowLayout.cpp
    GccInitialization.cpp
    LibraryBodies.cpp
    LibraryCall.cpp
    LibraryValues.cpp
    Names.cpp
    SfinaeKey.cpp
    SfinaeParameter.cpp
    Shapes.cpp
    Sharing.cpp
    SourceFiles.cpp
    Statics.cpp
    StepBuilder.cpp
    Visibility.cpp
    WalkCalls.cpp
    WalkObjects.cpp
    WalkPlaces.cpp
    WalkScalars.cpp
    WalkStatements.cpp
  USES model)
