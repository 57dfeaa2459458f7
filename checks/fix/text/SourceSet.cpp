//===- SourceSet.cpp - The raw text of a project --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/text/SourceSet.h"
#include "checks/fix/text/Obstacle.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DJB.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace firstuse::accessor {

static bool isWordByte(char Byte) {
  return llvm::isAlnum(Byte) || Byte == '_' || Byte == '$' ||
         !llvm::isASCII(Byte);
}

static std::vector<std::uint32_t> hashWords(StringRef Text) {
  std::vector<std::uint32_t> Words;
  if (Text.contains("##"))
    Words.push_back(llvm::djbHash("##"));
  Text.consume_front("\xEF\xBB\xBF");
  for (size_t Begin = 0, End = 0; Begin < Text.size(); Begin = ++End) {
    while (End < Text.size() && isWordByte(Text[End]))
      ++End;
    if (End > Begin)
      Words.push_back(llvm::djbHash(Text.slice(Begin, End)));
  }
  llvm::sort(Words);
  return {Words.begin(), std::unique(Words.begin(), Words.end())};
}

void SourceSet::add(const std::string &Path, std::string Text, FileRole Role) {
  auto [Slot, IsNew] = Entries.try_emplace(Path);
  if (!IsNew)
    return;
  Slot->second.Path = Slot->first;
  Slot->second.Role = Role;
  Slot->second.Words = hashWords(Text);
  Slot->second.Text = std::move(Text);
  ByFileName[path::filename(Path)].push_back(Slot->first);
}

const SourceFile *SourceSet::file(StringRef Path) {
  auto Found = Entries.find(Path);
  if (Found == Entries.end())
    return nullptr;
  Entry &Known = Found->second;
  if (!Known.Lexed)
    Known.Lexed = std::make_unique<SourceFile>(Found->first, Known.Text, this);
  return Known.Lexed.get();
}

const Token *SourceSet::tokenAt(const Location &Where) {
  const SourceFile *File = file(Where.File);
  const Token *Found = File ? File->tokenAt(Where.Offset) : nullptr;
  return Found && *Found ? Found : nullptr;
}

std::vector<StringRef> SourceSet::neighboursOf(StringRef Path,
                                               size_t Count) const {
  std::vector<StringRef> Paths;
  auto Below = Entries.lower_bound(Path), Above = Entries.upper_bound(Path);
  while (Paths.size() < Count &&
         (Below != Entries.begin() || Above != Entries.end())) {
    if (Above != Entries.end())
      Paths.emplace_back((Above++)->first);
    if (Below != Entries.begin())
      Paths.emplace_back((--Below)->first);
  }
  return Paths;
}

std::vector<StringRef> SourceSet::filesSpelling(StringRef Word) const {
  std::uint32_t Hash = llvm::djbHash(Word);
  std::vector<StringRef> Paths;
  for (const auto &[Path, Known] : Entries)
    if (llvm::binary_search(Known.Words, Hash))
      Paths.emplace_back(Path);
  return Paths;
}

bool SourceSet::anyContains(StringRef Text,
                            llvm::function_ref<bool(const Token *)> At) {
  for (const auto &[Path, Known] : Entries)
    for (size_t Offset = 0;
         (Offset = StringRef(Known.Text).find(Text, Offset)) != StringRef::npos;
         ++Offset)
      if (const Token *Found = file(Path)->tokenAt(Offset); *Found && At(Found))
        return true;
  return false;
}

const std::vector<const Token *> &SourceSet::occurrences(StringRef Word) {
  auto [Slot, IsNew] = Occurrences.try_emplace(Word);
  if (IsNew)
    for (StringRef Path : filesSpelling(Word))
      for (const Token &Next : file(Path)->tokens())
        if (Next.Text == Word)
          Slot->second.push_back(&Next);
  return Slot->second;
}

std::vector<const Token *> SourceSet::definitionsOf(StringRef Macro) {
  std::vector<const Token *> Names;
  for (const Token *Name : occurrences(Macro))
    if (Name->macro() == Name)
      Names.push_back(Name);
  return Names;
}

std::set<StringRef> SourceSet::pastedParts(StringRef Name) {
  std::set<StringRef> Parts;
  for (const Token *Paste : occurrences("##")) {
    if (Paste->Prev->Prev->is("##"))
      continue;
    const Token *Last = Paste->Next;
    while (Last->Next->is("##"))
      Last = Last->Next->Next;
    StringRef Rest = Name;
    Rest.consume_front(Paste->Prev->Text);
    Rest.consume_back(Last->Text);
    if (!Rest.empty() && Rest != Name)
      Parts.insert(Rest);
  }
  return Parts;
}

/// The search path is not known for a file that no command reads, so this
/// takes every file whose path ends as the directive says.
std::vector<StringRef> SourceSet::resolve(StringRef From,
                                          StringRef Spelled) const {
  llvm::SmallString<256> Beside =
      path::is_absolute(Spelled) ? "" : path::parent_path(From);
  path::append(Beside, Spelled);
  path::remove_dots(Beside, /*remove_dot_dot=*/true);
  if (auto Found = Entries.find(Beside.str()); Found != Entries.end())
    return {Found->first};
  while (Spelled.consume_front("../") || Spelled.consume_front("./"))
    continue;
  std::vector<StringRef> Paths = ByFileName.lookup(path::filename(Spelled));
  llvm::erase_if(Paths, [&](StringRef Path) {
    return !Path.consume_back(Spelled) || !Path.ends_with("/");
  });
  return Paths;
}

/// The files that `#include MACRO` may name. If a flag can define the macro,
/// that is any unbuilt header in the includer's folder or below.
std::vector<StringRef> SourceSet::resolveComputed(StringRef From,
                                                  StringRef Macro) {
  std::vector<StringRef> Paths;
  bool IsFixed = false;
  for (const Token *Name : definitionsOf(Macro))
    if (Name->Next->Kind == TokenKind::String) {
      llvm::append_range(Paths, resolve(From, Name->Next->Text.trim('"')));
      IsFixed |= !Name->File->isConditional(Name->Branch);
    }
  if (IsFixed)
    return Paths;
  for (const auto &[Path, Known] : Entries)
    if (Known.Role == FileRole::Unbuilt && !isMainFileName(Path) &&
        StringRef(Path).starts_with(path::parent_path(From)))
      Paths.emplace_back(Path);
  return Paths;
}

llvm::ArrayRef<SourceSet::Include> SourceSet::includesOf(Entry &Known) {
  if (Known.Includes)
    return *Known.Includes;
  Known.Includes.emplace();
  StringRef Path = Known.Path;
  auto Add = [&](llvm::ArrayRef<StringRef> Files, const Token &Hash) {
    for (StringRef Included : Files)
      Known.Includes->emplace_back(&Entries.find(Included)->second, Hash.End);
  };
  // Tokens take much memory, so a file that is lexed only for this is not kept.
  std::optional<SourceFile> Temporary;
  const SourceFile &File =
      Known.Lexed ? *Known.Lexed : Temporary.emplace(Path.str(), Known.Text);
  for (const Token &Next : File.tokens())
    if (StringRef Spelled = headerName(Next); !Spelled.empty())
      Add(resolve(Path, Spelled), Next);
    else if (Next.Hash == &Next && Next.Next->is("include") &&
             Next.Next->Next->isName())
      Add(resolveComputed(Path, Next.Next->Next->Text), Next);
  return *Known.Includes;
}

bool SourceSet::includes(StringRef From, StringRef Path, unsigned After) {
  auto Found = Entries.find(From), Wanted = Entries.find(Path);
  if (Found == Entries.end() || Wanted == Entries.end())
    return false;
  auto &Reach = Found->second.Reach;
  if (!Reach) {
    Reach.emplace();
    // Later directives come first, so each file gets the last that reaches it.
    auto Pending = includesOf(Found->second).vec();
    while (!Pending.empty()) {
      auto [Next, Offset] = Pending.back();
      Pending.pop_back();
      if (Reach->try_emplace(Next, Offset).second)
        for (const auto &Included : includesOf(*Next))
          Pending.emplace_back(Included.first, Offset);
    }
  }
  return Reach->lookup(&Wanted->second) > After;
}

std::set<StringRef> SourceSet::searchPathOf(StringRef Source) {
  std::set<StringRef> Folders;
  llvm::SetVector<StringRef> Files;
  Files.insert(Source);
  for (size_t Next = 0; Next < Files.size(); ++Next)
    for (const Token &Hash : file(Files[Next])->tokens())
      if (StringRef Spelled = headerName(Hash); !Spelled.empty())
        for (StringRef Path : resolve(Files[Next], Spelled)) {
          if (role(Path) != FileRole::Built)
            Files.insert(Path);
          if (Path.consume_back(Spelled))
            Folders.insert(Path);
        }
  return Folders;
}

void SourceSet::addForced(StringRef Path, StringRef Spelled) {
  for (StringRef Found : resolve("", contains(Path) ? Path : Spelled))
    Forced.emplace(Found);
}

llvm::ArrayRef<StringRef> SourceSet::unbuiltIncluders(StringRef Path) {
  auto &Found = Entries.find(Path)->second.UnbuiltIncluders;
  if (Found)
    return *Found;
  Found.emplace();
  for (const auto &[Other, Known] : Entries)
    if (Known.Role != FileRole::Built && isMainFileName(Other) &&
        includes(Other, Path))
      Found->emplace_back(Other);
  return *Found;
}

bool SourceSet::isGiven(StringRef Unbuilt, StringRef Header) {
  if (role(Unbuilt) != FileRole::Unbuilt)
    return false;
  auto Brings = [&](StringRef From) {
    return From == Header || includes(From, Header);
  };
  return llvm::any_of(Forced, Brings) ||
         llvm::any_of(unbuiltIncluders(Unbuilt), Brings);
}

bool SourceSet::mayBeReadAsC(const Token &Word) {
  auto IsC = [&](StringRef Path) {
    return (Path.ends_with(".c") || Path.ends_with(".m")) &&
           role(Path) != FileRole::Built;
  };
  const std::string &Path = Word.File->path();
  if (Word.File->isCxxOnly(Word.Branch) || isMainFileName(Path))
    return IsC(Path);
  // A header that is plainly C++ only shares its name with the one in C.
  return llvm::none_of(Word.File->tokens(),
                       [&](const Token &Next) {
                         return Next.is("::", "namespace", "class",
                                        "template") &&
                                !Word.File->isConditional(Next.Branch);
                       }) &&
         llvm::any_of(unbuiltIncluders(Path), IsC);
}

std::optional<Refusal> checkEditable(const Location &Where,
                                     SourceSet &Sources) {
  const SourceFile *File = Sources.file(Where.File);
  if (File && !isGenerated(*File))
    return std::nullopt;
  if (!File)
    return refuse(Obstacle::LibraryHeader, std::nullopt);
  return refuse(Obstacle::Generated, Where, path::filename(Where.File));
}

} // namespace firstuse::accessor
