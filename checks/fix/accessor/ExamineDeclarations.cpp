//===- ExamineDeclarations.cpp - The shape of an accessor -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Examiner.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/STLExtras.h"

namespace firstuse::accessor {

static bool typeHas(const Statement &Syntax,
                    llvm::function_ref<bool(const Token &)> Test) {
  return llvm::any_of(Syntax.Specifiers, [&](const Specifier &Next) {
    return Next.Destination == Specifier::Place::Type &&
           llvm::any_of(Next.Tokens.tokens(), Test);
  });
}

static bool typeIsParameter(const Statement &Syntax) {
  return typeHas(Syntax,
                 [](const Token &Next) { return isMacroParameter(&Next); });
}

/// A member that the initializer cannot see, but the body of a function would.
static const Token *findLaterMember(const Statement &Syntax,
                                    SourceSet &Sources) {
  const Token *End = Syntax.Whole.Last;
  Scope Around = scopeOf(End);
  if (*Syntax.Name.First->Hash || Around.Path.empty())
    return nullptr;
  for (const Token &Word : Syntax.Initializer.tokens())
    if (Word.isName() && !Word.Prev->is(".", "->") && !isDeclared(&Word) &&
        (!Word.Prev->is("::") ||
         llvm::is_contained(Around.Path, Word.Prev->Prev->Text)))
      for (const Token *Later : Sources.occurrences(Word.Text))
        if (Later->Parent == End->Parent && Later > End && isDeclared(Later) &&
            Later->Text != Around.Path.back())
          return Later;
  return nullptr;
}

/// The variables that one macro declares share its body, so they need the same
/// rewrite.
Examiner::Verdict Examiner::checkSharedDeclaration(const Declaration &Written,
                                                   const Part &Mine,
                                                   const Rewrite &Plan) {
  const Token *Name = Mine.Syntax.Name.First;
  if (!Front.verifies() && typeIsParameter(Mine.Syntax))
    return refuse(Obstacle::OtherFiles, Written.Name);
  Refusal Shared =
      refuse(Obstacle::SharedMacro, Written.Name, Name->macro()->Text);
  if (Mine.Syntax.Class || Mine.StaysEager)
    return Shared;
  for (EntityId Id :
       Known.slot({Written.Name.File, Written.NameLast}).Entities) {
    const Entity &Other = Known.entities()[Id];
    for (Trait Which : {Trait::Member, Trait::Local, Trait::Internal,
                        Trait::Array, Trait::Reference, Trait::Const})
      if (Other.has(Which) != Plan.has(Which))
        return Shared;
    for (const Declaration &Theirs : Other.Declarations) {
      if (!(Theirs.Name == Written.Name))
        continue;
      // If one object may be left undestroyed, so may another of its type.
      if (Theirs.Defines.has_value() != Mine.IsDefinition ||
          (Theirs.Defines && typeIsParameter(Mine.Syntax) &&
           Advice.judge(*Theirs.Defines).NeverDestroyed != Mine.NeverDestroyed))
        return Shared;
    }
  }
  return std::nullopt;
}

Examiner::Verdict Examiner::planDeclaration(const Declaration &Written,
                                            Rewrite &Plan) {
  const Entity &Subject = *Plan.Subject;
  if (Verdict Denied =
          Front.mayEdit(Subject, Written.Name, EditKind::Declaration))
    return Denied;
  Part Made;
  Made.IsDefinition = Written.Defines.has_value();
  Made.InClass = Written.InClass;
  Made.InFunction = Written.InFunction;
  Made.InHeader = Written.InHeader || !isMainFileName(Written.Name.File);
  if (Written.Defines) {
    LazyVerdict Judged = Advice.judge(*Written.Defines);
    if (Judged.Refused)
      return Judged.Refused;
    Made.NeverDestroyed = Judged.NeverDestroyed || Subject.has(Trait::Local);
    Made.StaysEager = Judged.StaysEager && !Subject.has(Trait::Local);
    Made.MayStayEager = Judged.MayStayEager;
    Made.MayEndAsBefore = Judged.MayEndAsBefore;
    Made.NeedsStreams = Judged.NeedsStreams;
    Made.DestructorShows = Judged.DestructorShows;
    Made.MustBeDestroyed = Judged.MustBeDestroyed;
    Plan.BuildsOnUseOnly |= Judged.BuildsOnUseOnly;
    Plan.Cures |= Judged.Cures;
    if (Verdict Refused = checkAssumptions(Judged, Made))
      return Refused;
    for (const VariableKey &Key : Judged.Needs) {
      if (std::optional<EntityId> Id = Known.find(Key))
        Plan.Partners.insert(*Id);
      else if (Surveyed.Variables.count(Key))
        return refuseAlongWith(Key,
                               refuse(Obstacle::NoDefinition, std::nullopt));
      Wishes.add(Key);
    }
  }

  auto At = [&](unsigned Offset) {
    return Sources.tokenAt({Written.Name.File, Offset});
  };
  Span Name{At(Written.Name.Offset), At(Written.NameLast)};
  std::optional<Statement> Syntax;
  if (Name.First && Name.Last && At(Written.First) && At(Written.Last))
    Syntax = readStatement(Name, At(Written.First), At(Written.Last),
                           Written.Macros, Sources);
  if (!Syntax || (Syntax->Initializer && !Made.IsDefinition))
    return refuse(Obstacle::UnusualDeclaration, Written.Name);
  Made.Syntax = *Syntax;
  if (const Token *Later =
          Made.InClass ? findLaterMember(*Syntax, Sources) : nullptr)
    return refuse(Obstacle::LaterMember, Later->location(), Later->Text);
  // A macro for "extern" makes it a definition in one file alone.
  for (const Part &Earlier : Plan.Parts)
    if (Earlier.Syntax.Name.First == Name.First &&
        Earlier.IsDefinition != Made.IsDefinition)
      return refuse(Obstacle::UnusualDeclaration, Written.Name);
  if (!Subject.has(Trait::Local) && typeHas(*Syntax, [&](const Token &Next) {
        return Next.Text == Subject.Name && !Next.Prev->is("::") &&
               !Next.Next->is("::") &&
               Next.Parent == Syntax->Whole.First->Parent;
      }))
    return refuse(Obstacle::NameClash, Written.Name, "its type");
  Made.TypeIsHidden = typeHas(*Syntax, [&](const Token &Next) {
    return !Next.Prev->is("::") &&
           llvm::is_contained(Written.Redeclared, Next.Text);
  });
  if (Made.TypeIsHidden && (Syntax->Prefix || Syntax->Suffix || Syntax->Class))
    return refuse(Obstacle::UnspellableType, Written.Name);

  if (*Name.First->Hash) {
    if (Verdict Refused = claimSlot(Name.Last->location(), Plan))
      return Refused;
    if (Verdict Refused = checkSharedDeclaration(Written, Made, Plan)) {
      // More readers would only bring more variables that must agree.
      Explainers.clear();
      return Refused;
    }
  }
  Plan.Parts.push_back(std::move(Made));
  return std::nullopt;
}

} // namespace firstuse::accessor
