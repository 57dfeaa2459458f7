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
    : Sequence(Sequence), Times(Sequence.timeline()), Whole(Times.program()) {
  for (const Routine *Root : Times.loadRoots())
    for (SymbolId Named : make_first_range(Times.atLoad(*Root).Mentions))
      Users[Named].push_back(Root);
  for (const Routine &Code : Whole.routines())
    if (StringRef Name = Whole.name(Code.Id);
        Name.starts_with("operator new") ||
        Name.starts_with("operator delete") || Name == "malloc")
      Allocators.push_back(&Code);

  std::vector<const Variable *> Pending(Reported);
  while (!Pending.empty()) {
    const Variable *Var = Pending.back();
    Pending.pop_back();
    if (Movable.insert(Var->Id).second)
      append_range(Pending, inputs(*Var));
  }
}

const Variable *Dependencies::dynamicGlobal(SymbolId Id, Site Where) const {
  const Variable *Var = Whole.variable(Id, Where.In->File);
  return Var && Var->Facts->Dynamic && Var->Facts->In != Static::Scope::Function
             ? Var
             : nullptr;
}

std::vector<const Variable *> Dependencies::inputs(const Variable &Var) const {
  std::vector<const Variable *> Found;
  if (Var.Facts->Dynamic)
    for (const auto &[Id, Use] : Times.atLoad(*Var.Initializer).Uses)
      if (const Variable *Input = dynamicGlobal(Id, Use.Where);
          Input && Id != Var.Id && Use.touchesObject())
        Found.push_back(Input);
  return Found;
}

std::vector<const Variable *>
Dependencies::unreadyInputs(const Variable &Var) const {
  SetVector<const Routine *> Callers;
  Callers.insert(loadTimeUsers(Var).begin(), loadTimeUsers(Var).end());
  for (size_t Next = 0; Next < Callers.size(); ++Next)
    if (const Variable *Owner = Callers[Next]->Owner;
        Owner && Movable.contains(Owner->Id))
      for (const Routine *Earlier : loadTimeUsers(*Owner))
        Callers.insert(Earlier);

  std::vector<const Variable *> Found = inputs(Var);
  erase_if(Found, [&](const Variable *Input) {
    return Input->Facts->isLazy() || all_of(Callers, [&](const Routine *Root) {
             return !Whole.layout().shareProcess(Root->File, Input->File) ||
                    Sequence.doubt(*Input, *Root) ==
                        Order::UnorderedReason::None;
           });
  });
  return Found;
}

/// The standard promises that these two start out without throwing, and so
/// without memory.
static bool mayAllocate(const Static &Facts) {
  return !Facts.DefaultConstructed || (Facts.ClassName != "std::basic_string" &&
                                       Facts.ClassName != "std::vector");
}

Site Dependencies::reentry(const Variable &Var) const {
  SetVector<const Routine *> Running;
  if (Var.Facts->Dynamic)
    Running.insert(Var.Initializer);
  for (const Routine *Code : Allocators)
    if (mayAllocate(*Var.Facts) &&
        Whole.layout().shareProcess(Code->File, Var.File))
      Running.insert(Code);
  for (size_t Next = 0; Next < Running.size(); ++Next)
    for (const auto &[Id, Where] : Times.afterLoad(*Running[Next]).Mentions) {
      if (Id == Var.Id)
        return Where;
      if (const Variable *Named = dynamicGlobal(Id, Where);
          Named && Movable.contains(Id))
        Running.insert(Named->Initializer);
    }
  return {};
}

} // namespace firstuse
