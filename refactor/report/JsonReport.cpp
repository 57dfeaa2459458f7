//===- JsonReport.cpp - Findings as JSON ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/formats.md gives the schema.
//
//===----------------------------------------------------------------------===//

#include "Config.h"
#include "refactor/project/Files.h"
#include "refactor/report/Groups.h"

using namespace llvm;

namespace firstuse {
namespace {

/// It changes when a field is removed or changes its meaning.
constexpr int SchemaVersion = 1;

class JsonWriter {
public:
  JsonWriter(const Report &Outcome, raw_ostream &OS)
      : Outcome(Outcome), Groups(groupIdsOf(Outcome)), Out(OS, 2) {}

  void write() {
    Out.object([&] {
      Out.attribute("version", SchemaVersion);
      Out.attribute("firstuse", FIRSTUSE_VERSION);
      Out.attribute("files", Outcome.Files);
      Out.attributeArray("findings", [&] {
        for (auto Print : enumerate(Outcome.fingerprints()))
          Out.object([&] { writeFinding(Print.index(), Print.value()); });
      });
      Out.attributeObject("belowLevel", [&] {
        for (const auto &Entry : Outcome.BelowLevel)
          Out.attribute(nameOf(Entry.first), Entry.second);
      });
      if (Outcome.Unknown)
        Out.attributeArray("unknown", [&] {
          for (const UnknownCall &Call : *Outcome.Unknown)
            Out.object([&] {
              writePlace(Call.Where);
              Out.attribute("subject", inUnicode(Call.Subject));
              Out.attribute("message", inUnicode(Call.Message));
              writeNotes(Call.Path);
            });
        });
      Out.attributeArray("failures", [&] {
        for (const FileFailure &Failure : Outcome.Failures)
          Out.object([&] {
            writePath(Failure.Path);
            Out.attribute("message", inUnicode(Failure.Message));
          });
      });
    });
  }

private:
  void writePath(StringRef File) {
    Out.attribute("path", inUnicode(shortPath(File, Outcome.Root)));
  }

  void writePlace(const Position &Place) {
    writePath(Place.Path);
    Out.attribute("line", Place.Line);
    Out.attribute("column", Place.Column);
  }

  void writeNotes(ArrayRef<Remark> Path) {
    Out.attributeArray("notes", [&] {
      for (const Remark &Step : Path)
        Out.object([&] {
          writePlace(Step.Where);
          Out.attribute("message", inUnicode(Step.Message));
        });
    });
  }

  void writeFinding(size_t Index, StringRef Fingerprint) {
    const Diagnostic &Found = Outcome.Findings[Index];
    Out.attribute("check", Found.Check);
    Out.attribute("kind", isHazard(Found.Check) ? "hazard" : "policy");
    if (isHazard(Found.Check))
      Out.attribute("level", nameOf(Found.Level));
    writePlace(Found.Where);
    Out.attribute("subject", inUnicode(Found.Subject));
    if (!Found.Function.empty())
      Out.attribute("function", inUnicode(Found.Function));
    Out.attribute("message", inUnicode(Found.Message));
    Out.attribute("fingerprint", Fingerprint);
    Out.attribute("group", Groups[Index]);
    Out.attributeArray("binaries", [&] {
      for (const std::string &Name : Found.Binaries)
        Out.value(inUnicode(Name));
    });
    writeNotes(Found.Path);
    Out.attributeArray("edits", [&] {
      for (const Edit &Change : editsInUnicode(Found))
        Out.object([&] {
          writePath(Change.File);
          Out.attribute("offset", Change.Offset);
          Out.attribute("length", Change.Length);
          Out.attribute("text", Change.Text);
        });
    });
    if (Found.NotFixed)
      Out.attributeObject("notFixed", [&] {
        writePlace(Found.NotFixed->Where);
        Out.attribute("reason", inUnicode(Found.NotFixed->Reason));
        Out.attribute("advice", inUnicode(Found.NotFixed->Advice));
      });
  }

  const Report &Outcome;
  std::vector<std::string> Groups;
  json::OStream Out;
};

} // namespace

void printJson(const Report &Outcome, raw_ostream &OS) {
  JsonWriter(Outcome, OS).write();
  OS << '\n';
}

} // namespace firstuse
