//===- Rule.cpp - What a rule is given ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/rules/Rule.h"
#include "checks/analysis/Paths.h"
#include "checks/model/CatalogueList.h"

using namespace llvm;

namespace firstuse {

/// Whether the check's own list has one of the names, or else the list for
/// every check does, and the check makes no exception.
static bool exempts(const Settings &Options, StringRef Check, StringRef Option,
                    ArrayRef<StringRef> Names) {
  const NameSet &Own = Options.names(Check, Option);
  auto Has = [&](const NameSet &List) {
    return any_of(Names, [&](StringRef Name) { return List.contains(Name); });
  };
  return Has(Own) ||
         (Has(Options.names("firstuse", Option)) &&
          none_of(Names, [&](StringRef Name) { return Own.excludes(Name); }));
}

/// The path, and what is left of it after each of its folders.
static SmallVector<StringRef> tailsOf(StringRef Path) {
  SmallVector<StringRef> Tails;
  for (; !Path.empty(); Path = Path.split('/').second)
    Tails.push_back(Path);
  return Tails;
}

bool matchesPath(const NameSet &Globs, StringRef Path) {
  return !Globs.empty() && any_of(tailsOf(Path), [&](StringRef Tail) {
    return Globs.contains(Tail);
  });
}

bool ignoresPath(const Settings &Options, StringRef Check, StringRef Path) {
  return exempts(Options, Check, "IgnoredPaths", tailsOf(Path));
}

bool mayBeConstant(const Variable &Var, ProgramEffects &Effects) {
  const Static &Facts = *Var.Facts;
  return !Facts.Container && Facts.Macros.empty() &&
         Facts.Defined != DefinitionKind::Instantiated &&
         // A constant may go into read-only memory.
         (!Facts.Const || !Effects.isWritten(Var.Id));
}

bool isTestRegistration(const Root &Start) {
  if (!Start.owner() || Start.owner()->Facts->Macros.empty())
    return false;
  NameSet Macros = catalogueList("test-macros");
  return any_of(Start.owner()->Facts->Macros,
                [&](StringRef Name) { return Macros.contains(Name); });
}

Finding *RuleContext::report(const Variable &Subject) {
  VariableKey Key = Whole.key(Subject);
  const std::string &File = Key.Definition.File;
  const Static &Facts = *Subject.Facts;
  if (Facts.isLibrary())
    return nullptr;
  const Settings &Options = User.settingsFor(File);
  if (exempts(Options, Check, "IgnoredTypes", {Facts.Type, Facts.ClassName}) ||
      exempts(Options, Check, "IgnoredMacros",
              to_vector_of<StringRef>(Facts.Macros)))
    return nullptr;
  Finding *New = start(Key, Whole.name(Subject.Id), Facts.MacroPlaces);
  if (New) {
    New->Variable = Key;
    New->Function = Facts.Holder;
  }
  return New;
}

Finding *RuleContext::report(const Location &Where, StringRef Subject,
                             ArrayRef<MacroPlace> Macros) {
  return start({Where, ""}, Subject, Macros);
}

Finding *RuleContext::report(const Routine &Code) {
  return Code.Owner ? report(*Code.Owner)
                    : report(Whole.locate(Code), Whole.name(Code.Id),
                             Code.Body->MacroPlaces);
}

Finding *RuleContext::reportDeviceCall(const Conflict &Call, StringRef When) {
  Finding *New = report(*Call.User->Code);
  if (!New)
    return nullptr;
  New->Message = describeRoot(Whole, *Call.User) + " " +
                 describeDeviceCall(Whole, Call.Does.Id) + " " + When.str();
  addPath(*New, Whole, Call);
  // Many globals may ask one function, such as for the warp size.
  if (Site Last = lastInProject(Call.Path); Last && !Last.Code->Owner)
    New->Cause = {Whole.locate(*Last.Code).File, Whole.name(Last.Code->Id)};
  return New;
}

Finding *RuleContext::start(const VariableKey &Key, StringRef Subject,
                            ArrayRef<MacroPlace> Macros) {
  const std::string &File = Key.Definition.File;
  // A library's header has no path.
  if (File.empty() || ignoresPath(User.settingsFor(File), Check, File) ||
      !Seen.insert(Key).second)
    return nullptr;
  Finding &New = Found.emplace_back();
  New.Check = Check;
  New.Where = Key.Definition;
  for (const auto &[Where, Library] : Macros)
    New.MacroPlaces.push_back(Where.File ? Whole.locate(Where)
                                         : Location{Library, Where.Offset});
  New.Subject = Subject;
  return &New;
}

} // namespace firstuse
