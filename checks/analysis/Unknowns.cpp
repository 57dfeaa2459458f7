//===- Unknowns.cpp - What runs unseen at load and at exit ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Unknowns.h"
#include "checks/analysis/Paths.h"
#include "checks/model/CatalogueList.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace firstuse {

static bool isUnseen(const Program &Whole, Effect Call, const NameSet &Own) {
  if (Call.Kind != EffectKind::Call && Call.Kind != EffectKind::UnknownCall)
    return false;
  if (Call.Id == Absent)
    return true;
  if (const ModelledCall *Model = Whole.modelOf(Call.Id))
    return Call.Id == Model->Function &&
           Model->Does.Effects == FunctionModel::Extent::Unknown;
  const Symbol &Callee = Whole.symbol(Call.Id);
  return Callee.Kind == Category::Other && !Own.contains(Callee.Name);
}

static UnknownCode describe(const Program &Whole, const Conflict &Call) {
  UnknownCode Shown;
  Shown.Where = Whole.locate(lastInProject(Call.Path));
  std::string When = Call.User->Runs == Time::AtLoad ? "at load" : "at exit";
  Shown.Path.push_back({Whole.locate(*Call.User->Code),
                        describeRoot(Whole, *Call.User) + " runs " + When});
  append_range(Shown.Path, describePath(Whole, Call));
  if (Call.Does.Id == Absent) {
    Shown.Message =
        "a call through an unknown pointer, or a volatile access, is made " +
        When;
    return Shown;
  }
  Shown.Subject = Whole.name(Call.Does.Id);
  Shown.Message =
      quote(Shown.Subject) + " is called " + When +
      (Call.Does.Kind == EffectKind::UnknownCall
           ? ", on an object whose class we do not know"
       : Whole.modelOf(Call.Does.Id)
           ? ", and its model says that some of what it does is unknown"
           : ", and neither the build nor a model says what it does");
  return Shown;
}

std::vector<UnknownCode>
findUnknownCode(ProgramEffects &Effects,
                function_ref<bool(const Root &)> IsWanted) {
  const Program &Whole = Effects.Whole;
  EffectSets &Sets = Effects.Graph.Sets;
  NameSet Standard = catalogueList("standard-functions");
  std::vector<Root> Roots = Effects.loadRoots();
  append_range(Roots, Effects.exitRoots());
  EffectSet Open = Effects.select(
      [&](Effect Each) { return isUnseen(Whole, Each, Standard); });
  std::vector<UnknownCode> Found;
  StringSet<> Listed;
  for (const Root &Start : make_filter_range(Roots, IsWanted))
    for (EffectId Id :
         Sets.members(Sets.intersect(Effects.effectSet(Start), Open))) {
      Effect Call = Effects.Graph.effect(Id);
      CallPath Path = Effects.pathTo(Start, Call);
      if (!lastInProject(Path))
        continue;
      Open = Sets.subtract(Open, Sets.single(Id));
      // Overloads are one entry, as one line of a model covers them all.
      UnknownCode Shown = describe(Whole, {&Start, Call, std::move(Path)});
      if (Listed.insert(Shown.Subject).second)
        Found.push_back(std::move(Shown));
    }
  sort(Found, [](const UnknownCode &A, const UnknownCode &B) {
    return std::tie(A.Where, A.Subject) < std::tie(B.Where, B.Subject);
  });
  return Found;
}

} // namespace firstuse
