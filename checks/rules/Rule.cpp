//===- Rule.cpp - What a rule is given ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/rules/Rule.h"
#include "checks/analysis/Paths.h"

using namespace llvm;

namespace firstuse {

Finding *RuleContext::report(const Variable &Subject) {
  VariableKey Key = Whole.key(Subject);
  const std::string &File = Key.Definition.File;
  const Static &Facts = *Subject.Facts;
  if (Facts.isLibrary())
    return nullptr;
  const NameSet &Types = names("IgnoredTypes", File);
  const NameSet &Macros = names("IgnoredMacros", File);
  if (Types.contains(Facts.Type) || Types.contains(Facts.ClassName) ||
      any_of(Facts.Macros,
             [&](StringRef Name) { return Macros.contains(Name); }))
    return nullptr;
  Finding *New = start(Key, Whole.name(Subject.Id));
  if (New)
    New->Variable = Key;
  return New;
}

Finding *RuleContext::report(const Location &Where, StringRef Subject) {
  return start({Where, ""}, Subject);
}

Finding *RuleContext::report(const Routine &Code) {
  return Code.Owner ? report(*Code.Owner)
                    : report(Whole.locate(Code), Whole.name(Code.Id));
}

Finding *RuleContext::reportDeviceCall(const Conflict &Call, StringRef When) {
  Finding *New = report(*Call.User->Code);
  if (!New)
    return nullptr;
  New->Message = describeRoot(Whole, *Call.User) + " " +
                 describeDeviceCall(Whole, Call.Does.Id) + " " + When.str();
  addPath(*New, Whole, Call);
  return New;
}

bool matchesPath(const NameSet &Globs, StringRef Path) {
  for (; !Globs.empty() && !Path.empty(); Path = Path.split('/').second)
    if (Globs.contains(Path))
      return true;
  return false;
}

Finding *RuleContext::start(const VariableKey &Key, StringRef Subject) {
  const std::string &File = Key.Definition.File;
  // A library's header has no path.
  if (File.empty() || matchesPath(names("IgnoredPaths", File), File) ||
      !Seen.insert(Key).second)
    return nullptr;
  Finding &New = Found.emplace_back();
  New.Check = Check;
  New.Where = Key.Definition;
  New.Subject = Subject;
  return &New;
}

} // namespace firstuse
