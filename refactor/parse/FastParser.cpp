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

using namespace llvm;

namespace firstuse {

FastParser::FastParser(const Project &Build, ArrayRef<FileIndex> Jobs,
                       SettingsOf Options, unsigned Parallel)
    : Build(Build) {
  std::vector<FileIndex> Able(Jobs);
  erase_if(Able, [&](FileIndex File) {
    return is_contained(Build.Jobs[File].Arguments, "--driver-mode=cl");
  });
  if (Able.size() < FewestUsers || errorToBool(Folder.create()))
    return;
  Libraries = precompileAll(planLibraryHeaders(Build, Able, Parallel),
                            "library", Options, Parallel);
  // With fewer, the cores would wait longer for the headers than those save.
  if (Able.size() >= FewestUsers * Parallel)
    ProjectHeaders = precompileAll(
        planProjectHeaders(Build, Able, Libraries, Incomplete, Parallel),
        "project", Options, Parallel);
}

FastParser::HeadersByJob FastParser::precompileAll(ArrayRef<Recipe> Recipes,
                                                   StringRef Kind,
                                                   SettingsOf Options,
                                                   unsigned Parallel) {
  auto StemOf = [&](unsigned Index) {
    return (Folder.path() + "/" + Kind + Twine(Index)).str();
  };
  auto All = to_vector(seq<unsigned>(Recipes.size()));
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
    erase_if(Inputs, [&](const Input &Each) {
      return isWithin(Each.Path, Folder.path());
    });
  }
  return Facts;
}

} // namespace firstuse
