//===- Definition.cpp - What a source will define -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/Definition.h"
#include "checks/fix/text/Syntax.h"

using namespace firstuse::accessor;
using llvm::StringRef;

namespace firstuse::exporter {
namespace {

/// Copies text without the indentation that the function has in its class.
class Copier {
public:
  Copier(const Token *First, StringRef Newline)
      : File(*First->File), Margin(File.indentAt(First->Offset)),
        Newline(Newline) {}

  std::string operator()(unsigned Begin, unsigned End) const {
    std::string Result;
    for (StringRef Rest = File.text().slice(Begin, End); !Rest.empty();) {
      bool IsInLiteral = bool(*File.tokenAt(Rest.data() - File.text().data()));
      if (!IsInLiteral &&
          (Rest.consume_front("\r\n") || Rest.consume_front("\n"))) {
        Result += Newline;
        Rest.consume_front(Margin);
      } else {
        Result += Rest.front();
        Rest = Rest.drop_front();
      }
    }
    return Result;
  }
  /// With the space or the comment that comes before it.
  std::string after(Span Tokens) const {
    return Tokens ? (*this)(Tokens.First->Prev->End, Tokens.Last->End) : "";
  }
  /// With the space that follows each.
  std::string each(llvm::ArrayRef<const Token *> Tokens) const {
    std::string Result;
    for (const Token *Next : Tokens)
      Result += (*this)(Next->Offset, Next->Next->Offset);
    return Result;
  }

private:
  const SourceFile &File;
  StringRef Margin, Newline;
};

} // namespace

static std::string withoutDefaults(Span Parameters, const Copier &Copy) {
  std::string Text;
  unsigned Done = Parameters.First->Offset;
  for (const Token *At = Parameters.First->Next; *At && At != Parameters.Last;
       At = At->skip()) {
    if (!At->is("="))
      continue;
    Text += Copy(Done, At->Prev->End);
    while (*At && At->skip() != Parameters.Last && !At->skip()->is(",")) {
      At = At->skip();
      if (At->is("<") && *matchAngle(At))
        At = matchAngle(At);
    }
    Done = At->skip()->Prev->End;
  }
  return Text + Copy(Done, Parameters.Last->End);
}

/// The parts of a qualified name, without the last.
static std::vector<StringRef> scopesOf(StringRef Name) {
  std::vector<StringRef> Scopes;
  int Depth = 0;
  for (size_t At = 0; At < Name.size() && !Name.starts_with("operator ");
       ++At) {
    Depth += (Name[At] == '<') - (Name[At] == '>');
    if (Depth == 0 && Name.substr(At).starts_with("::")) {
      Scopes.push_back(Name.take_front(At));
      Name = Name.drop_front(At + 2);
      At = 0;
    }
  }
  return Scopes;
}

std::string spellResult(const Sharing &Facts) {
  StringRef Type = Facts.DeducedResult;
  return Type.str() + (Type.ends_with("&") || Type.ends_with("*") ? "" : " ");
}

static Definition underConditions(const Surroundings &Around) {
  Definition Result;
  for (const Conditional &Next : Around.Conditions)
    for (const Token *Hash : Next)
      Result.Directives.push_back(directiveText(*Hash));
  Result.Conditionals = Around.Conditions.size();
  return Result;
}

static std::string qualifierOf(const Surroundings &Around) {
  std::string Qualifier;
  for (Span Class : Around.Classes)
    Qualifier += textOf(Class).str() + "::";
  return Qualifier;
}

std::optional<Definition> defineElsewhere(const Statement &Variable,
                                          const Surroundings &Around,
                                          StringRef Name, const Sharing &Facts,
                                          StringRef Newline) {
  if (Facts.InInlineNamespace ||
      scopesOf(Name).size() != Around.Namespaces.size() + Around.Classes.size())
    return std::nullopt;
  Definition Result = underConditions(Around);
  Result.Namespaces = Around.Namespaces;
  Result.IsVariable = true;
  Copier Copy(Variable.Whole.First, Newline);
  std::string Scope = qualifierOf(Around),
              Qualified = Scope + Variable.Name.First->Text.str();
  // With one class and no base, a name that it declares is its own member.
  bool CanQualify = Around.Classes.size() == 1 &&
                    !statementHas(Around.ClassBodies.front(), {":"});
  bool IsSpelled = true;
  for (const Specifier &Next : Variable.Specifiers) {
    if (Next.Destination != Specifier::Place::Type)
      continue;
    for (const Token &Word : Next.Tokens.tokens()) {
      bool IsMember = mayNameMember(&Word, Around);
      IsSpelled &= !IsMember || CanQualify;
      Result.Text += (IsMember ? Scope : "") + Word.Text.str() +
                     (Word.End == Word.Next->Offset ? "" : " ");
    }
  }
  if (IsSpelled)
    Result.Text +=
        Copy(Variable.Declarator.First->Offset, Variable.Qualifier->Offset) +
        Qualified + Copy.after(Variable.Suffix);
  else
    Result.Text = "decltype(" + Qualified + ") " + Qualified;
  if (Span Value = Variable.Initializer)
    Result.Text += (Value.First->is("=") ? " " : "") +
                   Copy(Value.First->Offset, Value.Last->End);
  Result.Text += ";";
  return Result;
}

Definition defineElsewhere(const FunctionText &Function,
                           const Surroundings &Around, StringRef Name,
                           const Sharing &Facts, StringRef Newline) {
  Definition Result = underConditions(Around);
  std::string Qualifier = qualifierOf(Around);
  const Token *Own = Function.Qualifier;
  while (Own->is("::") || Own->Next->is("::") ||
         (Own->Next->is("<") && matchAngle(Own->Next)->Next->is("::")))
    Own = Own->Next->is("<") ? matchAngle(Own->Next)->Next : Own->Next;
  Qualifier += Own->File->text().slice(Function.Qualifier->Offset, Own->Offset);

  // Where a macro opens a namespace, or one is inline, reopening those that we
  // see could define another function. A qualified name can only mean this one.
  std::vector<StringRef> Scopes = scopesOf(Name);
  bool IsAtTop =
      Facts.InInlineNamespace ||
      Scopes.size() != Around.Namespaces.size() + scopesOf(Qualifier).size();
  if (IsAtTop) {
    Qualifier.clear();
    for (StringRef Scope : Scopes)
      Qualifier += Scope.str() + "::";
  } else {
    Result.Namespaces = Around.Namespaces;
  }

  Copier Copy(Function.Whole.First, Newline);
  std::string Type = Facts.DeducedResult.empty() ? Copy.each(Function.Type)
                                                 : spellResult(Facts);
  std::string Suffix =
      Facts.DeducedResult.empty() ? Copy.after(Function.Suffix) : "";
  bool NeedsScope = IsAtTop ? llvm::any_of(Function.Type,
                                           [](const Token *Word) {
                                             return Word->isName() &&
                                                    !Word->is("std") &&
                                                    !Word->Prev->is("::");
                                           })
                            : mayNameMember(Function.Type, Around);
  if (NeedsScope && Facts.DeducedResult.empty()) {
    Suffix = " -> " + StringRef(Type).rtrim().str() + Suffix;
    Type = "auto ";
  }
  Result.Text =
      Type +
      Copy(Function.Declarator.First->Offset, Function.Qualifier->Offset) +
      Qualifier + Copy(Own->Offset, Function.Parameters.First->Offset) +
      withoutDefaults(Function.Parameters, Copy) +
      Copy.after(Function.Qualifiers) + Suffix + Copy.after(Function.Body);
  return Result;
}

} // namespace firstuse::exporter
