//===- Threads.cpp - Threads that outlive statics -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Threads.h"
#include "checks/analysis/Shutdown.h"
#include "checks/link/Binding.h"
#include "checks/model/CatalogueList.h"

using namespace llvm;

namespace firstuse {

Threads::Threads(Order &Sequence)
    : Sequence(Sequence), Effects(Sequence.Effects), Whole(Effects.Whole),
      Sets(Effects.Graph.Sets) {
  if (Effects.threads().empty())
    return;
  for (NodeId Id : Effects.phase(Time::AfterLoad).nodes()) {
    const Operation *Does = Effects.Graph[Id].Deferred.get();
    if (!Does || (Does->Kind != OperationKind::Join &&
                  Does->Kind != OperationKind::Detach))
      continue;
    SmallVector<SymbolId, 2> Functions = functionsIn(Does->Operands.front());
    bool Joins = Does->Kind == OperationKind::Join;
    (Joins ? Joined : Detached).insert(Functions.begin(), Functions.end());
    if (Joins && Functions.empty())
      for (const ProgramEffects::Incoming &Each : Effects.arrivalsAt(Id))
        BlindJoins.push_back(Effects.Graph[Each.From].Code->File);
  }
}

SmallVector<SymbolId, 2> Threads::functionsIn(const ValueSet &Values) {
  SmallVector<SymbolId, 2> Functions;
  for (TermId Each : Effects.phase(Time::AfterLoad).resolve(Values))
    if (Term Own = Effects.Graph.Terms[Each]; Own.Kind == TermKind::Function)
      Functions.push_back(Own.Id);
  return Functions;
}

SmallVector<SymbolId> Threads::joinedBy(const Root &Start) {
  SmallVector<SymbolId> Functions;
  SetVector<NodeId> Seen;
  Seen.insert(Start.Start);
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    const Operation *Does = Effects.Graph[Seen[Next]].Deferred.get();
    if (Does && Does->Kind == OperationKind::Join)
      append_range(Functions, functionsIn(Does->Operands.front()));
    else
      for (const Edge &Each :
           Effects.phase(Time::AfterLoad).edgesOf(Seen[Next]))
        if (!Each.ToEffect)
          Seen.insert(Each.Target);
  }
  return Functions;
}

bool Threads::isDetached(const Root &Thread) const {
  return Detached.contains(Thread.Code->Id);
}

static bool isBeforeLoop(Site Where) {
  ArrayRef<Block> Blocks = Where.Code->Body->Blocks;
  for (std::uint32_t Number = Where.Action->Block; Number < Blocks.size();
       ++Number)
    if (any_of(Blocks[Number].Successors,
               [&](const Block::Edge &Next) { return Next.To <= Number; }))
      return true;
  return Where.Code->Body->IsEndless;
}

/// A thread that signals after its last loop is taken to say that it is done.
bool Threads::isAwaited(const Root &Thread) {
  auto IsLast = [&](const Edge &Each) {
    return !Effects.Graph.Traces.hasSite(Each.Path, isBeforeLoop);
  };
  EffectSet Signals = Sets.unite(
      Effects.callsOf("signallers"), Effects.select([&](Effect Each) {
        const Variable *Var = Each.Kind == EffectKind::Write
                                  ? Whole.variable(Each.Id, Thread.file())
                                  : nullptr;
        return Var && Var->Facts->ClassName == "std::atomic";
      }));
  return none_of(Effects.calleesOf(*Thread.Code),
                 [](const Routine *Code) { return Code->Body->IsEndless; }) &&
         !Effects.pathWithin(Thread, Signals, Paths::WithoutFailures, IsLast)
              .first.empty();
}

/// Whether main can return once it has started the thread.
bool Threads::returnsAfter(const Routine &Main, Effect Starts) {
  const Function &Body = *Main.Body;
  if (Body.Blocks.empty())
    return !Body.IsEndless;
  Phase &Late = Effects.phase(Time::AfterLoad);
  EffectId Wanted = Effects.Graph.idOf(Starts);
  SetVector<std::uint32_t> Reached;
  SmallVector<const Edge *> All = Late.allEdgesOf(Main);
  for (const Edge &Each : make_pointee_range(All))
    if (Each.From &&
        (Each.ToEffect ? Each.Target == Wanted
                       : Sets.contains(Late.may(Each.Target), Wanted)))
      Reached.insert(Each.From->Block);
  if (Reached.empty() ||
      !Sequence.loadRootsThat(Starts, /*Surely=*/false).empty())
    Reached.insert(0);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (const Block::Edge &Each : Body.Blocks[Reached[Next]].Successors)
      Reached.insert(Each.To);
  return Reached.contains(Body.Blocks.size() - 1);
}

/// Whether some process may run its destructors while the thread runs.
bool Threads::mayExit(const Root &Thread) {
  EffectSet Exits = Effects.callsOf("exits");
  EffectSet Others =
      Sets.unite(Effects.callsOf("thread-exits"),
                 Sets.subtract(Effects.callsOf("enders"), Exits));
  auto CallsExit = [&](const Root &Start) {
    return Whole.runTogether(Start.file(), Thread.file()) &&
           Sets.intersect(Effects.effectSet(Start, Paths::WithoutFailures),
                          Exits);
  };
  return !Effects.hasMain(Thread.file()) ||
         any_of(Effects.otherHandlers(), CallsExit) ||
         any_of(Effects.mains(), [&](const Routine *Main) {
           Root Start = Effects.rootOf(*Main, Time::AfterLoad);
           return CallsExit(Start) ||
                  (Whole.runTogether(Main->File, Thread.file()) &&
                   !Sets.intersect(
                       Effects.phase(Time::AfterLoad).must(Start.Start),
                       Others) &&
                   returnsAfter(*Main,
                                {EffectKind::Register, Thread.Registration}));
         });
}

std::vector<Conflict> Threads::lateUses() {
  DenseSet<SymbolId> Spawned;
  auto RegistrationOf = [&](const Root &Thread) -> const Operation & {
    return *Effects.Graph[Thread.Registration].Deferred;
  };
  for (const Root &Thread : Effects.threads())
    if (RegistrationOf(Thread).Kind == OperationKind::Spawn)
      Spawned.insert(Thread.Code->Id);
  for (const Root &Thread : Effects.threads()) {
    const Operation &Begins = RegistrationOf(Thread);
    SymbolId Id = Thread.Code->Id;
    bool MayBeJoined =
        Joined.contains(Id) || Begins.Optional ||
        (!isDetached(Thread) && any_of(BlindJoins, [&](FileIndex File) {
          return Whole.runTogether(File, Thread.file());
        }));
    if (!MayBeJoined && Thread.Code->Body->Where.File &&
        (Begins.Kind == OperationKind::Spawn || !Spawned.contains(Id)) &&
        Sequence.mayRun(Thread) && mayExit(Thread) && !isAwaited(Thread))
      Unjoined.push_back(Thread);
  }
  return Unjoined.empty() ? std::vector<Conflict>() : Sequence.usesBy(Unjoined);
}

/// Whether the function that starts the thread builds or changes the static.
bool Threads::isStartedIn(const Root &Thread, const Variable &Var) {
  const Routine *Starter = Sequence.registrationOf(Thread).Code;
  return (Var.Initializer &&
          is_contained(Effects.calleesOf(*Var.Initializer), Starter)) ||
         any_of(Effects.touches(Var.Id), [&](const auto &Each) {
           return Each.Does.Kind == EffectKind::Write &&
                  Each.Where.Code == Starter;
         });
}

std::vector<Threads::Joinable> Threads::joinableAtExit() {
  EffectSet Ends = Effects.callsOf("thread-enders");
  EffectSet Settles =
      Sets.unite(Effects.callsOf("joiners"), Effects.callsOf("detachers"));
  NameSet Joiners = catalogueList("joiners");
  // As with `std::mem_fn(&std::thread::join)`, whose calls we don't follow.
  auto IsJoinedByPointer = [&](const Variable &Var) {
    return any_of(Effects.touches(Var.Id), [&](const auto &Touch) {
      const Routine &Code = *Touch.Where.Code;
      return any_of(Code.Body->Steps, [&](const Step &Action) {
        return any_of(Action.Sources, [&](const Source &From) {
          return From.Kind == SourceKind::Function &&
                 Joiners.contains(Whole.name(Whole.id(Code.File, From.Id)));
        });
      });
    });
  };
  std::vector<Joinable> Found;
  for (const Root &User : Effects.exitRoots()) {
    EffectSet Own = Effects.effectSet(User);
    if (!User.owner() || !Sets.intersect(Own, Ends) || !Sequence.mayRun(User) ||
        IsJoinedByPointer(*User.owner()))
      continue;
    SmallVector<SymbolId> Awaited = joinedBy(User);
    if (Awaited.empty() && Sets.intersect(Own, Settles))
      continue;
    SmallVector<SymbolId> Held =
        Effects.phase(Time::AfterLoad).footprintOf(User.Code->Id).Functions;
    // Another root that joins the thread was written to run first.
    erase_if(Held, [&](SymbolId Id) {
      return Detached.contains(Id) || is_contained(Awaited, Id) ||
             any_of(Effects.exitRoots(), [&](const Root &Other) {
               return Sets.intersect(Effects.effectSet(Other), Settles) &&
                      is_contained(joinedBy(Other), Id) &&
                      Whole.runTogether(Other.file(), User.file()) &&
                      !Sequence.mayEndBefore(User, Other);
             });
    });
    if (Held.empty())
      continue;
    const Root *Thread = find_if(Effects.threads(), [&](const Root &Each) {
      return is_contained(Held, Each.Code->Id) &&
             (Awaited.empty() || isStartedIn(Each, *User.owner()));
    });
    // It also keeps callbacks, and points to objects with threads of their own.
    if (Thread == Effects.threads().end() && !Awaited.empty())
      continue;
    if (std::optional<Conflict> End = endOfJoinable(User, Ends))
      Found.push_back(
          {std::move(*End), Thread == Effects.threads().end()
                                ? Site()
                                : Sequence.registrationOf(*Thread)});
  }
  return Found;
}

std::optional<Conflict> Threads::endOfJoinable(const Root &User,
                                               EffectSet Ends) {
  using Remains = Shutdown::Remains;
  // A function that joins threads and then drops them has joined those.
  auto FollowsJoin = [&](Site Where) {
    return !Whole.isDestructor(Where.Code->Id) &&
           any_of(Where.Code->Body->Steps, [&](const Step &Action) {
             return Action.Kind == StepKind::Join && &Action < Where.Action;
           });
  };
  std::optional<Conflict> End = Sequence.nearest(
      User, Ends, HazardLevel::Possible,
      [&](const Edge &Each) {
        return !Effects.Graph.Traces.hasSite(Each.Path, FollowsJoin);
      },
      [](Effect) { return false; });
  if (!End)
    return std::nullopt;
  auto LeftBy = [&](Paths Which) {
    return Shutdown(Effects).remainsFor(User, End->Does, Which, /*Ends=*/0);
  };
  Remains Usually = LeftBy(Paths::WithoutFailures);
  if (Usually == Remains::Something)
    End->Level = Sequence.runsAt(User, HazardLevel::Possible)
                     ? HazardLevel::Possible
                     : HazardLevel::Remote;
  else if (Effects.hasMain(User.file()) &&
           LeftBy(Paths::All) > Remains::CleanedByMain)
    End->Level = HazardLevel::Remote;
  // A library's client has to call the function that joins it.
  else if (Usually != Remains::Nothing && Whole.isOpen(User.file()))
    End->Level = HazardLevel::Client;
  else
    return std::nullopt;
  return End;
}

/// On ELF.
bool Threads::mayBeClosed(FileIndex File) {
  const Layout &Links = Whole.layout();
  bool Closes = Effects.callsOf("library-closers") != 0;
  // Python never unloads a module.
  auto IsHosted = [&](unsigned Binary) {
    return any_of(Whole.routines(), [&](const Routine &Code) {
      return Whole.hasRole(Code.Id, RuntimeRole::Serial) &&
             Links.binariesOf(Code.File)[Binary];
    });
  };
  auto MayGo = [&](unsigned Binary) {
    const LinkUnit &Unit = Links.units()[Binary];
    if (Unit.StaysLoaded)
      return false;
    if (Unit.Kind == UnitKind::SharedLibrary)
      return Closes && Links.hostsOf(Binary).count() == 1;
    return Unit.Kind == UnitKind::Module &&
           (Closes || Effects.mains().empty()) && !IsHosted(Binary);
  };
  return any_of(Links.binariesOf(File).set_bits(), MayGo) &&
         Whole.pinningFiles().empty();
}

std::vector<Threads::Deadlock> Threads::joinsAtUnload() {
  EffectSet Joins = Effects.callsOf("joiners");
  if (!Joins)
    return {};
  EffectSet Waits = Effects.callsOf("loader-locks");
  const Layout &Links = Whole.layout();
  std::vector<Deadlock> Found;
  for (const Root &User : Effects.exitRoots()) {
    const Variable *Owner = User.owner();
    if (!Sets.intersect(Effects.effectSet(User), Joins) ||
        (Owner && Owner->Facts->ThreadLocal) || !Sequence.mayRun(User))
      continue;
    bool IsDll = Sequence.hasMicrosoftOrder(User.file()) ||
                 (Owner && Owner->Facts->Shared.OnWindows);
    if (IsDll ? none_of(Links.binariesOf(User.file()).set_bits(),
                        [&](unsigned Binary) {
                          return Whole.binding().is(Binary, UnitKind::Module) ||
                                 Whole.binding().is(Binary,
                                                    UnitKind::SharedLibrary);
                        })
              : !mayBeClosed(User.file()))
      continue;
    std::optional<Conflict> Join = Sequence.nearest(
        User, Joins, HazardLevel::Possible, nullptr,
        [&](Effect Does) { return !Shutdown(Effects).remains(User, Does); });
    if (!Join)
      continue;
    Deadlock Stuck{std::move(*Join), {}, {}};
    for (SymbolId Id : joinedBy(User))
      for (const Routine *Code : Whole.callees(Id, User.file()))
        if (auto [Path, Call] =
                Effects.pathWithin(Effects.rootOf(*Code, Time::AfterLoad),
                                   Waits, Paths::WithoutFailures, nullptr);
            !Path.empty())
          std::tie(Stuck.InThread, Stuck.Waits) =
              std::pair(Path, Effects.Graph.effect(Call));
    if (IsDll || !Stuck.InThread.empty())
      Found.push_back(std::move(Stuck));
  }
  return Found;
}

} // namespace firstuse
