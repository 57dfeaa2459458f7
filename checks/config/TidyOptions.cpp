//===- TidyOptions.cpp - What .clang-tidy means to us ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/config/TidyOptions.h"
#include "checks/rules/Checks.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace firstuse {

constexpr StringLiteral Prefix = "firstuse";

/// Whether the name starts with our prefix, or with a slip of it.
static bool isMeantForUs(StringRef Name) {
  if (Name.starts_with_insensitive(Prefix) ||
      Name.starts_with_insensitive("first-use"))
    return true;
  return Name.take_while(isAlpha).edit_distance_insensitive(Prefix) <= 2;
}

std::string didYouMean(StringRef Typed, ArrayRef<std::string> Known) {
  auto Distance = [Typed](StringRef Name) {
    // A name with its start or its end left out is a near miss too.
    unsigned Edits = Name.edit_distance_insensitive(Typed);
    return Typed.size() > 3 && Name.contains_insensitive(Typed)
               ? std::min(Edits, 2U)
               : Edits;
  };
  const std::string *Nearest =
      min_element(Known, [&](StringRef A, StringRef B) {
        return Distance(A) < Distance(B);
      });
  if (Known.empty() ||
      Distance(*Nearest) > std::max<size_t>(2, Typed.size() / 2))
    return "";
  return "; did you mean '" + *Nearest + "'?";
}

std::vector<std::string> checkNames() {
  std::vector<std::string> Names;
  for (const CheckInfo &Check : allChecks())
    Names.emplace_back(Check.Name);
  return Names;
}

Expected<Settings> readSettings(const clang::tidy::ClangTidyOptions &Tidy) {
  std::vector<std::string> Known = allOptions();
  std::vector<StringRef> Keys;
  for (const auto &Entry : Tidy.CheckOptions)
    if (isMeantForUs(Entry.getKey()))
      Keys.push_back(Entry.getKey());
  sort(Keys);

  Settings Options;
  for (StringRef Key : Keys) {
    if (!is_contained(Known, Key))
      return createStringError("unknown option '" + Key + "'" +
                               didYouMean(Key, Known));
    StringRef Value = Tidy.CheckOptions.find(Key)->getValue().Value;
    // --dump-config writes every option, with an empty value for the default.
    if (Value.empty())
      continue;
    if (Error Failure = validateOption(Key, Value))
      return Failure;
    if (Error Failure = Options.set(Key, Value))
      return Failure;
  }
  return Options;
}

static SmallVector<StringRef> globsIn(StringRef List) {
  SmallVector<StringRef> Globs;
  SplitString(List, Globs, ",\n");
  for (StringRef &Glob : Globs)
    Glob = Glob.trim().ltrim('-').trim();
  erase(Globs, "");
  return Globs;
}

Error validateChecks(StringRef Globs, bool Shared) {
  std::vector<std::string> Known = checkNames();
  for (StringRef Glob : globsIn(Globs)) {
    if (!isMeantForUs(Glob) && (Shared || Glob.contains('*')))
      continue;
    clang::tidy::GlobList Pattern(Glob);
    if (none_of(Known, [&](StringRef Name) { return Pattern.contains(Name); }))
      return createStringError("unknown check '" + Glob + "'" +
                               didYouMean(Glob, Known));
  }
  return Error::success();
}

bool mentionsOurChecks(StringRef Globs) { return Globs.contains(Prefix); }

bool isNamedIn(StringRef Globs, StringRef Check) {
  SmallVector<StringRef> All;
  SplitString(Globs, All, ",\n");
  return any_of(All, [&](StringRef Glob) {
    clang::tidy::GlobList Pattern(Glob);
    return Pattern.contains(Check) &&
           count_if(allChecks(), [&](const CheckInfo &Each) {
             return Pattern.contains(Each.Name);
           }) == 1;
  });
}

bool listsPublicHeaders(const Settings &Options) {
  return !Options.names(Prefix, "PublicHeaders").empty();
}

bool isListedAsPublic(const Settings &Options, StringRef File, StringRef Root) {
  const NameSet &Listed = Options.names(Prefix, "PublicHeaders");
  return Listed.contains(File) ||
         (!Root.empty() && File.consume_front(Root.rtrim('/')) &&
          File.consume_front("/") && Listed.contains(File));
}

} // namespace firstuse
