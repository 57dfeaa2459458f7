//===- Index.cpp - firstuse index -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Modelling.h"
#include "checks/analysis/Order.h"
#include "refactor/index/Shards.h"
#include "refactor/project/Database.h"
#include "refactor/project/Files.h"
#include "refactor/tool/Commands.h"
#include "refactor/tool/Run.h"

using namespace llvm;

namespace firstuse {

static Expected<Status> exportCommands(const Run &This, StringRef Folder) {
  const Project &Build = This.Build;
  if (is_contained(Build.BuildFolders, realPath(Folder)))
    return createStringError(
        "--export-commands would replace the database in '" + Folder +
        "'; give another folder");
  if (Error Failure = This.requireAll())
    return Failure;
  if (Error Failure = writeDatabase(Build.Jobs, Folder))
    return Failure;
  say() << "wrote " << countOf(Build.Jobs.size(), "command") << " into '"
        << Folder << "'" << This.describeLeftOut() << '\n';
  return Clean;
}

static Expected<Status> writeModel(Run &This) {
  if (!This.Build.Selection.empty())
    return createStringError(
        "a model covers the whole database, so it takes no FILE...");
  Expected<Analysis> Found = This.analyse();
  if (!Found)
    return Found.takeError();
  if (Error Failure = This.requireAll())
    return Failure;
  ModelledFunctions All = modelFunctions(Found->checker().order().Effects);
  if (All.empty())
    return createStringError("nothing was written, since no library of this "
                             "build defines a function for others to call");
  const std::string &Path = This.Given.WriteModel;
  if (Error Failure = writeWhole(Path, [&](raw_ostream &OS) {
        printModel(All, OS);
        return Error::success();
      }))
    return Failure;
  say() << "wrote " << countOf(All.size(), "function") << " to '" << Path
        << "'\n";
  return Clean;
}

Expected<Status> runIndex(Run &This) {
  const Options &Given = This.Given;
  if (!Given.WriteModel.empty())
    return writeModel(This);
  if (!Given.ExportCommands.empty())
    return exportCommands(This, Given.ExportCommands);
  bool WritesShard = !Given.Index.empty();
  if (!WritesShard && !This.Storage.hasFolder())
    return createStringError(
        "there is nowhere to write: give --index=DIR or --cache=DIR");
  if (WritesShard && !This.Build.Selection.empty())
    return createStringError("an index covers the whole database; give FILE... "
                             "to 'firstuse check' instead");

  Shard Share{Given.ShardNumber, Given.ShardCount};
  std::vector<FileIndex> Jobs = jobsOf(This.Build, Share);
  erase_if(Jobs, [&](FileIndex File) {
    return !This.Build.isSelected(This.Build.Jobs[File].File);
  });
  if (WritesShard)
    This.Storage.keepInMemory();
  This.gather(Jobs);
  if (Error Failure = This.requireAll())
    return Failure;

  std::string Place = "the cache";
  if (WritesShard)
    if (Error Failure = writeShard(Given.Index.front(), Share, Jobs, This.Build,
                                   *This.Stored, This.Storage)
                            .moveInto(Place))
      return Failure;
  say() << "summarised " << This.countFiles(Jobs.size()) << " into " << Place
        << This.describeLeftOut() << '\n';
  return Clean;
}

} // namespace firstuse
