//===- Checks.cpp - The checks, for both front ends -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/rules/Checks.h"
#include "checks/analysis/Unknowns.h"
#include "checks/link/Binding.h"
#include "checks/model/Progress.h"
#include "checks/model/SourceSuffixes.h"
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
constexpr StringLiteral LevelOption = "firstuse.Level";
constexpr StringLiteral PlatformOption = "firstuse.Platforms";

ArrayRef<CheckInfo> allChecks() { return Manifest; }

bool isHazard(StringRef Check) {
  return any_of(Manifest, [&](const CheckInfo &Each) {
    return Each.Name == Check && Each.Kind == CheckKind::Hazard;
  });
}

std::vector<std::string> allOptions() {
  std::vector<std::string> Keys;
  auto Add = [&](StringRef Check, StringRef Options) {
    SmallVector<StringRef> Names{"IgnoredMacros", "IgnoredPaths",
                                 "IgnoredTypes"};
    SplitString(Options, Names);
    for (StringRef Name : Names)
      Keys.push_back((Check + "." + Name).str());
  };
  Add("firstuse", "AccessorForm Level Platforms PublicHeaders ThirdPartyPaths");
#define CHECK(Name, Rule, Kind, Options) Add("firstuse-" Name, Options);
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

HazardLevel lowestLevel(const Settings &Options) {
  auto [Check, Option] = LevelOption.split('.');
  return parseLevel(Options.text(Check, Option))
      .value_or(HazardLevel::Possible);
}

bool Preferences::isAtLevel(const Finding &Found) {
  const std::string &File = Found.Where.File;
  return Found.Level <= lowestLevel(settingsFor(File)) ||
         (!isHazard(Found.Check) && namesCheck(Found.Check, File));
}

static bool judgesWindows(const Program &Whole, Preferences &User) {
  auto [Check, Option] = PlatformOption.split('.');
  for (FileIndex File = 0; File < Whole.fileCount(); ++File)
    if (User.settingsFor(sourceOf(Whole, File))
            .names(Check, Option)
            .contains("windows"))
      return true;
  return false;
}

Error validateOption(StringRef Key, StringRef Value) {
  auto Reject = [&](StringRef Allowed) {
    return createStringError("option " + Key + ": '" + Value + "' is not " +
                             Allowed);
  };
  Value = Value.trim();
  if (Key == FormOption && !parseForm(Value))
    return Reject("Automatic, Plain or NeverDestroyed");
  if (Key == LevelOption && !Value.empty() && !parseLevel(Value))
    return Reject("certain, possible, remote or client");
  if (Key == PlatformOption && any_of(split(Value, ';'), [](StringRef Name) {
        return !is_contained({"", "native", "windows"}, Name.trim());
      }))
    return Reject("native, windows or a list of those");
  if (Key.contains(".Only") && !is_contained({"", "true", "false"}, Value))
    return Reject("true or false");
  return Settings().set(Key, Value);
}

Checker::Checker(const Program &Whole, Preferences &User, unsigned Threads)
    : User(User), Effects(std::make_unique<ProgramEffects>(Whole, Threads)),
      Sequence(std::make_unique<Order>(*Effects, judgesWindows(Whole, User))) {}

Checker::~Checker() = default;

/// Where nothing says which headers are public, those of a library are, and so
/// are those of a folder that is named for it.
static bool isForClients(const Program &Whole, Preferences &User,
                         FileIndex Reader, const std::string &Header) {
  if (User.knowsPublicHeaders(Header))
    return User.isPublicHeader(Header);
  return !hasSourceSuffix(Header) && !User.isThirdParty(Header) &&
         (Whole.isOpen(Reader) || StringRef(Header).contains("/include/"));
}

std::vector<Finding> Checker::findings() {
  std::vector<Finding> Found;
  PublicApi Api(Effects->Whole,
                [&](FileIndex Reader, const std::string &Header) {
                  return isForClients(Effects->Whole, User, Reader, Header);
                });
  std::optional<Progress> Phase(std::in_place, "finding the public functions");
  Clients Users(*Sequence, Api);
  Phase.reset();
  auto Run = [&](StringRef Check, void (*Rule)(RuleContext &)) {
    RuleContext Context(Check, *Sequence, Users, User, Found);
    Progress Own(Check);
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

std::vector<UnknownCode>
Checker::unknownCode(function_ref<bool(StringRef)> IsWanted) {
  return findUnknownCode(*Effects, [&](const Root &Start) {
    std::string File = Effects->Whole.locate(*Start.Code).File;
    return !File.empty() && IsWanted(File) &&
           !matchesPath(
               User.settingsFor(File).names("firstuse", "IgnoredPaths"), File);
  });
}

std::vector<SpentBudget> Checker::spentBudgets() const {
  return Effects->Graph.Limits.spent(Effects->Whole);
}

} // namespace firstuse
