//===- FileUses.cpp - What one parse shows of some names ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/FileUses.h"
#include "checks/fix/accessor/Describe.h"
#include "checks/fix/accessor/Loops.h"
#include "checks/fix/accessor/MacroLog.h"
#include "checks/fix/accessor/Mentions.h"
#include "checks/fix/accessor/Places.h"
#include "checks/fix/text/SourceSet.h"
#include "checks/fix/text/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace firstuse::accessor {
namespace {

/// What one token, in one expansion, means in all instantiations together.
struct Meaning {
  bool IsUse = false, IsOther = false, IsDependent = false;
};

class Surveyor : public MentionListener {
public:
  Surveyor(ASTContext &Context, const MacroLog &Macros,
           const SourceSet &Sources, const SurveyRequest &Request)
      : Context(Context), SM(Context.getSourceManager()), Macros(Macros),
        Sources(Sources), Request(Request), Where(SM), Loops(Context, Where) {
    for (const std::string &Name : Request.Names)
      Names.insert(&Context.Idents.get(Name));
    for (auto [Position, Word] : llvm::enumerate(Macros.Parsed))
      if (Names.contains(Word.Name) ||
          (!Request.Slots.empty() && Word.Where.isMacroID()))
        Positions[Word.Where] = Position;
  }

  FileUses run() {
    findMentions(Context, *this);
    for (auto [Position, Found] : llvm::zip_equal(Repeatable, Loops.finish()))
      Result.Variables[Position.first].Uses[Position.second].Repeated = Found;
    findAddressesInConstants();
    explainTokens();
    findQuotes();
    readLocationTable();
    const LangOptions &Language = Context.getLangOpts();
    Result.Standard = Language.CPlusPlus17   ? 2017
                      : Language.CPlusPlus14 ? 2014
                      : Language.CPlusPlus11 ? 2011
                      : Language.CPlusPlus   ? 1998
                                             : 0;
    return std::move(Result);
  }

private:
  void declared(const NamedDecl &Named) override;
  void named(SourceLocation Name, const NamedDecl *Target,
             ArrayRef<Ancestor> Path) override;

  bool isOurs(SourceLocation Token) {
    return Sources.contains(Where.pathOf(SM.getFileID(SM.getFileLoc(Token))));
  }
  const VarDecl *asVariable(const NamedDecl *Named);
  VariableUses &recordOf(const VarDecl &Var);
  SmallVector<const IdentifierInfo *> wordsOf(const VarDecl &Var) const;
  SourceLocation endedParameter(SourceLocation Token) const;
  void addNamesake(const NamedDecl &Named);
  void findAddresses(const APValue &Value, const VarDecl &Holder);
  void findAddressesInConstants();
  void explainTokens();
  void findQuotes();
  void readLocationTable();

  ASTContext &Context;
  const SourceManager &SM;
  const MacroLog &Macros;
  const SourceSet &Sources;
  const SurveyRequest &Request;
  Places Where;
  LoopSurvey Loops;
  /// The variable and the use, for each that Loops has been given.
  std::vector<std::pair<size_t, size_t>> Repeatable;
  FileUses Result;

  llvm::DenseSet<const IdentifierInfo *> Names;
  /// The tokens of interest, and their positions in MacroLog::Parsed.
  llvm::DenseMap<SourceLocation, size_t> Positions;
  llvm::DenseMap<SourceLocation, Meaning> Meanings;
  /// By the location of the origin, which instantiations of a local share.
  llvm::DenseMap<SourceLocation, size_t> Records;
  llvm::DenseSet<SourceLocation> Described;
  /// The variables that each expansion of a macro's token stands for; an empty
  /// name is anything else.
  llvm::DenseMap<std::pair<FileID, unsigned>, std::set<StringRef>>
      SlotArguments;
  std::vector<const VarDecl *> Constants;
};

} // namespace

/// Null unless it has static or thread storage, is not constexpr, and the
/// project may define it.
const VarDecl *Surveyor::asVariable(const NamedDecl *Named) {
  const auto *Var = dyn_cast_or_null<VarDecl>(Named);
  if (!Var || !Var->hasGlobalStorage() || !Var->getIdentifier() ||
      Var->isConstexpr())
    return nullptr;
  const VarDecl *Origin = originOf(Var);
  return Origin->hasExternalStorage() || isOurs(Var->getLocation()) ||
                 isOurs(Origin->getMostRecentDecl()->getLocation())
             ? Var
             : nullptr;
}

VariableUses &Surveyor::recordOf(const VarDecl &Var) {
  const VarDecl *Origin = originOf(&Var);
  auto [Slot, IsNew] =
      Records.try_emplace(Origin->getLocation(), Result.Variables.size());
  if (IsNew) {
    VariableUses &Record = Result.Variables.emplace_back();
    Record.Name = Origin->getName();
    Record.Scope = scopeNames(Origin->getDeclContext());
    if (Origin->hasExternalFormalLinkage() && Origin->isExternallyVisible())
      Record.LinkName = Origin->isExternC()
                            ? Record.Name
                            : Origin->getQualifiedNameAsString();
  }
  return Result.Variables[Slot->second];
}

SmallVector<const IdentifierInfo *>
Surveyor::wordsOf(const VarDecl &Var) const {
  auto Name = Positions.find(Var.getLocation());
  if (Name == Positions.end())
    return {};
  CharSourceRange Range = SM.getExpansionRange(Var.getSourceRange());
  auto IsInside = [&](size_t Position) {
    return Position < Macros.Parsed.size() &&
           SM.isPointWithin(SM.getExpansionLoc(Macros.Parsed[Position].Where),
                            Range.getBegin(), Range.getEnd());
  };
  size_t Position = Name->second;
  while (IsInside(Position - 1))
    --Position;
  SmallVector<const IdentifierInfo *> Spelled;
  for (; IsInside(Position); ++Position)
    Spelled.push_back(Macros.Parsed[Position].Name);
  return Spelled;
}

/// The parameter whose argument ends in this token, if there is one.
SourceLocation Surveyor::endedParameter(SourceLocation Token) const {
  SourceLocation First = Where.firstSubstitution(Token);
  return First.isValid() &&
                 Macros.ArgumentEnds.contains(SM.getImmediateSpellingLoc(First))
             ? Where.parameterOf(Token)
             : SourceLocation();
}

void Surveyor::addNamesake(const NamedDecl &Named) {
  const DeclContext *Home = Named.getDeclContext()->getRedeclContext();
  if (Home->isFunctionOrMethod() || Named.isImplicit() ||
      Named.isTemplateParameter() ||
      isa<ParmVarDecl, BaseUsingDecl, UnresolvedUsingValueDecl, TemplateDecl>(
          Named) ||
      !Described.insert(Named.getLocation()).second)
    return;
  const auto *Function = dyn_cast<FunctionDecl>(&Named);
  bool HasSymbol = Function && !Home->isRecord() && Function->param_empty() &&
                   Function->isExternallyVisible() && !Function->isExternC();
  Result.Namesakes.push_back(
      {Named.getNameAsString(), scopeNames(Home),
       Where.shown(Named.getLocation()), Home->isRecord(),
       HasSymbol ? Named.getQualifiedNameAsString() : ""});
}

void Surveyor::declared(const NamedDecl &Named) {
  if (const auto *Var = dyn_cast<VarDecl>(&Named))
    if (Var->isFileVarDecl() && Var->getInit() &&
        !Var->getType()->isArithmeticType() && Var->hasConstantInitialization())
      Constants.push_back(Var);
  SourceLocation Name = Named.getLocation();
  bool IsWanted = Names.contains(Named.getIdentifier());
  if (!IsWanted && !Positions.contains(Name))
    return;
  const VarDecl *Var = asVariable(&Named);
  if (!Var) {
    if (IsWanted)
      addNamesake(Named);
    return;
  }
  VariableUses Unwanted;
  VariableUses &Record = IsWanted ? recordOf(*Var) : Unwanted;
  if (IsWanted)
    describeType(*Var, Where, Record);
  const auto *Special = dyn_cast<VarTemplateSpecializationDecl>(Var);
  if ((Special && !Special->isExplicitSpecialization()) ||
      (Var->getInstantiatedFromStaticDataMember() &&
       (Var->getTemplateSpecializationKind() != TSK_ExplicitSpecialization ||
        Var->getLexicalDeclContext()->isRecord())) ||
      !Described.insert(Name).second)
    return;
  SourceLocation Slot =
      describeDeclaration(*Var, wordsOf(*Var), Macros, Where, Record);
  if (Slot.isMacroID())
    SlotArguments[SM.getDecomposedLoc(Slot)].insert(Var->getName());
  // Adding "()" to a parameter that passes the name on would change the
  // declarator too.
  if (SourceLocation Parameter = Where.parameterOf(Name);
      Parameter.isValid() && Parameter != Slot)
    SlotArguments[SM.getDecomposedLoc(Parameter)].insert("");
}

void Surveyor::named(SourceLocation Name, const NamedDecl *Target,
                     ArrayRef<Ancestor> Path) {
  auto Position = Positions.find(Name);
  if (Position == Positions.end())
    return;
  const IdentifierInfo *Word = Macros.Parsed[Position->second].Name;
  // Implicit code borrows the location of a token nearby.
  if (Target && Target->getIdentifier() != Word)
    return;
  Meaning &Means = Meanings[Name];
  const VarDecl *Var = asVariable(Target);
  (!Target ? Means.IsDependent : Var ? Means.IsUse : Means.IsOther) = true;
  if (!Var || !Names.contains(Word))
    return;

  VariableUses &Record = recordOf(*Var);
  Use Found;
  Found.Site = Where.site(Name);
  Found.IsPasted = Where.pasteOf(Name).isValid();
  if (SourceLocation Parameter = endedParameter(Name); Parameter.isValid())
    Found.Parameter = Where.site(Parameter);
  Found.Expansion = Where.shown(SM.getExpansionLoc(Name));
  Found.Macros = Where.macrosOf(Name, Context.getLangOpts());
  describeUse(Path, Where, Found, Record);
  const FunctionDecl *Function = enclosingFunction(Path);
  const VarDecl *Definition = Var->getDefinition();
  // This matters only if the variable has a single use, so test just the first.
  Found.InPlainFunction =
      Record.Uses.empty() && Function && Definition &&
      canMoveInto(*Definition, wordsOf(*Definition), *Function);
  // Each use of a thread_local tests a guard already.
  if (Found.IsEvaluated && !Var->isStaticLocal() && !Var->getTLSKind()) {
    Loops.add(Path);
    Repeatable.emplace_back(&Record - Result.Variables.data(),
                            Record.Uses.size());
  }
  Record.Uses.push_back(std::move(Found));
}

void Surveyor::findAddresses(const APValue &Value, const VarDecl &Holder) {
  if (Value.isLValue()) {
    const VarDecl *Var =
        asVariable(Value.getLValueBase().dyn_cast<const ValueDecl *>());
    if (Var && Names.contains(Var->getIdentifier()) &&
        originOf(Var) != originOf(&Holder))
      recordOf(*Var).Objections.push_back({Obstacle::ConstantUse,
                                           Where.shown(Holder.getLocation()),
                                           "a constant initializer"});
  } else if (Value.isStruct()) {
    for (unsigned I = 0; I < Value.getStructNumBases(); ++I)
      findAddresses(Value.getStructBase(I), Holder);
    for (unsigned I = 0; I < Value.getStructNumFields(); ++I)
      findAddresses(Value.getStructField(I), Holder);
  } else if (Value.isArray()) {
    for (unsigned I = 0; I < Value.getArrayInitializedElts(); ++I)
      findAddresses(Value.getArrayInitializedElt(I), Holder);
    if (Value.hasArrayFiller())
      findAddresses(Value.getArrayFiller(), Holder);
  } else if (Value.isUnion()) {
    findAddresses(Value.getUnionValue(), Holder);
  }
}

/// A default argument or a member's initializer can put an address into a
/// constant whose own initializer does not name the variable.
void Surveyor::findAddressesInConstants() {
  for (const VarDecl *Holder : Constants)
    if (const APValue *Value = Holder->getEvaluatedValue())
      findAddresses(*Value, *Holder);
}

void Surveyor::explainTokens() {
  std::set<Location> Others, Dependent;
  for (const MacroLog::Word &Word : Macros.Parsed) {
    if (!Positions.contains(Word.Where))
      continue;
    Meaning Means = Meanings.lookup(Word.Where);
    if (!Described.contains(Word.Where))
      for (SourceLocation Slot :
           {Where.pasteOf(Word.Where), endedParameter(Word.Where)})
        if (Slot.isValid())
          SlotArguments[SM.getDecomposedLoc(Slot)].insert(
              Means.IsUse && !Means.IsOther ? Word.Name->getName() : "");
    if (!Names.contains(Word.Name))
      continue;
    Location Site = Where.site(Word.Where);
    if (!Sources.contains(Site.File))
      continue;
    if (Means.IsDependent)
      Dependent.insert(Site);
    if (Means.IsOther || (!Means.IsUse && !Means.IsDependent))
      Others.insert(Site);
  }
  Result.Others.assign(Others.begin(), Others.end());
  Result.Dependent.assign(Dependent.begin(), Dependent.end());
}

/// Whether the macros, or those in their bodies, use __FILE__, abort or the
/// like, as an assertion does.
static bool reportsFailure(ArrayRef<std::string> Names, SourceLocation At,
                           Preprocessor &PP) {
  llvm::SetVector<const IdentifierInfo *> Words;
  for (const std::string &Name : Names)
    Words.insert(PP.getIdentifierInfo(Name));
  for (size_t I = 0; I < Words.size(); ++I) {
    if (isFailureWord(Words[I]->getName()))
      return true;
    if (const MacroInfo *Macro =
            PP.getMacroDefinitionAtLoc(Words[I], At).getMacroInfo())
      for (const clang::Token &Next : Macro->tokens())
        if (const IdentifierInfo *Word = Next.getIdentifierInfo())
          Words.insert(Word);
  }
  return false;
}

void Surveyor::findQuotes() {
  for (const MacroLog::Quote &Quote : Macros.Quotes) {
    if (!Names.contains(Quote.Argument.Name))
      continue;
    StringRef Macro = Quote.Macro.Name->getName();
    std::vector<std::string> Chain =
        Where.macrosOf(Quote.Macro.Where, Context.getLangOpts());
    Chain.push_back(Macro.str());
    // The wording of a failed assertion is not behaviour.
    if (!Quote.IsPasted && !Quote.IsAlwaysUsed &&
        llvm::any_of(Chain, isAssertionName) &&
        reportsFailure(Chain, SM.getExpansionLoc(Quote.Macro.Where), Macros.PP))
      continue;
    Obstacle Kind = Quote.IsPasted ? Obstacle::Pasted : Obstacle::Stringified;
    SourceLocation Token = Quote.Argument.Where;
    for (SourceLocation Site : {Token, Where.parameterOf(Token)})
      if (Site.isValid())
        Result.Quoted.push_back({Kind, Where.site(Site), Macro.str()});
  }
}

/// Finds each inclusion of a file, and each expansion of the slots.
void Surveyor::readLocationTable() {
  llvm::DenseMap<FileID, std::vector<unsigned>> Skipped;
  for (SourceRange Range : Macros.Skipped)
    for (SourceLocation Edge : {Range.getBegin(), Range.getEnd()})
      Skipped[SM.getFileID(Range.getBegin())].push_back(SM.getFileOffset(Edge));

  std::set<std::pair<Location, StringRef>> Filled;
  for (unsigned I = 1; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (!Entry.isFile() &&
        (Request.Slots.empty() || Entry.getExpansion().isMacroArgExpansion()))
      continue;
    FileID File =
        SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset()));
    if (Entry.isFile()) {
      if (Sources.contains(Where.pathOf(File)))
        Result.Readings.push_back({Where.pathOf(File), Skipped.lookup(File)});
      continue;
    }
    Location Body = Where.shown(Entry.getExpansion().getSpellingLoc());
    unsigned End = Body.Offset + SM.getFileIDSize(File);
    for (auto Slot = Request.Slots.lower_bound(Body);
         Slot != Request.Slots.end() && *Slot < Location{Body.File, End};
         ++Slot) {
      auto Found = SlotArguments.find({File, Slot->Offset - Body.Offset});
      if (Found == SlotArguments.end())
        Filled.emplace(*Slot, "");
      else
        for (StringRef Name : Found->second)
          Filled.emplace(*Slot, Name);
    }
  }
  for (const auto &[Slot, Name] : Filled)
    Result.SlotArguments.push_back({Slot, Name.str()});
}

FileUses surveyNames(ASTContext &Context, const MacroLog &Macros,
                     const SourceSet &Sources, const SurveyRequest &Request) {
  return Surveyor(Context, Macros, Sources, Request).run();
}

} // namespace firstuse::accessor
