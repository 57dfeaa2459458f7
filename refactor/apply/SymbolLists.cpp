//===- SymbolLists.cpp - Files that name a symbol -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/SymbolLists.h"
#include "refactor/project/Files.h"
#include "refactor/project/LinkSymbols.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace firstuse::accessor;

namespace firstuse {

/// Larger files of unknown kinds are data.
constexpr std::uint64_t MaxSniffedSize = 1 << 20;

bool SymbolLists::read(const std::string &Path) {
  StringRef Name = sys::path::filename(Path), Stem = Name;
  Stem.consume_back(".in");
  std::string Suffix = sys::path::extension(Stem).lower();
  auto IsOneOf = [&](StringRef Suffixes) {
    return is_contained(split(Suffixes, ' '), Suffix);
  };
  auto Keep = [&](std::string Text, Kind Form) {
    All.push_back({"'" + Name.str() + "'", std::move(Text), Form});
    return true;
  };
  if (IsOneOf(".i .swg .swig .sip .pyx .pxd .pxi"))
    return Keep(readTextOrEmpty(Path), Kind::Bindings);
  if (IsOneOf(".s .asm .f .f90 .f95 .f03 .f08"))
    return Keep(readTextOrEmpty(Path), Kind::OtherLanguage);
  if (IsOneOf(".exp .exports .sym .syms .symbols .ld .lds .ldscript"))
    return Keep(readTextOrEmpty(Path), Kind::Exports);

  // The rest tell their kind only by what they say.
  std::uint64_t Size = 0;
  bool MayList =
      IsOneOf(".def .map .ver .vers .version .script .vscript .list .txt ");
  if ((!MayList && !IsOneOf(".py .rs .go")) || Name == "CMakeLists.txt" ||
      sys::fs::file_size(Path, Size) || Size > MaxSniffedSize)
    return false;
  std::string Text = readTextOrEmpty(Path);
  Regex Sign(MayList ? "^[[:space:]]*(EXPORTS|_Z[[:alnum:]_*]+;?[[:space:]]*$)|"
                       "(^|[{;[:space:]])(global|local):"
                     : "in_dll|extern \"C\" [{]|import \"C\"",
             Regex::Newline);
  // A dynamic list has only its braces.
  bool IsBare =
      MayList && !IsOneOf(".def") && StringRef(Text).rtrim().ends_with("};");
  return !StringRef(Text).contains('\0') && (IsBare || Sign.match(Text)) &&
         Keep(std::move(Text), MayList ? Kind::Exports : Kind::OtherLanguage);
}

void SymbolLists::addLinkLine(const LinkUnit &Unit) {
  std::string Line = "the link line of '" + Unit.Name + "'";
  if (!Unit.VersionScript.empty())
    All.push_back({"a version script", Unit.VersionScript, Kind::Exports});
  if (!Unit.NamedSymbols.empty())
    All.push_back({Line, Unit.NamedSymbols, Kind::Exports});
  if (Unit.ExportsData && Unit.Kind == UnitKind::Program)
    All.push_back({Line, "", Kind::AllData});
}

void SymbolLists::addMacrosOf(const CompileJob &Job) {
  std::string Values;
  for (StringRef Flag : Job.Arguments)
    if (Flag.starts_with("-D"))
      Values += Flag.split('=').second.str() + "\n";
  All.push_back(
      {"the command for '" + sys::path::filename(Job.File).str() + "'",
       std::move(Values), Kind::Bindings});
}

bool SymbolLists::addBinary(StringRef Path) {
  LinkSymbols Symbols(Path);
  std::string Needed;
  ItaniumPartialDemangler Demangler;
  for (StringRef Name : Symbols.Undefined) {
    // A library calls so many functions that one would be named like a
    // variable.
    std::string Mangled = Name.str();
    if (!Symbols.Defined.contains(Name) &&
        (Demangler.partialDemangle(Mangled.c_str()) || !Demangler.isFunction()))
      Needed += Mangled + "\n";
  }
  All.push_back({"'" + sys::path::filename(Path).str() + "'", std::move(Needed),
                 Kind::OtherLanguage});
  return !Symbols.HasIntermediateCode;
}

static bool isWordByte(char Byte) { return isAlnum(Byte) || Byte == '_'; }

static bool hasWord(StringRef Text, StringRef Word) {
  for (size_t At = 0; (At = Text.find(Word, At)) != StringRef::npos; ++At)
    if ((At == 0 || !isWordByte(Text[At - 1])) &&
        Text.substr(At + Word.size()).take_while(isWordByte).empty())
      return true;
  return false;
}

/// Whether a glob matches the variable's name, but not that of an accessor.
static bool matchesOnlyVariable(StringRef Script, const Entity &Subject) {
  SmallVector<StringRef> Words;
  SplitString(Script, Words, " \t\r\n;{}\"");
  std::string Mangled = "_Z" + utostr(Subject.Name.size()) + Subject.Name + "v";
  return any_of(Words, [&](StringRef Word) {
    if (!Word.contains('*'))
      return false;
    auto Glob = expectedToOptional(GlobPattern::create(Word));
    return Glob && Glob->match(Subject.LinkName) &&
           !Glob->match(Subject.Scope.empty() ? Mangled
                                              : Subject.LinkName + "()");
  });
}

bool SymbolLists::names(const List &File, const Entity &Subject) {
  StringRef Text = File.Text;
  if (File.Form == Kind::Bindings) {
    // SWIG wraps every variable of a header that it includes.
    auto IsWrapped = [&](const Declaration &Written) {
      StringRef Header = sys::path::filename(Written.Name.File);
      return Written.InHeader && any_of(split(Text, '\n'), [&](StringRef Line) {
               return Line.ltrim().starts_with("%include") &&
                      hasWord(Line, Header);
             });
    };
    return !Subject.has(Trait::Private) &&
           (!Subject.has(Trait::Internal) ||
            Subject.Declarations.front().InHeader) &&
           (hasWord(Text, Subject.Name) ||
            any_of(Subject.Declarations, IsWrapped));
  }
  if (Subject.LinkName.empty())
    return false;
  if (File.Form == Kind::AllData)
    return true;
  // As Itanium's ABI and Microsoft's mangle it, and as it is written.
  return Text.contains(utostr(Subject.Name.size()) + Subject.Name) ||
         Text.contains("?" + Subject.Name + "@") ||
         hasWord(Text, Subject.LinkName) ||
         (Subject.Scope.empty() && hasWord(Text, "_" + Subject.Name)) ||
         (File.Form == Kind::Exports && matchesOnlyVariable(Text, Subject));
}

std::optional<Refusal> SymbolLists::check(const Entity &Subject) const {
  for (const List &File : All)
    if (names(File, Subject))
      return refuse(Obstacle::ListedElsewhere, std::nullopt, File.Description);
  return std::nullopt;
}

} // namespace firstuse
