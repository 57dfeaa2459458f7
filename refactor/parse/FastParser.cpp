//===- FastParser.cpp - Summaries at less cost ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/FastParser.h"
#include "checks/extract/Extract.h"
#include "refactor/parse/LibraryHeaders.h"
#include "refactor/parse/Parse.h"
#include "refactor/parse/ProjectHeaders.h"
#include "refactor/parse/QuickAction.h"
#include "refactor/parse/TryInWorkers.h"
#include "refactor/project/Files.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace firstuse {

FastParser::FastParser(const Project &Build, ArrayRef<FileIndex> Jobs,
                       SettingsOf Options, unsigned Parallel)
    : Build(Build) {
  std::vector<FileIndex> Able(Jobs);
  erase_if(Able, [&](FileIndex File) {
    return is_contained(Build.Jobs[File].Arguments, "--driver-mode=cl");
  });
  if (Able.size() < FewestUsers ||
      sys::fs::createUniqueDirectory("firstuse", Folder)) {
    Folder.clear();
    return;
  }
  Libraries = precompileAll(planLibraryHeaders(Build, Able, Parallel),
                            "library", Options, Parallel);
  // With fewer, the cores would wait longer for the headers than those save.
  if (Able.size() >= FewestUsers * Parallel)
    ProjectHeaders = precompileAll(
        planProjectHeaders(Build, Able, Libraries, Incomplete, Parallel),
        "project", Options, Parallel);
}

FastParser::~FastParser() {
  if (!Folder.empty())
    std::ignore = sys::fs::remove_directories(Folder);
}

FastParser::HeadersByJob FastParser::precompileAll(ArrayRef<Recipe> Recipes,
                                                   StringRef Kind,
                                                   SettingsOf Options,
                                                   unsigned Parallel) {
  auto StemOf = [&](unsigned Index) {
    return (Folder + "/" + Kind + Twine(Index)).str();
  };
  auto All = to_vector(seq<unsigned>(Recipes.size()));
  for (unsigned Index : All)
    for (const char *Suffix : {".h", ".pch"})
      sys::RemoveFileOnSignal(StemOf(Index) + Suffix);
  HeadersByJob Made;
  tryInWorkers<Precompiled>(
      "precompiling " + Kind + " headers", All, Parallel,
      [&](unsigned Index) {
        return precompile(Recipes[Index],
                          Catalogue(Options(Recipes[Index].Users.front())),
                          Build.Root, StemOf(Index));
      },
      [&](unsigned Index, Precompiled New) {
        explainSpeed(Twine(Recipes[Index].Users.size()) + " files share " +
                     Kind + " headers, up to " +
                     Recipes[Index].Directives.back());
        Definitions->add(std::move(New.Definitions));
        New.Header.Facts = cantFail(Definitions->resolve(std::move(New.Facts)));
        Headers.push_back(std::move(New.Header));
        for (FileIndex File : Recipes[Index].Users)
          Made[File] = &Headers.back();
      });
  return Made;
}

Expected<Summary> FastParser::summarize(FileIndex File, const Catalogue &Known,
                                        std::vector<Input> &Inputs) const {
  const SharedHeader *Shared = ProjectHeaders.lookup(File);
  if (!Shared)
    Shared = Libraries.lookup(File);
  Summary Facts;
  auto Extract = [&](clang::ASTContext &Context, const Contents &Wanted) {
    Facts = extractSummary(Context, Known, Build.Root, Wanted);
  };
  if (Error Failure = parse(loading(Shared, Build.Jobs[File]), {},
                            makeQuickAction(Shared, Known, Extract), &Inputs))
    return Failure;
  if (Shared) {
    append_range(Inputs, Shared->Inputs);
    erase_if(Inputs,
             [&](const Input &Each) { return isWithin(Each.Path, Folder); });
  }
  return Facts;
}

} // namespace firstuse
