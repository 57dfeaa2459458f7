//===- DuplicatedStateCure.cpp - Where one copy can live ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/rules/DuplicatedStateCure.h"

using namespace llvm;

namespace firstuse::duplicates {

using Kind = Duplication::Kind;

Refusal ExportChooser::changeBuild() const {
  std::string Source = fileName(Whole, *Fault.First.Of);
  std::string Reason = "only the build can cure it";
  for (const LinkUnit &Unit : Plan.units())
    if (Unit.Is == LinkUnit::Kind::Archive &&
        is_contained(Unit.Files, Var.File))
      return {Reason, "make " + quote(Unit.Name) +
                          " a shared library, so that " +
                          nameOf(Fault.First.Binary) + " and " +
                          nameOf(Fault.Second.Binary) + " link one copy"};
  for (auto [User, Library] :
       {std::pair(Fault.First.Binary, Fault.Second.Binary),
        std::pair(Fault.Second.Binary, Fault.First.Binary)})
    if (Plan.librariesOf(User)[Library])
      return {Reason, "remove " + Source + " from " + nameOf(User) +
                          ", and export its functions from " + nameOf(Library)};
  return {Reason, "move " + Source + " into a shared library that " +
                      nameOf(Fault.First.Binary) + " and " +
                      nameOf(Fault.Second.Binary) + " both link"};
}

static Refusal hiddenOnPurpose(const Twine &Subject) {
  return {(Subject + " is marked as hidden, perhaps on purpose").str(),
          "remove the attribute, or add NOLINT if each library should have its "
          "own"};
}

std::optional<Barrier> ExportChooser::barrierIfExported() const {
  if (!Fault.Second.Of)
    return std::nullopt;
  return Definers(Whole, Links, *Fault.All, /*Exported=*/true)
      .barrier(Fault.First, Fault.Second);
}

std::optional<Refusal> ExportChooser::exportTemplate() {
  if (Facts.PerFile)
    return Refusal{"it belongs to a template with internal linkage",
                   "drop the template's 'static', or move it out of the "
                   "unnamed namespace"};
  if (Facts.OnWindows)
    return Refusal{"a DLL can't export a template, only its instantiations",
                   "instantiate it explicitly in one DLL, export that, and "
                   "declare it 'extern template'"};
  if (std::optional<Barrier> Left = barrierIfExported())
    return Refusal{
        "the link of " + nameOf(Left->Binary) +
            " keeps even an exported template's state apart",
        Left->Is == Barrier::Kind::VersionScript
            ? "list the template under 'global:' in the version script"
        : Left->Is == Barrier::Kind::ClosedProgram
            ? "link the program with -rdynamic"
            : "keep the state behind a function that one shared library "
              "defines"};
  for (const Copy &One : *Fault.All)
    for (const TemplatePart &Part : One.Var->Facts->Shared.Unexported) {
      if (Part.Marked == Marking::Hidden)
        return hiddenOnPurpose(quote(Part.Name));
      if (!Part.Where)
        return Refusal{
            "its template argument " + quote(Part.Name) +
                " is not a type of the project's that can be exported",
            "instantiate it for an exported tag type instead"};
      Location Where = Whole.locate(One.Var->File, *Part.Where);
      if (!is_contained(Report.Targets, Where))
        Report.Targets.push_back(Where);
    }
  Report.Remedy = Cure::ExportTemplate;
  askForExport();
  return std::nullopt;
}

const std::string &ExportChooser::accessorName() const {
  return Whole.name(
      Facts.Function == Absent ? Var.Id : Whole.id(Var.File, Facts.Function));
}

std::optional<Refusal> ExportChooser::checkOwner() const {
  if (any_of(*Fault.All, [](const Copy &One) {
        return One.Var->Facts->Shared.HasCLinkage;
      }))
    return Refusal{"it is in a header for C",
                   "declare it 'extern' there, and define it in one source"};
  if (Facts.Declarations.empty())
    return Refusal{"it is local to a lambda",
                   "move it into a function that one source defines"};
  if (Facts.Marked == Marking::Hidden)
    return hiddenOnPurpose("it");
  if (Facts.HasLocalType)
    return Refusal{
        "it involves a class that is another in each file, and is unnamed or "
        "has members defined outside it",
        "give the class a name with linkage, then run the fix again"};
  if (!Facts.PerFile)
    return std::nullopt;

  // Its name is to become external, so nothing that it meets may have it.
  Location Owner = Whole.locate(Var.File, Facts.Declarations.front());
  auto Clash = [&](const Location &Where) {
    return Refusal{"another " + quote(accessorName()) +
                       " would clash with it once it has external linkage",
                   "rename one of the two, then run the fix again", Where};
  };
  auto IsRival = [&](SymbolId Id, FileIndex File, Point Where) {
    return Whole.name(Id) == accessorName() &&
           (Where.File != 0 || !Whole.symbol(Id).Internal) &&
           Whole.locate(File, Where).File != Owner.File &&
           any_of(*Fault.All, [&](const Copy &One) {
             return Plan.shareProcess(File, One.Var->File);
           });
  };
  for (const Routine &Other : Whole.routines())
    if (!Other.Owner && IsRival(Other.Id, Other.File, Other.Body->Where))
      return Clash(Whole.locate(Other));
  for (const Variable &Other : Whole.variables())
    if (Other.Facts->In != Static::Scope::Function &&
        IsRival(Other.Id, Other.File, Other.Facts->Where))
      return Clash(Whole.locate(Other));
  return std::nullopt;
}

/// Whether the macro that defines it also defines what can't be exported.
bool ExportChooser::macroServesOthers() const {
  return Facts.StartInMacro &&
         any_of(Whole.variables(), [&](const Variable &Other) {
           return Whole.symbol(Other.Id).Internal &&
                  any_of(Other.Facts->Macros, [&](StringRef Macro) {
                    return is_contained(Var.Facts->Macros, Macro);
                  });
         });
}

std::optional<Refusal> ExportChooser::exportAccessor() {
  if (std::optional<Refusal> Refused = checkOwner())
    return Refused;
  // Where the state can't move, it may be enough to export it in its place.
  if (!Facts.PerFile && !Facts.OnWindows && Facts.Marked != Marking::Exported &&
      !barrierIfExported() && !macroServesOthers())
    for (Point Where : Facts.StartInMacro ? ArrayRef(*Facts.StartInMacro)
                                          : ArrayRef(Facts.Declarations))
      Report.Targets.push_back(Whole.locate(Var.File, Where));
  std::optional<Refusal> Homeless = findHomes();
  if (Homeless && Report.Targets.empty())
    return Homeless;
  Report.Remedy = Homeless || (Facts.StartInMacro && !Report.Targets.empty())
                      ? Cure::ExportTemplate
                      : Cure::ExportedAccessor;
  if (!Facts.PerFile || spansBinaries() ||
      Context.User.isPublicHeader(Report.Where.File))
    askForExport();
  return std::nullopt;
}

void chooseCure(RuleContext &Context, const Binding &Links,
                ArrayRef<Duplication> Faults, Finding &Report) {
  for (const Duplication &Fault : Faults) {
    ExportChooser Next(Context, Links, Fault, Report);
    if (Fault.Is == Kind::LinkedTwice)
      Report.NotFixed = Next.changeBuild();
    else if (isOneFile(Context.Whole))
      Report.NotFixed =
          Refusal{"its cure changes other files",
                  "run 'firstuse fix', which sees the whole program"};
    else if (Fault.First.Of->Var->Facts->Defined ==
             Static::Definition::Instantiated)
      Report.NotFixed = Next.exportTemplate();
    else if (Faults.size() > 1)
      Report.NotFixed = Refusal{"the header defines it under several names",
                                "write an exported accessor for each by hand"};
    else
      Report.NotFixed = Next.exportAccessor();
    if (Report.NotFixed) {
      Report.Remedy = Cure::None;
      return;
    }
  }
}

} // namespace firstuse::duplicates
