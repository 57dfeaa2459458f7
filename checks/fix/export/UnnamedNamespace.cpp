//===- UnnamedNamespace.cpp - Leaving an unnamed namespace ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/export/Outliner.h"
#include "checks/fix/text/Obstacle.h"
#include "checks/fix/text/Syntax.h"

using namespace firstuse::accessor;
using llvm::StringRef;

namespace firstuse::exporter {

/// Takes the definition of a type out of its unnamed namespace.
std::optional<Refusal> Outliner::giveLinkage(const Location &Type) {
  const Token *Name = locate(Type);
  const Token *Body = Name;
  while (Body && *Body && !Body->is("{", ";"))
    Body = Body->skip();
  std::optional<Surroundings> Around;
  if (Name && Body->Partner && Body->Partner->Next->is(";"))
    Around = surroundingsOf(Name);
  if (!Around || !Around->Unnamed)
    return refuse(Obstacle::UnusualDeclaration, Type);
  auto Clashes = [&](const Token *Other) {
    // A file without the header means something else by the name.
    const std::string &Path = Other->File->path();
    if (Path != Type.File && !Sources.includes(Path, Type.File))
      return !Other->Prev->is(".", "->");
    return !(Other->location() == Type) && Other->Next->is("{", ":", "final") &&
           statementHas(Other, {"class", "struct", "union", "enum"}) &&
           !statementHas(Other, {":"});
  };
  for (const Token *Other : Sources.occurrences(Name->Text))
    if (Clashes(Other))
      return refuse(Obstacle::TypeClash, Other->location(), Name->Text);
  Leaving[Around->Unnamed][declarationStart(Name, Sources)] =
      Body->Partner->Next;
  return std::nullopt;
}

static unsigned nextLine(const Token *Last) {
  StringRef Text = Last->File->text();
  return std::min(Text.find('\n', Last->End), Text.size() - 1) + 1;
}

/// With the rest of its last line, if that is at most a comment.
void Outliner::removeLines(Span Tokens) {
  EditBuffer &Out = bufferOf(Tokens.First);
  const Token *After = Tokens.Last + 1;
  if (!Tokens.First->StartsLine ||
      (After != Out.File.tokens().end() && !After->StartsLine) ||
      Out.File.text()
              .slice(Tokens.Last->End, nextLine(Tokens.Last))
              .count("/*") > Out.File.text()
                                 .slice(Tokens.Last->End, nextLine(Tokens.Last))
                                 .count("*/"))
    return Out.replace(Tokens.First->Offset, Tokens.Last->End, "");
  unsigned Begin = Out.File.lineStart(Tokens.First->Offset),
           End = nextLine(Tokens.Last);
  const std::string &Newline = Out.Style.Newline;
  StringRef Rest = Out.File.text().substr(End);
  if (Out.File.text().take_front(Begin).ends_with(Newline + Newline) &&
      Rest.starts_with(Newline))
    End += Newline.size();
  Out.replace(Begin, End, "");
}

/// Ends the namespace before each run of declarations that leave it, and opens
/// it again after, unless that would make an empty one.
void Outliner::leaveUnnamedNamespace(
    const Token *Brace, const std::map<const Token *, const Token *> &Leavers) {
  EditBuffer &Out = bufferOf(Brace);
  const std::string &Newline = Out.Style.Newline;
  auto Insert = [&](const Token *Before, const Token *After, StringRef Line) {
    unsigned At = After->StartsLine ? nextLine(Before) : After->Offset;
    if (Line.ends_with("{") && Out.File.text().substr(At).starts_with(Newline))
      At += Newline.size();
    Out.replace(At, At, Line.str() + Newline);
  };
  const Token *Previous = nullptr;
  for (auto [First, Last] : Leavers) {
    if (First->Prev == Brace)
      removeLines({Brace->Prev, Brace});
    else if (First->Prev != Previous)
      Insert(First->Prev, First, "} // namespace");
    Previous = Last->Next->is(";") ? Last->Next : Last;
    if (Previous->Next == Brace->Partner)
      removeLines({Brace->Partner, Brace->Partner});
    else if (!Leavers.count(Previous->Next))
      Insert(Previous, Previous->Next, "namespace {");
  }
}

} // namespace firstuse::exporter
