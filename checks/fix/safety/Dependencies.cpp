//===- Dependencies.cpp - Initializers that meet --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/safety/Dependencies.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringRef.h"

using namespace llvm;

namespace firstuse {

Dependencies::Dependencies(Order &Sequence, ArrayRef<const Variable *> Reported)
    : Sequence(Sequence), Effects(Sequence.Effects), Whole(Effects.Whole) {
  std::vector<const Variable *> Pending(Reported);
  while (!Pending.empty()) {
    const Variable *Var = Pending.back();
    Pending.pop_back();
    if (Movable.insert(Var->Id).second)
      append_range(Pending, inputs(*Var));
  }
}

const Variable *Dependencies::dynamicGlobal(SymbolId Id, FileIndex From) const {
  const Variable *Var = Whole.variable(Id, From);
  return Var && Var->Facts->Dynamic && !Var->Facts->isLibrary() &&
                 Var->Facts->Scope != StaticScope::Function
             ? Var
             : nullptr;
}

std::vector<const Variable *> Dependencies::inputs(const Variable &Var) const {
  std::vector<const Variable *> Found;
  if (Var.Facts->Dynamic)
    for (Effect Use :
         Effects.effectsOf(Effects.rootOf(*Var.Initializer, Time::AtLoad)))
      if (const Variable *Input =
              Use.isUse() ? dynamicGlobal(Use.Id, Var.File) : nullptr;
          Input && Use.Id != Var.Id && !is_contained(Found, Input))
        Found.push_back(Input);
  return Found;
}

std::vector<const Variable *>
Dependencies::unreadyInputs(const Variable &Var) const {
  SetVector<const Root *> Callers;
  Callers.insert(loadTimeUsers(Var).begin(), loadTimeUsers(Var).end());
  for (size_t Next = 0; Next < Callers.size(); ++Next)
    if (const Variable *Owner = Callers[Next]->owner();
        Owner && Movable.contains(Owner->Id))
      for (const Root *Earlier : loadTimeUsers(*Owner))
        Callers.insert(Earlier);

  std::vector<const Variable *> Found = inputs(Var);
  erase_if(Found, [&](const Variable *Input) {
    return Input->Facts->isLazy() || all_of(Callers, [&](const Root *User) {
             return !Whole.layout().shareProcess(User->file(), Input->File) ||
                    Sequence.whyUnordered(*Input, *User->Code) ==
                        UnorderedReason::None;
           });
  });
  return Found;
}

Site Dependencies::reentry(const Variable &Var, const Process &Around) const {
  SetVector<const Routine *> Running;
  if (Var.Facts->Dynamic)
    Running.insert(Var.Initializer);
  for (const Routine *Code : Around.allocatorsOf(Var))
    Running.insert(Code);
  for (size_t Next = 0; Next < Running.size(); ++Next) {
    Root Start = Effects.rootOf(*Running[Next], Time::AfterLoad);
    for (Effect Each : Effects.effectsOf(Start)) {
      if (Each.Kind != EffectKind::Name)
        continue;
      if (Each.Id == Var.Id)
        if (Site Where = lastInProject(Effects.pathTo(Start, Each)))
          return Where;
      if (const Variable *Named = dynamicGlobal(Each.Id, Start.file());
          Named && Movable.contains(Each.Id))
        Running.insert(Named->Initializer);
    }
  }
  return {};
}

} // namespace firstuse
