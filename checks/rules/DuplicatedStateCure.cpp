//===- DuplicatedStateCure.cpp - Where one copy can live ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/rules/DuplicatedStateCure.h"

using namespace llvm;

namespace firstuse::duplicates {

Refusal ExportChooser::changeBuild() const {
  std::string Source = fileName(Whole, *Fault.First.HeldCopy);
  std::string Reason = "only the build can cure it";
  for (const LinkUnit &Unit : Plan.units())
    if (Unit.Kind == UnitKind::Archive && is_contained(Unit.Files, Var.File))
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
  if (!Fault.Second.HeldCopy)
    return std::nullopt;
  return Definers(Whole, Links, *Fault.AllCopies, /*Exported=*/true)
      .barrier(Fault.First, Fault.Second);
}

std::optional<Refusal> ExportChooser::exportTemplate() {
  if (Facts.PerFile)
    return Refusal{"it belongs to a template with internal linkage",
                   "drop the template's 'static', or move it out of the "
                   "unnamed namespace"};
  if (Facts.OnWindows || Fault.IsOfDlls)
    return Refusal{"a DLL can't export a template, only its instantiations",
                   "instantiate it explicitly in one DLL, export that, and "
                   "declare it 'extern template'"};
  if (std::optional<Barrier> Left = barrierIfExported())
    return Refusal{
        "the link of " + nameOf(Left->Binary) +
            " keeps even an exported template's state apart",
        Left->Kind == BarrierKind::VersionScript
            ? "list the template under 'global:' in the version script"
        : Left->Kind == BarrierKind::ClosedProgram
            ? "link the program with -rdynamic"
            : "keep the state behind a function that one shared library "
              "defines"};
  if (std::optional<Refusal> Refused = checkHooks())
    return Refused;
  // Each instantiation adds to what the earlier ones have asked for.
  if (!Report.asksFor<ExportInPlaceFix>())
    Report.Fix = ExportInPlaceFix{{}, configuredMacro()};
  auto &Declarations = std::get<ExportInPlaceFix>(Report.Fix).Declarations;
  for (const Copy &One : *Fault.AllCopies)
    for (const TemplatePart &Part : One.Var->Facts->Shared.Unexported) {
      if (Part.Marked == Marking::Hidden)
        return hiddenOnPurpose(quote(Part.Name));
      if (!Part.Where)
        return Refusal{
            "its template argument " + quote(Part.Name) +
                " is not a type of the project's that can be exported",
            "instantiate it for an exported tag type instead"};
      Location Where = Whole.locate(*Part.Where);
      if (!is_contained(Declarations, Where))
        Declarations.push_back(Where);
    }
  return std::nullopt;
}

const std::string &ExportChooser::accessorName() const {
  return Whole.name(Facts.Function ? Whole.id(Var.File, Facts.Function)
                                   : Var.Id);
}

/// A function that two sources define, and that is internal only because it
/// involves a class of an unnamed namespace.
static const Routine *findTwinOfLocalType(const Program &Whole) {
  StringMap<StringRef> SourceByKey;
  for (const Routine &Code : Whole.routines()) {
    StringRef Key = Whole.symbol(Code.Id).Key;
    StringRef Source = sourceOf(Whole, Code.File);
    if (!Code.Owner && Key.contains("_GLOBAL__N_") && !Key.starts_with("_ZL") &&
        !Key.starts_with("_ZN12_GLOBAL__N_") && Code.Body->Where.File &&
        Whole.isInSource(Code.File, Code.Body->Where) &&
        SourceByKey.try_emplace(Key, Source).first->second != Source)
      return &Code;
  }
  return nullptr;
}

std::optional<Refusal> ExportChooser::checkOwner() const {
  if (any_of(*Fault.AllCopies, [](const Copy &One) {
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
  if (any_of(*Fault.AllCopies, [&](const Copy &One) {
        return One.Var->Facts->Shared.DefinitionHash != Facts.DefinitionHash;
      }))
    return Refusal{
        "a macro or a static name gives it another definition in each file",
        "pass that value as an argument, or add NOLINT if each file "
        "should have its own"};

  // Its name is to become external, so nothing that it meets may have it.
  Location Owner = Whole.locate(Facts.Declarations.front());
  auto Clash = [&](const Location &Where) {
    return Refusal{"another " + quote(accessorName()) +
                       " would clash with it once it has external linkage",
                   "rename one of the two, then run the fix again", Where};
  };
  auto IsNamesake = [&](SymbolId Id, FileIndex File, Point Where) {
    return Whole.name(Id) == accessorName() && Where.File &&
           (!Whole.isInSource(File, Where) || !Whole.symbol(Id).Internal) &&
           Whole.locate(Where).File != Owner.File &&
           any_of(*Fault.AllCopies, [&](const Copy &One) {
             return Plan.shareProcess(File, One.Var->File);
           });
  };
  for (const Routine &Other : Whole.routines())
    if (!Other.Owner && IsNamesake(Other.Id, Other.File, Other.Body->Where))
      return Clash(Whole.locate(Other));
  if (const Routine *Twin =
          Facts.LocalTypes.empty() ? nullptr : findTwinOfLocalType(Whole))
    return Refusal{"two sources define " + quote(Whole.name(Twin->Id)) +
                       ", and would clash once its class has linkage",
                   "make those functions static, then run the fix again",
                   Whole.locate(*Twin)};
  for (const Variable &Other : Whole.variables())
    if (Other.Facts->Scope != StaticScope::Function &&
        IsNamesake(Other.Id, Other.File, Other.Facts->Where))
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

/// The header's functions that name the static, and all that they call.
SetVector<const Routine *> ExportChooser::inlineUsers() const {
  SetVector<const Routine *> All;
  for (Site Each : Whole.mentions(Var.Id))
    if (Each.Code->Body->Where.File && !All.contains(Each.Code) &&
        !Whole.isInSource(Each.Code->File, Each.Code->Body->Where))
      for (const Routine *Code : Context.Effects.calleesOf(*Each.Code))
        All.insert(Code);
  return All;
}

/// A flag that is merged must not guard a table that is not.
std::vector<VariableKey> ExportChooser::companions() const {
  std::set<VariableKey> All;
  for (const Routine *Code : inlineUsers())
    Code->Body->forEachReference([&](Digest Name, const Step &) {
      const Variable *Other =
          Whole.variable(Whole.id(Code->File, Name), Code->File);
      if (Other && Other->Facts->Shared.PerFile && !Other->Facts->Const &&
          any_of(Context.Effects.touches(Other->Id), [&](const auto &Each) {
            return Each.Does.Kind == EffectKind::Write &&
                   Each.Where.Code->Id != Other->Id;
          }))
        All.insert(Whole.key(*Other));
    });
  return {All.begin(), All.end()};
}

/// Once it is exported, one binary's copy of a function serves them all.
std::optional<Refusal> ExportChooser::checkHooks() const {
  if (!Fault.Second.HeldCopy)
    return std::nullopt;
  auto DefinitionFor = [&](SymbolId Id, const Copy &User) {
    if (const Variable *Named = Whole.variable(Id, User.Var->File))
      return Whole.locate(*Named);
    auto Bodies = Whole.callees(Id, User.Var->File);
    return Bodies.empty() ? Location() : Whole.locate(*Bodies.front());
  };
  std::optional<Refusal> Found;
  for (const Routine *Code : inlineUsers())
    if (Code->Body->Inline)
      Code->Body->forEachReference([&](Digest Name, const Step &) {
        SymbolId Id = Whole.id(Code->File, Name);
        Location Own = DefinitionFor(Id, *Fault.First.HeldCopy),
                 Other = DefinitionFor(Id, *Fault.Second.HeldCopy);
        if (!Own.File.empty() && !Other.File.empty() && Own.File != Other.File)
          Found = {"its function uses " + quote(Whole.name(Id)) +
                       ", which each binary defines for itself",
                   "move the static into a function of its own, and run the "
                   "fix again",
                   Own};
      });
  return Found;
}

std::optional<Refusal> ExportChooser::exportAccessor() {
  if (std::optional<Refusal> Refused = checkOwner())
    return Refused;
  if (auto Refused = Facts.Function ? checkHooks() : std::nullopt)
    return Refused;
  SingleCopy Fix;
  // Where the state can't move, it may be enough to export it in its place.
  if (!Facts.PerFile && !isForWindows() && Facts.Marked != Marking::Exported &&
      !barrierIfExported() && !macroServesOthers())
    for (Point Where : Facts.StartInMacro ? ArrayRef(*Facts.StartInMacro)
                                          : ArrayRef(Facts.Declarations))
      Fix.Fallback.push_back(Whole.locate(Where));
  Fix.MayStayInline = mayStayInline();
  std::optional<Refusal> Homeless =
      findHomes(Fix.Homes, Fix.MayStayInline || !Fix.Fallback.empty());
  if (Homeless && Fix.Fallback.empty())
    return Homeless;
  if (Homeless || (Facts.StartInMacro && !Fix.Fallback.empty())) {
    Report.Fix = ExportInPlaceFix{std::move(Fix.Fallback), configuredMacro()};
    return std::nullopt;
  }
  if (!Facts.PerFile || spansBinaries() ||
      Context.User.isPublicHeader(Report.Where.File))
    Fix.ExportMacro = configuredMacro();
  else
    Fix.MustBeHidden =
        !Facts.OnWindows && !Facts.HiddenByDefault &&
        any_of(Plan.binariesOf(Var.File).set_bits(), [&](unsigned Binary) {
          return Links.is(Binary, UnitKind::Module);
        });
  Fix.Owner = accessorName();
  if (Facts.PerFile)
    Fix.Companions = companions();
  if (mayStayVariable(Fix)) {
    SharedVariableFix Smaller{Fix};
    if (Facts.PerFile)
      Smaller.Homes.clear();
    if (Facts.PerFile &&
        !(spansBinaries() && (Facts.HiddenByDefault ||
                              Context.User.isPublicHeader(Report.Where.File))))
      Smaller.ExportMacro.reset();
    Report.Smaller = std::move(Smaller);
  }
  Report.Fix = SharedAccessorFix{std::move(Fix), {/*Reorders=*/true}};
  return std::nullopt;
}

void chooseCure(RuleContext &Context, const Binding &Links,
                ArrayRef<Duplication> Faults, Finding &Report) {
  for (const Duplication &Fault : Faults) {
    ExportChooser Next(Context, Links, Fault, Report);
    if (Fault.Kind == DuplicationKind::LinkedTwice)
      Report.NotFixed = Next.changeBuild();
    else if (isOneFile(Context.Whole))
      Report.NotFixed =
          Refusal{"its cure changes other files",
                  "run 'firstuse fix', which sees the whole program"};
    else if (Fault.First.HeldCopy->Var->Facts->Defined ==
             DefinitionKind::Instantiated)
      Report.NotFixed = Next.exportTemplate();
    else if (Faults.size() > 1)
      Report.NotFixed = Refusal{"the header defines it under several names",
                                "write an exported accessor for each by hand"};
    else
      Report.NotFixed = Next.exportAccessor();
    if (Report.NotFixed) {
      Report.Fix = std::monostate();
      return;
    }
  }
}

} // namespace firstuse::duplicates
