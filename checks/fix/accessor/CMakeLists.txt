firstuse_library(accessor CLANG
  SOURCES
    AccessorObjectText.cpp
    AccessorPlanner.cpp
    AccessorText.cpp
    DescribeDeclaration.cpp
    DescribeType.cpp
    EditBuffer.cpp
    ExamineAssumptions.cpp
    ExamineDeclarations.cpp
    ExamineLoops.cpp
    ExamineSkipped.cpp
    ExamineTypes.cpp
    Examiner.cpp
    FileUses.cpp
    Lookup.cpp
    LoopBindings.cpp
    LoopWork.cpp
    Loops.cpp
    MacroLog.cpp
    Mentions.cpp
    Places.cpp
    ProgramUses.cpp
    Statement.cpp
    Unparsed.cpp
    UseContext.cpp
    Writer.cpp
  USES extract safety text)
