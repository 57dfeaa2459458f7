//===- HtmlGraph.cpp - A picture of one finding ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each edge of a path is an arrow, and its target a box. A finding without
// edges is drawn as a list of its places.
//
//===----------------------------------------------------------------------===//

#include "refactor/report/Html.h"
#include "refactor/report/Report.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace firstuse {
namespace {

struct Node {
  std::string Label;
  /// What leads here, and where that is written.
  std::string Verb, Place;
};

// In pixels, for the font that report.css sets.
constexpr size_t LetterWidth = 8, BoxHeight = 28, RowHeight = 62, Margin = 12;
constexpr size_t LongestLabel = 56;

} // namespace

/// Long names keep their end, which tells the most.
static std::string shorten(StringRef Text) {
  if (Text.size() <= LongestLabel)
    return Text.str();
  return "..." +
         Text.take_back(LongestLabel - 3)
             .drop_while([](char Byte) { return (Byte & 0xC0) == 0x80; })
             .str();
}

static std::vector<Node> findChain(const Diagnostic &Found) {
  std::vector<Node> Chain = {{Found.Root.empty() ? Found.Subject : Found.Root}};
  for (const Remark &Each : Found.Path)
    if (Each.Edge)
      Chain.push_back(
          {Each.Edge->Target, Each.Edge->phrase(""), fileAndLine(Each.Where)});
  return Chain;
}

static std::vector<Node> findPlaces(const Diagnostic &Found) {
  std::vector<Node> Places = {{Found.Subject}};
  for (const Remark &Each : Found.Path)
    Places.push_back({fileAndLine(Each.Where), Each.Message});
  return Places;
}

static size_t widthOf(const Node &Box) {
  return LetterWidth * shorten(Box.Label).size() + 2 * Margin;
}

static void printBox(const Node &Box, size_t Left, size_t Top, StringRef Style,
                     raw_ostream &OS) {
  OS << formatv("<g class=\"{0}\"><title>{1}</title><rect x=\"{2}\" y=\"{3}\" "
                "width=\"{4}\" height=\"{5}\" rx=\"6\"/><text x=\"{6}\" "
                "y=\"{7}\">{8}</text></g>\n",
                Style, asHtml(Box.Label), Left, Top, widthOf(Box), BoxHeight,
                Left + Margin, Top + 19, asHtml(shorten(Box.Label)));
}

void printGraph(const Diagnostic &Found, raw_ostream &OS) {
  std::vector<Node> Nodes = findChain(Found);
  bool IsChain = Nodes.size() > 1;
  if (!IsChain)
    Nodes = findPlaces(Found);
  if (Nodes.size() < 2)
    return;
  constexpr size_t Stem = 22;
  size_t Indent = IsChain ? 1 : 2 * Stem, Width = 0;
  for (const Node &Each : Nodes)
    Width =
        std::max({Width, Indent + widthOf(Each) + 1,
                  2 * Stem + LetterWidth * (shorten(Each.Verb).size() +
                                            shorten(Each.Place).size() + 1)});
  OS << formatv("<svg role=\"img\" aria-label=\"{0}\" width=\"{1}\" "
                "viewBox=\"0 0 {1} {2}\">\n",
                IsChain ? "The way to the fault" : "The places of the fault",
                Width, (Nodes.size() - 1) * RowHeight + BoxHeight + 2);
  printBox(Nodes.front(), 1, 1, IsChain ? "start" : "fault", OS);
  for (size_t I = 1; I < Nodes.size(); ++I) {
    size_t Top = 1 + I * RowHeight;
    if (IsChain)
      OS << formatv("<path d=\"M{0} {1}V{2}m-5 -7l5 7l5 -7\"/>", Stem,
                    Top - RowHeight + BoxHeight, Top - 1);
    else
      OS << formatv("<path d=\"M{0} {1}V{2}H{3}\"/>", Stem, 1 + BoxHeight,
                    Top + BoxHeight / 2, Indent);
    OS << formatv("<text class=\"verb\" x=\"{0}\" y=\"{1}\">{2} "
                  "<tspan>{3}</tspan></text>\n",
                  IsChain ? Stem + Margin : Indent, Top - (IsChain ? 13 : 7),
                  asHtml(shorten(Nodes[I].Verb)),
                  asHtml(shorten(Nodes[I].Place)));
    bool IsFault = IsChain && I + 1 == Nodes.size();
    printBox(Nodes[I], Indent, Top, IsFault ? "fault" : "step", OS);
  }
  OS << "</svg>\n";
}

} // namespace firstuse
