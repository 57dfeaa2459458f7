//===- Advisor.cpp - Whether a static may become lazy ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/safety/Advisor.h"
#include "checks/analysis/Paths.h"
#include "checks/fix/safety/Effects.h"
#include "checks/fix/safety/FixGoals.h"
#include "checks/fix/safety/LateCode.h"

using namespace llvm;

namespace firstuse {
namespace {

class ProgramAdvisor : public Advisor {
public:
  ProgramAdvisor(Order &Sequence, ArrayRef<Finding> Reported,
                 AdvisorOptions Options)
      : Sequence(Sequence), Times(Sequence.timeline()), Whole(Times.program()),
        Options(std::move(Options)), Reasons(Sequence, Reported), Seen(Times),
        Late(Times) {}

  LazyVerdict judge(const VariableKey &Key) override;
  bool shareProcess(FileIndex A, FileIndex B) const override {
    return Whole.layout().shareProcess(A, B);
  }

private:
  /// One copy of a variable, and the verdict that all its copies share.
  struct Case {
    const Variable &Var;
    FixGoal Why;
    AccessorForm Form;
    LazyVerdict &Verdict;
  };
  using Objection = std::optional<Refusal>;

  Objection examine(const Case &The);
  Objection examineTime(const Case &The);
  Objection examineDeferral(const Case &The);
  Objection examineDestruction(const Case &The);
  Objection examineThreadDestruction(const Case &The);
  Objection examineShowingDestructor(const Case &The, const Effect &Shown);
  void addNeeds(const Case &The);

  Refusal refuse(const Twine &Reason, const Twine &Advice, Site Where = {}) {
    Refusal Made{Reason.str(), Advice.str(), std::nullopt};
    if (Where)
      Made.Where = Whole.locate(Where);
    return Made;
  }

  Order &Sequence;
  Timeline &Times;
  const Program &Whole;
  AdvisorOptions Options;
  FixGoals Reasons;
  Effects Seen;
  LateCode Late;
  std::map<VariableKey, LazyVerdict> Verdicts;
};

LazyVerdict ProgramAdvisor::judge(const VariableKey &Key) {
  auto [Entry, IsNew] = Verdicts.try_emplace(Key);
  LazyVerdict &Verdict = Entry->second;
  if (!IsNew)
    return Verdict;
  if (Reasons.variables(Key).empty())
    Verdict.Refused =
        refuse("no file that we analysed defines " + quote(Key.Name),
               "add its source to the compile database");
  for (const Variable *Var : Reasons.variables(Key))
    if (!Verdict.Refused)
      Verdict.Refused =
          examine({*Var, Reasons.of(Key), Options.FormFor(Key.Definition.File),
                   Verdict});
  // One instance of a template may need what another cannot bear.
  if (!Verdict.Refused && Verdict.NeverDestroyed && Verdict.DestructorShows)
    Verdict.Refused =
        refuse("one of its instances must stay alive at exit, and the "
               "destructor of another has an effect",
               "give them separate definitions");
  for (std::vector<VariableKey> *List : {&Verdict.Needs, &Verdict.Inputs}) {
    sort(*List);
    List->erase(std::unique(List->begin(), List->end()), List->end());
    erase(*List, Key);
  }
  return Verdict;
}

ProgramAdvisor::Objection ProgramAdvisor::examine(const Case &The) {
  const Static &Facts = *The.Var.Facts;
  if (Facts.In == Static::Scope::Function)
    return examineDestruction(The);
  if (Site Again = Reasons.dependencies().reentry(The.Var))
    return refuse("its accessor would be called again while it builds the "
                  "object",
                  "break the cycle, for instance by passing the object along",
                  Again);
  if (Facts.Dynamic)
    if (Objection Found =
            The.Why.Defers ? examineDeferral(The) : examineTime(The))
      return Found;
  if (Objection Found = examineDestruction(The))
    return Found;
  if (Site Use = Late.useInSignalHandler(The.Var);
      Use && Facts.Dynamic && !Facts.ThreadLocal) {
    if (!The.Why.Reorders || The.Why.Defers)
      return refuse("a signal handler may be the first to use it, and cannot "
                    "safely build it",
                    "give the handler plain data, such as a char array", Use);
    The.Verdict.StaysEager = true;
  }
  // Without the compiler's guard, only an object built at load is safe to
  // share.
  if (!Whole.summary(The.Var.File).GuardsStatics && !Facts.ThreadLocal) {
    if (!The.Why.Reorders || The.Why.Defers)
      return refuse("its file is compiled without thread-safe local statics",
                    "drop -fno-threadsafe-statics, or use std::call_once");
    The.Verdict.StaysEager = true;
  }
  addNeeds(The);
  return std::nullopt;
}

ProgramAdvisor::Objection ProgramAdvisor::examineTime(const Case &The) {
  const char *Advice = "move that into a function which main() calls, and run "
                       "the fix again";
  std::optional<Effect> Found = Seen.sideEffect(The.Var);
  if (!Found) {
    Found = Seen.changingInput(The.Var, The.Verdict.Inputs);
    Advice = "make that input constant, or write the accessor yourself if the "
             "value at first use will do";
  }
  if (!Found)
    return std::nullopt;
  if (!The.Why.Reorders || The.Var.Facts->ThreadLocal)
    return refuse("its initializer " + Found->What, Advice, Found->Where);
  The.Verdict.StaysEager = true;
  return std::nullopt;
}

ProgramAdvisor::Objection ProgramAdvisor::examineDeferral(const Case &The) {
  const char *Advice = "move that work into a function, and call it once from "
                       "the code that needs the device";
  if (Times.flow().mentions(The.Var.Id).empty())
    if (std::optional<Effect> Found = Seen.sideEffect(The.Var))
      return refuse("nothing uses it, so it exists for what its initializer "
                    "does, which " +
                        Found->What,
                    Advice, Found->Where);
  if (std::optional<Effect> Found = Seen.registration(The.Var))
    return refuse("its initializer also " + Found->What, Advice, Found->Where);
  for (const Routine *User : Reasons.dependencies().loadTimeUsers(The.Var)) {
    if (!User->Owner)
      return refuse(describeRoot(Whole, *User) +
                        " would still build it at load",
                    Advice, Times.atLoad(*User).Mentions.lookup(The.Var.Id));
    The.Verdict.Needs.push_back(Whole.key(*User->Owner));
  }
  return std::nullopt;
}

ProgramAdvisor::Objection ProgramAdvisor::examineDestruction(const Case &The) {
  if (!The.Var.Destructor)
    return std::nullopt;
  The.Verdict.MustBeDestroyed = The.Form == AccessorForm::Plain;
  if (!Options.UnsafeFixes)
    if (auto Shown = Seen.ofDestructor(The.Var, The.Why.DropsDeviceCalls))
      return examineShowingDestructor(The, *Shown);
  // A local static is rewritten for no other reason.
  if (The.Why.Immortalizes || The.Var.Facts->In == Static::Scope::Function) {
    The.Verdict.NeverDestroyed = true;
    return std::nullopt;
  }
  if (The.Var.Facts->ThreadLocal)
    return examineThreadDestruction(The);
  Site Use = Late.useAtExit(The.Var);
  if (Use && The.Form == AccessorForm::Plain)
    return refuse(
        "code that runs at exit may use it, and AccessorForm is Plain",
        "set that option to Automatic for this folder", Use);
  The.Verdict.NeverDestroyed |=
      Use || The.Form == AccessorForm::NeverDestroyed ||
      (The.Form == AccessorForm::Automatic && Late.isExposed(The.Var));
  return std::nullopt;
}

/// An object for each thread that is never destroyed is a leak that grows.
ProgramAdvisor::Objection
ProgramAdvisor::examineThreadDestruction(const Case &The) {
  if (Site Use = Late.useAtThreadExit(The.Var))
    return refuse("another thread_local's destructor may use it, and it would "
                  "be destroyed earlier",
                  "make it a member of that object", Use);
  return std::nullopt;
}

/// Whether it is a library's class that starts empty, so that its destructor
/// shows nothing unless the program has used it.
static bool isSilentWhileUnused(const Variable &Var) {
  return Var.Facts->DefaultConstructed &&
         any_of(Var.Destructor->Body->Steps, [](const Step &Action) {
           return Action.Is == Step::Kind::Write;
         });
}

ProgramAdvisor::Objection
ProgramAdvisor::examineShowingDestructor(const Case &The, const Effect &Shown) {
  const Variable &Var = The.Var;
  The.Verdict.DestructorShows = true;
  auto Refuse = [&](const Twine &Problem, const Twine &Advice) {
    return refuse(Problem + ", but its destructor " + Shown.What,
                  Advice + ", or accept the change with --unsafe-fixes",
                  Shown.Where);
  };
  if (The.Why.DropsDeviceCalls)
    return Refuse("the cure is never to destroy it",
                  "do that work before main() returns");
  if (The.Why.Immortalizes || Var.Facts->In == Static::Scope::Function)
    return Refuse("the cure is never to destroy it",
                  "have each of its late users reach it while being built");
  // Built no later than before, it dies no earlier.
  if (The.Why.Reorders && !The.Why.Defers && !Var.Facts->ThreadLocal) {
    The.Verdict.StaysEager = true;
    return std::nullopt;
  }
  const char *Advice = "do that work before main() returns";
  if (Late.useAtExit(Var) || Late.isExposed(Var))
    return Refuse("it would have to stay alive for code that may run at exit",
                  Advice);
  if (The.Why.Defers)
    return std::nullopt;
  if (!isSilentWhileUnused(Var))
    return Refuse("it might never be built", Advice);
  if (const Routine *Other = Seen.otherShowingCode(Var))
    return Refuse("it could change places at exit with " +
                      describeRoot(Whole, *Other),
                  Advice);
  return std::nullopt;
}

void ProgramAdvisor::addNeeds(const Case &The) {
  const Variable &Var = The.Var;
  const Dependencies &Graph = Reasons.dependencies();
  auto Need = [&](const Variable &Other) {
    The.Verdict.Needs.push_back(Whole.key(Other));
  };
  if (!The.Why.Defers)
    for (const Variable *Input : Graph.unreadyInputs(Var))
      Need(*Input);
  if (!Var.Facts->Dynamic || The.Verdict.StaysEager)
    return;
  // Its first use may now come after its inputs are gone.
  if (The.Why.Immortalizes && !The.Why.DropsDeviceCalls)
    for (const Variable *Input : Graph.inputs(Var))
      if (Sequence.isSpoiledAtExit(*Input))
        Need(*Input);
  // The local statics that it builds are built later too, and so die earlier.
  for (const auto &[Id, Where] : Seen.construction(Var).Initialized)
    if (const Variable *Built = Whole.variable(Id, Where.In->File);
        Built && !Built->Facts->ThreadLocal &&
        Sequence.isSpoiledAtExit(*Built) &&
        (Late.useAtExit(*Built) ||
         (The.Form != AccessorForm::Plain && Late.isExposed(*Built))))
      Need(*Built);
}

} // namespace

std::unique_ptr<Advisor> makeAdvisor(Order &Sequence,
                                     ArrayRef<Finding> Reported,
                                     AdvisorOptions Options) {
  return std::make_unique<ProgramAdvisor>(Sequence, Reported,
                                          std::move(Options));
}

} // namespace firstuse
