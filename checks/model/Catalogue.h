//===- Catalogue.h - What we know about libraries by name -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_CATALOGUE_H
#define FIRSTUSE_CHECKS_MODEL_CATALOGUE_H

#include "checks/model/Category.h"
#include "checks/model/Settings.h"

namespace firstuse {

/// What the options Containers and DeviceFunctions add to the catalogue. The
/// link applies them, so that summaries outlast a change of options.
class ListedNames {
public:
  explicit ListedNames(const Settings &Options);

  bool isContainer(llvm::StringRef Name) const {
    return Containers.contains(Name);
  }
  /// What touches the device at load does so at exit too.
  bool isDeviceWrapper(llvm::StringRef Name) const {
    return AtLoad.contains(Name) || AtExit.contains(Name);
  }
  bool hasDeviceWrappers() const { return !AtLoad.empty() || !AtExit.empty(); }

private:
  const NameSet &Containers, &AtLoad, &AtExit;
};

/// The lists of catalogue.txt, which says what each means.
struct Catalogue {
  explicit Catalogue(const Settings &Options);

  NameSet Containers, Tuples, Views, Callables, MethodCallers;
  NameSet ErasingOwners, AddressIntegers, Makers, Boxers, Emplacers, Searchers,
      Emptiers, FlagSetters, FlagReaders, Joiners, KeyMakers, KeySetters,
      Streams, StreamBuilders, SuccessCodes;
  NameSet Identities, Invokers, OnceCallers, Spawners, ExitRegistrars,
      SignalHandlers, SymbolLookups;
  NameSet JoiningSpawners, Detachers, LibraryOpeners, CpuTests, Finders,
      FallbackTakers;
  NameSet Observers, Mutators, Removers;
  NameSet StandardPure, HarmlessMembers, Pure, System, Lockers, Unlockers,
      StreamWriters, CountReaders, Fallible;
  NameSet EnvironmentReaders, EnvironmentWriters, LocaleReaders, LocaleWriters,
      NumberFormatters, RoundingWriters, ErrnoAccessors, ErrnoPrinters;
  NameSet DetailNamespaces, ExportMacros, ErrorCodes, ErrorSeverities, Loggers,
      ErrorLoggers, Warners, MainLoops;
  NameSet Locks, Releases, DeviceFunctions, DeviceReleasers, Runtimes;

  /// What effects.txt says of a library's function.
  Category categoryOf(llvm::StringRef Name) const;
  bool isDeviceWrapper(llvm::StringRef Name) const {
    return Listed.isDeviceWrapper(Name);
  }
  bool isDeviceApi(llvm::StringRef Name) const;

private:
  ListedNames Listed;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_CATALOGUE_H
