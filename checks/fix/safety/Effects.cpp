//===- Effects.cpp - What code does that can be seen ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/safety/Effects.h"
#include "checks/analysis/Paths.h"

using namespace llvm;

namespace firstuse {

using Category = Symbol::Category;

static Effect unknownCall(const Program &Whole, Site Call) {
  if (Call.At->Is != Step::Kind::VirtualCall)
    return {"calls code that we cannot see", Call};
  return {"calls " + quote(Whole.name(Whole.target(Call))) +
              ", which code that we cannot see may override",
          Call};
}

Effects::Effects(Timeline &Times) : Times(Times), Whole(Times.program()) {
  for (FileIndex File = 0; File < Whole.fileCount(); ++File)
    for (const Symbol &Name : Whole.summary(File).Symbols)
      if (Name.Is == Category::WritesEnvironment ||
          Name.Is == Category::WritesLocale)
        Writers.emplace_back(Name.Is, File);
}

const Reach &Effects::construction(const Variable &Var) {
  auto [Entry, IsNew] = Paths.try_emplace(Var.Initializer);
  if (IsNew) {
    ReachOptions Options;
    Options.SkipFailures = true;
    Entry->second = Times.solve(*Var.Initializer, /*AtLoad=*/false, Options);
  }
  return Entry->second;
}

const Reach &Effects::atExit(const Routine &Root) {
  auto [Entry, IsNew] = Paths.try_emplace(&Root);
  if (IsNew) {
    ReachOptions Options;
    Options.SkipFailures = Options.AnyOverrider = true;
    Options.AnyContents = !Root.Owner || !Root.Owner->Facts->Const;
    Entry->second = Times.solve(Root, /*AtLoad=*/false, Options);
  }
  return Entry->second;
}

std::optional<Effect> Effects::outsideEffect(const Reach &Path, bool AtExit,
                                             bool IgnoreDevice) const {
  for (auto [Where, Callee] : Path.OutsideCalls) {
    Category Kind = Whole.symbol(Callee).Is;
    if (!is_contained(
            {Category::Pure, Category::ReadsEnvironment, Category::ReadsLocale},
            Kind) &&
        !(AtExit && Kind == Category::Releases) &&
        !(IgnoreDevice && Times.isDeviceCall(Callee)))
      return Effect{"calls " + quote(Whole.name(Callee)), Where};
  }
  if (!Path.UnknownCalls.empty())
    return unknownCall(Whole, Path.UnknownCalls.front());
  // A library's own static is a stream, or something else that it keeps.
  for (const auto &[Id, Use] : Path.Uses)
    if (Use.Write && Whole.definitions(Id).empty())
      return Effect{"writes to " + quote(Whole.name(Id)), Use.Where};
  return std::nullopt;
}

std::optional<Effect> Effects::sideEffect(const Variable &Var) {
  const Reach &Path = construction(Var);
  for (const auto &[Id, Use] : Path.Uses)
    if (Id != Var.Id && (Use.Write || Use.WriteBehind))
      return Effect{"changes " + quote(Whole.name(Id)), Use.Where};
  if (!Path.Registrations.empty())
    return Effect{"registers a function to run at exit",
                  Path.Registrations.front().second};
  for (const auto &[Id, Where] : Path.Initialized)
    if (const Variable *Built = Whole.variable(Id, Where.In->File);
        Built && ofDestructor(*Built, /*IgnoreDevice=*/false))
      return Effect{"builds " + quote(Whole.name(Id)) +
                        ", whose destructor has an effect",
                    Where};
  return outsideEffect(Path, /*AtExit=*/false, /*IgnoreDevice=*/false);
}

std::optional<Effect> Effects::registration(const Variable &Var) {
  const Reach &Path = construction(Var);
  for (const auto &[Id, Use] : Path.Uses) {
    const Variable *Changed = Whole.variable(Id, Use.Where.In->File);
    if (Id == Var.Id || !(Use.Write || Use.WriteBehind) || !Changed)
      continue;
    // The functions of a pool or a counter serve later callers just as well.
    DenseSet<SymbolId> Own;
    for (const Routine *Root : {Var.Initializer, Var.Destructor,
                                Changed->Initializer, Changed->Destructor})
      if (Root)
        for (const auto &Entry : Times.afterLoad(*Root).Routines)
          Own.insert(Entry.first->Id);
    for (const FlowGraph::Touch &Other : Times.flow().touches(Id))
      if (Other.Where.At->Is != Step::Kind::Copy &&
          !Own.contains(Other.Where.In->Id) &&
          Whole.layout().shareProcess(Other.Where.In->File, Var.File))
        return Effect{"changes " + quote(Whole.name(Id)) + ", which " +
                          quote(Whole.name(Other.Where.In->Id)) + " uses",
                      Use.Where};
  }
  for (auto [Where, Callee] : Path.OutsideCalls)
    if (Whole.symbol(Callee).Is == Category::WritesEnvironment)
      return Effect{"calls " + quote(Whole.name(Callee)), Where};
  return std::nullopt;
}

std::optional<Effect> Effects::changingInput(const Variable &Var,
                                             std::vector<VariableKey> &Stable) {
  const Reach &Path = construction(Var);
  for (const auto &[Id, Where] : Path.Mentions)
    if (const Variable *Named = Whole.variable(Id, Where.In->File);
        Named && Named->Facts->ThreadLocal && !Var.Facts->ThreadLocal)
      return Effect{"uses " + quote(Whole.name(Id)) + " of the first thread",
                    Where};
  for (const auto &[Id, Use] : Path.Uses) {
    if (Id == Var.Id)
      continue;
    if (std::optional<Effect> Found = changingStatic(Var, Id, Use))
      return Found;
    // A reference or a const pointer does not protect what it leads to.
    const Variable &Read = *Whole.variable(Id, Use.Where.In->File);
    if (!Read.Facts->Const ||
        (Use.ReadBehind && Read.Facts->Dynamic && !Read.Facts->Container))
      Stable.push_back(Whole.key(Read));
  }
  return changingSurroundings(Path);
}

std::optional<Effect> Effects::changingStatic(const Variable &Reader,
                                              SymbolId Id,
                                              const Reach::Use &Use) const {
  auto Reads = [&](const Twine &Clause) {
    return Effect{
        ("reads " + quote(Whole.name(Id)) + ", which " + Clause).str(),
        Use.Where};
  };
  const Variable *Read = Whole.variable(Id, Use.Where.In->File);
  if (!Read)
    return Reads("is defined in code that we cannot see");
  const Static &Facts = *Read->Facts;
  if (Facts.Lock)
    return Effect{"locks " + quote(Whole.name(Id)) +
                      ", which the first user may hold",
                  Use.Where};
  for (const FlowGraph::Touch &Other : Times.flow().touches(Id))
    if (Other.Changes && (Other.Behind ? bool(Use.ReadBehind) : !Facts.Const) &&
        Whole.layout().shareProcess(Other.Where.In->File, Reader.File))
      return Reads(quote(Whole.name(Other.Where.In->Id)) + " may change");
  // Another file may hold a member function, but a library holds all its own.
  if (!Facts.Const && Whole.isOpen(Read->File) && !Whole.symbol(Id).Internal &&
      Facts.In != Static::Scope::Function &&
      (Whole.isPartial() || !(Facts.Private || Facts.Hidden)))
    return Reads("code that we cannot see may change");
  return std::nullopt;
}

bool Effects::isCalled(Category Callee, FileIndex Reader) const {
  return any_of(Writers, [&](auto Writer) {
    return Writer.first == Callee &&
           Whole.layout().shareProcess(Writer.second, Reader);
  });
}

std::optional<Effect> Effects::changingSurroundings(const Reach &Path) const {
  FileIndex File = Path.Root->File;
  for (auto [Where, Callee] : Path.OutsideCalls) {
    Category Kind = Whole.symbol(Callee).Is;
    if (Kind == Category::ReadsEnvironment &&
        (Whole.isOpen(File) || isCalled(Category::WritesEnvironment, File)))
      return Effect{"reads the environment, which may change", Where};
    if (Kind == Category::ReadsLocale && isCalled(Category::WritesLocale, File))
      return Effect{"depends on the locale, which the program sets", Where};
  }
  return std::nullopt;
}

/// A library's client may derive from its classes, and hand it the objects.
std::optional<Effect> Effects::clientDestructor(const Reach &Path) const {
  if (!Whole.isOpen(Path.Root->File))
    return std::nullopt;
  for (const Routine *Code : make_first_range(Path.Routines))
    for (const Step &Action : Code->Body->Steps)
      if (Site Call{Code, &Action}; Action.Is == Step::Kind::VirtualCall &&
                                    !Action.Failing && !Action.isDisposal() &&
                                    !Whole.symbol(Whole.target(Call)).Internal)
        return unknownCall(Whole, Call);
  return std::nullopt;
}

std::optional<Effect> Effects::ofDestructor(const Variable &Var,
                                            bool IgnoreDevice) {
  if (!Var.Destructor)
    return std::nullopt;
  const Reach &Path = atExit(*Var.Destructor);
  if (auto Found = outsideEffect(Path, /*AtExit=*/true, IgnoreDevice))
    return Found;
  for (const auto &[Id, Use] : Path.Uses) {
    if (Id == Var.Id || !(Use.Write || Use.WriteBehind))
      continue;
    for (const Routine *Root : showingRoots())
      if (Root->Id != Var.Id && atExit(*Root).Uses.contains(Id) &&
          Whole.layout().shareProcess(Root->File, Var.File))
        return Effect{"changes " + quote(Whole.name(Id)) + ", which " +
                          describeRoot(Whole, *Root) + " uses",
                      Use.Where};
  }
  // What is const holds only what its own initializer put there.
  if (Var.Facts->Const && Var.Facts->Dynamic &&
      construction(Var).UnknownCalls.empty())
    return std::nullopt;
  return clientDestructor(Path);
}

ArrayRef<const Routine *> Effects::showingRoots() {
  if (Showing)
    return *Showing;
  Showing.emplace();
  for (const Timeline::ExitRoot &Root : Times.exitRoots())
    if (outsideEffect(atExit(*Root.Code), /*AtExit=*/true,
                      /*IgnoreDevice=*/true))
      Showing->push_back(Root.Code);
  return *Showing;
}

const Routine *Effects::otherShowingCode(const Variable &Var) {
  for (const Routine *Root : showingRoots())
    if (Root->Id != Var.Id && Whole.layout().shareProcess(Root->File, Var.File))
      return Root;
  return nullptr;
}

} // namespace firstuse
