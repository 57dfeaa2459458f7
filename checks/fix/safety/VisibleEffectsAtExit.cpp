//===- VisibleEffectsAtExit.cpp - What a destructor does ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Paths.h"
#include "checks/fix/safety/VisibleEffects.h"
#include "checks/model/CatalogueList.h"

using namespace llvm;

namespace firstuse {

ArrayRef<VisibleEffects::Deed> VisibleEffects::atExit(const Root &From,
                                                      Paths Which) {
  auto [Entry, IsNew] = ExitDeeds.try_emplace({From.Start, Which});
  std::vector<Deed> &All = Entry->second;
  if (!IsNew)
    return All;
  SmallVector<Root> Pending{From};
  if (From.owner())
    for (const Routine *Code : Around.deallocators(From.file()))
      Pending.push_back(Effects.rootOf(*Code, Time::AfterLoad));
  DenseSet<EffectId> Seen;
  while (!Pending.empty()) {
    Root Next = Pending.pop_back_val();
    for (const Deed &Done : deedsOf(Next, Which)) {
      // We don't know the object of an overrider, or of operator delete.
      if ((Next.Start != From.Start &&
           Done.Does.Kind >= EffectKind::UnknownRead) ||
          !Seen.insert(Effects.Graph.idOf(Done.Does)).second)
        continue;
      size_t Before = Pending.size();
      if (Done.Does.Kind == EffectKind::UnknownCall && Done.Does.Id != Absent)
        for (SymbolId Overrider : Whole.overriders(Done.Does.Id))
          for (const Routine *Code : Whole.callees(Overrider, From.file()))
            Pending.push_back(Effects.rootOf(*Code, Time::AfterLoad));
      All.push_back(Done);
      if (Pending.size() > Before && !Whole.symbol(Done.Does.Id).InLibrary)
        All.back().Does.Kind = EffectKind::Dispatch;
    }
  }
  return All;
}

/// Whether other exit-time code shows what this write has changed.
VisibleEffects::Result VisibleEffects::changeSeenAtExit(const Variable &Var,
                                                        const Deed &Done) {
  Phase &Late = Effects.phase(Time::AfterLoad);
  bool IsLost = Done.Does.Kind == EffectKind::UnknownWrite;
  auto Uses = [&](const Deed &Other) {
    if (Other.Does.Kind > EffectKind::Write)
      return Other.Does.Kind == EffectKind::UnknownRead &&
             (IsLost || Late.isHeld(Done.Does.Id));
    return IsLost
               ? !isLibraryStatic(Other.Does.Id) && Other.Does.Id != Var.Id &&
                     Late.footprintOf(Other.Does.Id).HasEscaped
               : Other.Does.Id == Done.Does.Id;
  };
  // The rest of the program goes on when a thread ends.
  if (Var.Facts->ThreadLocal && !IsLost)
    if (const Variable *Changed = Whole.variable(Done.Does.Id, Var.File);
        Changed && !Changed->Facts->ThreadLocal)
      return describe("changes " + nameOf(Done) + ", which outlives the thread",
                      Done);
  for (const Root &Other : Effects.exitRoots())
    if (Other.Code->Id != Var.Id &&
        Whole.layout().shareProcess(Other.file(), Var.File) &&
        any_of(atExit(Other, Paths::All), Uses) &&
        passesOn(Other, Done.Does.Id))
      return describe((IsLost ? "may change memory that "
                              : "changes " + nameOf(Done) + ", which ") +
                          describeRoot(Whole, Other) + " uses",
                      Done);
  return std::nullopt;
}

static bool mayNotReturn(const Function &Body) {
  for (auto [Number, Each] : enumerate(Body.Blocks))
    if (Each.Aborts ||
        any_of(Each.Successors, [From = Number](const Block::Edge &Next) {
          return Next.To <= From;
        }))
      return true;
  return false;
}

/// An assertion or a wait counts, and so does a write that a third root may
/// read.
bool VisibleEffects::passesOn(const Root &Other, SymbolId Changed) {
  ArrayRef<Deed> All = atExit(Other, Paths::All);
  if (Changed != Absent &&
      any_of(Effects.calleesOf(*Other.Code), [&](const Routine *Code) {
        return Code->Body->Where.File && mayNotReturn(*Code->Body);
      }))
    return true;
  return outsideEffect(All, {/*Releases=*/true, /*DeviceCalls=*/true}) ||
         output(All, Other.file(), {}) ||
         (Changed != Absent && any_of(All, [&](const Deed &Done) {
            return Done.Does.Kind == EffectKind::Write &&
                   Done.Does.Id != Changed && Done.Does.Id != Other.Code->Id;
          }));
}

bool VisibleEffects::sharesOwnership(const Variable &Var) {
  return Var.Destructor &&
         any_of(Effects.calleesOf(*Var.Destructor), [](const Routine *Code) {
           return any_of(Code->Body->Steps, [](const Step &Action) {
             return Action.Kind == StepKind::Dispose;
           });
         });
}

VisibleEffects::Result VisibleEffects::releaseOfShares(const Variable &Var) {
  if (!sharesOwnership(Var))
    return std::nullopt;
  for (const Root &Other : Effects.exitRoots())
    if (Other.Code->Id != Var.Id &&
        Whole.layout().shareProcess(Other.file(), Var.File))
      for (const Deed &Done : atExit(Other))
        if (Done.Does.Kind == EffectKind::Call &&
            Whole.symbol(Done.Does.Id).Kind == Category::ReadsUseCount)
          return describe("lets go of objects whose owners " +
                              describeRoot(Whole, Other) + " counts",
                          Done);
  return std::nullopt;
}

bool VisibleEffects::mayNoticeRelease(const Variable &Var) {
  return any_of(visibleRoots(), [&](const Root *Other) {
    return Other->Code->Id != Var.Id &&
           Whole.layout().shareProcess(Other->file(), Var.File) &&
           any_of(atExit(*Other), [&](const Deed &Done) {
             return Done.Does.Kind == EffectKind::Call &&
                    Whole.symbol(Done.Does.Id).Kind <= Category::System &&
                    !Printers.contains(Whole.name(Done.Does.Id));
           });
  });
}

/// Whether it ends a guard that it has not built.
bool VisibleEffects::endsHeldLock(const Routine &Destructor) {
  std::set<StringRef> Built, Ended;
  auto Note = [&](SymbolId Callee, bool Unlocks) {
    auto [Class, Member] = StringRef(Whole.name(Callee)).rsplit("::");
    if (!Member.consume_front("~")) {
      if (Class.contains(Member))
        Built.insert(Class);
    } else if (Unlocks) {
      Ended.insert(Class);
    }
  };
  for (const Routine *Code : Effects.calleesOf(Destructor)) {
    bool Locks = false, Unlocks = false;
    for (const Step &Action : Code->Body->Steps)
      if (Action.Kind == StepKind::Call) {
        SymbolId Callee = Whole.id(Code->File, Action.Target);
        Category Kind = Whole.symbol(Callee).Kind;
        Locks |= Kind == Category::Locks;
        Unlocks |= Kind == Category::Unlocks;
        Note(Callee, Kind == Category::Unlocks);
      }
    Note(Code->Id, Unlocks && !Locks);
  }
  return !std::includes(Built.begin(), Built.end(), Ended.begin(), Ended.end());
}

/// A check of the program's own state that ends it, as a leak checker's does.
/// Code that calls a C function is taken to test the status that it gets.
VisibleEffects::Result VisibleEffects::verdict(const Routine &Destructor) {
  NameSet Enders = catalogueList("enders");
  auto Ends = [&](const Deed &Done) {
    return Done.Does.Kind == EffectKind::Call &&
           Enders.contains(Whole.name(Done.Does.Id));
  };
  auto GivesStatus = [&](const Deed &Done) {
    if (Done.Does.Kind != EffectKind::Call)
      return false;
    const Symbol &Callee = Whole.symbol(Done.Does.Id);
    return Callee.Kind == Category::Releases || Callee.isDeviceCall() ||
           StringRef(Callee.Name).starts_with("pthread_");
  };
  // By an exception or a trap, where no call says so.
  auto Throws = [&](const Routine *Code) {
    return Code->Body->Where.File &&
           any_of(Code->Body->Blocks, std::mem_fn(&Block::Aborts)) &&
           !catches(Destructor) &&
           none_of(atExit(Effects.rootOf(*Code, Time::AfterLoad), Paths::All),
                   [&](const Deed &Done) {
                     return Ends(Done) ||
                            (Done.Does.Kind == EffectKind::Call &&
                             Whole.name(Done.Does.Id) == "__assert_fail");
                   });
  };
  if (none_of(atExit(Effects.rootOf(Destructor, Time::AfterLoad), Paths::All),
              Ends) &&
      none_of(Effects.calleesOf(Destructor), Throws))
    return std::nullopt;
  for (const Routine *Code : Effects.calleesOf(Destructor)) {
    // A helper with arguments, or with no branch, checks for its caller.
    if (Code != &Destructor &&
        (!Code->Body->Where.File || Code->Body->Blocks.empty() ||
         Code->Body->Inputs > FirstArgumentOperand))
      continue;
    Root From = Effects.rootOf(*Code, Time::AfterLoad);
    if (any_of(atExit(From), GivesStatus))
      continue;
    if (Throws(Code))
      return VisibleEffect{"may end the program if a check fails", {}};
    for (const Deed &Done : make_filter_range(atExit(From, Paths::All), Ends))
      if (Result Found = describe("may call " + nameOf(Done), Done))
        return Found;
  }
  return std::nullopt;
}

VisibleEffects::Result
VisibleEffects::output(ArrayRef<Deed> All, FileIndex File, Tolerance Allowed) {
  NameSet Flushers = catalogueList("flushers");
  for (const Deed &Done : All) {
    if (Done.Does.Kind == EffectKind::UnknownWrite && !Allowed.DeviceCalls &&
        !Allowed.Bookkeeping && Around.sharesMemory(File))
      return describe("may write to a mapped file", Done);
    if (Done.Does.Kind != EffectKind::Call)
      continue;
    if (Whole.symbol(Done.Does.Id).Kind == Category::WritesStream)
      return describe("writes to a stream", Done);
    if (!Allowed.Flushes && Flushers.contains(Whole.name(Done.Does.Id)))
      return describe("flushes a file", Done);
  }
  return std::nullopt;
}

VisibleEffects::Result VisibleEffects::ofDestructor(const Variable &Var,
                                                    Tolerance Allowed) {
  if (!Var.Destructor)
    return std::nullopt;
  // What a destructor catches around device calls is their failure.
  bool Recovers = !Allowed.DeviceCalls && catches(*Var.Destructor);
  Paths Which = Recovers ? Paths::All : Paths::WithoutErrors;
  std::vector<Deed> All =
      Allowed.Cures
          ? deedsOfDestructor(Var, Which, Allowed)
          : atExit(Effects.rootOf(*Var.Destructor, Time::AfterLoad), Which)
                .vec();
  if (Result Found = outsideEffect(All, Allowed))
    return Found;
  if (Result Found = replacedCall(*Var.Destructor))
    return Found;
  auto Calls = [&](Category Kind) {
    return find_if(All, [&](const Deed &Done) {
      return Done.Does.Kind == EffectKind::Call &&
             Whole.symbol(Done.Does.Id).Kind == Kind;
    });
  };
  if (Calls(Category::Unlocks) != All.end() &&
      (Calls(Category::Locks) == All.end() || endsHeldLock(*Var.Destructor)))
    return describe("releases a lock", *Calls(Category::Unlocks));
  if (Result Found = output(All, Var.File, Allowed))
    return Found;
  if (!Allowed.DeviceCalls) {
    if (Result Found = verdict(*Var.Destructor))
      return Found;
    if (Result Found = releaseOfShares(Var))
      return Found;
    if (Result Found = ofTemporaries(*Var.Destructor, Allowed))
      return Found;
  }
  for (const Deed &Done : All)
    if (Done.Does.Kind == EffectKind::UnknownWrite ||
        (Done.Does.Kind == EffectKind::Write && Done.Does.Id != Var.Id))
      if (Result Found = changeSeenAtExit(Var, Done))
        return Found;
  // What is const holds only what its own initializer put there.
  if (!Around.isOpen(Var.File) || (Var.Facts->Const && Var.Facts->Dynamic &&
                                   none_of(construction(Var), [](Effect Each) {
                                     return Each.Kind ==
                                            EffectKind::UnknownCall;
                                   })))
    return std::nullopt;
  // A library's client may derive from its classes, and hand it the objects.
  for (const Deed &Done : All)
    if (Done.Does.Kind == EffectKind::Dispatch &&
        !Whole.symbol(Done.Does.Id).Internal)
      if (Result Found = unknownCall(Done))
        return Found;
  return std::nullopt;
}

ArrayRef<const Root *> VisibleEffects::visibleRoots() {
  if (Visible)
    return *Visible;
  Visible.emplace();
  for (const Root &Each : Effects.exitRoots())
    if (outsideEffect(atExit(Each),
                      {/*Releases=*/true, /*DeviceCalls=*/true}) ||
        output(atExit(Each), Each.file(), {}))
      Visible->push_back(&Each);
  return *Visible;
}

const Root *VisibleEffects::otherVisibleCode(const Variable &Var) {
  auto IsOther = [&](const Root &Other) {
    return Other.Code->Id != Var.Id &&
           Whole.layout().shareProcess(Other.file(), Var.File);
  };
  for (const Root *Other : visibleRoots())
    if (IsOther(*Other))
      return Other;
  // Silent code counts too, if it changes what the destructor shows.
  for (const Deed &Done :
       atExit(Effects.rootOf(*Var.Destructor, Time::AfterLoad)))
    if (Done.Does.Kind == EffectKind::Read && Done.Does.Id != Var.Id)
      for (const Root &Other : Effects.exitRoots())
        if (IsOther(Other) && Other.Code->Id != Done.Does.Id &&
            Effects.may(Other,
                        {EffectKind::Write, Done.Does.Id, Done.Does.Behind}))
          return &Other;
  return nullptr;
}

const Root *VisibleEffects::otherActiveCode(const Variable &Var) {
  if (const Root *Other = otherVisibleCode(Var))
    return Other;
  auto Calls = [&](const Routine &Code, Category Kind) {
    return any_of(atExit(Effects.rootOf(Code, Time::AfterLoad)),
                  [&](const Deed &Done) {
                    return Done.Does.Kind == EffectKind::Call &&
                           Whole.symbol(Done.Does.Id).Kind == Kind;
                  });
  };
  bool CountsOwners = Calls(*Var.Destructor, Category::ReadsUseCount);
  bool Locks = Calls(*Var.Destructor, Category::Locks);
  for (const Root &Other : Effects.exitRoots())
    if (Other.Code->Id != Var.Id &&
        Whole.layout().shareProcess(Other.file(), Var.File) &&
        ((CountsOwners && Other.owner() && sharesOwnership(*Other.owner())) ||
         (Locks && Calls(*Other.Code, Category::Unlocks)) ||
         outsideEffect(atExit(Other, Paths::All),
                       {/*Releases=*/false, /*DeviceCalls=*/true})))
      return &Other;
  return nullptr;
}

} // namespace firstuse
