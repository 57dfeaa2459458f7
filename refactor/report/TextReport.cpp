//===- TextReport.cpp - Findings as compiler diagnostics ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/Files.h"
#include "refactor/report/Report.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Locale.h"
#include <map>

using namespace llvm;

namespace firstuse {

static void printSourceLine(const Position &Place, raw_ostream &OS) {
  constexpr size_t LongestShown = 400;
  if (Place.Text.empty() || Place.Text.size() > LongestShown)
    return;
  std::string Before = printable(Place.Text.substr(0, Place.Column - 1));
  int Width = sys::locale::columnWidth(Before);
  OS << format_decimal(Place.Line, 5) << " | " << printable(Place.Text)
     << "\n      | ";
  OS.indent(Width < 0 ? Before.size() : Width);
  OS.changeColor(raw_ostream::GREEN, /*Bold=*/true) << '^';
  OS.resetColor() << '\n';
}

static void printLine(const Position &Place, bool IsNote, const Twine &Message,
                      raw_ostream &OS) {
  OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << printable(fileAndLine(Place));
  if (Place.Line)
    OS << ':' << Place.Column;
  OS << ": ";
  OS.changeColor(IsNote ? raw_ostream::CYAN : raw_ostream::MAGENTA,
                 /*Bold=*/true)
      << (IsNote ? "note: " : "warning: ");
  OS.resetColor();
  if (!IsNote)
    OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
  OS << printable(Message.str());
  OS.resetColor() << '\n';
  if (OS.colors_enabled())
    printSourceLine(Place, OS);
}

void printText(const Report &Outcome, raw_ostream &OS) {
  // By reason and by the code that is in the way, the first finding refused.
  std::map<std::tuple<StringRef, std::string, unsigned, unsigned>,
           const Diagnostic *>
      Causes;
  for (const Diagnostic &Found : Outcome.Findings) {
    printLine(Found.Where, /*IsNote=*/false,
              Found.Message + " [" + Found.Check + "]", OS);
    std::vector<Remark> Notes = Found.notes();
    if (const auto &Why = Found.NotFixed) {
      Position Cause = Why->IsOfFile ? Position{Why->Where.Path} : Why->Where;
      const Diagnostic *First =
          Causes
              .try_emplace({Why->Reason, Cause.Path, Cause.Line, Cause.Column},
                           &Found)
              .first->second;
      if (First != &Found)
        Notes.back() = {Found.Where, "not fixed: for the same reason as '" +
                                         First->Subject + "' at " +
                                         fileAndLine(First->Where)};
    }
    for (const Remark &Step : Notes)
      printLine(Step.Where, /*IsNote=*/true, Step.Message, OS);
  }
}

} // namespace firstuse
