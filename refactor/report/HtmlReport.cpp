//===- HtmlReport.cpp - Findings as one web page --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The page has no script, and its policy forbids any, so nothing in the user's
// code can run when it is opened.
//
//===----------------------------------------------------------------------===//

#include "Config.h"
#include "checks/fix/text/Diff.h"
#include "checks/rules/Checks.h"
#include "refactor/project/Files.h"
#include "refactor/report/Html.h"
#include "refactor/report/Pages.h"
#include "refactor/report/Report.h"
#include "refactor/report/SourceText.h"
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

class HtmlWriter {
public:
  HtmlWriter(const Report &Outcome, raw_ostream &OS)
      : Outcome(Outcome), Sources(Outcome.Root), OS(OS) {
    for (const Diagnostic &Found : Outcome.Findings) {
      std::string Home =
          Found.Binaries.empty() ? "(no library)" : inProse(Found.Binaries);
      Groups[Found.Check][Home].push_back(&Found);
      Homes.try_emplace(Home, Homes.size());
    }
    for (CheckKind Kind : {CheckKind::Hazard, CheckKind::Policy})
      for (const CheckInfo &Check : allChecks())
        if (Check.Kind == Kind && Groups.count(Check.Name))
          Checks.push_back(Check.Name);
  }

  void write() {
    std::string Title =
        "firstuse: " + asHtml(sys::path::filename(Outcome.Root));
    OS << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src "
          "'none'; style-src 'unsafe-inline'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width\">\n<title>"
       << Title << "</title>\n<style>\n"
       << Style << "</style>\n<h1>" << Title << "</h1>\n<p id=\"count\">"
       << countFindings(Outcome.Findings) << " in "
       << countOf(Outcome.Files, "file") << ".</p>\n";
    writeFailures();
    writeOverview();
    for (StringRef Check : Checks)
      writeCheck(Check);
    OS << "<footer>firstuse " FIRSTUSE_VERSION "</footer>\n</html>\n";
  }

private:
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
    for (StringRef Check : Checks)
      OS << formatv("<th><a href=\"#{0}\">{1}</a>", Check,
                    Check.split('-').second);
    for (const auto &[Home, Number] : Homes) {
      OS << "\n<tr><th>" << asHtml(Home);
      for (StringRef Check : Checks) {
        OS << "<td>";
        if (auto Group = Groups[Check].find(Home); Group != Groups[Check].end())
          OS << formatv("<a href=\"#{0}-{1}\">{2}</a>", Check, Number,
                        Group->second.size());
      }
    }
    OS << "</table>\n";
  }

  void writeCheck(StringRef Check) {
    OS << formatv(
        "<section class=\"{0}\"><h2 id=\"{1}\">{1}</h2>\n<p>{2}</p>\n",
        isHazard(Check) ? "hazard" : "policy", Check,
        withCode(descriptionOf(Check)));
    for (const auto &[Home, Findings] : Groups[Check]) {
      OS << formatv("<h3 id=\"{0}-{1}\">In {2}</h3>\n", Check, Homes[Home],
                    asHtml(Home));
      for (const Diagnostic *Found : Findings)
        writeFinding(*Found);
    }
    OS << "</section>\n";
  }

  void writeFinding(const Diagnostic &Found) {
    // A page of thousands of open findings would be slow, and no overview.
    constexpr size_t MostOpen = 50;
    bool IsOpen = isHazard(Found.Check) && ++Opened <= MostOpen;
    OS << "<details class=\"finding\"" << (IsOpen ? " open" : "")
       << "><summary>" << asHtml(Found.Message) << " <span class=\"place\">"
       << asHtml(fileAndLine(Found.Where)) << "</span></summary>\n"
       << "<div class=\"columns\"><div class=\"path\">\n";
    writeSource(Found.Where);
    for (const Remark &Step : Found.Path)
      writeRemark("step", Step);
    OS << "</div>\n";
    printGraph(Found, OS);
    OS << "</div>\n";
    if (Found.NotFixed)
      writeRemark("refusal", Found.notes().back());
    else if (!Found.Edits.empty())
      writeFix(Found.Edits);
    OS << "</details>\n";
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
  /// By check, then by library.
  std::map<StringRef, std::map<std::string, std::vector<const Diagnostic *>>>
      Groups;
  /// Hazards first.
  std::vector<StringRef> Checks;
  /// The numbers in the page's anchors.
  std::map<std::string, size_t> Homes;
  std::map<std::vector<Edit>, size_t> Fixes;
  size_t Opened = 0;
};

} // namespace

void printHtml(const Report &Outcome, raw_ostream &OS) {
  HtmlWriter(Outcome, OS).write();
}

} // namespace firstuse
