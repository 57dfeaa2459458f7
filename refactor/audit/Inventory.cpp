//===- Inventory.cpp - The binaries of an audit ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/Inventory.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;

namespace firstuse::binary {
namespace {

struct Candidate {
  std::string Path;
  /// That of the path as it was given.
  std::string Folder;
  /// It is on the command line, and so must be a binary.
  bool IsNamed;
  std::optional<Expected<std::unique_ptr<Binary>>> Read;
};

} // namespace

/// Hidden folders count, since wheels keep libraries in ".libs". Links to
/// folders don't, since they can form a cycle.
static void listFolder(StringRef Folder, std::vector<Candidate> &Into,
                       std::vector<FileFailure> &Failures) {
  std::error_code Code;
  std::vector<sys::fs::directory_entry> Entries;
  for (sys::fs::directory_iterator
           Entry(Folder, Code, /*follow_symlinks=*/false),
       End;
       !Code && Entry != End; Entry.increment(Code))
    Entries.push_back(*Entry);
  if (Code)
    Failures.push_back({Folder.str(), Code.message()});
  sort(Entries, [](const auto &Left, const auto &Right) {
    return Left.path() < Right.path();
  });
  for (const sys::fs::directory_entry &Entry : Entries) {
    if (Entry.type() == sys::fs::file_type::directory_file)
      listFolder(Entry.path(), Into, Failures);
    else if (sys::fs::is_regular_file(Entry.path()))
      Into.push_back({realPath(Entry.path()), Folder.str(), /*IsNamed=*/false});
  }
}

const Binary *Inventory::keep(StringRef Path,
                              Expected<std::unique_ptr<Binary>> Read,
                              bool IsNamed) {
  sys::fs::UniqueID Id;
  bool Exists = !sys::fs::getUniqueID(Path, Id);
  if (Read && Exists)
    return Known.try_emplace(Id, std::move(*Read)).first->second.get();
  if (Exists)
    Known.try_emplace(Id);
  Error Failure = Read.takeError();
  bool Matters = IsNamed || !Failure.isA<ForeignFile>();
  std::string Message = toString(std::move(Failure));
  if (Matters)
    Failures.push_back({Path.str(), std::move(Message)});
  return nullptr;
}

const Binary *Inventory::open(const Twine &Path) {
  sys::fs::UniqueID Id;
  if (sys::fs::getUniqueID(Path, Id))
    return nullptr;
  if (auto Found = Known.find(Id); Found != Known.end())
    return Found->second.get();
  std::string Real = realPath(Path);
  return keep(Real, readBinary(Real), /*IsNamed=*/false);
}

Error Inventory::addGiven(ArrayRef<std::string> Paths, unsigned Parallel) {
  std::vector<Candidate> All;
  for (const std::string &Path : Paths) {
    if (sys::fs::is_directory(Path))
      listFolder(realPath(Path), All, Failures);
    else
      All.push_back({realPath(Path), realPath(sys::path::parent_path(Path)),
                     /*IsNamed=*/true});
  }

  DefaultThreadPool Pool(hardware_concurrency(Parallel));
  StringSet<> Seen;
  for (Candidate &Each : All)
    if (Seen.insert(Each.Path).second)
      Pool.async([&Each] { Each.Read.emplace(readBinary(Each.Path)); });
  Pool.wait();

  const Binary *FirstNamed = nullptr, *Misfit = nullptr;
  for (Candidate &Each : All) {
    const Binary *Read =
        Each.Read ? keep(Each.Path, std::move(*Each.Read), Each.IsNamed)
                  : nullptr;
    if (!Read)
      continue;
    Given.insert(Read);
    GivenIn.try_emplace(Read, Each.Folder);
    if (Each.IsNamed && !FirstNamed)
      FirstNamed = Read;
    if (Each.IsNamed && Read->Platform != FirstNamed->Platform)
      Misfit = Read;
  }
  if (Misfit)
    return createStringError("'" + FirstNamed->fileName() + "' is " +
                             FirstNamed->Platform + " and '" +
                             Misfit->fileName() + "' is " + Misfit->Platform +
                             ", so they cannot share a process");
  if (Given.empty() && Failures.empty())
    return createStringError("there is no ELF or PE program or library in '" +
                             Paths.front() + "'");
  return Error::success();
}

} // namespace firstuse::binary
