//===- CommandLine.cpp - Words of a shell command -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/CommandLine.h"
#include "refactor/project/Files.h"
#include "refactor/project/TemporaryFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace firstuse {

constexpr unsigned MaxResponseFiles = 64;
constexpr unsigned QuerySeconds = 30;

Words splitCommand(StringRef Command) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *, 64> Tokens;
  StringRef Program = Command.starts_with("\"")
                          ? Command.drop_front().split('"').first
                          : Command.split(' ').first;
  if (Program.ends_with_insensitive(".exe"))
    cl::TokenizeWindowsCommandLineFull(Command, Saver, Tokens);
  else
    cl::TokenizeGNUCommandLine(Command, Saver, Tokens);
  return Words(Tokens.begin(), Tokens.end());
}

std::vector<SimpleCommand> splitSequence(ArrayRef<std::string> Line,
                                         StringRef Directory) {
  std::vector<SimpleCommand> Commands;
  std::string Current = Directory.str();
  while (!Line.empty()) {
    ArrayRef<std::string> Command = Line.take_until(
        [](StringRef Word) { return Word == "&&" || Word == ";"; });
    Line = Line.drop_front(std::min(Command.size() + 1, Line.size()));
    if (Command.size() == 2 && Command.front() == "cd")
      Current = realPath(Command.back(), Current);
    else if (!Command.empty())
      Commands.push_back({Current, Command});
  }
  return Commands;
}

static Error expand(ArrayRef<std::string> Command, StringRef Directory,
                    unsigned &FilesRead, Words &Result) {
  for (size_t I = 0; I < Command.size(); ++I) {
    StringRef Word = Command[I];
    SmallVector<StringRef, 1> Names;
    if ((Word == "--options-file" || Word == "-optf") && I + 1 < Command.size())
      StringRef(Command[++I]).split(Names, ',');
    else if (Word.consume_front("--options-file=") ||
             Word.consume_front("-optf="))
      Word.split(Names, ',');
    else if (!Word.consume_front("@"))
      Result.push_back(Command[I]);
    else if (!Word.ends_with(".modmap"))
      // CMake's module maps appear during the build, and name only modules
      // that the build's own compiler can read.
      Names.push_back(Word);

    for (StringRef Name : Names) {
      if (++FilesRead > MaxResponseFiles)
        return createStringError("more than " + Twine(MaxResponseFiles) +
                                 " response files; does '" + Name +
                                 "' include itself?");
      Expected<std::string> Text = readText(realPath(Name, Directory));
      if (!Text)
        return Text.takeError();
      if (Error Failure =
              expand(splitCommand(*Text), Directory, FilesRead, Result))
        return Failure;
    }
  }
  return Error::success();
}

Expected<Words> expandResponseFiles(ArrayRef<std::string> Command,
                                    StringRef Directory) {
  Words Result;
  unsigned FilesRead = 0;
  if (Error Failure = expand(Command, Directory, FilesRead, Result))
    return Failure;
  return Result;
}

Expected<ProgramOutput> runToEnd(ArrayRef<std::string> Command,
                                 unsigned Seconds) {
  TemporaryFolder Folder;
  if (Error Failure = Folder.create())
    return Failure;
  std::string Logs[] = {Folder.path() + "/output", Folder.path() + "/errors"};
  std::string Problem;
  int Status = sys::ExecuteAndWait(
      Command.front(), to_vector_of<StringRef>(Command), std::nullopt,
      {StringRef(), StringRef(Logs[0]), StringRef(Logs[1])}, Seconds, 0,
      &Problem);
  if (Status < 0)
    return createStringError("'" + Command.front() + "' failed: " + Problem);
  return ProgramOutput{readTextOrEmpty(Logs[0]), readTextOrEmpty(Logs[1]),
                       Status};
}

Expected<ProgramOutput> runProgram(ArrayRef<std::string> Command) {
  Expected<ProgramOutput> Printed = runToEnd(Command, QuerySeconds);
  if (!Printed || Printed->Status == 0)
    return Printed;
  return createStringError(
      "'" + Command.front() +
      "' failed: " + printable(StringRef(Printed->Errors).split('\n').first));
}

} // namespace firstuse
