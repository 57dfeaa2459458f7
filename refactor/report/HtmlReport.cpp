//===- HtmlReport.cpp - Findings as one web page --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The page has no script, and its policy forbids any, so nothing in the user's
// code can run when it is opened. Its filters are check boxes that CSS reads.
//
//===----------------------------------------------------------------------===//

#include "Config.h"
#include "checks/fix/text/Diff.h"
#include "refactor/project/Files.h"
#include "refactor/report/Groups.h"
#include "refactor/report/Html.h"
#include "refactor/report/Pages.h"
#include "refactor/report/SourceText.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse {

std::string asHtml(StringRef Text) {
  std::string Escaped;
  raw_string_ostream OS(Escaped);
  printHTMLEscaped(inUnicode(printable(Text)), OS);
  return Escaped;
}

namespace {

constexpr StringLiteral Style =
#include "ReportStyle.inc"
    ;

/// Such as "a <code>b</code>" for "a `b`".
std::string withCode(StringRef Markdown) {
  std::string Html;
  SmallVector<StringRef> Parts;
  Markdown.split(Parts, '`');
  for (auto [Index, Part] : enumerate(Parts))
    Html += Index % 2 ? "<code>" + asHtml(Part) + "</code>" : asHtml(Part);
  return Html;
}

/// A level, or "policy". It is a section of the page, and a class.
StringRef sectionOf(const Diagnostic &Found) {
  return isHazard(Found.Check) ? nameOf(Found.Level) : "policy";
}

StringRef meaningOf(const Diagnostic &Found) {
  constexpr StringLiteral Meanings[] = {
      "Every run of this build meets these.",
      "Another link order, compiler or input meets these.",
      "These are reached only on the way to an error.",
      "Nothing in the build sets these off, but a client of the library can."};
  return isHazard(Found.Check) ? StringRef(Meanings[unsigned(Found.Level)])
                               : "These break a rule, and are no hazards.";
}

std::string homeOf(const Diagnostic &Found) {
  return Found.Binaries.empty() ? "(no library)" : inProse(Found.Binaries);
}

class HtmlWriter {
public:
  HtmlWriter(const Report &Outcome, raw_ostream &OS)
      : Outcome(Outcome), Sources(Outcome.Root), OS(OS),
        Groups(groupsOf(Outcome)) {
    for (auto [Number, Together] : enumerate(Groups))
      for (const Diagnostic *Found : Together) {
        ++Sections[sectionOf(*Found)];
        ++Checks[Found->Check];
        ++Homes[homeOf(*Found)]
              .try_emplace(Found->Check, Cell{Number})
              .first->second.Count;
      }
  }

  void write() {
    std::string Title =
        "firstuse: " + asHtml(sys::path::filename(Outcome.Root));
    OS << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src "
          "'none'; style-src 'unsafe-inline'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width\">\n<title>"
       << Title << "</title>\n<style>\n"
       << Style;
    for (const auto &Filter : concat<Counts::value_type>(Sections, Checks))
      OS << formatv("#show-{0}:not(:checked) ~ main .{0} {{ display: none; }\n",
                    Filter.first);
    OS << "</style>\n<h1>" << Title << "</h1>\n<p id=\"count\">"
       << countFindings(Outcome.Findings) << " in "
       << countOf(Outcome.Files, "file")
       << describeBelowLevel(Outcome.BelowLevel) << ".</p>\n";
    writeFailures();
    writeOverview();
    writeFilters("Level", Sections);
    writeFilters("Check", Checks);
    OS << "<main>\n";
    for (ArrayRef<Group> Rest = Groups; !Rest.empty();)
      Rest = writeSection(Rest);
    writeUnknown();
    OS << "</main>\n<footer>firstuse " FIRSTUSE_VERSION "</footer>\n</html>\n";
  }

private:
  using Counts = MapVector<StringRef, size_t>;
  struct Cell {
    /// The position of the first group that it counts.
    size_t First;
    size_t Count = 0;
  };

  void writeFailures() {
    if (Outcome.Failures.empty())
      return;
    OS << "<section class=\"failures\"><h2>This report is incomplete</h2>\n";
    for (const FileFailure &Failure : Outcome.Failures) {
      OS << "<p>" << asHtml(Failure.Path) << " could not be analysed:</p><pre>";
      for (StringRef Line : split(Failure.Message, '\n'))
        OS << asHtml(Line) << '\n';
      OS << "</pre>\n";
    }
    OS << "</section>\n";
  }

  void writeOverview() {
    if (Checks.empty())
      return;
    OS << "<table class=\"overview\"><tr><th>Library or program";
    for (StringRef Check : make_first_range(Checks))
      OS << "<th>" << Check.split('-').second;
    for (const auto &[Home, Cells] : Homes) {
      OS << "\n<tr><th>" << asHtml(Home);
      for (StringRef Check : make_first_range(Checks)) {
        OS << "<td>";
        if (auto Own = Cells.find(Check); Own != Cells.end())
          OS << formatv("<a href=\"#group-{0}\">{1}</a>", Own->second.First,
                        Own->second.Count);
      }
    }
    OS << "</table>\n<dl>\n";
    for (StringRef Check : make_first_range(Checks))
      OS << formatv("<dt id=\"{0}\">{0}<dd>{1}\n", Check,
                    withCode(descriptionOf(Check)));
    OS << "</dl>\n";
  }

  /// The boxes are siblings of <main>, so that a plain selector can read them.
  void writeFilters(StringRef Title, const Counts &Choices) {
    if (Choices.empty())
      return;
    OS << "<b class=\"filter\">" << Title << "</b>\n";
    for (auto [Name, Count] : Choices)
      OS << formatv("<input type=\"checkbox\" id=\"show-{0}\" checked><label "
                    "for=\"show-{0}\">{0} ({1})</label>\n",
                    Name, Count);
  }

  /// Writes the groups of the first one's level, and returns the rest.
  ArrayRef<Group> writeSection(ArrayRef<Group> Rest) {
    const Diagnostic &First = *Rest.front().front();
    StringRef Name = sectionOf(First);
    OS << formatv("<section class=\"{0}\"><h2>{1}{2}</h2>\n<p>{3}</p>\n", Name,
                  toUpper(Name.front()), Name.drop_front(), meaningOf(First));
    for (; !Rest.empty() && sectionOf(*Rest.front().front()) == Name;
         Rest = Rest.drop_front())
      writeGroup(Rest.front());
    OS << "</section>\n";
    return Rest;
  }

  void writeHeading(const Diagnostic &Found) {
    OS << asHtml(Found.Message) << " <span class=\"place\">"
       << asHtml(fileAndLine(Found.Where)) << "</span>";
  }

  void writeGroup(const Group &Together) {
    // A page of thousands of open findings would be slow, and no overview.
    constexpr size_t MostOpen = 50;
    const Diagnostic &First = *Together.front();
    size_t Number = &Together - Groups.data();
    OS << formatv(
        "<details class=\"finding {0}\" id=\"group-{1}\"{2}><summary>",
        First.Check, Number,
        isHazard(First.Check) && Number < MostOpen ? " open" : "");
    writeHeading(First);
    if (Together.size() > 1)
      OS << " and " << Together.size() - 1 << " more with this cause";
    OS << formatv("</summary>\n<p class=\"place\">{0}, in {1}</p>\n",
                  First.Check, asHtml(homeOf(First)));
    std::vector<std::vector<Remark>> Paths = pathsOf(Together);
    for (auto [Found, Path] : zip_equal(Together, Paths))
      writeFinding(*Found, Path, /*IsFirst=*/Found == &First);
    OS << "</details>\n";
  }

  void writeFinding(const Diagnostic &Found, ArrayRef<Remark> Path,
                    bool IsFirst) {
    if (!IsFirst) {
      OS << "<h3>";
      writeHeading(Found);
      OS << "</h3>\n";
    }
    OS << "<div class=\"columns\"><div class=\"path\">\n";
    writeSource(Found.Where);
    for (const Remark &Step : Path)
      writeRemark("step", Step);
    OS << "</div>\n";
    if (IsFirst)
      printGraph(Found, OS);
    OS << "</div>\n";
    if (Found.NotFixed)
      writeRemark("refusal", Found.notes().back());
    else if (!Found.Edits.empty())
      writeFix(Found.Edits);
  }

  void writeUnknown() {
    if (Outcome.unknown().empty())
      return;
    OS << "<section><h2>Unknown code</h2>\n<p>It runs at load or at exit, and "
          "could not be checked.</p>\n";
    for (const UnknownCall &Call : Outcome.unknown()) {
      OS << "<details class=\"finding\"><summary>" << asHtml(Call.Message)
         << "</summary>\n";
      for (const Remark &Step : Call.Path)
        writeRemark("step", Step);
      OS << "</details>\n";
    }
    OS << "</section>\n";
  }

  void writeRemark(StringRef Kind, const Remark &Step) {
    OS << "<p class=\"" << Kind << "\">" << asHtml(Step.Message)
       << " <span class=\"place\">" << asHtml(fileAndLine(Step.Where))
       << "</span></p>\n";
    writeSource(Step.Where);
  }

  void writeCode(StringRef Kind, StringRef Margin, StringRef Text) {
    constexpr size_t LongestShown = 400;
    OS << "<span class=\"" << Kind << "\">";
    if (!Margin.empty())
      OS << "<i>" << Margin << "</i>";
    OS << asHtml(Text.take_front(LongestShown))
       << (Text.size() > LongestShown ? "..." : "") << "\n</span>";
  }

  void writeSource(const Position &Where) {
    if (!Where.Line || !Sources.line(Where.Path, Where.Line))
      return;
    OS << "<pre class=\"source\">";
    for (unsigned Line = Where.Line - 1; Line <= Where.Line + 1; ++Line)
      if (std::optional<StringRef> Text = Sources.line(Where.Path, Line))
        writeCode(Line == Where.Line ? "here" : "near", utostr(Line), *Text);
    OS << "</pre>\n";
  }

  void writeFix(const std::vector<Edit> &Edits) {
    // Findings that are fixed together have one patch, which may be long.
    auto [Known, IsNew] = Fixes.try_emplace(Edits, Fixes.size());
    if (!IsNew) {
      OS << formatv(
          "<h4><a href=\"#fix-{0}\">The fix is shown above</a></h4>\n",
          Known->second);
      return;
    }
    std::vector<FileChange> Changes;
    for (auto &[File, InFile] : editsByFile(Edits))
      // The file may have shrunk since the fix was planned.
      if (joinEdits(InFile) &&
          InFile.back().end() <= Sources.contents(File).size())
        Changes.push_back({File, Sources.contents(File).str(), InFile});
    std::string Patch;
    raw_string_ostream Out(Patch);
    printDiff(Changes, Outcome.Root, Out);
    OS << formatv("<h4 id=\"fix-{0}\">The fix</h4><pre class=\"diff\">",
                  Known->second);
    for (StringRef Line : split(StringRef(Patch).rtrim('\n'), '\n')) {
      bool IsHeading = Line.starts_with("--- a/") ||
                       Line.starts_with("+++ b/") || Line.starts_with("@@");
      writeCode(IsHeading               ? "heading"
                : Line.starts_with("+") ? "added"
                : Line.starts_with("-") ? "removed"
                                        : "near",
                "", Line.rtrim('\r'));
    }
    OS << "</pre>\n";
  }

  const Report &Outcome;
  SourceText Sources;
  raw_ostream &OS;
  std::vector<Group> Groups;
  /// In the order in which the page first has each.
  Counts Sections, Checks;
  /// By library, then by check.
  std::map<std::string, std::map<StringRef, Cell>> Homes;
  std::map<std::vector<Edit>, size_t> Fixes;
};

} // namespace

void printHtml(const Report &Outcome, raw_ostream &OS) {
  HtmlWriter(Outcome, OS).write();
}

} // namespace firstuse
