//===- Assertion.cpp - A parameter's test as a static_assert --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/local/Assertion.h"
#include "checks/fix/text/Obstacle.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace firstuse {

using Tokens = ArrayRef<accessor::Token>;
using Renaming = llvm::StringMap<std::string>;

static bool isUnqualified(const accessor::Token &Word) {
  return Word.isWord() && !Word.Prev->is("::", ".", "->", "template");
}

static std::string spell(Tokens Written, const Renaming &Names) {
  std::string Text;
  for (const accessor::Token &Next : Written) {
    if (!Text.empty() && (&Next - 1)->End != Next.Offset)
      Text += ' ';
    auto Found = isUnqualified(Next) ? Names.find(Next.Text) : Names.end();
    Text += Found == Names.end() ? Next.Text : StringRef(Found->second);
  }
  return Text;
}

std::string spell(Tokens Written) { return spell(Written, {}); }

namespace {

/// Writes tests as they must read inside one definition.
class ConditionWriter {
public:
  ConditionWriter(ParsedText &Text, const NamedDecl &Definition)
      : Text(Text), Definition(Definition),
        Context(Definition.getASTContext()) {}

  std::optional<std::string> write(const SfinaeParameter &Parameter,
                                   ArrayRef<std::string> Arguments) {
    Renaming Names;
    for (auto [Declared, Argument] : llvm::zip(*Parameter.List, Arguments))
      Names[Declared->getName()] = Argument;
    Tokens Whole = Text.tokens(Parameter.Tested.getSourceRange());
    if (Tokens Condition = conditionIn(Parameter, *Parameter.Defaulted);
        !Condition.empty())
      return move(Condition, Names);
    if (Whole.empty())
      return fail(Obstacle::TestFromMacro);
    if (std::optional<std::string> Expanded = expandAlias(Parameter, Names))
      return Expanded;

    // Naming the type is the test.
    std::optional<std::string> Type = move(Whole, Names);
    if (!Type)
      return Type;
    if (!hasTypeTraits())
      return fail(Obstacle::NeedsTypeTraits);
    if (Whole.front().is("decltype") && Whole.size() > 3 &&
        Whole[1].Partner == &Whole.back())
      return "std::is_void<decltype(void(" +
             spell(Whole.drop_front(2).drop_back(), Names) + "))>::value";
    if (!Parameter.Result.isNull() && Parameter.Result->isVoidType())
      return "std::is_void<" + *Type + ">::value";
    return "std::is_void<decltype(void(std::declval<" + *Type + ">()))>::value";
  }

  /// Why write() has failed.
  Refusal Refused;

private:
  std::nullopt_t fail(Obstacle Kind, StringRef Detail = "",
                      StringRef SecondDetail = "") {
    Refused = refuse(Kind, Text.locate(Definition.getLocation()), Detail,
                     SecondDetail);
    return std::nullopt;
  }

  /// The condition, if it is written inside \p Holder.
  Tokens conditionIn(const SfinaeParameter &Parameter, const Decl &Holder) {
    if (!Parameter.Condition)
      return {};
    Tokens Found = Text.tokens(Parameter.Condition->getSourceRange());
    const SourceManager &Sources = Context.getSourceManager();
    Location Begin = Text.locate(Sources.getExpansionLoc(Holder.getBeginLoc()));
    Location End =
        Text.locate(Sources.getExpansionRange(Holder.getEndLoc()).getEnd());
    if (Found.empty() || Found.front().location() < Begin ||
        End < Found.front().location())
      return {};
    return Found;
  }

  /// The condition that an alias such as `RequireNumber<T>` stands for.
  std::optional<std::string> expandAlias(const SfinaeParameter &Parameter,
                                         const Renaming &Names) {
    auto Use = Parameter.Tested.getAsAdjusted<TemplateSpecializationTypeLoc>();
    const TemplateDecl *Alias =
        Use ? Use.getTypePtr()->getTemplateName().getAsTemplateDecl() : nullptr;
    // In another scope, its words could mean something else.
    if (!Alias ||
        !Alias->getDeclContext()->Equals(Definition.getDeclContext()) ||
        Alias->getTemplateParameters()->hasParameterPack() ||
        Alias->getTemplateParameters()->size() != Use.getNumArgs())
      return std::nullopt;
    Renaming Inner;
    for (unsigned I = 0; I < Use.getNumArgs(); ++I) {
      const NamedDecl *Passed = asParameter(Use.getArgLoc(I).getArgument());
      if (!Passed || !Names.contains(Passed->getName()))
        return std::nullopt;
      Inner[Alias->getTemplateParameters()->getParam(I)->getName()] =
          Names.lookup(Passed->getName());
    }
    Tokens Condition = conditionIn(Parameter, *Alias);
    if (Condition.empty())
      return std::nullopt;
    return move(Condition, Inner);
  }

  bool hasTypeTraits() const {
    auto Find = [&](const DeclContext &Scope, StringRef Name) {
      return Scope.lookup(&Context.Idents.get(Name));
    };
    const auto *Std = Find(*Context.getTranslationUnitDecl(), "std")
                          .find_first<NamespaceDecl>();
    return Std && !Find(*Std, "is_void").empty();
  }

  bool isHidden(StringRef Word) const {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(&Definition))
      return Class->hasMemberName(&Context.Idents.get(Word));
    return llvm::any_of(
        cast<FunctionDecl>(Definition).parameters(),
        [&](const ParmVarDecl *Next) { return Next->getName() == Word; });
  }

  std::optional<std::string> move(Tokens Written, const Renaming &Names) {
    for (const accessor::Token &Next : Written) {
      if (!isUnqualified(Next))
        continue;
      auto Found = Names.find(Next.Text);
      if (Found == Names.end() ? isHidden(Next.Text) : Found->second.empty())
        return fail(Obstacle::HiddenName, Next.Text,
                    Definition.getNameAsString());
    }
    return spell(Written, Names);
  }

  ParsedText &Text;
  const NamedDecl &Definition;
  ASTContext &Context;
};

} // namespace

static SourceLocation openingBrace(const NamedDecl &Definition) {
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Definition))
    return Class->getBraceRange().getBegin();
  const Stmt *Body = Definition.getBody();
  if (const auto *Try = dyn_cast_or_null<CXXTryStmt>(Body))
    Body = Try->getTryBlock();
  return Body ? Body->getBeginLoc() : SourceLocation();
}

std::variant<Edit, Refusal> assertAtTop(ParsedText &Text,
                                        const NamedDecl &Definition,
                                        ArrayRef<std::string> Arguments,
                                        ArrayRef<SfinaeParameter> Parameters) {
  SourceLocation Open = openingBrace(Definition);
  if (Open.isInvalid() || Open.isMacroID())
    return refuse(Obstacle::BodyFromMacro,
                  Text.locate(Definition.getLocation()),
                  Definition.getNameAsString());
  const accessor::Token *Brace = Text.token(Open), *First = Brace->Next;
  const accessor::SourceFile &File = *Brace->File;
  unsigned LineEnd = File.lineEnd(Brace->Offset);
  StringRef Rest = File.text().slice(Brace->End, LineEnd).trim();
  bool EndsLine = Rest.empty() || Rest.starts_with("//");
  std::string Outer = File.indentAt(Brace->Partner->Offset).str();
  const accessor::Token *Sample = First;
  while (Sample->is("public", "protected", "private"))
    Sample = Sample->Next->Next;
  std::string Indent = File.indentAt(Sample->Offset).str();
  if (Indent.size() <= Outer.size())
    Indent = Outer + "  ";

  std::string Lines;
  for (const SfinaeParameter &Parameter : Parameters) {
    if (Parameter.Kind == SfinaeKind::Switch)
      continue;
    ConditionWriter Writer(Text, Definition);
    std::optional<std::string> Condition = Writer.write(Parameter, Arguments);
    if (!Condition)
      return Writer.Refused;
    std::string Start = "static_assert(" + *Condition + ",";
    std::string End = "\"unsupported template arguments for " +
                      Definition.getNameAsString() + "\");";
    if (!EndsLine)
      Lines += " " + Start + " " + End;
    else if (Indent.size() + Start.size() + End.size() < 80)
      Lines += "\n" + Indent + Start + " " + End;
    else
      Lines += "\n" + Indent + Start + "\n" + Indent +
               std::string(StringRef("static_assert(").size(), ' ') + End;
  }
  if (EndsLine && !Lines.empty() && isa<CXXRecordDecl>(Definition) &&
      First != Brace->Partner)
    Lines += "\n";
  return insertion(File, EndsLine ? LineEnd : Brace->End, Lines);
}

} // namespace firstuse
