//===- TextReport.cpp - Findings as compiler diagnostics ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/Files.h"
#include "refactor/report/Groups.h"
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

static void printLine(const Position &Place, StringRef Kind,
                      const Twine &Message, raw_ostream &OS) {
  bool IsNote = Kind == "note";
  OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << printable(fileAndLine(Place));
  if (Place.Line)
    OS << ':' << Place.Column;
  OS << ": ";
  OS.changeColor(Kind == "warning" ? raw_ostream::MAGENTA : raw_ostream::CYAN,
                 /*Bold=*/true)
      << Kind << ": ";
  OS.resetColor();
  if (!IsNote)
    OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
  OS << printable(Message.str());
  OS.resetColor() << '\n';
  if (OS.colors_enabled())
    printSourceLine(Place, OS);
}

namespace {
/// Gives each reason for a refusal once.
class Refusals {
public:
  Remark describe(const Diagnostic &Found) {
    const Diagnostic::Refused &Why = *Found.NotFixed;
    Position Cause = Why.IsOfFile ? Position{Why.Where.Path} : Why.Where;
    const Diagnostic *First =
        Causes
            .try_emplace({Why.Reason, Cause.Path, Cause.Line, Cause.Column},
                         &Found)
            .first->second;
    if (First == &Found)
      return Found.notes().back();
    return {Found.Where, "not fixed: for the same reason as '" +
                             First->Subject + "' at " +
                             fileAndLine(First->Where)};
  }

private:
  /// By reason and by the code that is in the way, the first finding refused.
  std::map<std::tuple<StringRef, std::string, unsigned, unsigned>,
           const Diagnostic *>
      Causes;
};
} // namespace

void printText(const Report &Outcome, raw_ostream &OS) {
  auto PrintNotes = [&](ArrayRef<Remark> Notes) {
    for (const Remark &Step : Notes)
      printLine(Step.Where, "note", Step.Message, OS);
  };
  Refusals Reasons;
  for (const Group &Together : groupsOf(Outcome)) {
    std::vector<std::vector<Remark>> Paths = pathsOf(Together);
    for (auto [Found, Path] : zip_equal(Together, Paths)) {
      printLine(Found->Where, "warning",
                withLevel(*Found) + " [" + Found->Check + "]", OS);
      PrintNotes(Path);
      if (Found->NotFixed)
        PrintNotes(Reasons.describe(*Found));
    }
  }
  for (const UnknownCall &Call : Outcome.unknown()) {
    printLine(Call.Where, "remark", Call.Message, OS);
    PrintNotes(Call.Path);
  }
}

} // namespace firstuse
