//===- Examiner.cpp - The preconditions on uses ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/Examiner.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/STLExtras.h"

namespace firstuse::accessor {

std::map<EntityId, Rewrite>
Examiner::examineAll(llvm::ArrayRef<EntityId> Wanted) {
  std::map<EntityId, Rewrite> Rewrites;
  // Once "()" is added to a parameter in a macro's body, no argument for it may
  // get "()" too. So start again whenever that happens.
  size_t Parameters = 0;
  std::set<std::string> Files;
  do {
    Parameters = CalledParameters.size();
    Rewrites.clear();
    AddedNames.clear();
    std::vector<EntityId> Pending = Wanted.vec();
    while (!Pending.empty()) {
      EntityId Id = Pending.back();
      Pending.pop_back();
      auto [Slot, IsNew] = Rewrites.try_emplace(Id);
      if (!IsNew)
        continue;
      Rewrite &Plan = Slot->second;
      Wishes = {};
      Explainers.clear();
      Plan.Refused = examine(Id, Plan);
      Files.merge(Explainers);
      if (Plan.Refused)
        continue;
      llvm::append_range(Pending, Plan.Partners);
      Files.merge(std::exchange(Wishes.Files, {}));
      Request.merge(Wishes);
    }
  } while (Parameters != CalledParameters.size());
  // A header's readers may be the whole project. So they come last, when
  // nothing cheaper can show that they are not needed.
  if (Request.size() == Surveyed.size())
    Request.Files.merge(Files);
  return Rewrites;
}

std::vector<const UnparsedMention *> Examiner::unparsed(EntityId Id,
                                                        MentionKind Kind) {
  const std::string &Name = Known.entities()[Id].Name;
  auto [Slot, IsNew] = Unparsed.try_emplace(Name);
  if (IsNew)
    Slot->second = findUnparsedMentions(Name, Known, Sources);
  std::vector<const UnparsedMention *> Found;
  for (const UnparsedMention &Next : Slot->second)
    if (Next.Kind == Kind && Next.Entities.count(Id))
      Found.push_back(&Next);
  return Found;
}

/// Another command may give one of its tokens another meaning, or explain one.
/// So this is asked for even if what is known so far leads to a refusal.
void Examiner::requestReaders(EntityId Id) {
  const Entity &Subject = Known.entities()[Id];
  for (const Declaration &Written : Subject.Declarations)
    Explainers.insert(Written.Name.File);
  for (const Use &Found : Subject.Uses)
    Explainers.insert(Found.Site.File);
  for (MentionKind Kind :
       {MentionKind::Use, MentionKind::Declaration, MentionKind::Obstacle})
    for (const UnparsedMention *Next : unparsed(Id, Kind))
      Explainers.insert(Next->Where->File->path());
  if (Subject.has(Trait::Internal) && Subject.LinkName.empty())
    return;
  // In any reader, a token may declare it, or a function with its symbol.
  for (llvm::StringRef Word : Sources.wordsFor(Subject.Name))
    for (const Token *Next : Sources.occurrences(Word))
      Explainers.insert(Next->File->path());
}

Examiner::Verdict Examiner::checkObjections(EntityId Id, Rewrite &Plan) {
  const Entity &Subject = *Plan.Subject;
  Request.add(Subject.key());
  if (llvm::none_of(Subject.Declarations, [](const Declaration &Next) {
        return Next.Defines.has_value();
      }))
    return refuse(Obstacle::NoDefinition, Subject.key().Definition);
  for (const Objection &Next : Subject.Objections)
    if (!Subject.has(Trait::Reference) ||
        Next.Kind != Obstacle::DeclaredTypeUse)
      return refuse(Next.Kind, Next.Where, Next.Detail);
  if (Subject.has(Trait::Local)) {
    Explainers.insert(Subject.key().Definition.File);
    return std::nullopt;
  }
  for (const Namesake &Other : Known.namesakes())
    if (!Other.LinkName.empty() && Other.LinkName == Subject.LinkName)
      return refuse(Obstacle::NameClash, Other.Where,
                    "a function in another file");
  for (const Declaration &Written : Subject.Declarations)
    if (const Token *Name = Sources.tokenAt(Written.Name);
        Name && Subject.Scope.empty() && Sources.mayBeReadAsC(*Name))
      return refuse(Obstacle::ReadAsC, Written.Name);
  if (const Token *Hash = findUnreadInclude(Subject))
    return refuse(Obstacle::OtherFiles, Hash->location());
  if (Verdict Denied = Front.mayRewrite(Subject)) {
    Plan.IsForbidden = true;
    return Denied;
  }
  requestReaders(Id);
  for (const UnparsedMention *Next : unparsed(Id, MentionKind::Obstacle))
    return refuse(Next->Cause, Next->Where->location(), Next->Detail);
  return std::nullopt;
}

Examiner::Verdict Examiner::examine(EntityId Id, Rewrite &Plan) {
  const Entity &Subject = Known.entities()[Id];
  Plan.Subject = &Subject;
  if (Verdict Refused = checkObjections(Id, Plan))
    return Refused;
  for (const Declaration &Written : Subject.Declarations)
    if (Verdict Refused = planDeclaration(Written, Plan))
      return Refused;
  if (Subject.has(Trait::Local)) {
    // Its uses stay as they are, but it becomes a reference.
    for (const Use &Found : Subject.Uses)
      if (Found.InDecltype || Found.Placeholder)
        return refuse(Obstacle::DeclaredTypeUse, Found.Site, "decltype");
    return chooseShape(Plan);
  }

  Plan.HasMacroNamesake = !Subject.has(Trait::Template) &&
                          (Subject.has(Trait::HasMacroNamesake) ||
                           !unparsed(Id, MentionKind::MacroNamesake).empty());
  for (const UnparsedMention *Next : unparsed(Id, MentionKind::Declaration)) {
    Plan.Partners.insert(Next->Entities.begin(), Next->Entities.end());
    if (Verdict Refused = planUnparsedDeclaration(Next->Where, Plan))
      return Refused;
  }
  for (const Use &Found : Subject.Uses)
    if (Verdict Refused = planUse(Found, Plan))
      return Refused;
  for (const UnparsedMention *Next : unparsed(Id, MentionKind::Use)) {
    Plan.Partners.insert(Next->Entities.begin(), Next->Entities.end());
    if (Verdict Refused = planUnparsedUse(Next->Where, Plan))
      return Refused;
  }
  if (Verdict Refused = planLoops(Plan))
    return Refused;
  if (Verdict Refused = checkSkippedInitializers(Plan))
    return Refused;
  if (Verdict Refused = outliveSkippedCode(Id, Plan))
    return Refused;
  if (Verdict Refused = checkSkippedTypes(Id, Plan)) {
    // Only a reader of the skipped code can show that it is compiled.
    if (Refused->Where && !Explainers.count(Refused->Where->File))
      Explainers.clear();
    return Refused;
  }
  return chooseShape(Plan);
}

/// An edit in a macro's body affects the variables of all its expansions, so
/// they must be rewritten together.
Examiner::Verdict Examiner::claimSlot(const Location &Where, Rewrite &Plan) {
  if (Verdict Denied = Front.mayEdit(*Plan.Subject, Where, EditKind::Generic))
    return Denied;
  const Token *Spelled = Sources.tokenAt(Where);
  if (!Spelled || !*Spelled->macro())
    return refuse(Obstacle::UnusualDeclaration, Where);
  llvm::StringRef Macro = Spelled->macro()->Text;

  Wishes.Files.insert(Where.File);
  if (!Surveyed.Slots.count(Where)) {
    Wishes.Slots.insert(Where);
    return std::nullopt;
  }
  if (Surveyed.Files.count(Where.File)) {
    Expansions Expanded = findExpansions(Spelled->macro(), Known, Sources);
    if (Expanded.IsAmbiguous)
      return refuse(Obstacle::SharedMacro, Where, Macro);
    for (const Token *Place : Expanded.Places)
      if (!Known.isCompiled(Place->location()))
        return refuse(Obstacle::SharedMacro, Place->location(), Macro);
  }
  const Slot &Filled = Known.slot(Where);
  if (Filled.Names.count("") || Known.site(Where).Quoted)
    return refuse(Obstacle::SharedMacro, Where, Macro);
  Wishes.Names.insert(Filled.Names.begin(), Filled.Names.end());
  Plan.Partners.insert(Filled.Entities.begin(), Filled.Entities.end());
  return std::nullopt;
}

/// Whether parentheses where the use is written would do harm.
bool Examiner::mustLeaveAlone(const Use &Found, const Rewrite &Plan) {
  const TokenMeaning &Spelled = Known.site(Found.Site);
  const Token *Name = Sources.tokenAt(Found.Site);
  return Spelled.IsOther || Spelled.Quoted ||
         (Name && Found.InDecltype &&
          !decltypeBefore(Plan.withArguments(Name).Last)) ||
         llvm::any_of(Spelled.Parameters, [&](const Location &Parameter) {
           return CalledParameters.count(Parameter) != 0;
         });
}

Examiner::Verdict Examiner::planUse(const Use &Found, Rewrite &Plan) {
  const TokenMeaning &Spelled = Known.site(Found.Site);
  Location Where = Found.Site;
  if (mustLeaveAlone(Found, Plan)) {
    if (!Found.Parameter || Plan.has(Trait::Template) ||
        claimSlot(*Found.Parameter, Plan)) {
      if (Spelled.Quoted)
        return refuse(Spelled.Quoted->Kind, Where, Spelled.Quoted->Detail);
      if (Found.InDecltype && !Spelled.IsOther)
        return refuse(Obstacle::DeclaredTypeUse, Where, "decltype");
      return refuse(Obstacle::SharedSpelling, Where);
    }
    Where = *Found.Parameter;
    if (Surveyed.Slots.count(Where))
      CalledParameters.insert(Where);
  } else if (Found.IsPasted) {
    if (Verdict Refused = claimSlot(Where, Plan))
      return Refused;
  }
  Plan.Partners.insert(Spelled.Uses.begin(), Spelled.Uses.end());
  const Token *Name = Sources.tokenAt(Where);
  if (!Name)
    return checkEditable(Where, Sources)
        .value_or(refuse(Obstacle::UnexplainedToken, Where));
  return planCall(Name, Found, Plan);
}

/// Whether it is used for its value: in arithmetic, or as a bound or an index.
static bool isOperand(const Token *Name) {
  const Token *Before = qualifierStart(Name)->Prev, *After = Name->Next;
  auto Computes = [](const Token *Operator) {
    return Operator->is("+", "-", "*", "/", "%", "<", ">",
                        "<=", ">=", "==", "!=", "<<");
  };
  return !Before->is("&") &&
         (Computes(Before) || Computes(After) || Before->is("[", "case"));
}

Examiner::Verdict Examiner::planCall(const Token *Name, const Use &Found,
                                     Rewrite &Plan) {
  const TokenMeaning &Spelled = Known.site(Found.Site);
  // A dependent name, such as T::name, may be a member of any class.
  bool IsGeneric = Spelled.IsDependent && !Plan.has(Trait::Templated);
  if (Verdict Denied =
          Front.mayEdit(*Plan.Subject, Name->location(),
                        IsGeneric ? EditKind::Generic : EditKind::Use))
    return Denied;
  Call Made{Plan.withArguments(Name)};
  if (!*Made.Name.Last)
    return refuse(Obstacle::UnexplainedToken, Found.Site);
  Made.Guard = Plan.HasMacroNamesake ? expressionStart(Name) : nullptr;
  if (Plan.HasMacroNamesake && !Made.Guard)
    return refuse(Obstacle::NameClash, Found.Site, "a function-like macro");
  // A template does not show its conversions, and nor does skipped code.
  Plan.IsOnlyCopied &= Found.IsCopied || (!Found.InDecltype &&
                                          !Found.IsCertain && isOperand(Name));
  Plan.IsNoexcept |= Found.InNoexcept;
  Made.IsDependent = Spelled.IsDependent;

  if ((Found.InDecltype || Found.Placeholder) && !Plan.has(Trait::Reference)) {
    Made.Decltype = Found.InDecltype ? decltypeBefore(Made.Name.Last) : nullptr;
    Made.Placeholder =
        Found.Placeholder ? Sources.tokenAt(*Found.Placeholder) : nullptr;
    // The edit must be right for every variable that this token can name.
    auto Differs = [&](EntityId Other) {
      const Entity &Partner = Known.entities()[Other];
      return Partner.has(Trait::Reference) ||
             (Made.Placeholder &&
              Partner.has(Trait::Const) != Plan.has(Trait::Const));
    };
    // GCC deduces a reference from a thread_local of another file, and Clang
    // does not.
    if ((!Made.Decltype &&
         (!Made.Placeholder || Plan.has(Trait::ThreadLocal))) ||
        llvm::any_of(Spelled.Uses, Differs))
      return refuse(Obstacle::DeclaredTypeUse, Found.Site, "decltype");
  }
  Plan.Calls.push_back(Made);
  return std::nullopt;
}

} // namespace firstuse::accessor
