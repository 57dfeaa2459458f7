//===- DuplicatedStateHome.cpp - A source for the accessor ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/rules/DuplicatedStateCure.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace firstuse::duplicates {

/// The mangled name that the accessor will have. For a function that is yet to
/// get external linkage, we suppose that it has no parameters.
std::string ExportChooser::accessorSymbol() const {
  if (Facts.Function && !Facts.PerFile)
    return Whole.summary(Var.File).symbol(Facts.Function).Key;
  std::string Names;
  for (StringRef Name : split(accessorName(), "::"))
    Names += utostr(Name.size()) + Name.str();
  return StringRef(accessorName()).contains("::") ? "_ZN" + Names + "Ev"
                                                  : "_Z" + Names + "v";
}

/// Whether the source is named after the header.
bool ExportChooser::isNamesake(const Copy &Home) const {
  return sys::path::stem(sourceOf(Whole, Home.Var->File)) ==
         sys::path::stem(Report.Where.File);
}

bool ExportChooser::spansBinaries() const {
  BitVector Users(Plan.units().size());
  for (const Copy &One : *Fault.AllCopies)
    if (One.IsNeeded)
      Users |= Plan.binariesOf(One.Var->File);
  return any_of(Users.set_bits(), [&](unsigned Binary) {
    return Links.neighboursOf(Binary).anyCommon(Users) ||
           (Links.is(Binary, UnitKind::SharedLibrary) &&
            Context.User.isPublicHeader(Report.Where.File));
  });
}

/// Whether the accessor would make a binary call what it does not link.
bool ExportChooser::bringsNewNeeds(FileIndex Home, unsigned Binary) const {
  const Routine *Moved = nullptr;
  for (const Copy &One : *Fault.AllCopies) {
    if (One.Use && Plan.binariesOf(One.Var->File)[Binary])
      return false;
    if (One.Var->File != Home)
      continue;
    Digest Function = One.Var->Facts->Shared.Function;
    if (!Function)
      Moved = One.Var->Initializer;
    else
      for (const Routine *Body : Whole.callees(Whole.id(Home, Function), Home))
        Moved = Body;
  }
  return Moved &&
         any_of(Context.Effects.calleesOf(*Moved), [&](const Routine *Called) {
           bool IsForeign = false;
           Called->Body->forEachReference([&](Digest Name, const Step &Action) {
             const Symbol &Named = Whole.symbol(Whole.id(Called->File, Name));
             IsForeign |= Action.isCall() && Named.InLibrary &&
                          Named.Kind == Category::Other &&
                          !StringRef(Named.Name).starts_with("std::");
           });
           const BitVector &Holders = Plan.binariesOf(Called->File);
           return IsForeign || (!Holders[Binary] &&
                                !Holders.anyCommon(Plan.librariesOf(Binary)));
         });
}

/// Whether every user could call an accessor in \p Home, and each process would
/// have only one. Sets \p Script to a binary whose version script is in the
/// way.
bool ExportChooser::canBeHome(ArrayRef<const Copy *> Home, bool CanStay,
                              std::optional<unsigned> &Script) const {
  BitVector Providers(Plan.units().size());
  DenseMap<unsigned, FileIndex> HomeIn;
  for (const Copy *Build : Home)
    for (unsigned Binary : Plan.binariesOf(Build->Var->File).set_bits()) {
      Providers.set(Binary);
      HomeIn[Binary] = Build->Var->File;
    }
  bool ServesClients = false;
  auto Exports = [&](unsigned Provider) {
    if (!Links.scriptHides(Provider, accessorSymbol()))
      return !Links.excludes(Provider, HomeIn[Provider]);
    Script = Provider;
    return false;
  };
  for (unsigned Provider : Providers.set_bits()) {
    // Other builds may leave a program's source, or an archive's member, out.
    if ((CanStay && (!Links.is(Provider, UnitKind::SharedLibrary) ||
                     Plan.isArchiveMember(HomeIn[Provider]))) ||
        Links.neighboursOf(Provider).anyCommon(Providers) ||
        bringsNewNeeds(HomeIn[Provider], Provider))
      return false;
    if (Links.is(Provider, UnitKind::SharedLibrary) &&
        Context.User.isPublicHeader(Report.Where.File)) {
      if (!Exports(Provider))
        return false;
      ServesClients = true;
    }
  }
  if (Fault.Kind == DuplicationKind::Unexported && !ServesClients)
    return false;
  // An initializer that must still run at load is called from every file.
  bool MayStayEager = Var.Facts->Dynamic && !Var.Facts->isLazy() &&
                      !Var.Facts->DefaultConstructed && !Var.Facts->Container;
  for (const Copy &User : *Fault.AllCopies)
    if (User.IsNeeded || MayStayEager || CanStay)
      for (unsigned Binary : Plan.binariesOf(User.Var->File).set_bits())
        if (Providers[Binary]
                ? !Links.canCallWithin(Binary, User.Var->File, HomeIn[Binary])
                : none_of(Providers.set_bits(), [&](unsigned Provider) {
                    return Links.canImport(Binary, Provider) &&
                           Exports(Provider);
                  }))
          return false;
  return true;
}

/// Whether an inline accessor with external linkage is cure enough.
bool ExportChooser::mayStayInline() const {
  if (!Facts.PerFile || !spansBinaries())
    return Facts.PerFile;
  return !isForWindows() && none_of(*Fault.AllCopies, [&](const Copy &One) {
    return any_of(Plan.binariesOf(One.Var->File).set_bits(),
                  [&](unsigned Binary) {
                    const LinkUnit &Unit = Links.unit(Binary);
                    return Unit.Kind == UnitKind::Module || Unit.BindsLocally ||
                           Links.excludes(Binary, One.Var->File) ||
                           Links.scriptHides(Binary, accessorSymbol());
                  });
  });
}

std::optional<Refusal> ExportChooser::findHomes(std::vector<std::string> &Homes,
                                                bool CanStay) {
  // It could become the key function, and take the virtual table along.
  if (Facts.IsVirtual && Facts.Marked != Marking::Exported)
    return Refusal{
        "it is local to a virtual function of a class that is not exported",
        "move the static into a function of its own, and run the fix again"};
  if (Fault.Kind == DuplicationKind::Unexported && !Fault.First.HeldCopy->Use &&
      none_of(*Fault.AllCopies,
              [&](const Copy &One) { return isNamesake(One); }))
    return Refusal{
        "no library here uses it, so the header's clients may not link one",
        "mark it for export, or move it into a source of the library that owns "
        "the header"};

  // A library that others link owns the header, and in it, the nearest source.
  BitVector Linked(Plan.units().size());
  for (unsigned Binary = 0; Binary < Plan.units().size(); ++Binary)
    Linked |= Plan.librariesOf(Binary);
  auto Rank = [&](const Copy &Home) {
    FileIndex File = Home.Var->File;
    StringRef Source = sourceOf(Whole, File), Header = Report.Where.File;
    auto Common = std::mismatch(Source.begin(), Source.end(), Header.begin(),
                                Header.end())
                      .first -
                  Source.begin();
    return std::tuple(
        isNamesake(Home), Whole.isOpen(File), sys::path::stem(Source) != "main",
        Linked.anyCommon(Plan.binariesOf(File)), bool(Home.Use),
        Fault.Write && File == Fault.Write->Where.Code->File, Common);
  };
  std::map<StringRef, SmallVector<const Copy *, 1>> BySource;
  for (const Copy &One : *Fault.AllCopies)
    BySource[sourceOf(Whole, One.Var->File)].push_back(&One);
  std::map<StringRef, unsigned> Builds;
  for (FileIndex File = 0; File < Whole.fileCount(); ++File)
    ++Builds[sourceOf(Whole, File)];
  std::vector<std::pair<decltype(Rank(Copy())), StringRef>> Ranked;
  // Each build of the source must see the header.
  for (const auto &[Source, Home] : BySource)
    if (Home.size() == Builds[Source])
      Ranked.emplace_back(Rank(*Home.front()), Source);
  sort(Ranked, [](const auto &A, const auto &B) {
    return std::tie(B.first, A.second) < std::tie(A.first, B.second);
  });

  constexpr unsigned EnoughHomes = 8;
  std::optional<unsigned> Script;
  for (StringRef Source : make_second_range(Ranked))
    if (Homes.size() < EnoughHomes &&
        canBeHome(BySource[Source], CanStay, Script))
      Homes.push_back(Source.str());

  if (Homes.empty() && !mayStayInline()) {
    if (Script)
      return Refusal{"the version script of " + nameOf(*Script) +
                         " would hide the accessor",
                     "list " + quote(accessorName()) +
                         " under 'global:' there, then run the fix again"};
    return Refusal{
        "no source that includes the header is linked once, into a library "
        "that all of its users reach",
        "add such a shared library to the build, then run the fix again"};
  }
  return std::nullopt;
}

} // namespace firstuse::duplicates
