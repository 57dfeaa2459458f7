//===- Binding.cpp - What the linker and the loader join ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/link/Binding.h"
#include "checks/model/CatalogueList.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace firstuse {

Binding::Binding(const Program &Whole)
    : Whole(Whole), Links(Whole.layout()),
      LinkedWith(Links.units().size(), BitVector(Links.units().size())),
      Openers(Links.units().size()) {
  for (const LinkUnit &Unit : Links.units()) {
    Scripts.emplace_back(Unit.VersionScript);
    BitVector &Own = OwnFiles.emplace_back(Whole.fileCount());
    for (FileIndex File : Unit.Files)
      Own.set(File);
  }
  for (unsigned Binary = 0; Binary < Links.units().size(); ++Binary)
    join(withLibraries(Binary), LinkedWith);
  Neighbours = LinkedWith;
  addOpenedLibraries();
}

void Binding::join(const BitVector &Process, std::vector<BitVector> &Met) {
  for (unsigned Binary : Process.set_bits())
    (Met[Binary] |= Process).reset(Binary);
}

BitVector Binding::withLibraries(unsigned Binary) const {
  return BitVector(Links.librariesOf(Binary)).set(Binary);
}

static bool opensLibraries(const Summary &Facts, const NameSet &Openers) {
  return any_of(Facts.Symbols, [&](const Symbol *Named) {
    return Named->Key == Named->Name && Openers.contains(Named->Key);
  });
}

/// Whether \p B has all of \p A's sources. It is then another build of the same
/// code, or a test of it, and has no need to open it.
bool Binding::isVariantOf(unsigned A, unsigned B) const {
  StringSet<> Missing;
  for (FileIndex File : unit(A).Files)
    Missing.insert(sourceOf(Whole, File));
  if (Missing.empty())
    return false;
  BitVector Process = withLibraries(B);
  for (FileIndex File = 0; File < Whole.fileCount(); ++File)
    if (Links.binariesOf(File).anyCommon(Process))
      Missing.erase(sourceOf(Whole, File));
  return Missing.empty();
}

/// The build does not say who opens what. Modules are taken to meet each other,
/// and every program that can open them. A library that nothing links is taken
/// for a module by a program that opens libraries in its own sources.
void Binding::addOpenedLibraries() {
  unsigned Count = Links.units().size();
  BitVector Modules(Count), Unlinked(Count), Opens(Count), OpensItself(Count);
  for (unsigned Binary = 0; Binary < Count; ++Binary) {
    Modules[Binary] = is(Binary, UnitKind::Module);
    Unlinked[Binary] = is(Binary, UnitKind::SharedLibrary);
  }
  for (unsigned Binary = 0; Binary < Count; ++Binary)
    Unlinked.reset(Links.librariesOf(Binary));
  if (Modules.none() && Unlinked.none())
    return;
  NameSet Functions = catalogueList("library-openers");
  for (FileIndex File = 0; File < Whole.fileCount(); ++File) {
    if (!opensLibraries(Whole.summary(File), Functions))
      continue;
    Opens |= Links.binariesOf(File);
    for (unsigned Binary : Links.binariesOf(File).set_bits())
      if (owns(Binary, File))
        OpensItself.set(Binary);
  }

  auto Meet = [&](unsigned Opened, unsigned Other) {
    if (unit(Opened).Configuration == unit(Other).Configuration &&
        !isVariantOf(Opened, Other) && !isVariantOf(Other, Opened))
      join(withLibraries(Opened) |= withLibraries(Other), Neighbours);
  };
  BitVector Opened = Modules;
  for (unsigned Host = 0; Host < Count; ++Host) {
    if (!is(Host, UnitKind::Program) || !withLibraries(Host).anyCommon(Opens))
      continue;
    Openers |= withLibraries(Host);
    if (OpensItself[Host])
      Opened |= Unlinked;
    for (unsigned Library : (OpensItself[Host] ? Opened : Modules).set_bits())
      Meet(Library, Host);
  }
  for (unsigned A : Opened.set_bits())
    for (unsigned B : Opened.set_bits())
      if (A < B)
        Meet(A, B);
}

bool Binding::excludes(unsigned Binary, FileIndex File) const {
  return binary_search(unit(Binary).HiddenFiles, File);
}

bool Binding::holds(unsigned Binary, FileIndex File) {
  if (!Links.binariesOf(File)[Binary])
    return false;
  // A file that we lack may need any member.
  return is(Binary, UnitKind::Archive) || unit(Binary).LacksFiles ||
         owns(Binary, File) || filesOf(Binary)[File];
}

void Binding::indexSymbols() {
  for (const Variable &Var : Whole.variables())
    if (Var.Facts->Defined == DefinitionKind::Single)
      Definers[Var.Id].push_back({Var.File, Var.Facts->Hidden});
  for (const Routine &Next : Whole.routines())
    if (!Next.Owner && !Next.Body->Inline)
      Definers[Next.Id].push_back({Next.File, Next.Body->Hidden});
  for (SymbolId Id : make_first_range(Definers))
    if (!Whole.symbol(Id).Internal)
      ByKey.try_emplace(Whole.symbol(Id).Key, Id);
}

/// The member of an archive that a reference brings in, unless something that
/// comes earlier on the link line defines the symbol.
std::optional<FileIndex> Binding::memberFor(SymbolId Id, unsigned Binary,
                                            const BitVector &Taken) {
  ArrayRef<std::pair<FileIndex, bool>> All = listAt(Definers, Id);
  if (any_of(make_first_range(All),
             [&](FileIndex File) { return Taken[File]; }))
    return std::nullopt;
  for (unsigned Link : unit(Binary).Links)
    for (auto [File, Hidden] : All) {
      if (is(Link, UnitKind::Archive)) {
        if (Links.binariesOf(File)[Binary] && owns(Link, File))
          return File;
      } else if (!Hidden && holds(Link, File) && !excludes(Link, File) &&
                 !scriptHides(Link, Whole.symbol(Id).Key)) {
        return std::nullopt;
      }
    }
  return std::nullopt;
}

const BitVector &Binding::filesOf(unsigned Binary) {
  if (Files.empty())
    indexSymbols();
  auto [Entry, IsNew] = Files.try_emplace(Binary, Whole.fileCount());
  BitVector &Taken = Entry->second;
  if (!IsNew)
    return Taken;
  std::vector<FileIndex> Pending = unit(Binary).Files;
  for (FileIndex File : Pending)
    Taken.set(File);
  auto Need = [&](SymbolId Id) {
    if (std::optional<FileIndex> Member = memberFor(Id, Binary, Taken)) {
      Taken.set(*Member);
      Pending.push_back(*Member);
    }
  };
  // The start-up code needs main, and the link line may ask for more.
  SmallVector<StringRef> Named;
  SplitString(unit(Binary).NamedSymbols, Named);
  if (is(Binary, UnitKind::Program))
    Named.push_back("main");
  for (StringRef Key : Named)
    if (auto Found = ByKey.find(Key); Found != ByKey.end())
      Need(Found->second);
  // So does a shared library that leaves a symbol to the program.
  for (unsigned Link : unit(Binary).Links)
    if (is(Link, UnitKind::SharedLibrary))
      for (FileIndex File : unit(Link).Files)
        for_each(Whole.emission().undefinedIn(File), Need);
  while (!Pending.empty()) {
    FileIndex File = Pending.back();
    Pending.pop_back();
    for_each(Whole.emission().undefinedIn(File), Need);
  }
  return Taken;
}

std::optional<Barrier> Binding::barrier(const Definer &A, const Definer &B,
                                        ArrayRef<Definer> All,
                                        StringRef Symbol) const {
  auto Own = [&](const Definer &Side) -> std::optional<Barrier> {
    if (Side.Hidden)
      return Barrier{BarrierKind::Visibility, Side.Binary};
    if (scriptHides(Side.Binary, Symbol))
      return Barrier{BarrierKind::VersionScript, Side.Binary};
    if (excludes(Side.Binary, Side.File))
      return Barrier{BarrierKind::ExcludedArchive, Side.Binary};
    return std::nullopt;
  };
  for (const Definer *Side : {&A, &B})
    if (std::optional<Barrier> Found = Own(*Side))
      return Found;

  // What is opened at run time binds first to what its host exports.
  auto IsGlobal = [&](const Definer &Any) {
    return Openers[Any.Binary] && !Own(Any) &&
           (!is(Any.Binary, UnitKind::Program) || unit(Any.Binary).ExportsAll);
  };
  bool AreApart = !LinkedWith[A.Binary][B.Binary] && none_of(All, IsGlobal);
  for (auto [Side, Other] :
       {std::pair(A.Binary, B.Binary), std::pair(B.Binary, A.Binary)}) {
    if (is(Side, UnitKind::Program)) {
      if (AreApart)
        return Barrier{BarrierKind::ClosedProgram, Side};
    } else if (unit(Side).BindsLocally && !Links.librariesOf(Side)[Other]) {
      return Barrier{BarrierKind::Symbolic, Side};
    }
  }
  if (AreApart)
    return Barrier{BarrierKind::LocalScope, A.Binary};
  return std::nullopt;
}

bool Binding::canCallWithin(unsigned Binary, FileIndex User,
                            FileIndex Home) const {
  // An archive has other clients, so it must not come to need this binary.
  if (owns(Binary, Home) || owns(Binary, User))
    return owns(Binary, User) &&
           (owns(Binary, Home) || !is(Binary, UnitKind::Archive));
  // The linker goes through archives once, from left to right.
  bool HasPassedUser = false;
  for (unsigned Link = 0; Link < Links.units().size(); ++Link)
    if (owns(Link, User) && owns(Link, Home))
      return true;
  for (unsigned Link : unit(Binary).Links) {
    if (owns(Link, Home))
      return HasPassedUser;
    HasPassedUser |= owns(Link, User);
  }
  return false;
}

} // namespace firstuse
