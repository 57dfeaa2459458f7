//===- Writer.cpp - The edits of a set of rewrites ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/accessor/AccessorText.h"
#include "checks/fix/accessor/LoopBindings.h"
#include "checks/fix/text/Syntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace firstuse::accessor {
namespace {

class Writer {
public:
  std::vector<Edit> write(llvm::ArrayRef<const Rewrite *> Rewrites);

private:
  /// The declarators of one statement that change, by position.
  using Declarators = std::map<unsigned, AccessorText>;

  EditBuffer &bufferOf(const Token *Inside) {
    return Buffers.try_emplace(Inside->File->path(), *Inside->File)
        .first->second;
  }
  void writeCall(const Rewrite &Plan, const Call &Made);
  void writeStatement(Declarators &Changed);
  void writeGetter(const AccessorText &Piece);
  void giveOwnLines(Span Whole, const std::string &Margin);
  void setApart(Span Whole, unsigned End);

  std::map<std::string, EditBuffer> Buffers;
  TokenChanges Changes;
  std::set<const Token *> Called;
  /// The last tokens of the statements that become function definitions.
  std::set<const Token *> Bodies;
};

} // namespace

void Writer::writeCall(const Rewrite &Plan, const Call &Made) {
  if (Made.Placeholder) {
    Changes[Made.Placeholder].Text =
        Plan.has(Trait::Const) ? "const auto" : "auto";
    for (const Token &Next :
         Span{Made.Placeholder->Next, Made.Placeholder->Next->Partner}.tokens())
      Changes[&Next].Text = "";
  }
  if (Called.insert(Made.Name.Last).second) {
    if (Made.Guard)
      Changes[Made.Guard].Before += "(";
    Changes[Made.Name.Last].After.insert(0, Made.Guard ? ")()" : "()");
  }
  if (!Made.Decltype || !Called.insert(Made.Decltype).second)
    return;
  const Token *Close = Made.Decltype->Next->Partner;
  bool HasAliases = Plan.Subject->Standard >= 2014;
  if (!HasAliases && Made.IsDependent && !Made.Decltype->Prev->is("typename") &&
      !Close->Next->is("::"))
    Changes[Made.Decltype].Before += "typename ";
  Changes[Made.Decltype].Before +=
      HasAliases ? "std::remove_reference_t<" : "std::remove_reference<";
  Changes[Close].After += HasAliases ? ">" : ">::type";
  if (Plan.has(Trait::LacksTypeTraits))
    bufferOf(Close).include("type_traits", Made.Decltype);
}

/// The comment that ends the line after \p Last, with the space before it.
static StringRef trailingComment(const Token *Last) {
  StringRef Rest =
      Last->File->text().slice(Last->End, Last->File->lineEnd(Last->End));
  StringRef Comment = Rest.trim();
  bool IsWhole =
      Comment.starts_with("//") ||
      (Comment.starts_with("/*") && Comment.find("*/") == Comment.size() - 2);
  return IsWhole && !Comment.ends_with("\\") && !*Last->Hash ? Rest : "";
}

/// Adds the comments between two offsets, each line as a line.
static void addComments(Lines &Into, unsigned Level, const SourceFile &File,
                        unsigned Begin, unsigned End) {
  for (StringRef Line : llvm::split(File.text().slice(Begin, End), '\n'))
    if (Line = Line.trim(); !Line.empty() && Line != "\\")
      Into.add(Level, (Line.starts_with("*") ? " " : "") + Line);
}

static StringRef lineBefore(const SourceFile &File, unsigned LineStart) {
  return LineStart <= File.lineStart(0)
             ? ""
             : File.text()
                   .slice(File.lineStart(LineStart - 1), LineStart)
                   .trim();
}

static unsigned nextLine(const SourceFile &File, unsigned Offset) {
  return std::min(File.text().find('\n', Offset), File.text().size() - 1) + 1;
}

static StringRef lineAt(const SourceFile &File, unsigned LineStart) {
  return File.text().slice(LineStart, File.lineEnd(LineStart)).trim();
}

static const Token *withTemplateHeader(Span Whole) {
  return Whole.First->Prev->is(">") ? statementStart(Whole.First) : Whole.First;
}

/// Moves what shares a line with the statement to other lines.
void Writer::giveOwnLines(Span Whole, const std::string &Margin) {
  EditBuffer &Out = bufferOf(Whole.First);
  const SourceFile &File = Out.File;
  if (*Whole.First->Hash)
    return;
  const Token *First = withTemplateHeader(Whole), *Open = First->Parent;
  std::set<const Token *> Breaks{First, Whole.Last->Next};
  if (Open->is("{") && Open->Offset >= File.lineStart(First->Offset))
    Breaks.insert({Open->Next, Open->Partner});
  for (const Token *Next : Breaks)
    if (*Next && !Next->StartsLine && Next->Prev->is("{", "}", ";") &&
        File.text().slice(Next->Prev->End, Next->Offset).trim().empty())
      Out.replace(Next->Prev->End, Next->Offset,
                  Out.Style.Newline +
                      (Next->is("}")
                           ? File.indentAt(Next->Partner->Offset).str()
                           : Margin));
}

/// Puts empty lines around what has become a function.
void Writer::setApart(Span Whole, unsigned End) {
  EditBuffer &Out = bufferOf(Whole.First);
  const SourceFile &File = Out.File;
  if (*Whole.First->Hash)
    return;
  const Token *First = withTemplateHeader(Whole);
  unsigned Top = commentStart(First);
  if (First->StartsLine && First != File.tokens().begin() &&
      !lineBefore(File, Top).empty()) {
    const Token *Before = First - 1;
    if (*Before->Hash ? Before->Hash->Next->is("include", "define")
                      : Before->is(";", "}") && !Bodies.count(Before))
      Out.replace(Top, Top, Out.Style.Newline);
  }
  unsigned Below = nextLine(File, End);
  StringRef Line = lineAt(File, Below);
  if (Whole.Last->Next->StartsLine && !Line.empty() && !Line.starts_with("}") &&
      !(Line.consume_front("#") && Line.ltrim().starts_with("e")))
    Out.replace(Below, Below, Out.Style.Newline);
}

void Writer::writeGetter(const AccessorText &Piece) {
  const Span Whole = Piece.Syntax.Whole;
  EditBuffer &Out = bufferOf(Whole.First);
  const SourceFile &File = Out.File;
  unsigned Top = commentStart(Whole.First),
           Bottom = nextLine(File, Whole.Last->End);
  if (Piece.IsDefinition) {
    const Token *Open = Piece.Plan.Getter, *Return = Open->Next;
    Lines Body(Out, statementStart(Open));
    Body.add(0, "{");
    addComments(Body, 1, File, Top, Whole.First->Offset);
    Piece.writeObject(Body, 1, Piece.Plan.Subject->Name,
                      trailingComment(Whole.Last));
    Body.add(1, File.text().slice(Return->Offset, Open->Partner->Prev->End))
        .add(0, "}");
    Out.replace(Open->Offset, Open->Partner->End, Body.Text);
  }
  if (lineBefore(File, Top).empty() && lineAt(File, Bottom).empty())
    Bottom = nextLine(File, Bottom);
  Out.replace(Top, Bottom, "");
}

/// For `struct S {...} x;`, declares S in a statement of its own. Returns its
/// name.
static std::string hoistClass(const AccessorText &Piece, EditBuffer &Out,
                              Lines &Into) {
  const Statement &Syntax = Piece.Syntax;
  std::string Text = Out.copy(Syntax.Class);
  if (Syntax.ClassName) {
    Into.add(0, Text + ";");
    return Syntax.ClassName->Text.str();
  }
  // With a name it has linkage, and could clash with a class of another file.
  bool Hides = Piece.has(Trait::Internal) && !Piece.InClass &&
               !Piece.InFunction && !Piece.has(Trait::InUnnamedNamespace);
  const Token *Open = Syntax.Class.First->Next;
  while (!Open->is("{", ":"))
    Open = Open->skip();
  std::string Name =
      Piece.Plan.FreshClassName + (Piece.has(Trait::Array) ? "Entry" : "Data");
  Text.insert(Open->Prev->End - Syntax.Class.First->Offset, " " + Name);
  if (Hides)
    Into.add(0, "namespace {");
  Into.add(0, Text + ";");
  if (Hides)
    Into.add(0, "} // namespace");
  return Name;
}

void Writer::writeStatement(Declarators &Changed) {
  AccessorText &Leader = Changed.begin()->second;
  if (Leader.Plan.Getter)
    return writeGetter(Leader);
  const Statement &Syntax = Leader.Syntax;
  EditBuffer &Out = bufferOf(Syntax.Whole.First);
  Lines Text(Out, Syntax.Whole.First);
  bool HasBodies = Leader.IsDefinition && !Leader.has(Trait::Local);
  for (const Specifier &Next : Syntax.Specifiers)
    addComments(Text, 0, Out.File, Next.Tokens.Last->End,
                Next.Tokens.Last->Next->Offset);
  bool IsFirst = !Syntax.Class;
  auto Separate = [&] {
    if (!std::exchange(IsFirst, false) && HasBodies)
      Text.addBlank();
  };
  std::string ClassName = Syntax.Class ? hoistClass(Leader, Out, Text) : "";
  for (auto &[Offset, Piece] : Changed)
    Piece.ClassName = ClassName;

  // The declarators that stay, up to the given one, get a statement of theirs.
  const Token *Next = Syntax.Declarators.First;
  auto Start = [&] {
    Separate();
    if (Next->Prev->is(","))
      addComments(Text, 0, Out.File,
                  Next->Prev->End + trailingComment(Next->Prev).size(),
                  Next->Offset);
  };
  auto Keep = [&](const Token *Last, const llvm::Twine &Ending) {
    Start();
    Text.add(0, Leader.specifiers([](const Specifier &) { return true; }) +
                    Out.copy({Next, Last}) + Ending);
  };
  unsigned End = Syntax.Whole.Last->End;
  for (const auto &[Offset, Piece] : Changed) {
    Span Own = Piece.Syntax.Declarator;
    if (Own.First != Next)
      Keep(Own.First->Prev->Prev, ";" + trailingComment(Own.First->Prev));
    Next = Own.First;
    Start();
    bool IsLast = Own.Last == Syntax.Declarators.Last;
    StringRef Comment =
        trailingComment(IsLast ? Syntax.Whole.Last : Own.Last->Next);
    // A comment of the form "///<" documents the name, and stays outside.
    if (IsLast && Comment.ltrim().substr(3).starts_with("<"))
      Comment = "";
    End += IsLast ? Comment.size() : 0;
    if (Piece.has(Trait::Local))
      Piece.writeObject(Text, 0, Out.copy(Piece.Syntax.Name), Comment);
    else
      Piece.writeAccessor(Text, Comment);
    Next = IsLast ? nullptr : Own.Last->Next->Next;
  }
  if (Next)
    Keep(Syntax.Declarators.Last, Syntax.Whole.Last->is(";") ? ";" : "");
  if (Syntax.OptionalKeyword)
    Out.replace(Syntax.OptionalKeyword.First->Offset, End,
                Text.Margin + Text.Text);
  else
    Out.replace(Syntax.Whole.First->Offset, End, Text.Text);
  if (Leader.IsDefinition)
    giveOwnLines(Syntax.Whole, Text.Margin);
  if (HasBodies)
    setApart(Syntax.Whole, End);
}

std::vector<Edit> Writer::write(llvm::ArrayRef<const Rewrite *> Rewrites) {
  Called = bindReferences(Rewrites, Changes,
                          [&](const Token *Inside) -> const FileStyle & {
                            return bufferOf(Inside).Style;
                          });
  std::map<const Token *, Declarators> Statements;
  for (const Rewrite *Plan : Rewrites) {
    for (const Call &Made : Plan->Calls)
      writeCall(*Plan, Made);
    for (const Part &Piece : Plan->Parts) {
      const Token *Name = Piece.Syntax.Name.First;
      Statements[Piece.Syntax.Whole.First]
          .try_emplace(Name->Offset, *Plan, Piece, bufferOf(Name))
          .first->second.merge(*Plan, Piece);
      if (Piece.IsDefinition && !Plan->Getter)
        Bodies.insert(Piece.Syntax.Whole.Last);
    }
  }
  for (const auto &[Changed, Change] : Changes) {
    StringRef Old = Changed->File->text().slice(Changed->Offset, Changed->End);
    bufferOf(Changed).replace(Changed->Offset, Changed->End,
                              Change.Before + Change.Text.value_or(Old.str()) +
                                  Change.After);
  }

  // A statement within another ends first, and must be written first.
  std::vector<Declarators *> Order;
  Order.reserve(Statements.size());
  for (auto &[First, Changed] : Statements)
    Order.push_back(&Changed);
  llvm::sort(Order, [](const Declarators *A, const Declarators *B) {
    return A->begin()->second.Syntax.Whole.Last->location() <
           B->begin()->second.Syntax.Whole.Last->location();
  });
  for (Declarators *Changed : Order)
    writeStatement(*Changed);

  std::vector<Edit> Edits;
  for (auto &[Path, Out] : Buffers)
    llvm::append_range(Edits, Out.takeEdits());
  return Edits;
}

std::vector<Edit> writeRewrites(llvm::ArrayRef<const Rewrite *> Rewrites) {
  return Writer().write(Rewrites);
}

} // namespace firstuse::accessor
