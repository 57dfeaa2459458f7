//===- AngleList.cpp - Template parameters and arguments ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/local/AngleList.h"
#include "checks/fix/text/Syntax.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace firstuse {

AngleList angleListOf(const TemplateParameterList &Parameters) {
  AngleList List{Parameters.getLAngleLoc(), Parameters.getRAngleLoc(), {}};
  for (const NamedDecl *Parameter : Parameters)
    if (!Parameter->isImplicit())
      List.Items.push_back(Parameter->getBeginLoc());
  return List;
}

ListItems splitList(ParsedText &Text, const AngleList &List) {
  const accessor::Token *Open = Text.token(List.Open);
  const accessor::Token *End = Text.token(List.Close);
  if (!Open->is("<") || !End->is(">") || Open->File != End->File ||
      std::any_of(Open, std::max(Open, End),
                  [](const accessor::Token &Next) { return bool(*Next.Hash); }))
    return {};
  ListItems Items(List.Items.size());
  for (unsigned I = Items.size(); I-- > 0;) {
    const accessor::Token *Begin = Text.token(List.Items[I]);
    // The range of a type leaves out its qualifiers.
    while (Begin->Prev->is("const", "volatile"))
      Begin = Begin->Prev;
    if (Begin->File != Open->File || Begin <= Open || Begin >= End ||
        (I == 0 ? Begin->Prev != Open : !Begin->Prev->is(",")))
      return {};
    Items[I] = {Begin, End};
    End = Begin->Prev;
  }
  return Items;
}

ListItems splitArguments(const accessor::Token *Name) {
  const accessor::Token *Open = Name->Next;
  const accessor::Token *Close =
      Open->is("<") ? accessor::matchAngle(Open) : nullptr;
  if (!Close || !*Close || Open->Next == Close)
    return {};
  ListItems Items;
  const accessor::Token *Begin = Open->Next;
  for (const accessor::Token *At = Begin; *At && At < Close; At = At->skip())
    if (At->is("<") && *accessor::matchAngle(At)) {
      At = accessor::matchAngle(At);
    } else if (At->is(",")) {
      Items.emplace_back(Begin, At);
      Begin = At->Next;
    }
  Items.emplace_back(Begin, Close);
  return Items;
}

std::vector<Edit> cutItems(const ListItems &Items,
                           const std::set<unsigned> &Indexes) {
  std::vector<Edit> Edits;
  // An item goes with the comma before it, unless nothing stays before it.
  unsigned Leading = 0;
  for (unsigned I : Indexes) {
    const accessor::Token &First = Items[I].front();
    bool IsLeading = I == Leading;
    Leading += IsLeading;
    unsigned Begin = IsLeading ? First.Offset : First.Prev->Offset;
    unsigned End =
        IsLeading ? Items[I + 1].front().Offset : Items[I].back().End;
    Edits.push_back({First.File->path(), Begin, End - Begin, ""});
  }
  return Edits;
}

} // namespace firstuse
