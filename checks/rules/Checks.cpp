//===- Checks.cpp - The checks, for both front ends -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/rules/Checks.h"
#include "checks/rules/Rule.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace firstuse {

constexpr CheckInfo Manifest[] = {
#define CHECK(Name, Rule, Kind, Options)                                       \
  {StringLiteral("firstuse-" Name), CheckKind::Kind},
#include "checks/rules/Checks.def"
};

constexpr StringLiteral FormOption = "firstuse.AccessorForm";

ArrayRef<CheckInfo> allChecks() { return Manifest; }

std::vector<std::string> allOptions() {
  std::vector<std::string> Keys{FormOption.str(), "firstuse.PublicHeaders",
                                "firstuse.ThirdPartyPaths"};
  auto Add = [&](StringRef Check, StringRef Options) {
    SmallVector<StringRef> Names{"IgnoredMacros", "IgnoredPaths",
                                 "IgnoredTypes"};
    SplitString(Options, Names);
    for (StringRef Name : Names)
      Keys.push_back(("firstuse-" + Check + "." + Name).str());
  };
#define CHECK(Name, Rule, Kind, Options) Add(Name, Options);
#include "checks/rules/Checks.def"
  return Keys;
}

static std::optional<AccessorForm> parseForm(StringRef Value) {
  return StringSwitch<std::optional<AccessorForm>>(Value)
      .Case("", AccessorForm::Automatic)
      .Case("Automatic", AccessorForm::Automatic)
      .Case("Plain", AccessorForm::Plain)
      .Case("NeverDestroyed", AccessorForm::NeverDestroyed)
      .Default(std::nullopt);
}

AccessorForm accessorForm(const Settings &Options) {
  auto [Check, Option] = FormOption.split('.');
  return parseForm(Options.text(Check, Option))
      .value_or(AccessorForm::Automatic);
}

Error validateOption(StringRef Key, StringRef Value) {
  auto Reject = [&](StringRef Allowed) {
    return createStringError("option " + Key + ": '" + Value + "' is not " +
                             Allowed);
  };
  Value = Value.trim();
  if (Key == FormOption && !parseForm(Value))
    return Reject("Automatic, Plain or NeverDestroyed");
  if (Key.contains(".Only") && !is_contained({"", "true", "false"}, Value))
    return Reject("true or false");
  return Settings().set(Key, Value);
}

Checker::Checker(const Program &Whole, Preferences &User)
    : User(User), Effects(std::make_unique<ProgramEffects>(Whole)),
      Sequence(std::make_unique<Order>(*Effects)) {}

Checker::~Checker() = default;

std::vector<Finding> Checker::findings() {
  std::vector<Finding> Found;
  auto Run = [&](StringRef Check, void (*Rule)(RuleContext &)) {
    RuleContext Context(Check, *Sequence, User, Found);
    if (User.isWanted(Check))
      Rule(Context);
  };
#define CHECK(Name, Rule, Kind, Options) Run("firstuse-" Name, Rule);
#include "checks/rules/Checks.def"
  sort(Found, [](const Finding &A, const Finding &B) {
    return std::tie(A.Where, A.Variable, A.Check) <
           std::tie(B.Where, B.Variable, B.Check);
  });
  return Found;
}

} // namespace firstuse
