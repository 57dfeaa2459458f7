//===- OrderOfBuild.cpp - What every run of a build does ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A hazard is certain if its user always runs, always makes the use, and comes
// at the wrong time in the order that this build links. A doubt means "no".
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Order.h"
#include "checks/link/Binding.h"

using namespace llvm;

namespace firstuse {

/// How many calls below main two events may part.
constexpr unsigned MaxDepth = 8;

bool Order::surelyPrecedes(InitPosition First, InitPosition Second) {
  if (compare(First, Second) == UnorderedReason::None)
    return true;
  BitVector Binaries = Whole.layout().binariesOf(First.File);
  Binaries &= Whole.layout().binariesOf(Second.File);
  // A priority overrides the link order, and Windows has an order of its own.
  auto IsAdrift = [](InitPosition Which) {
    return Which.Priority != DefaultPriority ||
           (Which.Owner && Which.Owner->Facts->Shared.OnWindows);
  };
  return !IsAdrift(First) && !IsAdrift(Second) &&
         any_of(Binaries.set_bits(), [&](unsigned Binary) {
           return Linked.precedes(Binary, First.File, Second.File);
         });
}

/// Whichever file's copy of the initializer runs first does the work.
bool Order::surelyPrecedes(InitPosition First, const Variable &Var) {
  if (Var.Facts->Defined == DefinitionKind::Single)
    return surelyPrecedes(First, positionOf(Var));
  return all_of(Whole.definitions(Var.Id), [&](const Variable *Copy) {
    return !Whole.runTogether(Copy->File, First.File) ||
           surelyPrecedes(First, positionOf(*Copy));
  });
}

/// Those that run to their end, and then run the destructors.
std::vector<Root> Order::mainsWith(FileIndex File) {
  std::vector<Root> Mains;
  for (const Routine *Main : Effects.mains()) {
    if (!Whole.runTogether(Main->File, File))
      continue;
    Root Start = Effects.rootOf(*Main, Time::AfterLoad);
    EffectSet Ends =
        Sets.intersect(Effects.effectsAt(Start, HazardLevel::Possible),
                       Effects.callsOf("enders"));
    if (!Ends ||
        Ends == Sets.intersect(Effects.effectsAt(Start, HazardLevel::Certain),
                               Effects.callsOf("exits")))
      Mains.push_back(Start);
  }
  return Mains;
}

bool Order::surelyHappens(Effect Event, FileIndex Near) {
  return any_of(loadRootsThat(Event, /*Surely=*/true),
                [&](const Root *Each) {
                  return Whole.runTogether(Each->file(), Near);
                }) ||
         any_of(mainsWith(Near), [&](const Root &Main) {
           return Effects.may(Main, Event) &&
                  Effects.does(Main, Event) == Answer::Always;
         });
}

/// What makes an exit-time root run, unless loading its binary does.
static std::optional<Effect> triggerOf(const Root &Start) {
  if (Start.Kind == RootKind::ExitHandler || Start.Kind == RootKind::Thread)
    return Effect{EffectKind::Register, Start.Registration};
  if (Start.owner() && Start.owner()->Facts->isLazy())
    return Effect{EffectKind::Build, Start.owner()->Id};
  return std::nullopt;
}

bool Order::surelyRuns(const Root &Start) {
  FileIndex File = Start.file();
  if (none_of(Whole.layout().binariesOf(File).set_bits(), [&](unsigned Binary) {
        return Whole.binding().holds(Binary, File);
      }))
    return false;
  if (Start.Runs == Time::AtLoad)
    return true;
  if (std::optional<Effect> Trigger = triggerOf(Start))
    return surelyHappens(*Trigger, File);
  return !mainsWith(File).empty() || !Effects.hasMain(File);
}

bool Order::runsAt(const Root &Start, HazardLevel Level) {
  if (Level == HazardLevel::Certain)
    return Start.Kind != RootKind::Thread && surelyRuns(Start);
  std::optional<Effect> Trigger = triggerOf(Start);
  if (Level != HazardLevel::Possible || !Trigger)
    return true;
  return !mayRun(Start) ||
         Sets.contains(doneAt(Level), Effects.Graph.idOf(*Trigger));
}

bool Order::mayRun(const Root &Start) {
  std::optional<Effect> Trigger = triggerOf(Start);
  return !Trigger || Sets.contains(doneAt(HazardLevel::Remote),
                                   Effects.Graph.idOf(*Trigger));
}

EffectSet Order::doneAt(HazardLevel Level) {
  auto [Entry, IsNew] = Done.try_emplace(Level);
  if (IsNew)
    for (Time Runs : {Time::AtLoad, Time::AfterLoad}) {
      std::vector<NodeId> Starts;
      for (const Root &Each :
           concat<const Root>(Effects.loadRoots(), Effects.exitRoots(),
                              Effects.entries(), Effects.otherHandlers()))
        if (Each.Runs == Runs)
          Starts.push_back(Each.Start);
      Entry->second = Sets.unite(
          Entry->second, Effects.phase(Runs).mayAny(Starts, pathsAt(Level)));
    }
  return Entry->second;
}

bool Order::isSurelyEarly(const Variable &Var, const Root &User) {
  return surelyPrecedes(positionOf(*User.Code), Var);
}

/// Whether \p Code has had one effect wherever it may have the other.
bool Order::surelyFollows(Effect Later, Effect Earlier, const Routine &Code,
                          unsigned Depth) {
  Phase &Late = Effects.phase(Time::AfterLoad);
  EffectId Wanted = Effects.Graph.idOf(Later);
  auto IsInOrder = [&](const Edge &Each) {
    if (Each.ToEffect ? Each.Target != Wanted
                      : !Sets.contains(Late.may(Each.Target), Wanted))
      return true;
    if (Each.From && Sets.contains(Late.mustBefore({&Code, Each.From}),
                                   Effects.Graph.idOf(Earlier)))
      return true;
    return !Each.ToEffect && Each.Target < Whole.routines().size() &&
           Depth < MaxDepth &&
           surelyFollows(Later, Earlier, Whole.routines()[Each.Target],
                         Depth + 1);
  };
  return all_of(Late.edgesOf(Code.Index), IsInOrder) &&
         all_of(Effects.Graph[Code.Index].Guarded, [&](NodeId Guarded) {
           return all_of(Late.edgesOf(Guarded), IsInOrder);
         });
}

/// The static is destroyed first if it is complete after the user's object is,
/// or after the handler is registered.
bool Order::isSurelyLate(const Variable &Var, const Root &User) {
  const Variable *Owner = User.owner();
  Effect Build{EffectKind::Build, Var.Id};
  bool IsLazy = Var.Facts->isLazy();
  if (IsLazy && !surelyHappens(Build, User.file()))
    return false;
  if (Var.Facts->ThreadLocal != (Owner && Owner->Facts->ThreadLocal))
    return Var.Facts->ThreadLocal;
  if (User.Kind == RootKind::ExitFunction)
    return !mainsWith(User.file()).empty();

  ArrayRef<const Root *> Builders = loadRootsThat(Build, /*Surely=*/false);
  auto Meets = [&](const Root *Each) {
    return Whole.runTogether(Each->file(), User.file());
  };
  auto IsBuiltAfter = [&](InitPosition First) {
    if (!IsLazy)
      return surelyPrecedes(First, Var);
    return all_of(Builders, [&](const Root *Each) {
      return !Meets(Each) ||
             (Each->owner() ? surelyPrecedes(First, *Each->owner())
                            : surelyPrecedes(First, positionOf(*Each->Code)));
    });
  };
  std::optional<Effect> Trigger = triggerOf(User);
  if (!Trigger)
    return IsBuiltAfter(positionOf(*Owner));
  if (any_of(loadRootsThat(*Trigger, /*Surely=*/true), [&](const Root *Each) {
        return Meets(Each) && IsBuiltAfter(positionOf(*Each->Code));
      }))
    return true;
  return IsLazy && none_of(Builders, Meets) &&
         any_of(mainsWith(User.file()), [&](const Root &Main) {
           return Effects.does(Main, Build) == Answer::Always &&
                  surelyFollows(Build, *Trigger, *Main.Code, 0);
         });
}

} // namespace firstuse
