//===- SarifReport.cpp - Findings as SARIF 2.1.0 --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang's own SARIF writer cannot express fixes.
//
//===----------------------------------------------------------------------===//

#include "Config.h"
#include "checks/config/TidyOptions.h"
#include "refactor/project/Files.h"
#include "refactor/report/Groups.h"
#include "refactor/report/Pages.h"
#include "refactor/report/SourceText.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace firstuse {
namespace {

constexpr StringLiteral RootId = "%SRCROOT%";

std::string asUriPath(StringRef Path) {
  std::string Uri;
  for (char Byte : Path)
    Uri += isAlnum(Byte) || StringRef("-._~/").contains(Byte)
               ? std::string(1, Byte)
               : "%" + toHex(StringRef(&Byte, 1));
  return Uri;
}

/// In a message, braces start a placeholder and "[...](" a link.
Object message(StringRef Text) {
  bool HasLink = Text.contains("](");
  std::string Escaped;
  for (char Byte : Text) {
    if (Byte == '{' || Byte == '}')
      Escaped += Byte;
    else if (HasLink && (Byte == '[' || Byte == ']'))
      Escaped += '\\';
    Escaped += Byte;
  }
  return Object{{"text", inUnicode(Escaped)}};
}

Array describeRules() {
  Array Rules;
  for (const std::string &Check : checkNames()) {
    // The reader has no manual beside it.
    std::string Page = withoutLinks(pageOf(Check));
    Rules.push_back(Object{
        {"id", Check},
        {"shortDescription", Object{{"text", descriptionOf(Check)}}},
        {"fullDescription", Object{{"text", introductionOf(Check)}}},
        {"help", Object{{"text", Page}, {"markdown", Page}}},
        {"properties",
         Object{{"tags", Array{isHazard(Check) ? "hazard" : "policy"}}}}});
  }
  return Rules;
}

class SarifWriter {
public:
  explicit SarifWriter(const Report &Outcome)
      : Outcome(Outcome), Groups(groupIdsOf(Outcome)), Sources(Outcome.Root) {}

  Object run() {
    Array Results;
    for (auto [Index, Fingerprint] : enumerate(Outcome.fingerprints()))
      Results.push_back(result(Index, Fingerprint));
    Object Driver{{"name", "firstuse"},
                  {"version", FIRSTUSE_VERSION},
                  {"rules", describeRules()}};
    return Object{{"tool", Object{{"driver", std::move(Driver)}}},
                  {"columnKind", "unicodeCodePoints"},
                  {"invocations", Array{invocation()}},
                  {"results", std::move(Results)}};
  }

private:
  Object artifact(StringRef File) const {
    StringRef Path = shortPath(File, Outcome.Root);
    if (Path.starts_with("/"))
      return Object{{"uri", "file://" + asUriPath(Path)}};
    return Object{{"uri", asUriPath(Path)}, {"uriBaseId", RootId}};
  }

  static void addPoint(Object &Region, StringRef End, const Position &Place) {
    Region[End.str() + "Line"] = Place.Line;
    Region[End.str() + "Column"] =
        Place.Column -
        count_if(StringRef(Place.Text).take_front(Place.Column - 1),
                 [](char Byte) { return (Byte & 0xC0) == 0x80; });
  }

  Object location(const Position &Where) {
    Object Physical{{"artifactLocation", artifact(Where.Path)}};
    if (Where.Line) {
      Object Region;
      addPoint(Region, "start", Where);
      // GitHub wants an end too: that of the name.
      Position End = Where;
      End.Column += std::max<size_t>(1, StringRef(Where.Text)
                                            .substr(Where.Column - 1)
                                            .take_while([](char Byte) {
                                              return isAlnum(Byte) ||
                                                     Byte == '_' ||
                                                     !isASCII(Byte);
                                            })
                                            .size());
      addPoint(Region, "end", End);
      Physical["region"] = std::move(Region);
    }
    return Object{{"physicalLocation", std::move(Physical)}};
  }

  Object location(const Remark &Step) {
    Object Place = location(Step.Where);
    Place["message"] = message(Step.Message);
    return Place;
  }

  Object codeFlow(ArrayRef<Remark> Path) {
    Array Steps;
    for (const Remark &Step : Path)
      Steps.push_back(Object{{"location", location(Step)}});
    return Object{
        {"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}};
  }

  Object fix(ArrayRef<Edit> Edits) {
    std::map<std::string, Array> ByFile;
    for (const Edit &Change : Edits) {
      Object Region;
      addPoint(Region, "start", Sources.locate({Change.File, Change.Offset}));
      addPoint(Region, "end", Sources.locate({Change.File, Change.end()}));
      ByFile[Change.File].push_back(
          Object{{"deletedRegion", std::move(Region)},
                 {"insertedContent", Object{{"text", Change.Text}}}});
    }
    Array Changes;
    for (auto &[File, Replacements] : ByFile)
      Changes.push_back(Object{{"artifactLocation", artifact(File)},
                               {"replacements", std::move(Replacements)}});
    return Object{{"description", message("What 'firstuse fix' would do")},
                  {"artifactChanges", std::move(Changes)}};
  }

  Object result(size_t Index, const std::string &Fingerprint) {
    const Diagnostic &Found = Outcome.Findings[Index];
    Object Result{{"ruleId", Found.Check},
                  {"level", "warning"},
                  {"message", message(withLevel(Found))},
                  {"locations", Array{location(Found.Where)}},
                  {"partialFingerprints",
                   // GitHub reads only the second.
                   Object{{"firstuse/v1", Fingerprint},
                          {"primaryLocationLineHash", Fingerprint}}}};
    Object Properties{{"group", Groups[Index]}};
    if (isHazard(Found.Check))
      Properties["level"] = nameOf(Found.Level);
    Result["properties"] = std::move(Properties);
    if (!Found.Path.empty())
      Result["codeFlows"] = Array{codeFlow(Found.Path)};
    if (Found.NotFixed)
      Result["relatedLocations"] = Array{location(Found.notes().back())};
    if (ArrayRef<Edit> Edits = editsInUnicode(Found); !Edits.empty())
      Result["fixes"] = Array{fix(Edits)};
    return Result;
  }

  Object invocation() {
    Array Notifications;
    for (const FileFailure &Failure : Outcome.Failures)
      Notifications.push_back(
          Object{{"level", "error"},
                 {"message", message(Failure.Message)},
                 {"locations", Array{location(Position{Failure.Path, 1, 1})}}});
    for (const UnknownCall &Call : Outcome.unknown()) {
      Array Places{location(Call.Where)};
      for (const Remark &Step : Call.Path)
        Places.push_back(location(Step));
      Notifications.push_back(Object{{"level", "note"},
                                     {"message", message(Call.Message)},
                                     {"locations", std::move(Places)}});
    }
    return Object{{"executionSuccessful", Outcome.Failures.empty()},
                  {"toolExecutionNotifications", std::move(Notifications)}};
  }

  const Report &Outcome;
  std::vector<std::string> Groups;
  SourceText Sources;
};

} // namespace

void printSarif(const Report &Outcome, raw_ostream &OS) {
  json::OStream(OS, 2).value(
      Object{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                         "errata01/os/schemas/sarif-schema-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{SarifWriter(Outcome).run()}}});
  OS << '\n';
}

} // namespace firstuse
