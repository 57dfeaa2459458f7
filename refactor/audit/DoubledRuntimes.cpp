//===- DoubledRuntimes.cpp - Two copies of a device runtime ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/Audit.h"
#include "refactor/audit/Runtimes.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace firstuse::binary {
namespace {

struct RuntimeCopy {
  /// Its path, or the name that is asked for if it is not on this machine.
  std::string Name;
  /// The binary that the user can change to be rid of it.
  std::string Cause;
  std::vector<Remark> Reasons;
};

} // namespace

/// The way from a binary that was given to \p Last.
static void addChain(const Process &In, const Binary *Last, StringRef Root,
                     RuntimeCopy &Into) {
  auto Path = [&](const Binary *File) {
    return shortPath(File->Path, Root).str();
  };
  while (const Binary *User = In.Members.lookup(Last).NeededBy) {
    Into.Reasons.insert(Into.Reasons.begin(),
                        {{Path(User)}, "it needs " + Path(Last)});
    Last = User;
  }
  Into.Cause = Path(Last);
  if (Into.Reasons.empty())
    Into.Reasons.push_back({{Path(Last)}, "this copy is among those given"});
}

static std::map<std::string, std::vector<RuntimeCopy>>
copiesByFamily(const Process &In, const Runtimes &Known, StringRef Root) {
  std::map<std::string, std::vector<RuntimeCopy>> Copies;
  StringSet<> Names, Installed;
  for (const Binary *File : make_first_range(In.Members)) {
    std::string Family = Known.familyOf(*File);
    // A wheel cannot hold links, so it has a file for each name of a library.
    StringRef Folder = sys::path::parent_path(File->Path);
    if (Family.empty() ||
        (!File->LoaderName.empty() &&
         !Installed.insert((Folder + "/" + File->LoaderName).str()).second))
      continue;
    RuntimeCopy &Copy = Copies[Family].emplace_back();
    Copy.Name = shortPath(File->Path, Root);
    addChain(In, File, Root, Copy);
    Names.insert(File->LoaderName);
  }
  for (auto [Name, User] : In.NotFound) {
    std::string Family = Known.familyOf(Name);
    if (Family.empty() || !Names.insert(Name).second)
      continue;
    RuntimeCopy &Copy = Copies[Family].emplace_back();
    Copy.Name = Name;
    Copy.Reasons.push_back({{shortPath(User->Path, Root).str()},
                            "it needs " + Copy.Name + ", which is not here"});
    addChain(In, User, Root, Copy);
  }
  return Copies;
}

std::vector<Diagnostic> findDoubledRuntimes(ArrayRef<Process> Processes,
                                            const Runtimes &Known,
                                            StringRef Root) {
  std::vector<Diagnostic> All;
  StringSet<> Seen;
  for (const Process &Each : Processes) {
    for (auto &[Family, Copies] : copiesByFamily(Each, Known, Root)) {
      if (Copies.size() < 2)
        continue;
      Diagnostic Found{"firstuse-runtime-reload", {Copies[1].Cause}, Family};
      for (const RuntimeCopy &Copy : Copies) {
        Found.Binaries.push_back(Copy.Name);
        append_range(Found.Path, Copy.Reasons);
      }
      Found.Message = "one process would map " + utostr(Copies.size()) +
                      " copies of the runtime '" + Family +
                      "': " + inProse(Found.Binaries);
      if (Seen.insert(Found.Message).second)
        All.push_back(std::move(Found));
    }
  }
  return All;
}

} // namespace firstuse::binary
