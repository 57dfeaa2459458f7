//===- Settings.cpp - The options of the checks ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/Settings.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace firstuse {

Error NameSet::add(StringRef Glob) {
  bool IsException = Glob.consume_front("-");
  Glob.consume_front("::");
  if (!IsException && Glob.find_first_of("*?[{\\") == StringRef::npos) {
    Literals.insert(Glob);
    return Error::success();
  }
  Texts.push_back(std::make_shared<std::string>(Glob));
  Expected<GlobPattern> Pattern =
      GlobPattern::create(*Texts.back(), /*MaxSubPatterns=*/1024);
  if (!Pattern)
    return createStringError(
        "'" + Glob + "' is not a valid glob: " + toString(Pattern.takeError()));
  (IsException ? Excluded : Included).push_back(std::move(*Pattern));
  return Error::success();
}

bool NameSet::excludes(StringRef Name) const {
  return any_of(Excluded,
                [&](const GlobPattern &Glob) { return Glob.match(Name); });
}

bool NameSet::contains(StringRef Name) const {
  auto Matches = [Name](const GlobPattern &Glob) { return Glob.match(Name); };
  return (Literals.contains(Name) || any_of(Included, Matches)) &&
         none_of(Excluded, Matches);
}

Error Settings::set(StringRef Key, StringRef Value) {
  Entry Parsed{Value.trim().str(), {}};
  for (StringRef Glob : split(Value, ';'))
    if (!Glob.trim().empty())
      if (Error Failure = Parsed.Names.add(Glob.trim()))
        return createStringError("option " + Key + ": " +
                                 toString(std::move(Failure)));
  Entries[Key.str()] = std::move(Parsed);
  return Error::success();
}

const Settings::Entry &Settings::find(StringRef Check, StringRef Option) const {
  auto Found = Entries.find((Check + "." + Option).str());
  return Found == Entries.end() ? Unset : Found->second;
}

StringRef Settings::text(StringRef Check, StringRef Option) const {
  return find(Check, Option).Text;
}

const NameSet &Settings::names(StringRef Check, StringRef Option) const {
  return find(Check, Option).Names;
}

std::string Settings::describe() const {
  std::string All;
  for (const auto &[Key, Value] : Entries)
    All += Key + '\0' + Value.Text + '\0';
  return All;
}

} // namespace firstuse
