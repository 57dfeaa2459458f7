//===- Modelling.cpp - The model of a library -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Modelling.h"
#include "checks/model/CatalogueList.h"
#include <map>

using namespace llvm;

namespace firstuse {

using Extent = FunctionModel::Extent;
using Frequency = FunctionModel::Frequency;

static Extent extentOf(const Program &Whole, Effect Does, FileIndex File) {
  switch (Does.Kind) {
  case EffectKind::Name:
  case EffectKind::Dispatch:
  case EffectKind::Enter:
    return Extent::None;
  case EffectKind::Read: {
    const Variable *Var = Whole.variable(Does.Id, File);
    return Var && Var->Facts->Const && !Var->Facts->Dynamic && !Does.Behind
               ? Extent::None
               : Extent::System;
  }
  case EffectKind::Call: {
    const Symbol &Callee = Whole.symbol(Does.Id);
    const ModelledCall *Model = Whole.modelOf(Does.Id);
    if (Callee.isDeviceCall() || Callee.Kind == Category::Pure)
      return Extent::None;
    if (Model || Callee.Kind == Category::Other)
      return Model ? Model->Does.Effects : Extent::Unknown;
    return mayKeepArguments(Callee.Kind) || writesSetting(Callee.Kind)
               ? Extent::Any
               : Extent::System;
  }
  case EffectKind::Build:
  case EffectKind::Write:
  case EffectKind::Expose:
  case EffectKind::UnknownRead:
    return Extent::System;
  case EffectKind::Escape:
  case EffectKind::Register:
  case EffectKind::UnknownWrite:
    return Extent::Any;
  case EffectKind::UnknownCall:
  case EffectKind::UnknownDisposal:
    return Extent::Unknown;
  }
  llvm_unreachable("all kinds are covered");
}

/// Whether an operation uses memory of the caller's. A call is taken to read
/// its object, and to build its result, whatever the model says.
static bool touchesCaller(ProgramEffects &Effects, const Routine &Code,
                          const Latent &Does) {
  TermTable &Terms = Effects.Graph.Terms;
  Term Subject = Terms[Terms.objectOf(Does.Subject)];
  bool Reads = Does.Kind == OperationKind::Read;
  bool Destroys = Effects.Whole.isDestructor(Code.Id);
  if (Does.Kind > OperationKind::Write || (Reads && Destroys) ||
      Terms.kind(Subject.Root) != TermKind::Parameter)
    return false;
  return Subject.Kind != TermKind::Parameter ||
         !(Subject.Id == ResultOperand ||
           (Subject.Id == ThisOperand &&
            (Reads || Destroys || Code.Body->Constructs)));
}

/// Whether the step is the use that a call such as cudaFree makes of its
/// argument.
static bool isDeviceRelease(const Program &Whole, Site Use) {
  SymbolId Callee = Use ? callAt(Whole, Use) : Absent;
  return Callee != Absent && Whole.symbol(Callee).isDeviceCall() &&
         catalogueList("device-releasers").contains(Whole.name(Callee));
}

/// Its own nodes leave out what it does to its arguments, which is latent.
static Extent extentOf(ProgramEffects &Effects, const Routine &Code) {
  Phase &Late = Effects.phase(Time::AfterLoad);
  EffectSet Done = Late.may(Code.Index);
  Extent Widest = Extent::None;
  for (const Latent &Does :
       Effects.Functions.effectsOf(Code).Effects.Operations) {
    if (Does.Kind == OperationKind::Include)
      Done = Effects.Graph.Sets.unite(Done, Late.may(Does.Target));
    else if (Does.Kind == OperationKind::Store
                 ? !Effects.Graph.Terms.isLatent(Does.Subject)
                 : Does.Kind > OperationKind::Escape &&
                       Does.Kind != OperationKind::Return)
      Widest = Extent::Any;
    else if (touchesCaller(Effects, Code, Does) &&
             !isDeviceRelease(Effects.Whole,
                              Effects.Graph.Traces.innermostSite(Does.Path)))
      Widest = std::max(Widest, Extent::System);
  }
  for (EffectId Id : Effects.Graph.Sets.members(Done))
    Widest = std::max(
        Widest, extentOf(Effects.Whole, Effects.Graph.effect(Id), Code.File));
  // The caller has no way to know of these, and a fix must.
  if (Widest == Extent::None &&
      any_of(Effects.calleesOf(Code), [](const Routine *Callee) {
        const Function &Body = *Callee->Body;
        return Body.Rounds || Body.SetsErrno || Body.Throws || Body.Weak ||
               Body.HasLargeFrame;
      }))
    return Extent::System;
  return Widest;
}

static FunctionModel modelOf(ProgramEffects &Effects, const Root &Start,
                             EffectSet OnDevice) {
  FunctionModel Does;
  Does.Effects = extentOf(Effects, *Start.Code);
  for (auto [Level, When] : {std::pair(HazardLevel::Certain, Frequency::Always),
                             {HazardLevel::Possible, Frequency::Sometimes},
                             {HazardLevel::Remote, Frequency::OnError}}) {
    auto [Path, Call] = Effects.pathToAny(
        Start, Effects.Graph.Sets.intersect(OnDevice,
                                            Effects.effectsAt(Start, Level)));
    if (Path.empty() ||
        (When == Frequency::Always && mayBeCutShort(Path, Time::AtLoad)))
      continue;
    Does.DeviceCall = Effects.Whole.name(Effects.Graph.effect(Call).Id);
    Does.When = When;
    break;
  }
  return Does;
}

ModelledFunctions modelFunctions(ProgramEffects &Effects) {
  const Program &Whole = Effects.Whole;
  std::vector<Root> Roots;
  for (const Routine &Code : Whole.routines())
    // A client has the inline functions itself, and those may call any other.
    if (!Code.Owner && !Code.Body->Inline && Code.Body->Where.File &&
        !Whole.symbol(Code.Id).Internal && Whole.isOpen(Code.File) &&
        !Whole.isMain(Code) &&
        (!Code.Body->Hidden || Whole.layout().isArchiveMember(Code.File)))
      Roots.push_back(Effects.rootOf(Code, Time::AfterLoad));
  EffectSet OnDevice = Effects.deviceCalls();

  std::map<std::pair<StringRef, StringRef>, ModelledFunctions::value_type> All;
  for (const Root &Start : Roots) {
    const Symbol &Own = Whole.symbol(Start.Code->Id);
    FunctionModel Does = modelOf(Effects, Start, OnDevice);
    FunctionModel &Known =
        All.try_emplace({Own.Name, Own.Key}, &Own, Does).first->second.second;
    // Several libraries may define it, and a client may link any of them.
    Known.Effects = std::max(Known.Effects, Does.Effects);
    if (Known.DeviceCall.empty() != Does.DeviceCall.empty() ||
        Known.When != Does.When)
      Known = {std::max(Known.DeviceCall, Does.DeviceCall),
               Frequency::Sometimes, Known.Effects};
  }
  auto Values = make_second_range(All);
  return {Values.begin(), Values.end()};
}

} // namespace firstuse
