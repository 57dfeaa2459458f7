//===- StaticAssert.cpp - Replace a SFINAE parameter ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Without the parameter, arguments that fail its test are a compile error, and
// no longer a substitution failure. So nothing may rely on SFINAE, nor on the
// parameter's value.
//
//===----------------------------------------------------------------------===//

#include "checks/fix/local/StaticAssert.h"
#include "checks/fix/local/Assertion.h"
#include "checks/fix/text/Obstacle.h"
#include "checks/fix/text/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <set>

using namespace clang;

namespace firstuse {
namespace {

using Word = accessor::Token;

/// Takes parameters off one template.
class Remover {
public:
  Remover(ParsedText &Text, const RedeclarableTemplateDecl &Template,
          ArrayRef<SfinaeParameter> Parameters, Proposal &Result)
      : Text(Text), Context(Template.getASTContext()), Template(Template),
        Parameters(Parameters), Uses(findUses(Template)), Result(Result) {}

  void run() {
    if (!Context.getLangOpts().CPlusPlus11)
      return refuse(Obstacle::NeedsCxx11, Template.getLocation());
    if (isa<VarTemplateDecl>(Template))
      return refuse(Obstacle::VariableTemplate, Template.getLocation());
    if (Parameters.size() == Template.getTemplateParameters()->size())
      return refuse(Obstacle::OnlyParameter, Template.getLocation(),
                    Template.getNameAsString());
    checkNothingRelies(Template, Uses);
    for (const TemplateParameterList *List : Uses.Declarations)
      for (const SfinaeParameter &Parameter : Parameters)
        dropParameter(*List, *List->getParam(Parameter.Index));
    for (const TemplateUses::Arguments &List : Uses.ArgumentLists)
      dropArguments(List);
    for (const auto &[Open, Cut] : Cuts)
      cut(Cut.first, Cut.second);
    checkDroppedAreUnused();
    checkUnparsedText();
    addAssertions();
  }

private:
  void refuse(Refusal Cause) {
    if (!Result.Refused)
      Result.Refused = std::move(Cause);
  }
  void refuse(Obstacle Kind, SourceLocation Where, StringRef Detail = "") {
    refuse(firstuse::refuse(Kind, Text.locate(Where), Detail));
  }

  void checkNothingRelies(const TemplateDecl &Gate, const TemplateUses &Found) {
    if (!Checked.insert(Gate.getCanonicalDecl()).second ||
        llvm::all_of(Parameters, [](const SfinaeParameter &Parameter) {
          return Parameter.Kind == SfinaeKind::Switch;
        }))
      return;
    // A constructor or an operator competes with those that are built in.
    if (!Found.Overloads.empty() || !Gate.getIdentifier())
      refuse(Obstacle::OverloadsRely,
             Found.Overloads.empty() ? Gate.getLocation()
                                     : Found.Overloads.front()->getLocation(),
             Gate.getNameAsString());
    for (SourceLocation Test :
         llvm::concat<const SourceLocation>(Found.Tests, Found.PassedWhole))
      refuse(Obstacle::TestRelies, Test, Gate.getNameAsString());
    for (const TemplateDecl *Dependent : Found.Dependents)
      if (!Checked.contains(Dependent->getCanonicalDecl()))
        checkNothingRelies(*Dependent, findUses(*Dependent));
  }

  void dropItem(const AngleList &List, unsigned Index) {
    auto &Cut = Cuts[Text.locate(List.Open)];
    Cut.first = List;
    Cut.second.insert(Index);
  }
  void dropParameter(const TemplateParameterList &List,
                     const NamedDecl &Parameter) {
    Dropped.insert(&Parameter);
    dropItem(angleListOf(List), llvm::find(List, &Parameter) - List.begin());
  }

  bool isDefault(const SfinaeParameter &Parameter,
                 const TemplateArgument &Given) const {
    if (Given.isInstantiationDependent() || Parameter.Result.isNull())
      return false;
    if (const auto *Type = dyn_cast<TemplateTypeParmDecl>(Parameter.Defaulted))
      return Given.getKind() == TemplateArgument::Type &&
             Context.hasSameType(Given.getAsType(),
                                 Type->getDefaultArgument()
                                         .getArgument()
                                         .getAsType()
                                         ->isPointerType()
                                     ? Context.getPointerType(Parameter.Result)
                                     : Parameter.Result);
    const Expr *Default = cast<NonTypeTemplateParmDecl>(Parameter.Defaulted)
                              ->getDefaultArgument()
                              .getSourceExpression();
    if (Given.getKind() != TemplateArgument::Expression ||
        Default->isValueDependent())
      return false;
    const Expr *Value = Given.getAsExpr();
    if (Value->getType()->isNullPtrType())
      return Default->getType()->isNullPtrType();
    std::optional<llvm::APSInt> A = Value->getIntegerConstantExpr(Context);
    std::optional<llvm::APSInt> B = Default->getIntegerConstantExpr(Context);
    return A && B && llvm::APSInt::isSameValue(*A, *B);
  }

  void dropArguments(const TemplateUses::Arguments &List) {
    for (const SfinaeParameter &Parameter : Parameters) {
      // A pack takes all the arguments that are left.
      if (Parameter.Index >= List.Values.size() || followsPack(Parameter))
        continue;
      const TemplateArgument &Given = List.Values[Parameter.Index];
      const NamedDecl *Passed = asParameter(Given);
      if (const TemplateParameterList *Outer = Uses.Deduced.lookup(Passed))
        dropParameter(*Outer, *Passed);
      else if (!Dropped.contains(Passed) && !isDefault(Parameter, Given))
        refuse(List.Declares ? Obstacle::SpecializationRelies
                             : Obstacle::OtherArgument,
               List.Written.Items[Parameter.Index]);
      dropItem(List.Written, Parameter.Index);
    }
  }
  static bool followsPack(const SfinaeParameter &Parameter) {
    return llvm::any_of(
        Parameter.List->asArray().take_front(Parameter.Index),
        [](const NamedDecl *Other) { return Other->isParameterPack(); });
  }

  void cut(const AngleList &List, const std::set<unsigned> &Indexes) {
    ListItems Items = splitList(Text, List);
    if (Items.empty() || Indexes.size() == Items.size())
      return refuse(Obstacle::ListFromMacro, List.Open);
    llvm::append_range(Result.Edits, cutItems(Items, Indexes));
  }

  bool isCut(const Location &Where) const {
    return llvm::any_of(Result.Edits, [&](const Edit &Cut) {
      return Cut.File == Where.File && Cut.Offset <= Where.Offset &&
             Where.Offset < Cut.end();
    });
  }
  void checkDroppedAreUnused() {
    for (const NamedDecl *Parameter : Dropped)
      for (SourceLocation Use : Uses.ParameterUses.lookup(Parameter))
        if (!isCut(Text.locate(Use)))
          refuse(Obstacle::ParameterUsed, Use, Parameter->getNameAsString());
  }

  void checkUnparsedText() {
    if (!Template.getIdentifier())
      return;
    std::set<Location> Explained;
    for (SourceLocation Name : Uses.Explained)
      Explained.insert(Text.locate(Name));
    for (const Word *Name : Text.occurrences(Template.getName()))
      if (!Explained.count(Name->location()) &&
          (mayDeclare(Name) ||
           accessor::statementHas(Name, {"decltype", "requires", "void_t"}) ||
           !dropSpelledDefaults(Name)))
        refuse(firstuse::refuse(Obstacle::SkippedCodeRelies, Name->location()));
  }
  bool mayDeclare(const Word *Name) const {
    const Word *Start = accessor::statementStart(Name);
    if (Start->is("extern") || (Start->is("template") && !Start->Next->is("<")))
      return false;
    if (isa<ClassTemplateDecl>(Template))
      return Name->Prev->is("class", "struct", "union");
    return Name->Next->is("(") && accessor::isDeclared(Name);
  }
  /// Handles what the AST does not show: skipped branches, and explicit
  /// instantiations of functions. False if an argument can't be dropped.
  bool dropSpelledDefaults(const Word *Name) {
    ListItems Items = splitArguments(Name);
    std::set<unsigned> Indexes;
    for (const SfinaeParameter &Parameter : Parameters) {
      if (Parameter.Index >= Items.size() || followsPack(Parameter))
        continue;
      if (Uses.HasNamesakes || Items[0].empty() || Items.back().empty() ||
          spell(Items[Parameter.Index]) != spellDefault(Parameter))
        return false;
      Indexes.insert(Parameter.Index);
    }
    if (!Indexes.empty() && Indexes.size() == Items.size())
      return false;
    llvm::append_range(Result.Edits, cutItems(Items, Indexes));
    return true;
  }
  /// Null unless it is the same for all arguments.
  std::optional<std::string>
  spellDefault(const SfinaeParameter &Parameter) const {
    if (Parameter.Result.isNull() || Parameter.Result->isDependentType())
      return std::nullopt;
    const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter.Defaulted);
    if (!Value)
      return Parameter.Result.getAsString(Context.getPrintingPolicy());
    ArrayRef<Word> Written =
        Text.tokens(Value->getDefaultArgument().getSourceRange());
    if (Written.size() != 1 || Written[0].isName())
      return std::nullopt;
    return spell(Written);
  }

  void addAssertion(const NamedDecl &Definition, ArrayRef<std::string> Names) {
    std::variant<Edit, Refusal> Made =
        assertAtTop(Text, Definition, Names, Parameters);
    if (const auto *Cause = std::get_if<Refusal>(&Made))
      refuse(*Cause);
    else if (!std::get<Edit>(Made).Text.empty())
      Result.Edits.push_back(std::get<Edit>(Made));
  }
  void addAssertions() {
    for (const RedeclarableTemplateDecl *Declaration : Template.redecls()) {
      const NamedDecl &Pattern = *Declaration->getTemplatedDecl();
      const auto *Class = dyn_cast<CXXRecordDecl>(&Pattern);
      if (Class ? !Class->isThisDeclarationADefinition()
                : !cast<FunctionDecl>(Pattern).doesThisDeclarationHaveABody())
        continue;
      std::vector<std::string> Names;
      for (const NamedDecl *Parameter : *Declaration->getTemplateParameters())
        Names.push_back(Parameter->getName().str());
      addAssertion(Pattern, Names);
    }
    // The default tested the arguments of partial specializations too.
    for (const TemplateUses::Arguments &List : Uses.ArgumentLists) {
      const auto *Partial =
          dyn_cast_or_null<ClassTemplatePartialSpecializationDecl>(
              List.Declares);
      if (!Partial || !Partial->isThisDeclarationADefinition())
        continue;
      std::vector<std::string> Names;
      for (ArrayRef<Word> Item : splitList(Text, List.Written))
        Names.push_back(spell(Item));
      Names.resize(Template.getTemplateParameters()->size());
      addAssertion(*Partial, Names);
    }
  }

  ParsedText &Text;
  const ASTContext &Context;
  const RedeclarableTemplateDecl &Template;
  ArrayRef<SfinaeParameter> Parameters;
  TemplateUses Uses;
  Proposal &Result;
  /// The items to take out of each list, by its '<'.
  std::map<Location, std::pair<AngleList, std::set<unsigned>>> Cuts;
  llvm::SmallSetVector<const NamedDecl *, 4> Dropped;
  llvm::SmallPtrSet<const Decl *, 4> Checked;
};

void findTemplates(const DeclContext &Scope,
                   llvm::SetVector<const RedeclarableTemplateDecl *> &Found) {
  for (const Decl *Child : Scope.decls()) {
    if (const auto *Friend = dyn_cast<FriendDecl>(Child))
      Child = Friend->getFriendDecl();
    if (const auto *Template =
            dyn_cast_or_null<RedeclarableTemplateDecl>(Child)) {
      Found.insert(Template->getCanonicalDecl());
      Child = Template->getTemplatedDecl();
    }
    if (isa_and_nonnull<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(Child))
      findTemplates(*cast<DeclContext>(Child), Found);
  }
}

} // namespace

Proposal proposeStaticAssert(ASTContext &Context, const StaticAssertFix &Fix) {
  ParsedText Text(Context);
  Proposal Result;
  llvm::SetVector<const RedeclarableTemplateDecl *> Templates;
  findTemplates(*Context.getTranslationUnitDecl(), Templates);
  for (const RedeclarableTemplateDecl *Template : Templates) {
    auto IsTarget = [&](const SfinaeParameter &Parameter) {
      return llvm::is_contained(
          Fix.Parameters, Text.locate(Parameter.Defaulted->getBeginLoc()));
    };
    SmallVector<SfinaeParameter, 1> Parameters = sfinaeParameters(*Template);
    if (Template->getInstantiatedFromMemberTemplate() ||
        llvm::none_of(Parameters, IsTarget))
      continue;
    // All of a template's tests go at once, so that findings agree on edits.
    llvm::erase_if(Parameters, [&](const SfinaeParameter &Parameter) {
      return Parameter.Kind == SfinaeKind::Switch && !IsTarget(Parameter);
    });
    Remover(Text, *Template, Parameters, Result).run();
  }
  const std::string &Main =
      Text.file(Context.getSourceManager().getMainFileID()).path();
  Result.NeedsOtherFiles = Result.ChangesApi =
      llvm::any_of(Fix.Parameters, [&](const Location &Target) {
        return Target.File != Main || !accessor::isMainFileName(Main);
      });
  if (Result.Refused)
    Result.Edits.clear();
  return Result;
}

} // namespace firstuse
