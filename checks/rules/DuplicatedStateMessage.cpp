//===- DuplicatedStateMessage.cpp - Shows the two copies ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/link/Emission.h"
#include "checks/rules/DuplicatedStateCure.h"

using namespace llvm;

namespace firstuse::duplicates {

static std::string explain(const Program &Whole, const Barrier &Separation,
                           const Sharing &Facts) {
  std::string Keeper = binaryName(Whole, Separation.Binary);
  switch (Separation.Kind) {
  case BarrierKind::Visibility:
    if (!Facts.Unexported.empty() && Facts.Unexported.front().IsArgument)
      return "its template argument " + quote(Facts.Unexported.front().Name) +
             " is hidden in " + Keeper;
    return "it has hidden visibility in " + Keeper;
  case BarrierKind::Dll:
    return "each DLL keeps the inline state that it does not import";
  case BarrierKind::VersionScript:
    return "the version script of " + Keeper + " makes it local";
  case BarrierKind::ExcludedArchive:
    return Keeper + " is linked with --exclude-libs";
  case BarrierKind::ClosedProgram:
    return Keeper + " does not export it to the libraries that it opens";
  case BarrierKind::Symbolic:
    return Keeper + " is linked with -Bsymbolic, which only GCC's unique "
                    "symbols get past";
  case BarrierKind::LocalScope:
    return "RTLD_LOCAL keeps them apart, which only GCC's unique symbols get "
           "past";
  }
  llvm_unreachable("unknown barrier");
}

static std::string explain(const Program &Whole, const Duplication &Fault) {
  auto First = [&] { return binaryName(Whole, Fault.First.Binary); };
  auto Second = [&] { return binaryName(Whole, Fault.Second.Binary); };
  switch (Fault.Kind) {
  case DuplicationKind::PerFile:
    return Fault.Level == HazardLevel::Client
               ? "has internal linkage in a public header, so a client that "
                 "includes it in two files gets two copies"
               : "has internal linkage in a header, so each file has its own "
                 "copy";
  case DuplicationKind::Unshared:
    return "has one copy in " + First() + " and another in " + Second() + ": " +
           explain(Whole, *Fault.Separation,
                   Fault.First.HeldCopy->Var->Facts->Shared);
  case DuplicationKind::LinkedTwice:
    return (Fault.Separation ? "exists twice: "
                             : "is built and destroyed twice: ") +
           fileName(Whole, *Fault.First.HeldCopy) + " is linked into both " +
           First() + " and " + Second();
  case DuplicationKind::Unexported:
    return "is in a public header of " +
           (isOneFile(Whole) ? "a library" : First()) +
           " with no explicit export, so a client built with hidden visibility "
           "gets its own copy";
  }
  llvm_unreachable("unknown duplication");
}

static const char *explainWrite(const Duplication &Fault) {
  if (Fault.IsDrawn)
    return "each copy's initializer draws its value from state that changes "
           "here";
  if (Fault.Kind == DuplicationKind::PerFile && !Fault.Second.HeldCopy &&
      Fault.Level != HazardLevel::Client)
    return "it is written here, but no code that can see this file's copy "
           "reads it";
  switch (Fault.Write->Does.Kind) {
  case EffectKind::Write:
    return "it is written here";
  case EffectKind::Read:
    return "it is used here, and holds a lock";
  case EffectKind::Expose:
    return "a caller may write it through this result";
  default:
    return "it is handed to code that may write it here";
  }
}

/// Shows where the file's own code enters the header's.
static Note noteUse(const Program &Whole, const Copy &One,
                    const Twine &Message) {
  Emission::Reasons Reasons = Whole.emission().reasonsIn(One.Var->File);
  Site Use = One.Use;
  std::string Through;
  for (; !Whole.isInSource(One.Var->File, Use.Action->Where);
       Use = Reasons.lookup(Use.Code)) {
    Site Caller = Reasons.lookup(Use.Code);
    if (!Caller || !Caller.isInProject())
      break;
    Through = ", through " + quote(Whole.name(Use.Code->Id));
  }
  return {Whole.locate(Use), (Message + Through).str()};
}

/// The source that is linked twice, or else the class that is not shared.
static std::optional<CommonCause> causeOf(const Program &Whole,
                                          const Duplication &Fault) {
  const Variable &Var = *Fault.First.HeldCopy->Var;
  if (Fault.Kind == DuplicationKind::LinkedTwice)
    return CommonCause{sourceOf(Whole, Var.File).str(), ""};
  if (Var.Facts->Scope != StaticScope::Member)
    return std::nullopt;
  return CommonCause{Whole.locate(Var).File,
                     StringRef(Whole.name(Var.Id)).rsplit("::").first.str()};
}

void describe(const Program &Whole, const Duplication &Fault, Finding &Report) {
  Report.Message = (Fault.IsOfDlls ? "on Windows, " : "") +
                   describeSymbol(Whole, Fault.First.HeldCopy->Var->Id) + " " +
                   explain(Whole, Fault);
  Report.Level = Fault.Level;
  Report.Cause = causeOf(Whole, Fault);
  if (Fault.Write)
    Report.Path.push_back(
        {Whole.locate(Fault.Write->Where), explainWrite(Fault)});
  else if (Fault.Kind == DuplicationKind::LinkedTwice)
    Report.Path.push_back(
        {Report.Where, "the loader makes the two copies one object, and both "
                       "binaries run its destructor"});
  else if (Fault.Level == HazardLevel::Client)
    Report.Path.push_back(
        {Report.Where,
         "a client can assign it, and its 'inline' asks for one copy"});
  else
    Report.Path.push_back(
        {Report.Where, "only a client's code can use it, but it is not "
                       "const, and other statics of its class are written"});
  if (Fault.Kind == DuplicationKind::LinkedTwice ||
      (Fault.Kind == DuplicationKind::PerFile && !Fault.Second.HeldCopy))
    return;
  for (auto [One, Uses] : {std::pair(Fault.First, " uses one copy here"),
                           std::pair(Fault.Second, " uses another here")})
    if (One.HeldCopy && One.HeldCopy->Use)
      Report.Path.push_back(
          noteUse(Whole, *One.HeldCopy,
                  (Fault.Kind == DuplicationKind::PerFile || isOneFile(Whole)
                       ? fileName(Whole, *One.HeldCopy)
                       : binaryName(Whole, One.Binary)) +
                      Uses));

  const Variable &Var = *Fault.First.HeldCopy->Var;
  if (!Fault.Separation || Fault.Separation->Kind == BarrierKind::Visibility)
    for (const TemplatePart &Part : Var.Facts->Shared.Unexported)
      if (Part.Where)
        Report.Path.push_back(
            {Whole.locate(*Part.Where), quote(Part.Name) + " is not exported"});
}

} // namespace firstuse::duplicates
