//===- NinjaLinks.cpp - Link commands from build.ninja --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ninja itself is not asked, since it may regenerate the build.
//
//===----------------------------------------------------------------------===//

#include "refactor/project/Files.h"
#include "refactor/project/LinkStep.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {
namespace {

using Variables = StringMap<std::string>;
using Lookup = function_ref<std::string(StringRef)>;

class NinjaReader {
public:
  NinjaReader(StringRef BuildFolder, std::vector<LinkStep> &Steps)
      : BuildFolder(BuildFolder), Steps(Steps) {}

  void readFile(StringRef Name, Variables &Scope);

private:
  void readEdge(StringRef Line, const Variables &Own, const Variables &Scope);

  StringRef BuildFolder;
  std::vector<LinkStep> &Steps;
  /// The variables of a rule are expanded for each edge.
  StringMap<Variables> Rules;
  StringSet<> Seen;
};

} // namespace

/// Bounds what variables that double each other can grow to.
constexpr size_t MaxValueSize = size_t(1) << 24;

/// Takes one line off \p Text, and joins those that end in "$" to it.
static std::string takeLine(StringRef &Text) {
  std::string Line;
  while (true) {
    auto [Part, Rest] = Text.split('\n');
    Text = Rest;
    Part = Part.rtrim('\r');
    bool IsComment = Line.empty() && Part.ltrim().starts_with("#");
    if (IsComment || (Part.size() - Part.rtrim('$').size()) % 2 == 0)
      return Line += Part;
    Line += Part.drop_back();
    Text = Text.ltrim(' ');
  }
}

/// Takes text off \p Text up to one of \p Stops, and expands it.
static std::string expand(StringRef &Text, StringRef Stops, Lookup ValueOf) {
  std::string Result;
  while (!Text.empty() && !Stops.contains(Text.front())) {
    bool IsEscape = Text.consume_front("$");
    StringRef Name;
    if (IsEscape && Text.consume_front("{")) {
      std::tie(Name, Text) = Text.split('}');
    } else if (IsEscape) {
      Name = Text.take_while(
          [](char C) { return isAlnum(C) || C == '_' || C == '-'; });
      Text = Text.drop_front(Name.size());
    }
    if (Name.empty()) {
      Result += Text.take_front();
      Text = Text.substr(1);
    } else if (Result.size() < MaxValueSize) {
      Result += ValueOf(Name);
    }
  }
  return Result;
}

static std::string expand(StringRef Text, Lookup ValueOf) {
  return expand(Text, "", ValueOf);
}

/// Takes paths off \p Text, up to a ':' or '|'.
static Words takePaths(StringRef &Text, Lookup ValueOf) {
  Words Paths;
  while (!(Text = Text.ltrim(' ')).empty() && Text[0] != ':' && Text[0] != '|')
    Paths.push_back(expand(Text, " :|", ValueOf));
  return Paths;
}

static std::string quoteForShell(const Words &Paths) {
  std::string Result;
  for (StringRef Path : Paths) {
    if (!Result.empty())
      Result += ' ';
    for (char C : Path) {
      if (StringRef(" \"'\\").contains(C))
        Result += '\\';
      Result += C;
    }
  }
  return Result;
}

void NinjaReader::readEdge(StringRef Line, const Variables &Own,
                           const Variables &Scope) {
  auto InScope = [&](StringRef Name) { return Scope.lookup(Name); };
  Words Outputs = takePaths(Line, InScope);
  if (Line.consume_front("|"))
    takePaths(Line, InScope);
  Line.consume_front(":");
  Words Inputs = takePaths(Line, InScope);
  auto Rule = Inputs.empty() ? Rules.end() : Rules.find(Inputs.front());
  if (Rule == Rules.end() || none_of(Inputs, isObjectName))
    return;
  Inputs.erase(Inputs.begin());

  auto InEdge = [&](StringRef Name) {
    if (Name == "in" || Name == "in_newline")
      return quoteForShell(Inputs);
    if (Name == "out")
      return quoteForShell(Outputs);
    auto Found = Own.find(Name);
    return Found == Own.end() ? InScope(Name) : expand(Found->second, InScope);
  };
  auto InRule = [&](StringRef Name) {
    auto Found = Rule->second.find(Name);
    return Found == Rule->second.end() || Own.count(Name)
               ? InEdge(Name)
               : expand(Found->second, InEdge);
  };
  std::string Command = expand(Rule->second.lookup("command"), InRule);
  // The response file exists only while the command runs.
  if (std::string File = InRule("rspfile"); !File.empty())
    if (size_t At = Command.find("@" + File); At != std::string::npos)
      Command.replace(At, File.size() + 1, InRule("rspfile_content"));

  std::optional<LinkStep> Step = readLinkCommand(Command, BuildFolder);
  if (!Step)
    return;
  if (Rule->first().contains("_MODULE_LIBRARY_LINKER_"))
    Step->Unit.Is = LinkUnit::Kind::Module;
  else if (Rule->first().contains("_SHARED_LIBRARY_LINKER_"))
    Step->Unit.Is = LinkUnit::Kind::SharedLibrary;
  Steps.push_back(std::move(*Step));
}

void NinjaReader::readFile(StringRef Name, Variables &Scope) {
  std::string Path = realPath(Name, BuildFolder);
  if (!Seen.insert(Path).second)
    return;
  auto InScope = [&](StringRef Variable) { return Scope.lookup(Variable); };
  std::string Contents = readTextOrEmpty(Path);
  for (StringRef Text = Contents; !Text.empty();) {
    std::string Storage = takeLine(Text);
    Variables Own;
    while (Text.starts_with(" ")) {
      std::string Binding = takeLine(Text);
      auto [Key, Value] = StringRef(Binding).split('=');
      Own[Key.trim()] = Value.ltrim();
    }

    StringRef Line = Storage;
    if (Line.consume_front("build ")) {
      readEdge(Line, Own, Scope);
    } else if (Line.consume_front("rule ")) {
      Rules[Line.trim()] = std::move(Own);
    } else if (Line.consume_front("include ")) {
      readFile(expand(Line.trim(), InScope), Scope);
    } else if (Line.consume_front("subninja ")) {
      Variables Inner = Scope;
      readFile(expand(Line.trim(), InScope), Inner);
    } else if (!Line.starts_with("#") && Line.contains('=')) {
      auto [Key, Value] = Line.split('=');
      std::string Expanded = expand(Value.ltrim(), InScope);
      Scope[Key.trim()] = std::move(Expanded);
    }
  }
}

std::vector<LinkStep> readNinjaLinks(StringRef BuildFolder) {
  // CMake's multi-config generator adds build-CONFIG.ninja.
  Words Files;
  for (const std::string &Path : filesIn(BuildFolder))
    if (sys::path::filename(Path).starts_with("build-") &&
        sys::path::extension(Path) == ".ninja")
      Files.push_back(Path);
  if (Files.empty())
    Files = {"build.ninja"};

  std::vector<LinkStep> Steps;
  for (StringRef File : Files) {
    Variables Scope;
    NinjaReader(BuildFolder, Steps).readFile(File, Scope);
  }
  return Steps;
}

} // namespace firstuse
