//===- Snippets.cpp - Programs for tests ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "test/unit/extract/Snippets.h"
#include "checks/extract/Extract.h"
#include "checks/model/Catalogue.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace firstuse {

Snippets::Snippets(ArrayRef<std::string> Sources) {
  Settings Options;
  Catalogue Known(Options);
  auto Definitions = std::make_shared<Pool>();
  for (auto [File, Text] : enumerate(Sources)) {
    std::unique_ptr<clang::ASTUnit> Unit =
        clang::tooling::buildASTFromCodeWithArgs(
            Text, {"-std=c++17", "-w"}, "/" + std::to_string(File) + ".cpp",
            "firstuse", std::make_shared<clang::PCHContainerOperations>(),
            clang::tooling::getClangStripDependencyFileAdjuster(),
            {{"/common.h",
              "inline int twice(int N) { return N ? 2 * twice(N - 1) : 1; }"}});
    if (!Unit || Unit->getDiagnostics().hasErrorOccurred())
      report_fatal_error("a test's source does not parse");
    Summary Own = extractSummary(Unit->getASTContext(), Known, "");
    Manifest Listed = manifestOf(Own);
    Definitions->add(Own.Storage->pack(Listed.Entries));
    Summaries.push_back(cantFail(Definitions->resolve(std::move(Listed))));
  }
}

const Program &Snippets::link(std::vector<LinkUnit> Units, bool Partial) {
  if (Units.empty()) {
    Units.push_back({"app", UnitKind::Program});
    append_range(Units.back().Files, seq<FileIndex>(Summaries.size()));
  }
  std::vector<const Summary *> All;
  append_range(All, make_pointer_range(Summaries));
  return Whole.emplace(std::move(All), Units, Partial);
}

const Routine &Snippets::function(StringRef Name, FileIndex File) const {
  for (const Routine &Code : Whole->routines())
    if (Whole->name(Code.Id) == Name && (File == Absent || Code.File == File))
      return Code;
  report_fatal_error("no function is named " + Name);
}

const Variable &Snippets::variable(StringRef Name) const {
  for (const Variable &Var : Whole->variables())
    if (Whole->name(Var.Id) == Name)
      return Var;
  report_fatal_error("no static is named " + Name);
}

SymbolId Snippets::id(StringRef Name, FileIndex File) const {
  for (auto [Index, Facts] : enumerate(Summaries))
    for (const Symbol *Each : Facts.Symbols)
      if (Each->Name == Name && (File == Absent || Index == File))
        return Whole->id(Index, Each->Id);
  report_fatal_error("no symbol is named " + Name);
}

} // namespace firstuse
