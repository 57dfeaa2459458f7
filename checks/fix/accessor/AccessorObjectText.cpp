//===- AccessorObjectText.cpp - The text of the object in an accessor -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/AccessorText.h"
#include "checks/fix/text/Format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace firstuse::accessor {

using Place = Specifier::Place;

/// Copies the bytes from \p Begin to the end of the declarator. Only the
/// indentation of their later lines changes, unless they are many.
void AccessorText::appendInitializer(Lines &Into, unsigned Begin,
                                     unsigned Level) const {
  const SourceFile &File = Out.File;
  const Token *Last = Syntax.Declarator.Last;
  unsigned End = Last->End;
  if (Last->Next->is(",", ";") &&
      !File.text().slice(End, Last->Next->Offset).trim().empty())
    End = Last->Next->Offset;

  // Lines that are aligned with a bracket stay so. Others move by whole levels.
  unsigned Column = Begin - File.lineStart(Begin);
  bool Hangs = llvm::all_of(File.tokensIn(Begin, End), [&](const Token &Next) {
    return !Next.StartsLine || *Next.Hash ||
           Next.Offset - File.lineStart(Next.Offset) >= Column;
  });
  EditBuffer::Shift Moved;
  if (File.text().slice(Begin, End).count('\n') >= LargeInitializer) {
    Into.append(Out.copy(Begin, End, Moved));
    return;
  }
  if (Hangs && Column > Into.Margin.size() + 8 && !*Last->Hash) {
    Moved.Add.assign(Out.Style.Indent == "\t" ? Level : 0, '\t');
    Column += Moved.Add.size();
    Moved.Add.append(std::max(Into.column(), Column) - Column, ' ');
    Moved.Remove = Column - std::min(Into.column(), Column);
  } else {
    Moved.Add = Into.Margin;
    for (; Level > 0; --Level)
      Moved.Add += Out.Style.Indent;
    size_t Old = File.indentAt(Syntax.Whole.First->Offset).size();
    Moved.Remove = Old - std::min(Old, Moved.Add.size());
    Moved.Add.erase(0, Old);
  }
  Into.append(Out.copy(Begin, End, Moved));
}

std::string AccessorText::objectType() const {
  if (!TypeIsHidden)
    return type();
  if (has(Trait::LacksTypeTraits))
    Out.include("type_traits", Syntax.Whole.First);
  std::string Result = "<decltype(" + Out.copy(Syntax.Name) + "())>";
  if (Plan.Subject->Standard >= 2014)
    return "std::remove_reference_t" + Result;
  return "typename std::remove_reference" + Result + "::type";
}

/// The bracket that opens the initializer, if "new T" can go just before it.
const Token *AccessorText::argumentsForNew() const {
  const Token *First = Syntax.Initializer.First;
  if (!First->is("="))
    return First;
  const Token *At = First->Next;
  if (!Out.File.text().slice(First->End, At->Offset).trim().empty())
    return nullptr;
  // "T x = T(...)" need not name the type a third time.
  if (!At->is("{"))
    for (StringRef Word : Syntax.typeTokens()) {
      if (At->Text == Word)
        At = At->Next;
      else if (Word != "const")
        return nullptr;
    }
  return At->is("(", "{") && At->Partner == Syntax.Initializer.Last ? At
                                                                    : nullptr;
}

std::string AccessorText::typeForNew() const {
  if (has(Trait::Deduced) && NeedsOwnStorage)
    return Plan.Subject->DeducedType;
  if (TypeIsHidden || Syntax.Whole.First->is("decltype"))
    return objectType();
  return StringRef(specifiers([](const Specifier &Next) {
           return Next.Destination == Place::Type &&
                  !Next.Tokens.First->is("const");
         }))
      .rtrim()
      .str();
}

void AccessorText::writeNeverDestroyed(Lines &Into, unsigned Level,
                                       StringRef Name) const {
  const Token *Arguments =
      Syntax.Initializer && !has(Trait::Array) ? argumentsForNew() : nullptr;
  bool HasDirective =
      llvm::any_of(Syntax.Initializer.tokens(), [&](const Token &Next) {
        return Next.Hash != Syntax.Name.First->Hash;
      });
  // What "new" cannot build goes into a struct, whose member is initialized by
  // the same rules as a variable.
  bool NeedsHolder = has(Trait::Array) ||
                     (Syntax.Initializer && !Arguments &&
                      (HasDirective || (has(Trait::NeedsCopyInitialization) &&
                                        !has(Trait::Deduced))));
  // In a function of the user's, a plain name might be in use further down.
  bool InOwnFunction = !has(Trait::Local) && !Plan.Getter;

  Into.addComment(
      Level, Plan.SparesRuntime
                 ? "Never destroyed: its runtime may be gone at exit."
                 : "Never destroyed: code that runs at exit may still use it.");
  std::string Created = typeForNew();
  if (NeedsHolder) {
    Created = InOwnFunction ? pickName({"Holder", "Wrapper"})
                            : Plan.FreshClassName + "Holder";
    std::string Member = has(Trait::Deduced)
                             ? Plan.Subject->DeducedType + " held"
                             : declare(objectType(), Out.copy(Syntax.Prefix),
                                       "held" + suffix(/*NeedsBound=*/true));
    Into.add(Level, "struct " + Created + " { " + Member + "; };");
  }
  // Placement new into a buffer would repeat a long type three times.
  if (NeedsOwnStorage && !NeedsHolder && InOwnFunction && Created.size() > 24 &&
      Plan.Subject->Standard >= 2011) {
    std::string Alias = pickName({"Object", "Wrapper"});
    if (Alias != Name) {
      Into.add(Level, "using " + Alias + " = " + Created + ";");
      Created = Alias;
    }
  }
  std::string Duration =
      has(Trait::ThreadLocal) ? "static thread_local " : "static ";
  std::string New = "new ";
  if (NeedsOwnStorage) {
    std::string Storage = InOwnFunction ? pickName({"storage", "memory"})
                                        : Plan.FreshName + "_storage";
    std::string Alignment = "alignas(" + Created + ") ";
    for (const Specifier &Next :
         llvm::concat<const Specifier>(Syntax.Specifiers, Syntax.Attributes))
      if (Next.Destination == Place::Object && Next.Words.size() > 1)
        Alignment += Out.copy(Next.Tokens) + " ";
    bool HasAlignas = Plan.Subject->Standard >= 2011;
    std::string Bytes = "[sizeof(" + Created + ")];";
    Into.add(Level,
             HasAlignas
                 ? Alignment + Duration + "unsigned char " + Storage + Bytes
                 : "static union { char bytes" + Bytes +
                       " long double aligned; } " + Storage + ";");
    New = "::new (" + Storage + (HasAlignas ? ") " : ".bytes) ");
    if (has(Trait::LacksPlacementNew))
      Out.include("new", Syntax.Whole.First);
  }

  // Avoid repeating a long type on one line.
  std::string Type = objectType();
  if (Plan.Subject->Standard >= 2011 &&
      (has(Trait::Array) || has(Trait::Deduced) ||
       (!NeedsHolder && Type.size() > 24)))
    Type = has(Trait::Const) ? "const auto" : "auto";
  Into.add(Level, (has(Trait::Local) && MayBeUnused ? unusedAttribute() : "") +
                      Duration + declare(Type, "&", Name) +
                      (NeedsHolder ? " = (" : " = *") + New + Created);
  if (!Syntax.Initializer) {
    Into.append("()");
  } else if (Arguments) {
    Into.append(Arguments->isName() ? " " : "");
    appendInitializer(Into, Arguments->Offset, Level);
  } else {
    const Token *First = Syntax.Initializer.First;
    StringRef Text = Out.File.text();
    Into.append(NeedsHolder ? "{" : "(");
    appendInitializer(Into,
                      First->is("=") ? Text.find_first_not_of(" \t", First->End)
                                     : First->Offset,
                      Level);
    Into.append(NeedsHolder ? "}" : ")");
  }
  if (NeedsHolder)
    Into.append(")->held");
}

void AccessorText::writeObject(Lines &Into, unsigned Level, StringRef Name,
                               StringRef Comment) const {
  if (NeverDestroyed) {
    writeNeverDestroyed(Into, Level, Name);
    Into.append(";" + Comment);
    return;
  }
  auto IsStorage = [](const Specifier &Next) { return Next.Words.size() == 1; };
  std::string Line = specifiers([&](const Specifier &Next) {
    return Next.Destination == Place::Object && !IsStorage(Next);
  });
  Line += "static ";
  Line += specifiers([&](const Specifier &Next) {
    return Next.Destination == Place::Object && IsStorage(Next);
  });
  // Another declaration may have given the bound.
  Line += declare(objectType(), Out.copy(Syntax.Prefix),
                  Name + suffix(/*NeedsBound=*/!ReturnsAuto && !Plan.Getter));
  for (const Specifier &Next : Syntax.Attributes)
    if (Next.Destination == Place::Object)
      Line += " " + Out.copy(Next.Tokens);
  if (Span Keyword = Syntax.OptionalKeyword)
    Into.append(Out.Style.Newline +
                Out.copy(Keyword.First->Offset,
                         Out.File.lineEnd(Keyword.Last->End), {}));
  Into.add(Level, Line);

  const Token *First = Syntax.Initializer.First;
  unsigned Begin = (First ? First->Prev : Syntax.Declarator.Last)->End;
  // Drop the spaces that aligned the '=' with those on neighbouring lines.
  if (First && First->is("=") &&
      Out.File.text().slice(Begin, First->Offset).trim(" \t").empty()) {
    Into.append(" ");
    Begin = First->Offset;
    unsigned Length = Syntax.Initializer.Last->End - Begin;
    if (Syntax.Initializer.Last->End <= Out.File.lineEnd(Begin) &&
        Into.column() + Length >= Out.Style.Width &&
        Out.File.text().slice(First->End, First->Next->Offset).trim().empty()) {
      Into.append("=");
      Into.add(Level + 2, "");
      Begin = First->Next->Offset;
    } else if (!llvm::isSpace(Out.File.text()[First->End])) {
      Into.append("= ");
      Begin = First->End;
    }
  }
  appendInitializer(Into, Begin, Level);
  Into.append(";" + Comment);
}

} // namespace firstuse::accessor
