//===- Fix.cpp - firstuse fix ---------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/Output.h"
#include "refactor/project/Files.h"
#include "refactor/tool/Commands.h"
#include "refactor/tool/Run.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace firstuse {

/// Moves a place to where it is once the changes are made.
static void follow(ArrayRef<FileChange> Changes, Location &Where) {
  const FileChange *Change = partition_point(
      Changes, [&](const FileChange &Each) { return Each.Path < Where.File; });
  if (Change == Changes.end() || Change->Path != Where.File)
    return;
  unsigned Old = Where.Offset;
  for (const Edit &Each : Change->Edits) {
    if (Each.end() <= Old)
      Where.Offset += Each.Text.size() - Each.Length;
    else if (Each.Offset < Old)
      Where.Offset -= Old - Each.Offset;
  }
}

static void follow(ArrayRef<FileChange> Changes, Finding &Left) {
  follow(Changes, Left.Where);
  for (Note &Step : Left.Path)
    follow(Changes, Step.Where);
  if (Left.NotFixed->Where)
    follow(Changes, *Left.NotFixed->Where);
}

static Error deliver(const Run &This, ArrayRef<FileChange> Changes) {
  const Options &Given = This.Given;
  if (!Given.ExportFixes.empty())
    if (Error Failure = writeWhole(Given.ExportFixes, [&](raw_ostream &OS) {
          exportFixes(Changes, OS);
          return Error::success();
        }))
      return Failure;
  if (Given.Diff)
    printDiff(Changes, This.Build.Root, outs());
  return Given.isDryRun() ? Error::success() : writeChanges(Changes);
}

static std::string describeWithheld(const FixPlan &Plan) {
  std::string Text;
  for (auto [Lacking, Count] : Plan.Withheld)
    if (Count)
      Text += formatv("; {0} would fix {1} more",
                      Lacking == Permission::ApiChange ? "--allow-api-change"
                                                       : "--unsafe-fixes",
                      Count);
  return Text;
}

Expected<Status> runFix(Run &This) {
  const Options &Given = This.Given;
  Expected<Analysis> Found = This.analyse();
  if (!Found)
    return Found.takeError();
  // A fix must see every use.
  if (Error Failure = This.requireAll())
    return Failure;

  Expected<FixPlan> Plan = This.plan(*Found, /*WillApply=*/true);
  if (!Plan)
    return Plan.takeError();
  for (const std::string &Warning : Plan->Warnings)
    say() << "warning: " << printable(Warning) << '\n';
  if (Error Failure = deliver(This, Plan->Changes))
    return Failure;

  std::vector<Finding> Fixed, Left;
  for (const Finding &Each : Plan->Findings)
    (Each.NotFixed ? Left : Fixed).push_back(Each);
  if (!Given.isDryRun())
    for (Finding &Each : Left)
      follow(Plan->Changes, Each);
  // A patch has standard output to itself.
  outs().flush();
  if (Error Failure =
          publish(This.report(*Found, Left), Given,
                  Given.Diff || Given.ExportFixes == "-" ? errs() : outs()))
    return Failure;
  say() << (Given.isDryRun() ? "would fix " : "fixed ") << countFindings(Fixed)
        << " in " << countOf(Plan->Changes.size(), "file") << "; "
        << countFindings(Left) << " left" << describeWithheld(*Plan)
        << describeBelowLevel(countBelowLevel(Found->belowLevel()))
        << This.describeLeftOut() << '\n';
  if (!This.Build.Failures.empty())
    return Failed;
  bool IsClean = Left.empty() && (Fixed.empty() || !Given.isDryRun());
  return IsClean ? Clean : HasFindings;
}

} // namespace firstuse
