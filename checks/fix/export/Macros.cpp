//===- Macros.cpp - What a project's macros stand for ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/Macros.h"
#include "checks/fix/text/Syntax.h"
#include "checks/model/SourceSuffixes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace firstuse::exporter {

bool saysExport(const Words &All) {
  return hasAny(All, {"dllexport", "__dllexport__", "Q_DECL_EXPORT",
                      "BOOST_SYMBOL_EXPORT"}) ||
         (hasAny(All, {"visibility", "__visibility__"}) &&
          All.count("\"default\""));
}

StringRef directiveText(const Token &Hash) {
  const Token *Last = &Hash;
  while (*Last->Next)
    Last = Last->Next;
  return Hash.File->text().slice(Hash.Offset, Last->End);
}

StringRef includedBy(const Token &Hash) {
  StringRef Name = accessor::headerName(Hash);
  while (Name.consume_front("../") || Name.consume_front("./"))
    continue;
  return Name;
}

/// Whether the macro exports a declaration, and does nothing else.
static bool isExportMacro(StringRef Name, SourceSet &Sources) {
  Words All = expansionOf(Name, Sources);
  // One for tests exports nothing in a release.
  bool IsForTests = llvm::any_of(llvm::split(Name, '_'), [](StringRef Word) {
    return Word.starts_with("TEST") || Word == "AUTOTEST";
  });
  return saysExport(All) && !IsForTests &&
         !hasAny(All,
                 {"deprecated", "__deprecated__", "extern", "inline", "static",
                  "class", "struct", "template", "namespace", "weak", ";"}) &&
         llvm::none_of(Sources.definitionsOf(Name), [](const Token *Macro) {
           return bool(*accessor::macroParameters(Macro));
         });
}

/// How the file of \p Place gets the macro, which \p User uses.
static std::optional<ExportMacro> obtain(StringRef Name, const Token *Place,
                                         const SourceFile &User,
                                         SourceSet &Sources) {
  const std::string &Header = Place->File->path();
  std::optional<ExportMacro> Found;
  for (const Token *Definition : Sources.definitionsOf(Name)) {
    const std::string &Defining = Definition->File->path();
    if (Defining == Header ? Definition->Offset < Place->Offset
                           : Sources.includes(Header, Defining))
      return ExportMacro{Name.str(), ""};
    if (Defining == Header || Sources.includes(Defining, Header))
      continue;
    // The header that uses it may define it too.
    if (Defining == User.path() && !hasSourceSuffix(Defining))
      Found = {Name.str(),
               ("#include \"" + path::filename(Defining) + "\"").str()};
    for (const Token &Next : User.tokens())
      if (StringRef Spelled = includedBy(Next);
          !Spelled.empty() &&
          StringRef(Defining).ends_with(("/" + Spelled).str()))
        Found = ExportMacro{Name.str(), directiveText(Next).str()};
  }
  return Found;
}

std::optional<ExportMacro>
findExportMacro(const Token *Place, StringRef Configured, SourceSet &Sources) {
  // Start from the definitions that say it, and go to those that use them.
  std::vector<StringRef> Macros{"visibility", "__visibility__", "dllexport",
                                "Q_DECL_EXPORT", "BOOST_SYMBOL_EXPORT"};
  for (size_t Next = 0; Next < Macros.size(); ++Next)
    for (const Token *Word : Sources.occurrences(Macros[Next]))
      if (*Word->macro() && !llvm::is_contained(Macros, Word->macro()->Text))
        Macros.push_back(Word->macro()->Text);
  if (!Configured.empty())
    Macros = {Configured};

  std::optional<ExportMacro> Best;
  std::pair<unsigned, unsigned> MostUses;
  StringRef Folder = path::parent_path(Place->File->path());
  for (StringRef Name : Macros) {
    if (Name != Configured && !isExportMacro(Name, Sources))
      continue;
    std::pair<unsigned, unsigned> Uses;
    std::optional<ExportMacro> Usable;
    for (const Token *Word : Sources.occurrences(Name)) {
      if (*Word->Hash || path::parent_path(Word->File->path()) != Folder)
        continue;
      ++(Word->File == Place->File ? Uses.first : Uses.second);
      if (!Usable)
        Usable = obtain(Name, Place, *Word->File, Sources);
    }
    // One that no neighbour uses may be another library's.
    if (Usable && Uses > MostUses) {
      Best = Usable;
      MostUses = Uses;
    }
  }
  return Best || Configured.empty() ? Best : ExportMacro{Configured.str(), ""};
}

} // namespace firstuse::exporter
