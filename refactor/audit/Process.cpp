//===- Process.cpp - Binaries as the loader would arrange them ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The search follows ld.so(8), or for PE the folders of the binaries. A library
// that was given counts as loaded already, and so answers to its name.
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/Process.h"
#include "checks/model/CatalogueList.h"
#include "refactor/audit/Inventory.h"
#include "refactor/audit/LoaderCache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace firstuse::binary {
namespace {

/// What every process of a run has in common.
struct Machine {
  Inventory &Files;
  ArrayRef<std::string> LibraryPath;
  LoaderCache Cache;
  NameSet WindowsLibraries = catalogueList("windows-libraries");
};

class Loader {
public:
  Loader(Machine &Host, const Binary *Program,
         ArrayRef<const Binary *> Libraries)
      : Host(Host), Program(Program), Libraries(Libraries) {
    for (const Binary *Each : Libraries)
      ByName.try_emplace(Each->LoaderName, Each);
    for (const Binary *Each : Libraries)
      ByName.try_emplace(keyFor(Each->fileName(), *Each), Each);
    ByName.erase("");
  }

  Process load() {
    Result.Scopes.emplace_back();
    if (Program)
      loadTree(Program, 0);
    // What the program does not link is opened at run time. With no program,
    // all but Python's modules are taken to be linked into one thing.
    Result.Scopes.emplace_back();
    for (const Binary *Each : usersFirst()) {
      if (Result.Members.contains(Each))
        continue;
      bool IsOpened = Program || Each->IsPythonModule;
      if (IsOpened)
        Result.Scopes.emplace_back();
      loadTree(Each, IsOpened ? Result.Scopes.size() - 1 : 1);
    }
    return std::move(Result);
  }

private:
  static std::string keyFor(StringRef Name, const Binary &Platform) {
    return Platform.IsPe ? Name.lower() : Name.str();
  }

  std::vector<const Binary *> usersFirst() const {
    DenseSet<const Binary *> Needed;
    for (const Binary *Each : Libraries)
      for (StringRef Name : Each->Needed)
        Needed.insert(ByName.lookup(keyFor(Name, *Each)));
    std::vector<const Binary *> Order;
    for (bool IsNeeded : {false, true})
      copy_if(Libraries, std::back_inserter(Order), [&](const Binary *Each) {
        return Needed.contains(Each) == IsNeeded;
      });
    return Order;
  }

  /// Breadth first, which is also the order of the scope.
  void loadTree(const Binary *Root, size_t ScopeIndex) {
    Process::Scope &Scope = Result.Scopes[ScopeIndex];
    size_t Next = Scope.size();
    Scope.insert(Root);
    Result.Members.insert({Root, {nullptr, ScopeIndex}});
    for (; Next < Scope.size(); ++Next) {
      const Binary *User = Scope[Next];
      for (StringRef Name : User->Needed) {
        auto [Found, IsSystem] = resolve(Name, *User);
        if (!Found)
          continue;
        Scope.insert(Found);
        Result.Members.insert(
            {Found,
             {User, ScopeIndex, IsSystem && !Host.Files.Given.count(Found)}});
      }
    }
  }

  /// The library, and whether only the system's own search found it.
  std::pair<const Binary *, bool> resolve(StringRef Name, const Binary &User) {
    std::string Key = keyFor(Name, User);
    if (const Binary *Loaded = ByName.lookup(Key)) {
      // The search tells by which path the loader would reach it.
      if (!Result.Members.contains(Loaded))
        searchNear(Name, User, Loaded);
      return {Loaded, false};
    }
    const Binary *Found = searchNear(Name, User);
    bool IsSystem = !Found;
    if (!Found && !User.IsPe)
      Found = searchSystem(Name, User);
    if (Found) {
      ByName.try_emplace(Key, Found);
      if (!Found->LoaderName.empty())
        ByName.try_emplace(Found->LoaderName, Found);
    } else if (!Host.WindowsLibraries.contains(Key) &&
               Absent.insert({&User, Name}).second) {
      Result.NotFound.push_back({Name, &User});
    }
    return {Found, IsSystem};
  }

  /// The loader passes over a file that is built for another platform.
  const Binary *tryFile(const Twine &Path, const Binary &User,
                        const Binary *Only = nullptr) {
    if (Only && !sys::fs::equivalent(Path, Only->Path))
      return nullptr;
    const Binary *Found = Host.Files.open(Path);
    if (!Found || Found->Platform != User.Platform)
      return nullptr;
    FoundIn.try_emplace(Found, sys::path::parent_path(Path.str()));
    return Found;
  }

  /// The kernel resolves a link to a program, but the loader none to a library.
  StringRef originOf(const Binary &Owner) const {
    for (const auto *Folders : {&FoundIn, &std::as_const(Host.Files).GivenIn})
      if (auto Known = Folders->find(&Owner);
          Known != Folders->end() && !Owner.IsProgram)
        return Known->second;
    return sys::path::parent_path(Owner.Path);
  }

  std::string expand(StringRef Path, const Binary &Owner) const {
    Regex Origin(R"(\$ORIGIN|\$\{ORIGIN\})");
    SmallVector<StringRef, 1> Match;
    if (!Origin.match(Path, &Match))
      return Path.empty() ? "." : Path.str();
    auto [Before, After] = Path.split(Match.front());
    return (Before + originOf(Owner) + After).str();
  }

  std::vector<std::string> foldersFor(const Binary &User) const {
    std::vector<std::string> Folders;
    auto Add = [&](StringRef List, const Binary &Owner) {
      if (!List.empty())
        for (StringRef Folder : split(List, ':'))
          Folders.push_back(expand(Folder, Owner));
    };
    auto AddInherited = [&](const Binary &Owner) {
      if (Owner.RunPath.empty())
        Add(Owner.IsPe ? "$ORIGIN" : Owner.RPath, Owner);
    };
    if (User.RunPath.empty()) {
      for (const Binary *Owner = &User; Owner;
           Owner = Result.Members.lookup(Owner).NeededBy)
        AddInherited(*Owner);
      if (Program)
        AddInherited(*Program);
    }
    append_range(Folders, Host.LibraryPath);
    Add(User.RunPath, User);
    return Folders;
  }

  const Binary *searchNear(StringRef Name, const Binary &User,
                           const Binary *Only = nullptr) {
    if (Name.contains('/'))
      return tryFile(expand(Name, User), User, Only);
    for (const std::string &Folder : foldersFor(User))
      for (const std::string &Spelling : {Name.str(), keyFor(Name, User)})
        if (const Binary *Found = tryFile(Folder + "/" + Spelling, User, Only))
          return Found;
    return nullptr;
  }

  const Binary *searchSystem(StringRef Name, const Binary &User) {
    for (const std::string &Path : Host.Cache.pathsOf(Name))
      if (const Binary *Found = tryFile(Path, User))
        return Found;
    return nullptr;
  }

  Machine &Host;
  const Binary *Program;
  ArrayRef<const Binary *> Libraries;
  StringMap<const Binary *> ByName;
  DenseMap<const Binary *, std::string> FoundIn;
  DenseSet<std::pair<const Binary *, StringRef>> Absent;
  Process Result;
};

} // namespace

std::vector<Process> loadProcesses(Inventory &Files,
                                   ArrayRef<std::string> LibraryPath) {
  struct Group {
    std::vector<const Binary *> Programs, Libraries;
  };
  std::map<std::string, Group> ByPlatform;
  for (const Binary *Each : Files.Given) {
    Group &Its = ByPlatform[Each->Platform];
    (Each->IsProgram ? Its.Programs : Its.Libraries).push_back(Each);
  }
  Machine Host{Files, LibraryPath, LoaderCache("/etc/ld.so.cache")};
  std::vector<Process> All;
  for (auto &[Platform, Its] : ByPlatform) {
    if (Its.Programs.empty())
      Its.Programs.push_back(nullptr);
    for (const Binary *Program : Its.Programs)
      All.push_back(Loader(Host, Program, Its.Libraries).load());
  }
  return All;
}

} // namespace firstuse::binary
