//===- DuplicatedState.cpp - State that exists twice ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/link/Emission.h"
#include "checks/rules/DuplicatedStateEvidence.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace firstuse {
namespace duplicates {

using Side = Duplication::Side;

namespace {

class Search {
public:
  explicit Search(RuleContext &Context)
      : Context(Context), Whole(Context.Whole), Links(Whole.binding()),
        Signs(Context.Effects) {}

  /// \p Instances are those of one variable as it is written.
  void examine(std::map<StringRef, Copies> &Instances);
  /// For a member that nothing uses, once all statics have been examined.
  void examineIdle(const Copies &All);
  void unifyClasses();

private:
  using PairTest = function_ref<bool(Side, Side)>;

  StringRef classOf(const Variable &Var) const {
    return StringRef(Whole.name(Var.Id)).rsplit("::").first;
  }
  void report(ArrayRef<Duplication> Faults);

  std::optional<Duplication> duplicationOf(const Copies &All);
  std::optional<Duplication> duplicationOf(const Copies &All, bool AsDlls);
  std::optional<Duplication> perFile(const Copies &All);
  std::optional<Duplication> unshared(const Copies &All, bool AsDlls);
  std::optional<Duplication> linkedTwice(const Copies &All, bool AsDlls);
  std::optional<Duplication> perClientFile(const Copies &All);
  std::optional<Duplication> unexported(const Copies &All) const;
  std::optional<Duplication> findPair(DuplicationKind Kind, const Copies &All,
                                      PairTest Test);

  RuleContext &Context;
  const Program &Whole;
  Binding &Links;
  Evidence Signs;
  /// By class, its members that are reported.
  StringMap<std::set<VariableKey>> LeakyClasses;
};

} // namespace

/// Two copies in one process that pass \p Test. Only state that is per file can
/// have both in one binary.
std::optional<Duplication> Search::findPair(DuplicationKind Kind,
                                            const Copies &All, PairTest Test) {
  const Layout &Plan = Whole.layout();
  BitVector Holders(Plan.units().size());
  std::map<unsigned, SmallVector<const Copy *, 2>> ByBinary;
  for (const Copy &One : All)
    if (One.Use || Kind == DuplicationKind::LinkedTwice)
      for (unsigned Binary : Plan.binariesOf(One.Var->File).set_bits()) {
        ByBinary[Binary].push_back(&One);
        Holders.set(Binary);
      }
  // Asking what an archive gives to a binary is slow, so it is put off.
  std::map<unsigned, SmallVector<Side, 2>> Known;
  auto Held = [&](unsigned Binary) -> ArrayRef<Side> {
    auto [Entry, IsNew] = Known.try_emplace(Binary);
    if (IsNew)
      for (const Copy *One : ByBinary[Binary])
        if ((Entry->second.size() < 2 ||
             Kind == DuplicationKind::LinkedTwice) &&
            Links.holds(Binary, One->Var->File))
          Entry->second.push_back({One, Binary});
    return Entry->second;
  };
  for (unsigned A : Holders.set_bits()) {
    BitVector Others = Links.neighboursOf(A);
    Others &= Holders;
    Others[A] = Kind == DuplicationKind::PerFile && ByBinary[A].size() > 1;
    for (int B = Others.find_first_in(A, Others.size()); B >= 0;
         B = Others.find_next(B))
      for (Side First : Held(A))
        for (Side Second : Held(B))
          if (Test(First, Second))
            return Duplication{Kind, First, Second};
  }
  return std::nullopt;
}

std::optional<Duplication> Search::perFile(const Copies &All) {
  // What a file writes and never reads is meant for another file.
  const Copy &Only = All.front();
  if (isOneFile(Whole) && Only.Use && Only.Var->Facts->ClassName.empty() &&
      !Signs.isRead(*Only.Var))
    return Duplication{DuplicationKind::PerFile, {&Only}};
  return findPair(DuplicationKind::PerFile, All, [&](Side A, Side B) {
    return sourceOf(Whole, A.HeldCopy->Var->File) !=
           sourceOf(Whole, B.HeldCopy->Var->File);
  });
}

/// Whether it is instantiated for a type of its source's. In another binary, a
/// type of the same name is another type.
static bool hasOwnArgument(const Program &Whole, const Copy &One) {
  return any_of(
      One.Var->Facts->Shared.Unexported, [&](const TemplatePart &Part) {
        return Part.Where && Whole.isInSource(One.Var->File, *Part.Where);
      });
}

std::optional<Duplication> Search::unshared(const Copies &All, bool AsDlls) {
  Definers Binaries(Whole, Links, All, /*Exported=*/false, AsDlls);
  std::optional<Barrier> Separation;
  std::optional<Duplication> Found =
      findPair(DuplicationKind::Unshared, All, [&](Side A, Side B) {
        if (hasOwnArgument(Whole, *A.HeldCopy) &&
            hasOwnArgument(Whole, *B.HeldCopy))
          return false;
        Separation = Binaries.barrier(A, B);
        return Separation.has_value();
      });
  if (Found)
    Found->Separation = Separation;
  return Found;
}

std::optional<Duplication> Search::linkedTwice(const Copies &All, bool AsDlls) {
  std::optional<Definers> Binaries;
  std::optional<Barrier> Separation;
  std::optional<Duplication> Found =
      findPair(DuplicationKind::LinkedTwice, All, [&](Side A, Side B) {
        const Variable &Var = *A.HeldCopy->Var;
        if (sourceOf(Whole, Var.File) !=
                sourceOf(Whole, B.HeldCopy->Var->File) ||
            (!Whole.isInSource(Var) && !(A.HeldCopy->Use && B.HeldCopy->Use)))
          return false;
        if (!Binaries)
          Binaries.emplace(Whole, Links, All, /*Exported=*/false, AsDlls);
        Separation = Whole.symbol(Var.Id).Internal
                         ? Barrier{BarrierKind::Visibility, A.Binary}
                         : Binaries->barrier(A, B);
        // The loader may make the two one, but each binary still builds its
        // own.
        return Separation ||
               (Var.Facts->Defined == DefinitionKind::Single &&
                !Var.Facts->isLazy() && (Var.Facts->Dynamic || Var.Destructor));
      });
  if (Found)
    Found->Separation = Separation;
  return Found;
}

std::optional<Duplication> Search::unexported(const Copies &All) const {
  std::optional<Duplication> Found;
  for (const Copy &One : All) {
    const Sharing &Facts = One.Var->Facts->Shared;
    if (Facts.InstantiatedExplicitly)
      return std::nullopt;
    auto IsPublic = [&](std::optional<Point> Where) {
      return !Where || Context.User.isPublicHeader(Whole.locate(*Where).File);
    };
    // A client can't name an instantiation for one of the library's own types.
    bool ClientsHaveIt =
        (isOneFile(Whole) && Facts.HeaderExports) ||
        (IsPublic(One.Var->Facts->Where) &&
         all_of(Facts.Unexported, [&](const TemplatePart &Part) {
           return IsPublic(Part.Where);
         }));
    if (!ClientsHaveIt || Facts.Marked == Marking::Hidden ||
        Facts.Marked == Marking::InHiddenScope ||
        (Facts.Marked == Marking::Exported && Facts.Unexported.empty()))
      continue;
    // The likeliest owner uses it, and is at the bottom of the others.
    auto Rank = [&](Side Owner) {
      return std::pair(!Owner.HeldCopy->Use,
                       Whole.layout().librariesOf(Owner.Binary).count());
    };
    for (unsigned Binary : Whole.layout().binariesOf(One.Var->File).set_bits())
      if ((isOneFile(Whole) || Links.is(Binary, UnitKind::SharedLibrary)) &&
          (!Found || Rank({&One, Binary}) < Rank(Found->First)))
        Found = Duplication{DuplicationKind::Unexported, {&One, Binary}};
  }
  return Found;
}

/// A client need only include the header in two of its files.
std::optional<Duplication> Search::perClientFile(const Copies &All) {
  auto One = find_if(All, [&](const Copy &Each) {
    return Context.Users.Api.isInPublicHeader(Each.Var->File,
                                              Each.Var->Facts->Where);
  });
  if (One == All.end())
    return std::nullopt;
  const Variable &Var = *One->Var;
  Duplication Found{DuplicationKind::PerFile, {&*One}};
  Found.AllCopies = &All;
  Found.Level = HazardLevel::Client;
  for (const Copy &Each : All)
    if (!Found.Write)
      Found.Write = Signs.writeOfCopy(*Each.Var);
  if ((!Found.Write && !Signs.isSetting(Var)) || Signs.isIncludedOnce(Var) ||
      Signs.tracksDeviceVariable(Var))
    return std::nullopt;
  return Found;
}

std::optional<Duplication> Search::duplicationOf(const Copies &All) {
  const Sharing &Facts = All.front().Var->Facts->Shared;
  std::optional<Duplication> Found = duplicationOf(All, /*AsDlls=*/false);
  if (Found) {
    if (Signs.isMetInEveryRun(*Found))
      Found->Level = HazardLevel::Certain;
    return Found;
  }
  if (Context.Sequence.JudgesWindows && !Facts.OnWindows)
    Found = duplicationOf(All, /*AsDlls=*/true);
  if (Found) {
    Found->IsOfDlls = true;
    return Found;
  }
  return Facts.PerFile ? perClientFile(All) : std::nullopt;
}

std::optional<Duplication> Search::duplicationOf(const Copies &All,
                                                 bool AsDlls) {
  const Variable &Var = *All.front().Var;
  auto IfWritten = [&](std::optional<Duplication> Fault) {
    if (Fault) {
      Fault->AllCopies = &All;
      Fault->Write = Signs.writeOf(*Fault);
      Fault->IsDrawn =
          !Fault->Write && Fault->Kind == DuplicationKind::Unshared;
      if (Fault->IsDrawn)
        Fault->Write = Signs.counterWriteOf(Var);
    }
    return Fault && Fault->Write ? Fault : std::nullopt;
  };
  if (Var.Facts->Shared.PerFile) {
    if (std::optional<Duplication> Found = IfWritten(perFile(All)))
      return Signs.tracksDeviceVariable(*Found->First.HeldCopy->Var)
                 ? std::nullopt
                 : Found;
  } else if (!Whole.isInSource(Var) && !Whole.symbol(Var.Id).Internal &&
             Var.Facts->Defined != DefinitionKind::Single) {
    std::optional<Duplication> Found = IfWritten(unshared(All, AsDlls));
    return Found ? Found : IfWritten(unexported(All));
  }
  std::optional<Duplication> Twice = linkedTwice(All, AsDlls);
  if (std::optional<Duplication> Found = IfWritten(Twice))
    return Found;
  // Even a constant must not be destroyed twice.
  if (!Twice || Twice->Separation || !Context.Sequence.isSpoiledAtExit(Var))
    return std::nullopt;
  Twice->AllCopies = &All;
  return Twice;
}

void Search::examine(std::map<StringRef, Copies> &Instances) {
  std::vector<Duplication> Faults;
  for (auto &[Key, All] : Instances)
    if (std::optional<Duplication> Found = duplicationOf(All))
      Faults.push_back(*Found);
  if (Faults.empty())
    return;
  // The message is about an instantiation that is split already, if one is.
  std::swap(Faults.front(),
            *min_element(Faults, [](const auto &A, const auto &B) {
              return std::tie(A.Level, A.Kind) < std::tie(B.Level, B.Kind);
            }));
  report(Faults);
}

/// Only a client, or a template that a client instantiates, can use it. Beside
/// members that are written, it is state too, and no constant.
void Search::examineIdle(const Copies &All) {
  const Variable &Var = *All.front().Var;
  const Static &Facts = *Var.Facts;
  if (Facts.Scope != StaticScope::Member || Facts.Const ||
      Facts.Defined != DefinitionKind::Inline || Signs.isMentioned(Var) ||
      !LeakyClasses.contains(classOf(Var)))
    return;
  if (std::optional<Duplication> Fault = unexported(All)) {
    Fault->AllCopies = &All;
    report(*Fault);
  }
}

void Search::report(ArrayRef<Duplication> Faults) {
  const Variable &Var = *Faults.front().First.HeldCopy->Var;
  Finding *New = Context.report(Var);
  if (!New)
    return;
  if (Var.Facts->Scope == StaticScope::Member)
    LeakyClasses[classOf(Var)].insert(New->Variable);
  describe(Whole, Faults.front(), *New);
  if (New->Level != HazardLevel::Client || Context.User.isAtLevel(*New))
    chooseCure(Context, Links, Faults, *New);
}

void Search::unifyClasses() {
  for (const auto &[Class, Keys] : LeakyClasses) {
    std::vector<Finding *> Members;
    for (Finding &Next : Context.reported())
      if (!Next.NotFixed && !Next.asksFor<std::monostate>() &&
          Keys.count(Next.Variable))
        Members.push_back(&Next);
    unifyCures(Members);
  }
}

} // namespace duplicates

void checkDuplicatedState(RuleContext &Context) {
  using namespace duplicates;
  using Place = std::tuple<StringRef, unsigned, StringRef>;
  std::map<Place, std::map<StringRef, Copies>> Variables;
  const Program &Whole = Context.Whole;
  for (const Variable &Var : Whole.variables()) {
    const Static &Facts = *Var.Facts;
    if (Facts.isLibrary() || Facts.Shared.Stateless ||
        (Facts.Const && !Facts.Dynamic && !Facts.Destructor))
      continue;
    Place Written{Whole.summary(Var.File).path(Facts.Where), Facts.Where.Offset,
                  Facts.Spelling};
    auto [Use, IsNeeded] = Whole.emission().referenceTo(Var);
    Variables[Written][Whole.symbol(Var.Id).Key].push_back(
        {&Var, Use, IsNeeded});
  }
  if (Variables.empty())
    return;
  Search Finder(Context);
  for (auto &[Written, BySymbol] : Variables)
    Finder.examine(BySymbol);
  for (auto &[Written, BySymbol] : Variables)
    Finder.examineIdle(BySymbol.begin()->second);
  Finder.unifyClasses();
}

} // namespace firstuse
