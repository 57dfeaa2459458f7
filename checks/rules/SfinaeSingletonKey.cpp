//===- SfinaeSingletonKey.cpp - A singleton that SFINAE names -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Paths.h"
#include "checks/rules/Rule.h"

using namespace llvm;

namespace firstuse {

using Split = SfinaeKey::Split;

static StringRef describe(Split Splits) {
  switch (Splits) {
  case Split::Unknown:
    return "no compiler is known to split this shape";
  case Split::AcrossCompilers:
    return "this shape is known to split: code from clang and code from g++ or "
           "nvcc hold one copy each";
  case Split::OldNvcc:
    return "this shape is known to split: nvcc 12.0 to 12.2 give each file its "
           "own copy";
  case Split::OldNvccAndGcc:
    return "this shape is known to split: g++ 12 and 13, and nvcc 12.0 to "
           "12.2, give each file its own copy";
  }
  llvm_unreachable("unknown split");
}

static void addKey(Finding &Fault, StaticAssertFix &Fix, const Program &Whole,
                   const SfinaeKey &Key) {
  if (Key.Through != SfinaeKey::Route::Owner && Key.UserWhere)
    Fault.Path.push_back({Whole.locate(*Key.UserWhere),
                          (Key.Through == SfinaeKey::Route::Signature
                               ? "its symbol holds the signature of "
                               : "its symbol holds a template argument of ") +
                              quote(Key.User) + ", which names " +
                              quote(Key.Template)});
  if (!Key.Parameter) {
    Fault.NotFixed = {"the template " + quote(Key.Template) +
                          " belongs to a library",
                      "keep it out of the signature, for instance by returning "
                      "'auto &'",
                      std::nullopt};
    return;
  }
  Fix.Parameters.push_back(Whole.locate(*Key.Parameter));
  Fault.Path.push_back(
      {Fix.Parameters.back(),
       quote(Key.Template) + " has the SFINAE-defaulted parameter here"});
}

void checkSfinaeSingletonKey(RuleContext &Context) {
  // The instances of one variable may differ in their keys.
  using Use = std::pair<const Variable *, const SfinaeKey *>;
  std::map<VariableKey, std::map<std::pair<std::string, unsigned>, Use>> Keyed;
  for (const Variable &Instance : Context.Whole.variables())
    for (const SfinaeKey &Key : Instance.Facts->SfinaeKeys) {
      VariableKey Written = Context.Whole.key(Instance);
      if (Key.Splits == Split::Unknown &&
          Context.text("OnlyKnownSplits", Written.Definition.File) == "true")
        continue;
      Use &Worst = Keyed[Written][{Key.Template,
                                   Key.Parameter.value_or(Point()).Offset}];
      if (!Worst.second || Worst.second->Splits < Key.Splits)
        Worst = {&Instance, &Key};
    }

  for (const auto &[Written, ByParameter] : Keyed) {
    auto Uses = make_second_range(ByParameter);
    auto [Instance, Worst] = *max_element(
        Uses, [](Use A, Use B) { return A.second->Splits < B.second->Splits; });
    Finding *Fault = Context.report(*Instance);
    if (!Fault)
      continue;
    Fault->Message = "the identity of " + quote(Written.Name) +
                     " depends on a SFINAE-defaulted parameter of " +
                     quote(Worst->Template) + "; " +
                     describe(Worst->Splits).str();
    StaticAssertFix Fix;
    for (const SfinaeKey *Key : make_second_range(Uses))
      addKey(*Fault, Fix, Context.Whole, *Key);
    if (!Fault->NotFixed)
      Fault->Fix = std::move(Fix);
  }
}

} // namespace firstuse
