//===- Order.cpp - The order of initialization ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Order.h"

using namespace llvm;

namespace firstuse {

Order::InitPosition Order::turnOf(const Routine &Root) {
  return {Root.File, Root.Body->Priority, Root.Owner};
}

Order::InitPosition Order::turnOf(const Variable &Var) {
  return {Var.File, Var.Facts->Priority, &Var};
}

Order::UnorderedReason Order::doubtOfTurn(InitPosition First,
                                          InitPosition Second) const {
  const Layout &Links = Whole.layout();
  if (!Links.shareBinary(First.File, Second.File))
    return Links.loadsBefore(First.File, Second.File)
               ? UnorderedReason::None
               : UnorderedReason::OtherBinary;
  if (First.Priority != Second.Priority)
    return First.Priority < Second.Priority ? UnorderedReason::None
                                            : UnorderedReason::Priority;
  auto Is = [](InitPosition Which, Static::Definition Kind) {
    return Which.Owner && Which.Owner->Facts->Defined == Kind;
  };
  if (Is(First, Static::Definition::Instantiated))
    return UnorderedReason::Template;
  if (First.File != Second.File)
    return UnorderedReason::OtherFile;
  if (!First.Owner || !Second.Owner)
    return UnorderedReason::ConstructorFunction;
  if (Is(Second, Static::Definition::Instantiated))
    return UnorderedReason::Template;
  if (First.Owner >= Second.Owner)
    return UnorderedReason::DefinedLater;
  return Is(First, Static::Definition::Inline) &&
                 Is(Second, Static::Definition::Single) &&
                 Whole.summary(First.File).MicrosoftAbi
             ? UnorderedReason::MicrosoftInline
             : UnorderedReason::None;
}

Order::UnorderedReason Order::doubt(const Variable &Var,
                                    InitPosition User) const {
  UnorderedReason Found = doubtOfTurn(turnOf(Var), User);
  if (Found == UnorderedReason::None ||
      Var.Facts->Defined == Static::Definition::Single)
    return Found;
  // Whichever file's copy of the initializer runs first does the work.
  for (const Variable *Copy : Whole.definitions(Var.Id)) {
    if (!Whole.layout().shareBinary(Copy->File, Var.File) &&
        (Copy->Facts->Hidden || Var.Facts->Hidden))
      continue;
    UnorderedReason OfCopy = doubtOfTurn(turnOf(*Copy), User);
    if (OfCopy == UnorderedReason::None)
      return OfCopy;
    if (Copy->File == User.File)
      Found = OfCopy;
  }
  return Found;
}

Order::UnorderedReason Order::doubt(const Variable &Var,
                                    const Routine &Root) const {
  return doubt(Var, turnOf(Root));
}

/// Whether \p Path reads a flag that tells if a constructor or destructor ran.
bool Order::checksFlagOf(const Reach &Path, const Reach &Lifecycle) const {
  return any_of(Lifecycle.Uses, [&](const auto &Entry) {
    const auto &[Id, Use] = Entry;
    const Variable *Flag = Whole.variable(Id, Lifecycle.Root->File);
    if (!Use.Write || !Flag || !Flag->Facts->Flag || Flag->Facts->Dynamic)
      return false;
    Reach::Use Check = Path.Uses.lookup(Id);
    return Check.Read && !Check.Write;
  });
}

std::vector<Order::Conflict> Order::earlyUses() {
  std::vector<Conflict> Found;
  for (const Routine *Root : Times.loadRoots()) {
    const Reach &Path = Times.atLoad(*Root);
    for (const auto &[Id, Use] : Path.Uses) {
      // A constructor may well use the object that it is building.
      if (!Use.touchesObject() || Id == Root->Id)
        continue;
      const Variable *Var = Whole.variable(Id, Use.Where.In->File);
      if (Var && Var->Facts->Dynamic && !Var->Facts->isLazy() &&
          Whole.layout().shareProcess(Var->File, Root->File) &&
          doubt(*Var, *Root) != UnorderedReason::None &&
          !checksFlagOf(Path, Times.atLoad(*Var->Initializer)))
        Found.push_back({Var, &Path, &Use, {}});
    }
  }
  return Found;
}

} // namespace firstuse
