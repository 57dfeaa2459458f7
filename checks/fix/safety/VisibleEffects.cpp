//===- VisibleEffects.cpp - What an observer would notice -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/safety/VisibleEffects.h"
#include "checks/analysis/Paths.h"

using namespace llvm;

namespace firstuse {

static bool isWrite(Effect Each) { return Each.Kind == EffectKind::Write; }

static bool readsSetting(Category Kind) {
  return Kind == Category::ReadsEnvironment || Kind == Category::ReadsLocale;
}

std::vector<Effect> VisibleEffects::construction(const Variable &Var) {
  return Effects.effectsOf(initializerOf(Var), Paths::WithoutErrors);
}

std::vector<VisibleEffects::Deed> VisibleEffects::deedsOf(const Root &From,
                                                          Paths Which) {
  std::vector<Deed> All;
  for (Effect Each : Effects.effectsOf(From, Which))
    All.push_back({From, Each});
  return All;
}

bool VisibleEffects::catches(const Routine &Code) {
  return any_of(Effects.calleesOf(Code), [](const Routine *Callee) {
    return Callee->Body->Catches && Callee->Body->Where.File;
  });
}

ArrayRef<VisibleEffects::Deed>
VisibleEffects::deedsOfInitializer(const Variable &Var) {
  auto [Entry, IsNew] = InitializerDeeds.try_emplace(&Var);
  std::vector<Deed> &All = Entry->second;
  if (!IsNew)
    return All;
  // A working program meets an error only if it recovers, or on some inputs.
  bool MayFail =
      catches(*Var.Initializer) || any_of(construction(Var), [&](Effect Each) {
        return Each.Kind == EffectKind::Call &&
               Whole.symbol(Each.Id).Kind == Category::ReadsEnvironment;
      });
  All =
      deedsOf(initializerOf(Var), MayFail ? Paths::All : Paths::WithoutErrors);
  // What operator delete does to the memory that it is given is no matter.
  for (const Routine *Code : Around.allocatorsOf(Var))
    for (const Deed &Done :
         deedsOf(Effects.rootOf(*Code, Time::AfterLoad), Paths::WithoutErrors))
      if (Done.Does.Kind < EffectKind::UnknownRead)
        All.push_back(Done);
  return All;
}

VisibleEffects::Result VisibleEffects::describe(const Twine &Words,
                                                const Deed &Done) {
  CallPath Path = Effects.pathTo(Done.From, Done.Does);
  if (Path.empty() && Done.Does.Kind == EffectKind::Dispatch)
    Path = Effects.pathTo(Done.From, {EffectKind::UnknownCall, Done.Does.Id});
  if (Path.empty())
    return std::nullopt;
  VisibleEffect Found{Words.str(), lastInProject(Path)};
  // The code does not show the call of an allocator.
  StringRef Start = Whole.name(Done.From.Code->Id);
  if (!Done.From.owner() && !Start.contains("::"))
    Found.Description.insert(0, "may call " + quote(Start) + ", which ");
  return Found;
}

std::string VisibleEffects::nameOf(SymbolId Id) const {
  return describeSymbol(Whole, Id);
}

VisibleEffects::Result VisibleEffects::unknownCall(const Deed &Done) {
  if (Done.Does.Kind == EffectKind::UnknownDisposal)
    return describe("ends an object whose type we cannot see", Done);
  if (Done.Does.Id == Absent)
    return describe("calls code that we cannot see", Done);
  return describe("calls " + nameOf(Done) +
                      ", which code that we cannot see may override",
                  Done);
}

VisibleEffects::Result VisibleEffects::replacedCall(const Routine &Start) {
  if (const Routine *Code = Around.replacedCallee(Effects, Start))
    return VisibleEffect{"calls " + nameOf(Code->Id) +
                             ", which another definition may replace",
                         {}};
  return std::nullopt;
}

bool VisibleEffects::isWithin(const Deed &Done, RoleSet Roles) {
  auto IsOutside = [&](const Edge &Each) {
    return !Effects.Graph.Traces.hasSite(Each.Path, [&](Site Where) {
      return Whole.hasRole(Where.Code->Id, Roles);
    });
  };
  EffectSet Wanted = Effects.Graph.Sets.single(Effects.Graph.idOf(Done.Does));
  return !Effects.pathTo(Done.From, Done.Does).empty() &&
         Effects.pathWithin(Done.From, Wanted, Paths::All, IsOutside)
             .first.empty();
}

/// Such as a stream, or something else that a library keeps.
bool VisibleEffects::isLibraryStatic(SymbolId Id) const {
  return all_of(Whole.definitions(Id).take_front(),
                [](const Variable *Var) { return Var->Facts->isLibrary(); });
}

VisibleEffects::Result VisibleEffects::outsideEffect(ArrayRef<Deed> All,
                                                     Tolerance Allowed) {
  for (const Deed &Done : All) {
    if (Done.Does.Kind != EffectKind::Call)
      continue;
    const Symbol &Callee = Whole.symbol(Done.Does.Id);
    // Only exit-time code releases, and nothing that follows it reads errno.
    bool IsHarmless =
        Callee.Kind == Category::Pure || isTransparent(Callee.Kind) ||
        readsSetting(Callee.Kind) ||
        (Allowed.Releases && (Callee.Kind == Category::Releases ||
                              Callee.Kind == Category::UsesErrno)) ||
        (Allowed.Bookkeeping && (Callee.Kind == Category::UsesErrno ||
                                 Bookkeepers.contains(Callee.Name))) ||
        (Allowed.DeviceCalls && Callee.isDeviceCall()) ||
        (Allowed.RuntimeReleases &&
         Whole.hasRole(Done.Does.Id,
                       {RuntimeRole::Frees, RuntimeRole::Locks,
                        RuntimeRole::TestsStart, RuntimeRole::TestsEnd}));
    if (!IsHarmless)
      if (Result Found = describe(Callee.Kind == Category::UsesErrno
                                      ? "uses errno"
                                      : "calls " + nameOf(Done),
                                  Done))
        return Found;
  }
  for (const Deed &Done : All) {
    Result Found;
    if (Done.Does.Kind == EffectKind::UnknownCall ||
        Done.Does.Kind == EffectKind::UnknownDisposal)
      Found = unknownCall(Done);
    else if (isWrite(Done.Does) && isLibraryStatic(Done.Does.Id))
      Found = describe("writes to " + nameOf(Done), Done);
    if (Found)
      return Found;
  }
  return std::nullopt;
}

VisibleEffects::Result VisibleEffects::sideEffect(const Variable &Var) {
  ArrayRef<Deed> All = deedsOfInitializer(Var);
  for (const Deed &Done : All) {
    Result Found;
    if (isWrite(Done.Does) && Done.Does.Id != Var.Id) {
      Found = describe("changes " + nameOf(Done), Done);
    } else if (Done.Does.Kind == EffectKind::Register) {
      OperationKind Kind = Effects.Graph[Done.Does.Id].Deferred->Kind;
      Found =
          describe(Kind == OperationKind::OnSignal ? "installs a signal handler"
                   : Kind >= OperationKind::Spawn
                       ? "starts a thread"
                       : "registers a function to run at exit",
                   Done);
    } else if (Done.Does.Kind == EffectKind::Build) {
      const Variable *Built = Whole.variable(Done.Does.Id, Var.File);
      if (Built && ofDestructor(*Built, {/*Releases=*/true}))
        Found = describe("builds " + nameOf(Done) +
                             ", whose destructor has an effect",
                         Done);
      else if (Built && Built->Initializer &&
               Built->Initializer->Body->UsesLocals)
        Found = describe("builds " + nameOf(Done) +
                             ", whose value comes from the first caller",
                         Done);
    }
    if (Found)
      return Found;
  }
  if (Result Found = outsideEffect(All, {}))
    return Found;
  if (Result Found = replacedCall(*Var.Initializer))
    return Found;
  for (const Deed &Done : All)
    if (Done.Does.Kind == EffectKind::UnknownWrite)
      if (Result Found = describe(
              "writes memory through a pointer that we cannot follow", Done))
        return Found;
  for (const Deed &Done : All) {
    bool Counts = Done.Does.Kind == EffectKind::Call &&
                  Whole.symbol(Done.Does.Id).Kind == Category::ReadsUseCount;
    SymbolId Counter = Around.named(Category::ReadsUseCount, Var.File);
    if (Counts)
      return describe("depends on whether an object is alive", Done);
    if (Counter != Absent && Done.Does.Kind == EffectKind::Read &&
        Done.Does.Id != Var.Id && sharesOwnership(Var))
      if (const Variable *Read = Whole.variable(Done.Does.Id, Var.File);
          Read && sharesOwnership(*Read))
        return describe("shares what " + nameOf(Done) +
                            " owns, and the program calls " + nameOf(Counter),
                        Done);
  }
  // Otherwise it is the static's own destructor that ends them.
  return ofDestructor(Var, {}) ? std::nullopt
                               : ofTemporaries(*Var.Initializer, {});
}

VisibleEffects::Result VisibleEffects::disturbance(const Variable &Var,
                                                   Assumptions &Assumed) {
  if (sharesOwnership(Var))
    Assumed.Writers.insert("use_count");
  for (const Routine *Code : Effects.calleesOf(*Var.Initializer)) {
    if (Code->Body->HasLargeFrame)
      return VisibleEffect{
          "needs more stack than the first user's thread may have", {}};
    if (!Code->Body->SetsErrno)
      continue;
    if (Around.named(Category::UsesErrno, Var.File) != Absent)
      return VisibleEffect{"may set errno, which the program looks at", {}};
    Assumed.Writers.insert({"errno", "perror"});
  }
  return std::nullopt;
}

/// We don't know when a smart pointer is the last owner. So what the code puts
/// into one may end there.
VisibleEffects::Result VisibleEffects::ofTemporaries(const Routine &Start,
                                                     Tolerance Allowed) {
  auto UsesState = [&](const Deed &Done) {
    const Variable *Read = Done.Does.Kind == EffectKind::Read
                               ? Whole.variable(Done.Does.Id, Start.File)
                               : nullptr;
    return isWrite(Done.Does) || (Read && !Read->Facts->Const);
  };
  for (const Routine *Code : Effects.calleesOf(Start))
    for (const Step &Action : Code->Body->Steps)
      for (const Source &From : Action.Sources) {
        if (From.Kind != SourceKind::Disposer)
          continue;
        SymbolId Id = Whole.id(Code->File, From.Id);
        SmallVector<SymbolId> Targets(Whole.overriders(Id));
        Targets.push_back(Id);
        bool Shows = Whole.symbol(Id).InLibrary &&
                     Whole.callees(Id, Code->File).empty() &&
                     Whole.symbol(Id).Kind != Category::Pure;
        for (SymbolId Target : Targets)
          for (const Routine *End : Whole.callees(Target, Code->File)) {
            ArrayRef<Deed> All = atExit(Effects.rootOf(*End, Time::AfterLoad));
            Shows =
                Shows || outsideEffect(All, Allowed) || any_of(All, UsesState);
          }
        if (Shows)
          return VisibleEffect{
              "may call " + nameOf(Id) + ", which has an effect",
              Action.Where.File ? Site{Code, &Action} : Site()};
      }
  return std::nullopt;
}

VisibleEffects::Result VisibleEffects::traceOfLife(const Variable &Var) {
  Tolerance Allowed;
  Allowed.Bookkeeping = true;
  std::vector<Deed> All = deedsOf(initializerOf(Var), Paths::WithoutErrors);
  append_range(All, deedsOfDestructor(Var, Paths::WithoutErrors, Allowed));
  if (Result Found = outsideEffect(All, Allowed))
    return Found;
  return output(All, Var.File, Allowed);
}

bool VisibleEffects::prints(const Root &From) {
  return any_of(
      Effects.effectsOf(From, Paths::WithoutErrors), [&](Effect Each) {
        return Each.isUse() && Whole.symbol(Each.Id).Kind == Category::Stream;
      });
}

VisibleEffects::Result VisibleEffects::sharedLock(const Variable &Var) {
  ArrayRef<Deed> All = deedsOfInitializer(Var);
  const Deed *Locking = find_if(All, [&](const Deed &Done) {
    return Done.Does.Kind == EffectKind::Call &&
           Whole.symbol(Done.Does.Id).Kind == Category::Locks;
  });
  if (Locking == All.end())
    return std::nullopt;
  // A lock in the object that is being built is the initializer's alone.
  std::string Lock;
  for (const Deed &Done : All) {
    if (Done.Does.Kind == EffectKind::UnknownRead && Lock.empty())
      Lock = "a mutex";
    if (Done.Does.Kind != EffectKind::Read || Done.Does.Id == Var.Id)
      continue;
    const Variable *Read = Whole.variable(Done.Does.Id, Var.File);
    if (Read && Read->Facts->Shared.Synchronizes)
      Lock = nameOf(Done);
    else if (Lock.empty() && (!Read || !Read->Facts->Const || Done.Does.Behind))
      Lock = "a mutex";
  }
  if (Lock.empty())
    return std::nullopt;
  return describe("locks " + Lock + ", which the first user may hold",
                  *Locking);
}

} // namespace firstuse
