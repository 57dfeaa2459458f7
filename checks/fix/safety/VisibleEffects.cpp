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

VisibleEffects::VisibleEffects(ProgramEffects &Effects)
    : Effects(Effects), Whole(Effects.Whole) {
  for (FileIndex File = 0; File < Whole.fileCount(); ++File)
    for (const Symbol *Name : Whole.summary(File).Symbols)
      if (Name->Kind == Category::WritesEnvironment ||
          Name->Kind == Category::WritesLocale)
        Writers.emplace_back(Name->Kind, File);
}

std::vector<Effect> VisibleEffects::construction(const Variable &Var) {
  return Effects.effectsOf(initializerOf(Var), Paths::WithoutErrors);
}

std::vector<VisibleEffects::Deed> VisibleEffects::deedsOf(const Root &From) {
  std::vector<Deed> All;
  for (Effect Each : Effects.effectsOf(From, Paths::WithoutErrors))
    All.push_back({From, Each});
  return All;
}

ArrayRef<VisibleEffects::Deed> VisibleEffects::atExit(const Root &From) {
  auto [Entry, IsNew] = ExitDeeds.try_emplace(From.Start);
  std::vector<Deed> &All = Entry->second;
  SmallVector<Root> Pending;
  if (IsNew)
    Pending.push_back(From);
  DenseSet<EffectId> Seen;
  while (!Pending.empty())
    for (const Deed &Done : deedsOf(Pending.pop_back_val())) {
      if (!Seen.insert(Effects.Graph.idOf(Done.Does)).second)
        continue;
      size_t Before = Pending.size();
      if (Done.Does.Kind == EffectKind::UnknownCall && Done.Does.Id != Absent)
        for (SymbolId Overrider : Whole.overriders(Done.Does.Id))
          for (const Routine *Code : Whole.callees(Overrider, From.file()))
            Pending.push_back(Effects.rootOf(*Code, Time::AfterLoad));
      All.push_back(Done);
      if (Pending.size() > Before)
        All.back().Does.Kind = EffectKind::Dispatch;
    }
  return All;
}

std::optional<VisibleEffect> VisibleEffects::describe(const Twine &Words,
                                                      const Deed &Done) {
  CallPath Path = Effects.pathTo(Done.From, Done.Does);
  if (Path.empty() && Done.Does.Kind == EffectKind::Dispatch)
    Path = Effects.pathTo(Done.From, {EffectKind::UnknownCall, Done.Does.Id});
  if (Path.empty())
    return std::nullopt;
  return VisibleEffect{Words.str(), lastInProject(Path)};
}

std::string VisibleEffects::nameOf(const Deed &Done) const {
  return quote(Whole.name(Done.Does.Id));
}

std::optional<VisibleEffect> VisibleEffects::unknownCall(const Deed &Done) {
  if (Done.Does.Id == Absent)
    return describe("calls code that we cannot see", Done);
  return describe("calls " + nameOf(Done) +
                      ", which code that we cannot see may override",
                  Done);
}

/// Such as a stream, or something else that a library keeps.
bool VisibleEffects::isLibraryStatic(SymbolId Id) const {
  return all_of(Whole.definitions(Id).take_front(),
                [](const Variable *Var) { return Var->Facts->isLibrary(); });
}

std::optional<VisibleEffect> VisibleEffects::outsideEffect(ArrayRef<Deed> All,
                                                           bool AtExit,
                                                           bool IgnoreDevice) {
  for (const Deed &Done : All) {
    if (Done.Does.Kind != EffectKind::Call)
      continue;
    const Symbol &Callee = Whole.symbol(Done.Does.Id);
    if (!is_contained(
            {Category::Pure, Category::ReadsEnvironment, Category::ReadsLocale},
            Callee.Kind) &&
        !(AtExit && Callee.Kind == Category::Releases) &&
        !(IgnoreDevice && Callee.isDeviceCall()))
      if (auto Found = describe("calls " + nameOf(Done), Done))
        return Found;
  }
  for (const Deed &Done : All) {
    std::optional<VisibleEffect> Found;
    // What a client puts into a callable is taken to end silently.
    if (Done.Does.Kind == EffectKind::UnknownCall ||
        (Done.Does.Kind == EffectKind::UnknownDisposal &&
         !Whole.isOpen(Done.From.file())))
      Found = unknownCall(Done);
    else if (isWrite(Done.Does) && isLibraryStatic(Done.Does.Id))
      Found = describe("writes to " + nameOf(Done), Done);
    if (Found)
      return Found;
  }
  return std::nullopt;
}

std::optional<VisibleEffect> VisibleEffects::sideEffect(const Variable &Var) {
  std::vector<Deed> All = deedsOf(initializerOf(Var));
  for (const Deed &Done : All) {
    std::optional<VisibleEffect> Found;
    if (isWrite(Done.Does) && Done.Does.Id != Var.Id) {
      Found = describe("changes " + nameOf(Done), Done);
    } else if (Done.Does.Kind == EffectKind::Register &&
               Effects.Graph[Done.Does.Id].Deferred->Kind ==
                   OperationKind::AtExit) {
      Found = describe("registers a function to run at exit", Done);
    } else if (Done.Does.Kind == EffectKind::Build) {
      if (const Variable *Built = Whole.variable(Done.Does.Id, Var.File);
          Built && ofDestructor(*Built, /*IgnoreDevice=*/false))
        Found = describe("builds " + nameOf(Done) +
                             ", whose destructor has an effect",
                         Done);
    }
    if (Found)
      return Found;
  }
  return outsideEffect(All, /*AtExit=*/false, /*IgnoreDevice=*/false);
}

std::optional<VisibleEffect> VisibleEffects::registration(const Variable &Var) {
  for (const Deed &Done : deedsOf(initializerOf(Var))) {
    SymbolId Id = Done.Does.Id;
    if (Done.Does.Kind == EffectKind::Call &&
        Whole.symbol(Id).Kind == Category::WritesEnvironment)
      return describe("calls " + nameOf(Done), Done);
    const Variable *Changed = isWrite(Done.Does) && Id != Var.Id
                                  ? Whole.variable(Id, Var.File)
                                  : nullptr;
    if (!Changed || Changed->Facts->isLibrary())
      continue;
    // The functions of a pool or a counter serve later callers just as well.
    DenseSet<SymbolId> Own;
    for (const Routine *Code : {Var.Initializer, Var.Destructor,
                                Changed->Initializer, Changed->Destructor})
      if (Code)
        for (const Routine *Callee : Effects.calleesOf(*Code))
          Own.insert(Callee->Id);
    for (auto [Does, Where] : Effects.touches(Id))
      if (Does.Kind != EffectKind::Expose && !Own.contains(Where.Code->Id) &&
          Whole.layout().shareProcess(Where.Code->File, Var.File))
        return describe("changes " + nameOf(Done) + ", which " +
                            quote(Whole.name(Where.Code->Id)) + " uses",
                        Done);
  }
  return std::nullopt;
}

std::optional<VisibleEffect>
VisibleEffects::changingInput(const Variable &Var,
                              std::vector<VariableKey> &Stable) {
  for (const Deed &Done : deedsOf(initializerOf(Var))) {
    Effect Does = Done.Does;
    std::string Words;
    if (Does.Kind == EffectKind::Call) {
      Category Kind = Whole.symbol(Does.Id).Kind;
      if (Kind == Category::ReadsEnvironment &&
          (Whole.isOpen(Var.File) ||
           isCalled(Category::WritesEnvironment, Var.File)))
        Words = "reads the environment, which may change";
      if (Kind == Category::ReadsLocale &&
          isCalled(Category::WritesLocale, Var.File))
        Words = "depends on the locale, which the program sets";
    } else if (Does.Kind == EffectKind::UnknownRead) {
      Words = "reads memory through a pointer that we cannot follow";
    } else if (Does.Kind == EffectKind::Name) {
      if (const Variable *Named = Whole.variable(Does.Id, Var.File);
          Named && Named->Facts->ThreadLocal && !Var.Facts->ThreadLocal)
        Words = "uses " + nameOf(Done) + " of the first thread";
    } else if (Does.Kind == EffectKind::Read && Does.Id != Var.Id) {
      Words = changeOf(Var, Does);
      // A reference or a const pointer does not protect what it leads to.
      if (const Variable *Read = Whole.variable(Does.Id, Var.File);
          Read && !Read->Facts->isLibrary() &&
          (!Read->Facts->Const ||
           (Does.Behind && Read->Facts->Dynamic && !Read->Facts->Container)))
        Stable.push_back(Whole.key(*Read));
    }
    if (!Words.empty())
      if (std::optional<VisibleEffect> Found = describe(Words, Done))
        return Found;
  }
  return std::nullopt;
}

std::string VisibleEffects::changeOf(const Variable &Reader, Effect Use) {
  std::string Name = quote(Whole.name(Use.Id));
  std::string Reads = "reads " + Name + ", which ";
  const Variable *Read = Whole.variable(Use.Id, Reader.File);
  if (!Read || (Read->Facts->isLibrary() && !Read->Facts->Const))
    return Reads + "is defined in code that we cannot see";
  const Static &Facts = *Read->Facts;
  if (Facts.Lock)
    return "locks " + Name + ", which the first user may hold";
  for (auto [Does, Where] : Effects.touches(Use.Id))
    if (Does.Kind != EffectKind::Read &&
        (Does.Behind ? Use.Behind : !Facts.Const) &&
        Whole.layout().shareProcess(Where.Code->File, Reader.File))
      return Reads + quote(Whole.name(Where.Code->Id)) + " may change";
  if (Facts.Const)
    return {};
  // Another file may hold a member function, but a library holds all its own.
  if (Whole.isOpen(Read->File) && !Whole.symbol(Use.Id).Internal &&
      Facts.Scope != StaticScope::Function &&
      (Whole.isPartial() || !(Facts.Private || Facts.Hidden)))
    return Reads + "code that we cannot see may change";
  auto IsReal = [&](const ProgramEffects::Incoming &Each) {
    return !Effects.isFromRootArguments(Each);
  };
  if (Effects.phase(Time::AfterLoad).isHeld(Use.Id) &&
      any_of(Effects.arrivalsAt({EffectKind::UnknownWrite}), IsReal))
    return Reads + "may change through a pointer that we cannot follow";
  return {};
}

bool VisibleEffects::isCalled(Category Callee, FileIndex From) const {
  return any_of(Writers, [&](auto Writer) {
    return Writer.first == Callee &&
           Whole.layout().shareProcess(Writer.second, From);
  });
}

std::optional<VisibleEffect> VisibleEffects::ofDestructor(const Variable &Var,
                                                          bool IgnoreDevice) {
  if (!Var.Destructor)
    return std::nullopt;
  ArrayRef<Deed> All = atExit(Effects.rootOf(*Var.Destructor, Time::AfterLoad));
  if (auto Found = outsideEffect(All, /*AtExit=*/true, IgnoreDevice))
    return Found;
  for (const Deed &Done : All) {
    if (!isWrite(Done.Does) || Done.Does.Id == Var.Id)
      continue;
    auto Uses = [&](const Deed &Other) {
      return Other.Does.Kind <= EffectKind::Write &&
             Other.Does.Id == Done.Does.Id;
    };
    for (const Root *Other : visibleRoots())
      if (Other->Code->Id != Var.Id && any_of(atExit(*Other), Uses) &&
          Whole.layout().shareProcess(Other->file(), Var.File))
        return describe("changes " + nameOf(Done) + ", which " +
                            describeRoot(Whole, *Other) + " uses",
                        Done);
  }
  // What is const holds only what its own initializer put there.
  if (!Whole.isOpen(Var.File) || (Var.Facts->Const && Var.Facts->Dynamic &&
                                  none_of(construction(Var), [](Effect Each) {
                                    return Each.Kind == EffectKind::UnknownCall;
                                  })))
    return std::nullopt;
  // A library's client may derive from its classes, and hand it the objects.
  for (const Deed &Done : All)
    if (Done.Does.Kind == EffectKind::Dispatch &&
        !Whole.symbol(Done.Does.Id).Internal)
      if (std::optional<VisibleEffect> Found = unknownCall(Done))
        return Found;
  return std::nullopt;
}

ArrayRef<const Root *> VisibleEffects::visibleRoots() {
  if (Visible)
    return *Visible;
  Visible.emplace();
  for (const Root &Each : Effects.exitRoots())
    if (outsideEffect(atExit(Each), /*AtExit=*/true, /*IgnoreDevice=*/true))
      Visible->push_back(&Each);
  return *Visible;
}

const Root *VisibleEffects::otherVisibleCode(const Variable &Var) {
  for (const Root *Other : visibleRoots())
    if (Other->Code->Id != Var.Id &&
        Whole.layout().shareProcess(Other->file(), Var.File))
      return Other;
  return nullptr;
}

} // namespace firstuse
