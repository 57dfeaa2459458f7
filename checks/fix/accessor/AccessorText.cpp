//===- AccessorText.cpp - The text of an accessor -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/AccessorText.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace firstuse::accessor {

using Place = Specifier::Place;

AccessorText::AccessorText(const Rewrite &Plan, const Part &Piece,
                           EditBuffer &Out)
    : Part(Piece), Plan(Plan), Out(Out), Traits(Plan.Subject->Traits),
      TakenNames(Plan.Subject->TakenNames), ReturnsAuto(Plan.ReturnsAuto),
      NeedsOwnStorage(Plan.NeedsOwnStorage) {}

void AccessorText::merge(const Rewrite &Other, const Part &Piece) {
  Traits |= Other.Subject->Traits;
  llvm::append_range(TakenNames, Other.Subject->TakenNames);
  ReturnsAuto &= Other.ReturnsAuto;
  NeedsOwnStorage |= Other.NeedsOwnStorage;
  NeverDestroyed |= Piece.NeverDestroyed;
  MayBeUnused |= Piece.MayBeUnused;
  InHeader |= Piece.InHeader;
}

std::string AccessorText::specifiers(
    llvm::function_ref<bool(const Specifier &)> Keep) const {
  std::string Text;
  for (const Specifier &Next : Syntax.Specifiers)
    if (Keep(Next))
      Text +=
          (Next.Tokens.First == Syntax.Class.First ? ClassName
                                                   : Out.copy(Next.Tokens)) +
          " ";
  return Text;
}

static bool isFromStd(const Statement &Syntax) {
  return llvm::all_of(Syntax.Specifiers, [](const Specifier &Next) {
    return Next.Destination != Place::Type ||
           llvm::all_of(Next.Tokens.tokens(), [](const Token &Word) {
             return !Word.isName() || Word.is("std") || Word.Prev->is("::");
           });
  });
}

std::string AccessorText::type() const {
  auto IsType = [](const Specifier &Next) {
    return Next.Destination == Place::Type;
  };
  // "decltype(C::x) C::x" reads better with the type that the class gives it.
  const Token *Close = Syntax.Qualifier->Prev;
  const Statement &First = Plan.Parts.front().Syntax;
  if (Close->is(")") && Close->Prev->Text == Plan.Subject->Name &&
      Close->skipBack() == Syntax.Whole.First &&
      Syntax.Whole.First->is("decltype") &&
      First.Name.First != Syntax.Name.First && !First.Prefix && !First.Suffix &&
      isFromStd(First)) {
    EditBuffer Other(*First.Name.First->File);
    return StringRef(
               AccessorText(Plan, Plan.Parts.front(), Other).specifiers(IsType))
        .rtrim()
        .str();
  }
  return StringRef(specifiers(IsType)).rtrim().str();
}

/// Puts the space where the file does: "T *&name" or "T*& name".
std::string AccessorText::declare(const std::string &Type,
                                  std::string Operators,
                                  const llvm::Twine &Rest) const {
  if (Operators.empty())
    return Type + " " + Rest.str();
  if (Out.Style.BindsLeft && !StringRef(Operators).contains('(') &&
      !llvm::isAlnum(Operators.front()))
    return Type + Operators + " " + Rest.str();
  if (llvm::isAlnum(Operators.back()))
    Operators += " ";
  return Type + (StringRef(Type).ends_with("*") ? "" : " ") + Operators +
         Rest.str();
}

std::string AccessorText::suffix(bool NeedsBound) const {
  std::string Text = Out.copy(Syntax.Suffix);
  if (NeedsBound && Syntax.lacksBound())
    Text.insert(1, llvm::utostr(Plan.Subject->Bound));
  return Text;
}

std::string AccessorText::signature() const {
  std::string Name = Out.copy({Syntax.Qualifier, Syntax.Name.Last});
  Name = (Plan.HasMacroNamesake ? "(" + Name + ")" : Name) +
         (Plan.IsNoexcept ? "() noexcept" : "()");
  if (ReturnsAuto)
    return declare(has(Trait::Const) ? "const auto" : "auto", "&", Name);
  if (has(Trait::Deduced) && (IsDefinition || Syntax.typeTokens().size() == 1))
    return declare(Plan.Subject->DeducedType, "&", Name);

  std::string Operators = StringRef(Out.copy(Syntax.Prefix)).rtrim("& ").str();
  bool IsArray = Syntax.Suffix && Syntax.Suffix.First->is("[");
  if (!Operators.empty() && llvm::isAlnum(Operators.back()) &&
      (IsArray || !Out.Style.BindsLeft))
    Operators += " ";
  if (IsArray)
    return declare(type(), Operators + "(&",
                   Name + ")" + suffix(/*NeedsBound=*/true));
  return declare(type(), Operators + "&", Name + suffix(/*NeedsBound=*/false));
}

std::string AccessorText::unusedAttribute() const {
  unsigned Standard = Plan.Subject->Standard;
  return Standard >= 2017   ? "[[maybe_unused]] "
         : Standard >= 2011 ? "[[gnu::unused]] "
                            : "__attribute__((unused)) ";
}

std::string AccessorText::accessorSpecifiers() const {
  const Token *First = Syntax.Whole.First;
  bool InMacro = static_cast<bool>(*First->Hash);
  bool IsInternal = has(Trait::Internal) && !InFunction && !InClass;
  bool Specializes = First->Prev->is("template") ||
                     (First->Prev->is(">") && First->Prev->Prev->is("<"));
  bool AddsInline = IsInternal && IsDefinition && InHeader && !InMacro &&
                    !has(Trait::Templated) && !has(Trait::Member) &&
                    !Syntax.says("inline");

  std::string Text;
  if (IsInternal && IsDefinition && (MayBeUnused || InMacro) && !AddsInline &&
      !has(Trait::Templated) && !(InHeader && Syntax.says("inline")) &&
      !Syntax.says("maybe_unused") && !Syntax.says("unused") &&
      !Syntax.says("__unused__"))
    Text += unusedAttribute();
  // -fvisibility-inlines-hidden would otherwise give each library its own.
  if (!Plan.Visibility.empty() && InClass == has(Trait::Member) && !Specializes)
    Text += Plan.Visibility + " ";
  for (const Specifier &Next : Syntax.Attributes)
    if (Next.Destination == Place::Accessor)
      Text += Out.copy(Next.Tokens) + " ";
  // In a function, "extern" keeps it from looking like a vexing parse.
  Text += specifiers([&](const Specifier &Next) {
    const Token *Word = Next.Tokens.First;
    return Next.Destination == Place::Accessor &&
           !(Word->is("extern") && !InFunction) &&
           !(Word->is("inline") && InClass);
  });
  if (IsInternal && !has(Trait::Member) && !has(Trait::InUnnamedNamespace) &&
      !Specializes && !Syntax.says("static") &&
      !Syntax.Name.First->Prev->is("::"))
    Text += "static ";
  return AddsInline ? Text + "inline " : Text;
}

std::string AccessorText::pickName(llvm::ArrayRef<StringRef> Choices) const {
  // Follow a project that writes its variables as "Name".
  StringRef Own = Plan.Subject->Name;
  bool Capitalizes =
      llvm::isUpper(Own.front()) && Own.upper() != Own && !Own.contains('_');
  auto IsFree = [&](StringRef Name) {
    const Token *First = Syntax.Whole.First;
    unsigned Begin = *First->Hash ? First->Hash->Offset
                                  : Out.File.lineStart(First->Prev->is(">")
                                                           ? First->Prev->Offset
                                                           : First->Offset);
    return !llvm::is_contained(TakenNames, Name) &&
           llvm::none_of(Out.File.tokensIn(0, Syntax.Whole.Last->End),
                         [&](const Token &Next) {
                           // Another configuration may declare one that we
                           // would shadow.
                           return Next.Text == Name &&
                                  (Next.Offset >= Begin ||
                                   (Out.File.isConditional(Next.Branch) &&
                                    isDeclared(&Next) &&
                                    !scopeOf(&Next).InFunction &&
                                    !scopeOf(&Next).InClass));
                         });
  };
  for (StringRef Choice : Choices) {
    std::string Name = Choice.str();
    if (Capitalizes)
      Name[0] = llvm::toUpper(Name[0]);
    if (IsFree(Name))
      return Name;
  }
  return Plan.FreshName + "_" + Choices.front().lower();
}

/// The function stays usable in constant expressions.
void AccessorText::writeConstant(Lines &Into, StringRef Comment) const {
  std::string Specifiers = specifiers([&](const Specifier &Next) {
    return Next.Destination == Place::Accessor &&
           !Next.Tokens.First->is("constexpr", "inline");
  });
  if (!InClass && !Syntax.says("static") && !Syntax.says("inline") &&
      !scopeOf(Syntax.Name.First).InUnnamedNamespace)
    Specifiers += "static ";
  Specifiers += "constexpr ";
  if (!InHeader && !InClass)
    Specifiers.insert(0, unusedAttribute());
  std::string Type = StringRef(specifiers([](const Specifier &Next) {
                       return Next.Destination == Place::Type &&
                              !Next.Tokens.First->is("const");
                     }))
                         .rtrim()
                         .str();
  std::string Name = Out.copy(Syntax.Name);
  if (Plan.HasMacroNamesake)
    Name = "(" + Name + ")";
  Span Value = Syntax.Initializer;
  if (Plan.returnsValue(*this)) {
    if (Value.First->is("="))
      Value.First = Value.First->Next;
    if (Value.First->Partner == Value.Last)
      Value = {Value.First->Next, Value.Last->Prev};
    Into.add(0, Specifiers + Type + " " + Name + "() { return " +
                    Out.copy(Value) + "; }" + Comment);
    return;
  }
  std::string Object = Plan.FreshName + "_constant";
  Into.add(0, specifiers([](const Specifier &Next) {
                return !Next.Tokens.First->is("const", "constexpr") &&
                       Next.Destination != Place::Type;
              }) + "constexpr " +
                  Type + " " + Object +
                  Out.copy(Value.First->Prev->End, Value.Last->End, {}) + ";" +
                  Comment);
  Into.add(0, Specifiers +
                  declare(Type == "auto" ? "decltype(" + Object + ")"
                                         : "const " + Type,
                          "&", Name) +
                  "() { return " + Object + "; }");
}

void AccessorText::writeAccessor(Lines &Into, StringRef Comment) const {
  if (IsConstant)
    return writeConstant(Into, Comment);
  if (IsDefinition && Plan.NeedsPrototype)
    Into.add(0, accessorSpecifiers() + signature() + ";");
  Into.add(0, accessorSpecifiers() + signature());
  if (!IsDefinition) {
    Into.append((Syntax.Whole.Last->is(";") ||
                         Syntax.Declarator.Last != Syntax.Whole.Last
                     ? ";"
                     : "") +
                Comment);
    if (StaysEager)
      Into.add(0, "static const bool " + Plan.FreshName + "_at_load;");
    return;
  }
  if (Out.Style.BraceOnOwnLine)
    Into.add(0, "{");
  else
    Into.append(" {");
  std::string Name = pickName({"instance", "object", "value"});
  if (NeedsStreams) {
    Out.include("iostream", Syntax.Whole.First);
    Into.add(1,
             "static const std::ios_base::Init " + pickName({"streams"}) + ";");
  }
  writeObject(Into, 1, Name, Comment);
  // The member of a template is only instantiated if something uses it.
  if (StaysEager && has(Trait::Templated))
    Into.add(1, "(void)&" + Plan.FreshName + "_at_load;");
  Into.add(1, "return " + Name + ";").add(0, "}");
  if (StaysEager)
    writeEagerCall(Into);
}

void AccessorText::writeEagerCall(Lines &Into) const {
  bool IsMember = InClass || has(Trait::NotPublic) || has(Trait::Templated);
  std::string Call = Out.copy(
      {IsMember ? Syntax.Name.First : Syntax.Qualifier, Syntax.Name.Last});
  Call = (Plan.HasMacroNamesake ? "(" + Call + ")" : Call) + "()";
  std::string Name = Plan.FreshName + "_at_load";
  Into.addComment(0, "Its initializer must still run at load.");
  if (!IsMember && Plan.Subject->Standard >= 2011) {
    Into.add(0, unusedAttribute() +
                    declare("static auto", "&", Name + " = " + Call + ";"));
    return;
  }
  std::string Head = "static inline const bool ";
  if (!IsMember) {
    Head = unusedAttribute() + "static const bool ";
  } else if (!InClass) {
    const Token *First = Syntax.Whole.First;
    if (First->Prev->is(">"))
      Into.add(0, Out.copy({statementStart(First), First->Prev}));
    Head = (Syntax.says("inline") ? "inline const bool " : "const bool ") +
           Out.copy({Syntax.Qualifier, Syntax.Name.First->Prev});
  }
  Into.add(0, Head + Name + " = ((void)" + Call + ", true);");
}

} // namespace firstuse::accessor
