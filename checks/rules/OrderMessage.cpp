//===- OrderMessage.cpp - What the two checks of order say ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/rules/OrderMessage.h"
#include "checks/analysis/Paths.h"

using namespace llvm;

namespace firstuse {

static const char *wrongTime(Time Runs) {
  return Runs == Time::AtLoad ? "before it is initialized"
                              : "after it is destroyed";
}

Finding *reportUse(RuleContext &Context, const Conflict &Use, Note Why) {
  const Program &Whole = Context.Whole;
  Finding *New = Context.report(*Use.Used);
  if (!New)
    return nullptr;
  New->Path.push_back(std::move(Why));
  addPath(*New, Whole, Use);
  New->Message = describeSymbol(Whole, Use.Used->Id) +
                 (Use.Level == HazardLevel::Certain ? " is" : " can be") +
                 " used by " + New->Root + " " + wrongTime(Use.User->Runs);
  New->Cause = {Whole.locate(*Use.User->Code).File, New->Root};
  return New;
}

/// Such as "a client has a global 'Context'".
static std::string describeClient(RuleContext &Context, const Conflict &Use,
                                  Time Runs) {
  const Program &Whole = Context.Whole;
  bool AtLoad = Runs == Time::AtLoad;
  std::string Caller =
      std::string(AtLoad ? "the initializer" : "the destructor") +
      " of a client's global ";
  if (!Use.User)
    return Caller + "names it";
  const Routine &Code = *Use.User->Code;
  if (const Routine *Factory = Context.Users.factoryOf(Code))
    return Caller + "calls " + quote(Whole.name(Code.Id)) +
           ", through what it gets from " + quote(Whole.name(Factory->Id));
  CallerNeeds Needs = Code.Body->ClientNeeds;
  std::string Class = quote(classOf(Whole, Code));
  if (Needs == (AtLoad ? CallerNeeds::Construction : CallerNeeds::Destruction))
    return "a client has a global " + Class;
  if (Needs >= CallerNeeds::Construction)
    return Caller + "has a local " + Class;
  return Caller +
         (Use.Does.Kind == EffectKind::Name ? "uses the result of "
                                            : "calls ") +
         quote(Whole.name(Code.Id));
}

/// How a client's global comes to be built before the static.
static std::string explainOrder(PublicApi &Api, const Variable &Var,
                                Time Runs) {
  const Static &Facts = *Var.Facts;
  if (Facts.ThreadLocal)
    return "a thread's objects are destroyed before any global is";
  if (Facts.isLazy())
    return "a global that is built before the variable's first use outlives it";
  if (Facts.Defined == DefinitionKind::Inline &&
      Api.isInPublicHeader(Var.File, Facts.Where))
    return "the MSVC ABI does not order inline variables";
  return std::string("a client's global may be built first") +
         (Runs == Time::AtLoad ? "" : ", and so destroyed last") +
         (Api.needsStaticLink(Var)
              ? ", if the client links the library statically"
              : "");
}

Finding *reportClientUse(RuleContext &Context, const Conflict &Use, Time Runs) {
  const Program &Whole = Context.Whole;
  PublicApi &Api = Context.Users.Api;
  const Variable &Var = *Use.Used;
  const Routine *Entry = Use.User ? Use.User->Code : nullptr;
  if (Entry && Context.Users.factoryOf(*Entry))
    Entry = Context.Users.factoryOf(*Entry);
  Note Why{
      Whole.locate(Entry ? Api.declarationOf(*Entry) : Api.declarationOf(Var)),
      quote(Whole.name(Entry ? Entry->Id : Var.Id)) +
          (Entry && Entry->Body->IsDetail ? " is in a public header, and "
                                          : " is public, and ") +
          explainOrder(Api, Var, Runs)};
  Finding *New = Use.User ? reportUse(Context, Use, Why) : Context.report(Var);
  if (!New)
    return nullptr;
  if (!Use.User)
    New->Path = {Why};
  if (Use.User &&
      !Context.Effects.may(*Use.User, Use.Does, Paths::WithoutFailures))
    New->Path.front().Message += "; the use is only on the way to an error";
  New->Level = HazardLevel::Client;
  New->Message = describeSymbol(Whole, Var.Id) + " can be used " +
                 wrongTime(Runs) + " if " + describeClient(Context, Use, Runs);
  return New;
}

} // namespace firstuse
