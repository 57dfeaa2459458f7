# What reads the AST is apart, so that the rest builds without Clang's headers.
firstuse_library(rewriter
  SOURCES
    AccessorPlanner.cpp
    Census.cpp
    Draft.cpp
    Edit.cpp
    ExamineDeclarations.cpp
    ExamineSkipped.cpp
    Examiner.cpp
    Format.cpp
    Lookup.cpp
    Obstacle.cpp
    Planner.cpp
    Shape.cpp
    ShapeObject.cpp
    SourceFile.cpp
    SourceSet.cpp
    Statement.cpp
    Syntax.cpp
    Unparsed.cpp
    Writer.cpp)

firstuse_library(accessor CLANG
  SOURCES
    DescribeDeclaration.cpp
    DescribeType.cpp
    FileFixer.cpp
    LocalPlanner.cpp
    MacroLog.cpp
    Mentions.cpp
    Places.cpp
    Survey.cpp
    UseContext.cpp
  USES cures extract rewriter)
