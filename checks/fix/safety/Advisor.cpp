//===- Advisor.cpp - Whether a static may become lazy ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/safety/Advisor.h"
#include "checks/analysis/Paths.h"
#include "checks/fix/safety/EarlierBuilds.h"
#include "checks/fix/safety/FixGoals.h"
#include "checks/fix/safety/LateCode.h"
#include "checks/fix/safety/VisibleEffects.h"
#include "checks/link/Emission.h"
#include "checks/model/CatalogueList.h"
#include "checks/rules/Checks.h"

using namespace llvm;

namespace firstuse {
namespace {

class ProgramAdvisor : public Advisor {
public:
  ProgramAdvisor(Checker &Rules, ArrayRef<Finding> Reported, bool UnsafeFixes)
      : Sequence(Rules.order()), Effects(Sequence.Effects),
        Whole(Effects.Whole), User(Rules.preferences()),
        UnsafeFixes(UnsafeFixes), Goals(Sequence, Reported), Around(Effects),
        Seen(Effects, Around), Late(Effects, Around),
        Earlier(Sequence, Around, Seen) {}

  LazyVerdict judge(const VariableKey &Key) override;
  std::optional<EarlierBuild> planEarlierBuild(const VariableKey &Key) override;
  bool mayBuildEarlier(const VariableKey &Key,
                       const EarlierBuild &Plan) override {
    return all_of(Goals.variables(Key), [&](const Variable *Var) {
      return Earlier.isHarmless(*Var, Plan);
    });
  }
  std::vector<VariableKey> dependentsOf(const VariableKey &Key) override;
  bool shareProcess(FileIndex A, FileIndex B) const override {
    return Whole.layout().shareProcess(A, B) || Around.mayBeOpened(A) ||
           Around.mayBeOpened(B);
  }

private:
  /// One copy of a variable, and the verdict that all its copies share.
  struct Case {
    const Variable &Var;
    FixGoal Goal;
    AccessorForm Form;
    LazyVerdict &Verdict;
  };
  using Objection = std::optional<Refusal>;

  Objection examine(const Case &Subject);
  Objection examineTime(const Case &Subject);
  Objection examineDeferral(const Case &Subject);
  Objection examineEarlyCall(const Case &Subject);
  Objection examineSiblings(const Case &Subject);
  Objection examineSharing(const Case &Subject);
  Objection examineLinking(const Case &Subject);
  Objection examineDestruction(const Case &Subject);
  Objection examineSilentDestructor(const Case &Subject);
  Objection examineThreadDestruction(const Case &Subject);
  Objection examineShowingDestructor(const Case &Subject,
                                     const VisibleEffect &Shown);
  bool isBuiltByLateUsers(const Variable &Var);
  bool printsBeforeStreams(const Variable &Var);
  bool mayNeedAnchor(SymbolId Id, FileIndex From) const;
  void addNeeds(const Case &Subject);
  void addCallees(const Routine &Code, std::set<Location> &Into);
  void assumeSilence(const Case &Subject);
  void assumeNoLateCaller(const Case &Subject);

  Refusal refuse(const Twine &Reason, const Twine &Advice, Site Where = {}) {
    Refusal Made{Reason.str(), Advice.str(), std::nullopt};
    if (Where)
      Made.Where = Whole.locate(Where);
    return Made;
  }

  Refusal refuseUnsafe(const Twine &Reason, const Twine &Advice,
                       Site Where = {}) {
    Refusal Made = refuse(Reason, Advice + " with --unsafe-fixes", Where);
    Made.Lacks = Permission::UnsafeFixes;
    return Made;
  }
  /// Other exit-time code may wait for a pipe to close, or read a file.
  Tolerance toleranceOfCure(const Variable &Var) {
    return {/*Releases=*/!Seen.mayNoticeRelease(Var), /*DeviceCalls=*/false,
            /*Flushes=*/true, /*Cures=*/true};
  }

  Order &Sequence;
  ProgramEffects &Effects;
  const Program &Whole;
  Preferences &User;
  bool UnsafeFixes;
  FixGoals Goals;
  Process Around;
  VisibleEffects Seen;
  LateCode Late;
  EarlierBuilds Earlier;
  std::map<VariableKey, LazyVerdict> Verdicts;
};

LazyVerdict ProgramAdvisor::judge(const VariableKey &Key) {
  auto [Entry, IsNew] = Verdicts.try_emplace(Key);
  LazyVerdict &Verdict = Entry->second;
  if (!IsNew)
    return Verdict;
  Verdict.IsUndefined = Goals.variables(Key).empty();
  if (Verdict.IsUndefined)
    Verdict.Refused =
        refuse("no file that we analysed defines " + quote(Key.Name),
               "add its source to the compile database");
  for (const Variable *Var : Goals.variables(Key))
    if (!Verdict.Refused)
      Verdict.Refused = examine(
          {*Var, Goals.of(Key),
           accessorForm(User.settingsFor(Key.Definition.File)), Verdict});
  // One instance of a template may need what another cannot bear.
  if (!Verdict.Refused && Verdict.NeverDestroyed && Verdict.DestructorShows)
    Verdict.Refused =
        refuse("one of its instances must stay alive at exit, and the "
               "destructor of another has an effect",
               "give them separate definitions");
  for (std::vector<VariableKey> *List :
       {&Verdict.Needs, &Verdict.Assumed.Inputs}) {
    sort(*List);
    List->erase(std::unique(List->begin(), List->end()), List->end());
    erase(*List, Key);
  }
  return Verdict;
}

std::optional<EarlierBuild>
ProgramAdvisor::planEarlierBuild(const VariableKey &Key) {
  EarlierBuild Plan;
  bool MustBeDestroyed = false;
  for (const Variable *Var : Goals.variables(Key)) {
    MustBeDestroyed |=
        Seen.ofDestructor(*Var, toleranceOfCure(*Var)).has_value();
    if (!Earlier.plan(*Var, Plan))
      return std::nullopt;
  }
  return MustBeDestroyed && !Plan.Places.empty() ? std::optional(Plan)
                                                 : std::nullopt;
}

std::vector<VariableKey> ProgramAdvisor::dependentsOf(const VariableKey &Key) {
  std::vector<VariableKey> All;
  for (const Variable *Var : Goals.variables(Key))
    for (const Root *User : Goals.dependencies().loadTimeUsers(*Var))
      if (User->owner() && User->Code->Id != Var->Id)
        All.push_back(Whole.key(*User->owner()));
  return All;
}

ProgramAdvisor::Objection ProgramAdvisor::examine(const Case &Subject) {
  const Static &Facts = *Subject.Var.Facts;
  Subject.Verdict.Cures = Subject.Goal.Reorders || Subject.Goal.Defers;
  Subject.Verdict.MayStayEager =
      Subject.Goal.Reorders && !Subject.Goal.Defers && !Facts.ThreadLocal;
  Subject.Verdict.MayEndAsBefore = Subject.Verdict.MayStayEager &&
                                   !Subject.Goal.Immortalizes &&
                                   Facts.Scope != StaticScope::Function &&
                                   Subject.Form == AccessorForm::Automatic;
  if (Facts.Scope == StaticScope::Function)
    return examineDestruction(Subject);
  if (Objection Found = examineSharing(Subject))
    return Found;
  if (Site Again = Goals.dependencies().reentry(Subject.Var, Around))
    return refuse("its accessor would be called again while it builds the "
                  "object",
                  "break the cycle, for instance by passing the object along",
                  Again);
  if (Facts.Dynamic)
    if (Objection Found = Subject.Goal.Defers ? examineDeferral(Subject)
                                              : examineTime(Subject))
      return Found;
  if (Objection Found = examineDestruction(Subject))
    return Found;
  if (Objection Found = examineEarlyCall(Subject))
    return Found;
  if (Objection Found = examineSiblings(Subject))
    return Found;
  if (Site Use = Late.useInSignalHandler(Subject.Var);
      Use && Facts.Dynamic && !Facts.ThreadLocal) {
    if (!Subject.Goal.Reorders || Subject.Goal.Defers)
      return refuse("a signal handler or a new-handler may be the first to use "
                    "it, and cannot safely build it",
                    "give the handler plain data, such as a char array", Use);
    Subject.Verdict.StaysEager = true;
  }
  // Without the compiler's guard, only an object built at load is safe to
  // share.
  if (!Whole.summary(Subject.Var.File).GuardsStatics && !Facts.ThreadLocal) {
    if (!Subject.Goal.Reorders || Subject.Goal.Defers)
      return refuse("its file is compiled without thread-safe local statics",
                    "drop -fno-threadsafe-statics, or use std::call_once");
    Subject.Verdict.StaysEager = true;
  }
  addNeeds(Subject);
  Subject.Verdict.NeedsStreams |= printsBeforeStreams(Subject.Var);
  // A use that an argument rules out would come back ahead of its loop.
  Subject.Verdict.BuildsOnUseOnly |=
      Subject.Goal.Defers ||
      (Facts.Dynamic &&
       any_of(Effects.calleesOf(*Subject.Var.Initializer),
              [&](const Routine *Code) {
                return any_of(Whole.mentions(Subject.Var.Id), [&](Site Use) {
                  return Use.Code == Code && !Code->Owner;
                });
              }));
  return examineLinking(Subject);
}

/// Before GCC 13, a file has the streams only below its own <iostream>.
bool ProgramAdvisor::printsBeforeStreams(const Variable &Var) {
  return Var.Facts->Dynamic && Whole.summary(Var.File).StreamsAfter != Absent &&
         any_of(
             Effects.effectsOf(Effects.rootOf(*Var.Initializer, Time::AtLoad)),
             [&](Effect Each) {
               return Each.isUse() &&
                      Whole.symbol(Each.Id).Kind == Category::Stream;
             }) &&
         any_of(Goals.dependencies().loadTimeUsers(Var), [&](const Root *User) {
           return User->Code != Var.Initializer &&
                  !Sequence.hasStreams(*User, {});
         });
}

/// Load-time code that only takes the address is no fault, and would now build
/// the object ahead of the initializers above it.
ProgramAdvisor::Objection
ProgramAdvisor::examineEarlyCall(const Case &Subject) {
  const Variable &Var = Subject.Var;
  if (!Subject.Verdict.StaysEager)
    return std::nullopt;
  std::vector<const Root *> Early;
  for (const Root *User : Goals.dependencies().loadTimeUsers(Var))
    if (User->Code != Var.Initializer &&
        Whole.layout().shareProcess(User->file(), Var.File) &&
        none_of(Effects.effectsOf(*User),
                [&](Effect Each) { return Each.isUse() && Each.Id == Var.Id; }))
      Early.push_back(User);
  for (const Variable &Above : Whole.variablesOf(Var.File)) {
    if (!Above.Facts->Dynamic || Above.Facts->isLazy() ||
        Above.Facts->isLibrary() || Above.Id == Var.Id ||
        Sequence.whyUnordered(Above, *Var.Initializer) != UnorderedReason::None)
      continue;
    Assumptions Unused;
    for (const Root *User : Early)
      if (User->Code != Above.Initializer &&
          Sequence.whyUnordered(Above, *User->Code) != UnorderedReason::None &&
          (Seen.sideEffect(Above) || Seen.ofDestructor(Above, {}) ||
           (Seen.sideEffect(Var) && Seen.changingInput(Above, Unused))))
        return refuse(
            describeRoot(Whole, *User) +
                " takes its address, and would build it ahead of " +
                quote(Whole.name(Above.Id)),
            "have that code keep the accessor, and call it when it needs the "
            "object",
            lastInProject(Effects.pathTo(*User, {EffectKind::Name, Var.Id})));
  }
  return std::nullopt;
}

/// A thread's first use of one thread_local builds all those of its file.
ProgramAdvisor::Objection ProgramAdvisor::examineSiblings(const Case &Subject) {
  if (!Subject.Var.Facts->ThreadLocal)
    return std::nullopt;
  for (const Variable &Other : Whole.variablesOf(Subject.Var.File)) {
    const Static &Facts = *Other.Facts;
    Assumptions Unused;
    if (Facts.ThreadLocal && Facts.Scope != StaticScope::Function &&
        Other.Id != Subject.Var.Id && !Facts.isLibrary() &&
        (Seen.ofDestructor(Other, {}) ||
         (Facts.Dynamic &&
          (Seen.sideEffect(Other) || Seen.changingInput(Other, Unused)))))
      return refuse("using it also builds the thread_local " +
                        quote(Whole.name(Other.Id)) +
                        ", and it matters when that is built",
                    "use that one directly where each thread starts, and write "
                    "the accessor yourself");
  }
  return std::nullopt;
}

/// Binaries that each define a variable share one copy, but may not share its
/// accessor.
ProgramAdvisor::Objection ProgramAdvisor::examineSharing(const Case &Subject) {
  const Variable &Var = Subject.Var;
  if (Whole.symbol(Var.Id).Internal)
    return std::nullopt;
  const Layout &Links = Whole.layout();
  if (Var.Facts->Defined != DefinitionKind::Single) {
    if (Subject.Verdict.Cures || Var.Facts->Hidden || !Var.Facts->Dynamic ||
        !Around.mayUnload(Var.File) ||
        all_of(Whole.definitions(Var.Id), [&](const Variable *Copy) {
          return Links.shareBinary(Copy->File, Var.File);
        }))
      return std::nullopt;
    return refuse("a module may build it, and be unloaded while it is in use",
                  "define its accessor in a source of the program");
  }
  for (unsigned Own : Links.binariesOf(Var.File).set_bits()) {
    const LinkUnit &Unit = Links.units()[Own];
    if (!Unit.BindsFunctionsLocally || Unit.Kind == UnitKind::Program)
      continue;
    for (const Variable *Copy : Whole.definitions(Var.Id))
      for (unsigned Other : Links.binariesOf(Copy->File).set_bits())
        if (Other != Own && Links.hostsOf(Other).anyCommon(Links.hostsOf(Own)))
          return refuse("-Bsymbolic-functions would give " + quote(Unit.Name) +
                            " a copy of its own",
                        "define it in one binary only");
  }
  return std::nullopt;
}

/// The compiler drops an accessor that nothing calls, and its references too.
ProgramAdvisor::Objection ProgramAdvisor::examineLinking(const Case &Subject) {
  const Variable &Var = Subject.Var;
  bool IsAlwaysEmitted = !Whole.symbol(Var.Id).Internal &&
                         Var.Facts->Defined == DefinitionKind::Single;
  if (!Var.Facts->Dynamic || Subject.Verdict.StaysEager || IsAlwaysEmitted ||
      any_of(Whole.mentions(Var.Id), [&](Site Use) {
        return Use.Code->Id != Var.Id && Whole.emission().isUsed(*Use.Code);
      }))
    return std::nullopt;
  for (const Routine *Code : Effects.calleesOf(*Var.Initializer)) {
    Objection Found;
    Code->Body->forEachReference([&](Digest Name, const Step &Action) {
      SymbolId Id = Whole.id(Code->File, Name);
      if (!Found && Action.Where.File && mayNeedAnchor(Id, Var.File))
        Found = refuse("nothing uses it, but it may be what keeps " +
                           quote(Whole.name(Id)) + " in the link",
                       "link that library whole, or delete the variable",
                       {Code, &Action});
    });
    if (Found)
      return Found;
  }
  return std::nullopt;
}

/// Whether the linker may leave the definition out if the file does not name
/// it.
bool ProgramAdvisor::mayNeedAnchor(SymbolId Id, FileIndex From) const {
  auto IsOptional = [&](FileIndex Home) {
    return Home != From && (Whole.layout().isArchiveMember(Home) ||
                            !Whole.layout().shareBinary(Home, From));
  };
  if (const Variable *Named = Whole.variable(Id, From))
    return Named->Facts->Defined == DefinitionKind::Single &&
           IsOptional(Named->File);
  for (const Routine *Code : Whole.callees(Id, From))
    return !Code->Body->Inline && IsOptional(Code->File);
  const Symbol &Named = Whole.symbol(Id);
  return Named.Kind == Category::Other &&
         !StringRef(Named.Key).starts_with("_ZTS") &&
         !StringRef(Named.Name).starts_with("std::");
}

void ProgramAdvisor::addCallees(const Routine &Code, std::set<Location> &Into) {
  for (const Routine *Callee : Effects.calleesOf(Code))
    if (!Callee->Owner && Callee->Body->Where.File)
      Into.insert(Whole.locate(*Callee));
}

ProgramAdvisor::Objection ProgramAdvisor::examineTime(const Case &Subject) {
  const char *Advice = "move that into a function which main() calls, and run "
                       "the fix again";
  std::optional<VisibleEffect> Found = Seen.sideEffect(Subject.Var);
  Assumptions &Assumed = Subject.Verdict.Assumed;
  if (!Found)
    Found = Seen.disturbance(Subject.Var, Assumed);
  if (!Found) {
    Found = Seen.sharedLock(Subject.Var);
    Advice = "write the accessor yourself if no user holds that lock";
  }
  if (!Found) {
    Found = Seen.changingInput(Subject.Var, Assumed);
    Advice = "make that input constant, or write the accessor yourself if the "
             "value at first use will do";
  }
  if (!Found) {
    addCallees(*Subject.Var.Initializer, Assumed.AtBuild);
    for (const Routine *Code : Around.allocatorsOf(Subject.Var))
      addCallees(*Code, Assumed.AtBuild);
    return std::nullopt;
  }
  if (!Subject.Goal.Reorders || Subject.Var.Facts->ThreadLocal)
    return refuse("its initializer " + Found->Description, Advice,
                  Found->Where);
  Subject.Verdict.StaysEager = true;
  return std::nullopt;
}

ProgramAdvisor::Objection ProgramAdvisor::examineDeferral(const Case &Subject) {
  const char *Advice = "move that work into a function, and call it once from "
                       "the code that needs the device";
  if (Whole.mentions(Subject.Var.Id).empty())
    if (std::optional<VisibleEffect> Found = Seen.sideEffect(Subject.Var))
      return refuse("nothing uses it, so it exists for what its initializer "
                    "does, which " +
                        Found->Description,
                    Advice, Found->Where);
  if (std::optional<VisibleEffect> Found = Seen.registration(Subject.Var))
    return refuse("its initializer also " + Found->Description, Advice,
                  Found->Where);
  std::optional<VisibleEffect> Risk = Seen.foreignCall(Subject.Var);
  if (!Risk)
    Risk = Seen.contendedLock(Subject.Var);
  if (Risk && !UnsafeFixes)
    return refuseUnsafe("its initializer also " + Risk->Description,
                        Twine(Advice) + ", or accept the change", Risk->Where);
  for (const Root *Start : Goals.dependencies().loadTimeUsers(Subject.Var)) {
    if (!Start->owner())
      return refuse(
          describeRoot(Whole, *Start) + " would still build it at load", Advice,
          lastInProject(
              Effects.pathTo(*Start, {EffectKind::Name, Subject.Var.Id})));
    Subject.Verdict.Needs.push_back(Whole.key(*Start->owner()));
  }
  return std::nullopt;
}

ProgramAdvisor::Objection
ProgramAdvisor::examineDestruction(const Case &Subject) {
  if (!Subject.Var.Destructor)
    return std::nullopt;
  Subject.Verdict.MustBeDestroyed = Subject.Form == AccessorForm::Plain;
  Tolerance Allowed =
      Subject.Verdict.Cures
          ? toleranceOfCure(Subject.Var)
          : Tolerance{/*Releases=*/!Seen.otherVisibleCode(Subject.Var),
                      /*DeviceCalls=*/false, /*Flushes=*/false};
  Allowed.DeviceCalls = Subject.Goal.DropsDeviceCalls;
  if (auto Shown = Seen.ofDestructor(Subject.Var, Allowed)) {
    // Nothing unsafe is done where something safe will do.
    LazyVerdict Before = Subject.Verdict;
    Objection Found = examineShowingDestructor(Subject, *Shown);
    if (!Found || !UnsafeFixes)
      return Found;
    Subject.Verdict = std::move(Before);
  }
  if (UnsafeFixes)
    return examineSilentDestructor(Subject);
  if (std::exchange(Allowed.Cures, false) &&
      Seen.ofDestructor(Subject.Var, Allowed))
    addCallees(*Subject.Var.Destructor, Subject.Verdict.Assumed.Silenced);
  if (!Subject.Goal.DropsDeviceCalls)
    assumeSilence(Subject);
  return examineSilentDestructor(Subject);
}

ProgramAdvisor::Objection
ProgramAdvisor::examineSilentDestructor(const Case &Subject) {
  const Variable &Var = Subject.Var;
  // A local static is rewritten for no other reason.
  if (Subject.Goal.Immortalizes || Var.Facts->Scope == StaticScope::Function) {
    if (Var.Facts->ThreadLocal && !UnsafeFixes)
      return refuseUnsafe(
          "the cure is never to destroy it, and each thread that "
          "ends would then leak what it owns",
          "release the main thread's copy before main() returns, or "
          "accept the leak");
    Subject.Verdict.NeverDestroyed = true;
    return std::nullopt;
  }
  if (Var.Facts->ThreadLocal)
    return examineThreadDestruction(Subject);
  // Built no later than before, it dies no earlier.
  if (Subject.Verdict.StaysEager && Subject.Form == AccessorForm::Automatic)
    return std::nullopt;
  Site Use = Late.useAtExit(Var);
  bool IsNeeded = Use || Late.isLent(Var);
  if (IsNeeded && Subject.Form == AccessorForm::Plain)
    return refuse(
        "code that runs at exit may use it, and AccessorForm is Plain",
        "set that option to Automatic for this folder", Use);
  IsNeeded |= Subject.Form == AccessorForm::Automatic && Late.isExposed(Var);
  if (Around.mayUnload(Var.File) && Subject.Form == AccessorForm::Automatic &&
      !UnsafeFixes) {
    // Built no later than before, it dies no earlier.
    if (IsNeeded && Subject.Goal.Reorders && !Subject.Goal.Defers) {
      Subject.Verdict.StaysEager = true;
      return std::nullopt;
    }
    if (IsNeeded && !Subject.Verdict.Cures)
      return refuse("it would have to stay alive for code that may run at "
                    "exit, and would then leak when its module is unloaded",
                    "set AccessorForm to Plain if nothing calls the module at "
                    "exit, or to NeverDestroyed if it is never unloaded");
    Subject.Verdict.MustBeDestroyed = !IsNeeded;
  }
  Subject.Verdict.NeverDestroyed |=
      IsNeeded || Subject.Form == AccessorForm::NeverDestroyed;
  if (!Subject.Verdict.NeverDestroyed)
    assumeNoLateCaller(Subject);
  return std::nullopt;
}

void ProgramAdvisor::assumeSilence(const Case &Subject) {
  const Variable &Var = Subject.Var;
  Assumptions &Assumed = Subject.Verdict.Assumed;
  Assumed.IsSilent = true;
  addCallees(*Var.Destructor, Assumed.AtDestruction);
  for (const Routine *Code : Around.deallocators(Var.File))
    addCallees(*Code, Assumed.AtDestruction);
  for (const Routine *Code : Effects.calleesOf(*Var.Destructor))
    Assumed.OwnsAnyType |= any_of(Code->Body->Steps, [](const Step &Action) {
      return Action.isCall() && Action.Kind != StepKind::Call;
    });
  if (Assumed.OwnsAnyType && !Var.Facts->Const)
    for (const Routine *Code : Late.callersOf(Var))
      if (Code->Body->Where.File && !Whole.isMain(*Code) &&
          Code->Body->Inputs > FirstArgumentOperand)
        Assumed.Fillers.insert(Whole.locate(*Code));
}

void ProgramAdvisor::assumeNoLateCaller(const Case &Subject) {
  for (const Routine *Code : Late.callersOf(Subject.Var))
    if (Code->Body->Where.File && !Whole.isMain(*Code))
      Subject.Verdict.Assumed.Callers.insert(Whole.locate(*Code));
}

/// An object for each thread that is never destroyed is a leak that grows.
ProgramAdvisor::Objection
ProgramAdvisor::examineThreadDestruction(const Case &Subject) {
  if (Site Use = Late.useAtThreadExit(Subject.Var))
    return refuse("another thread_local's destructor may use it, and it would "
                  "be destroyed earlier",
                  "make it a member of that object", Use);
  return std::nullopt;
}

/// Whether it is a library's class that starts empty, so that its destructor
/// has no visible effect unless the program has used it.
static bool isSilentWhileUnused(const Variable &Var) {
  StringRef Class = Var.Facts->ClassName;
  return Var.Facts->DefaultConstructed && !Class.ends_with("::array") &&
         !catalogueList("tuples").contains(Class) &&
         any_of(Var.Destructor->Body->Steps, [](const Step &Action) {
           return Action.Kind == StepKind::Write;
         });
}

/// Whether each late user would call the accessor while it is itself built.
bool ProgramAdvisor::isBuiltByLateUsers(const Variable &Var) {
  std::vector<const Root *> Users = Sequence.lateUsersOf(Var);
  return !Users.empty() && all_of(Users, [&](const Root *User) {
    const Variable *Owner = User->owner();
    return Owner && Owner->Facts->Dynamic &&
           Effects.does(Effects.rootOf(*Owner->Initializer, Time::AfterLoad),
                        {EffectKind::Name, Var.Id}) == Answer::Always;
  });
}

ProgramAdvisor::Objection
ProgramAdvisor::examineShowingDestructor(const Case &Subject,
                                         const VisibleEffect &Shown) {
  const Variable &Var = Subject.Var;
  Subject.Verdict.DestructorShows = true;
  auto Refuse = [&](const Twine &Problem, const Twine &Advice) {
    return refuseUnsafe(Problem + ", but its destructor " + Shown.Description,
                        Advice + ", or accept the change", Shown.Where);
  };
  if (Subject.Goal.DropsDeviceCalls)
    return Refuse("the cure is never to destroy it",
                  "do that work before main() returns");
  if (Var.Facts->Scope == StaticScope::Function ||
      (Subject.Goal.Immortalizes &&
       (Subject.Goal.Defers || Var.Facts->ThreadLocal ||
        !isBuiltByLateUsers(Var))))
    return Refuse("the cure is never to destroy it",
                  "have each of its late users reach it while being built");
  // Built no later than before, it dies no earlier.
  if (Subject.Goal.Reorders && !Subject.Goal.Defers &&
      !Var.Facts->ThreadLocal) {
    Subject.Verdict.StaysEager = true;
    return std::nullopt;
  }
  const char *Advice = "do that work before main() returns";
  if (Late.useAtExit(Var) || Late.isExposed(Var) || Late.isLent(Var))
    return Refuse("it would have to stay alive for code that may run at exit",
                  Advice);
  assumeNoLateCaller(Subject);
  if (Subject.Goal.Defers)
    return std::nullopt;
  if (!isSilentWhileUnused(Var))
    return Refuse("it might never be built", Advice);
  if (const Root *Other = Seen.otherActiveCode(Var))
    return Refuse("it could change places at exit with " +
                      describeRoot(Whole, *Other),
                  Advice);
  if (SymbolId Callee = Around.otherLibraryCall(Var.File); Callee != Absent)
    return Refuse("it could change places at exit with the library of " +
                      quote(Whole.name(Callee)),
                  Advice);
  return std::nullopt;
}

void ProgramAdvisor::addNeeds(const Case &Subject) {
  const Variable &Var = Subject.Var;
  const Dependencies &Graph = Goals.dependencies();
  auto Need = [&](const Variable &Other) {
    Subject.Verdict.Needs.push_back(Whole.key(Other));
  };
  if (!Subject.Goal.Defers)
    for (const Variable *Input : Graph.unreadyInputs(Var))
      Need(*Input);
  if (!Var.Facts->Dynamic || Subject.Verdict.StaysEager)
    return;
  // Its first use may now come after its inputs are gone.
  if ((Subject.Goal.Immortalizes || Late.useAtExit(Var)) &&
      !Subject.Goal.DropsDeviceCalls)
    for (const Variable *Input : Graph.inputs(Var))
      if (Sequence.isSpoiledAtExit(*Input))
        Need(*Input);
  // The local statics that it builds are built later too, and so die earlier.
  for (Effect Each : Seen.construction(Var))
    if (const Variable *Built = Each.Kind == EffectKind::Build
                                    ? Whole.variable(Each.Id, Var.File)
                                    : nullptr;
        Built && !Built->Facts->ThreadLocal &&
        Sequence.isSpoiledAtExit(*Built) &&
        (Late.useAtExit(*Built) || Late.isLent(*Built) ||
         (Subject.Form != AccessorForm::Plain && Late.isExposed(*Built))))
      Need(*Built);
}

} // namespace

std::unique_ptr<Advisor> makeAdvisor(Checker &Rules, ArrayRef<Finding> Reported,
                                     bool UnsafeFixes) {
  return std::make_unique<ProgramAdvisor>(Rules, Reported, UnsafeFixes);
}

} // namespace firstuse
