//===- RuntimeReload.cpp - A second copy of a device runtime --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/DlopenSearch.h"
#include "checks/analysis/Paths.h"
#include "checks/model/Catalogue.h"
#include "checks/model/SourceSuffixes.h"
#include "checks/rules/Rule.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {

static std::string show(StringRef Path) {
  std::string Shown;
  for (char Next : Path)
    if (Next != UnknownText)
      Shown += Next;
    else if (!StringRef(Shown).ends_with("..."))
      Shown += "...";
  return quote(Shown);
}

static void describe(Finding &Fault, const Program &Whole,
                     const OpenCall &Call) {
  const BlindLoad &First = Call.Blind.front();
  Fault.Message = Whole.name(Call.Loader) + " opens " + show(First.Path) +
                  " without preferring the copy that is already loaded, so the "
                  "process can hold two";
  for (const BlindLoad &Load : Call.Blind) {
    Fault.Path.push_back(
        {Load.Written,
         show(Load.Path) +
             (Load.Name.HasFolder
                  ? " is a path, which matches no copy in another folder"
                  : " is not a SONAME, so it matches no copy that was "
                    "linked")});
    for (const auto &[Where, Callee] : Load.Calls)
      Fault.Path.push_back(
          {Where, "the name is passed to " + quote(Whole.name(Callee))});
  }
}

/// Whether a fix can compare names with this one, letter for letter.
static bool isExact(StringRef Path) {
  return !Path.contains(UnknownText) &&
         Path.find_first_of("?*$@\\") == StringRef::npos;
}

static std::optional<Refusal> findObstacle(const OpenCall &Call) {
  if (Call.Overrides.count("") &&
      any_of(Call.Blind, [&](const BlindLoad &Load) {
        return !all_of(Call.Paths.at(Load.Name.Stem), isExact);
      }))
    return Refusal{"the call also opens a path from an environment variable "
                   "whose name is unknown, and that must stay first",
                   "open the user's path in a call of its own", std::nullopt};
  for (const BlindLoad &Load : Call.Blind)
    if (Load.Name.IsRenamed)
      return Refusal{"the call asks for one particular renamed copy",
                     "look for any loaded copy with dl_iterate_phdr first",
                     Load.Written};
  return std::nullopt;
}

using RuntimeTest = function_ref<bool(const std::string &Stem)>;

/// The fixes in one file share a helper, so one request serves all \p Calls.
static LoadedCopyFix fixFor(ArrayRef<const OpenCall *> Calls,
                            RuntimeTest IsRuntime) {
  bool OpensInput = false, OpensOthers = false;
  std::set<std::string> Overrides, Paths, Libraries;
  for (const OpenCall *Call : Calls) {
    OpensInput |= Call->OpensInput;
    OpensOthers |= !all_of(Call->Stems, IsRuntime);
    Overrides.insert(Call->Overrides.begin(), Call->Overrides.end());
  }
  Overrides.erase("");
  if (OpensInput || OpensOthers)
    for (const OpenCall *Call : Calls)
      for (const BlindLoad &Load : Call->Blind)
        for (const std::string &Path : Call->Paths.at(Load.Name.Stem)) {
          // A path that the user gives may name the same library, and must
          // stay.
          if (OpensInput && isExact(Path))
            Paths.insert(Path);
          else
            Libraries.insert("lib" + Load.Name.Stem + ".so");
        }
  LoadedCopyFix Fix;
  append_range(Fix.Overrides, Overrides);
  append_range(Fix.Paths, Paths);
  append_range(Fix.Libraries, Libraries);
  return Fix;
}

/// The end of the file's path, as far as it tells it from the others that open
/// libraries. Empty for a source that is known to be the only one.
static std::string labelOf(StringRef File,
                           const std::map<Location, OpenCall> &Calls,
                           bool IsPartial) {
  auto Bare = [](StringRef Path) {
    return Path.drop_back(sys::path::extension(Path).size());
  };
  bool IsAlone = !IsPartial && hasSourceSuffix(File);
  StringRef Own = Bare(File), Label = sys::path::filename(Own);
  std::string Suffix;
  for (const Location &Where : make_first_range(Calls)) {
    StringRef Other = Bare(Where.File);
    IsAlone &= Where.File == File;
    if (Other == Own && Where.File != File)
      Suffix = sys::path::extension(File);
    while (Other != Own && Label != Own && Other.ends_with(("/" + Label).str()))
      Label = Own.substr(Own.drop_back(Label.size() + 1).rfind('/') + 1);
  }
  std::string Words = Label.str() + Suffix;
  std::replace_if(
      Words.begin(), Words.end(),
      [](char Next) { return Next == '/' || Next == '.'; }, '_');
  return IsAlone ? "" : Words;
}

void checkRuntimeReload(RuleContext &Context) {
  std::map<Location, OpenCall> Calls = findOpenCalls(Context.Effects);
  if (Calls.empty())
    return;
  Settings None;
  Catalogue Known(None);
  auto IsRuntime = [&](const std::string &Stem, StringRef File) {
    const NameSet &Extra = Context.names("Libraries", File);
    return !Stem.empty() &&
           (Known.Runtimes.contains(Stem) || Extra.contains(Stem) ||
            Extra.contains("lib" + Stem) || Extra.contains(Stem + ".dll") ||
            Extra.contains("lib" + Stem + ".so"));
  };

  std::map<std::string, std::vector<const OpenCall *>> Curable;
  for (auto &[Where, Call] : Calls) {
    StringRef File = Where.File;
    erase_if(Call.Blind, [&](const BlindLoad &Load) {
      return !IsRuntime(Load.Name.Stem, File);
    });
    if (!Call.Blind.empty() && !findObstacle(Call))
      Curable[Where.File].push_back(&Call);
  }

  for (const auto &[Where, Call] : Calls) {
    Finding *Fault =
        Call.Blind.empty()
            ? nullptr
            : Context.report(Where, Context.Whole.name(Call.Caller),
                             Call.MacroPlaces);
    if (!Fault)
      continue;
    describe(*Fault, Context.Whole, Call);
    Fault->NotFixed = findObstacle(Call);
    if (Fault->NotFixed)
      continue;
    LoadedCopyFix Fix =
        fixFor(Curable[Where.File], [&](const std::string &Stem) {
          return IsRuntime(Stem, Fault->Where.File);
        });
    Fix.FileLabel = labelOf(Where.File, Calls, Context.Whole.isPartial());
    Fault->Fix = std::move(Fix);
  }
}

} // namespace firstuse
