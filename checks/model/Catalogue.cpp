//===- Catalogue.cpp - What we know about libraries by name ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/Catalogue.h"
#include "checks/model/CatalogueList.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace firstuse {

constexpr StringLiteral CatalogueText =
#include "Catalogue.inc"
#include "Devices.inc"
#include "Effects.inc"
    ;

std::vector<StringRef> catalogueGlobs(StringRef Name) {
  StringRef List = CatalogueText.split(("\n[" + Name + "]\n").str())
                       .second.split("\n[")
                       .first;
  assert(!List.empty() && "the catalogue has no such list");
  SmallVector<StringRef> Globs;
  for (StringRef Line : split(List, '\n'))
    if (!Line.starts_with("#"))
      SplitString(Line, Globs);
  return {Globs.begin(), Globs.end()};
}

NameSet catalogueList(StringRef Name) {
  NameSet List;
  for (StringRef Glob : catalogueGlobs(Name))
    cantFail(List.add(Glob));
  return List;
}

ListedNames::ListedNames(const Settings &Options)
    : Containers(Options.names("firstuse-global-container", "Containers")),
      AtLoad(Options.names("firstuse-device-call-at-load", "DeviceFunctions")),
      AtExit(Options.names("firstuse-device-call-at-exit", "DeviceFunctions")) {
}

Catalogue::Catalogue(const Settings &Options)
    : Containers(catalogueList("containers")), Tuples(catalogueList("tuples")),
      Views(catalogueList("views")), Callables(catalogueList("callables")),
      MethodCallers(catalogueList("method-callers")),
      ErasingOwners(catalogueList("erasing-owners")),
      AddressIntegers(catalogueList("address-integers")),
      Makers(catalogueList("makers")), Boxers(catalogueList("boxers")),
      Emplacers(catalogueList("emplacers")),
      Searchers(catalogueList("searchers")),
      Emptiers(catalogueList("emptiers")),
      FlagSetters(catalogueList("flag-setters")),
      FlagReaders(catalogueList("flag-readers")),
      Joiners(catalogueList("joiners")), KeyMakers(catalogueList("key-makers")),
      KeySetters(catalogueList("key-setters")),
      Streams(catalogueList("streams")),
      StreamBuilders(catalogueList("stream-builders")),
      SuccessCodes(catalogueList("success-codes")),
      Identities(catalogueList("identities")),
      Invokers(catalogueList("invokers")),
      OnceCallers(catalogueList("once-callers")),
      Spawners(catalogueList("spawners")),
      ExitRegistrars(catalogueList("exit-registrars")),
      SignalHandlers(catalogueList("signal-handlers")),
      SymbolLookups(catalogueList("symbol-lookups")),
      JoiningSpawners(catalogueList("joining-spawners")),
      Detachers(catalogueList("detachers")),
      LibraryOpeners(catalogueList("library-openers")),
      CpuTests(catalogueList("cpu-tests")), Finders(catalogueList("finders")),
      FallbackTakers(catalogueList("fallback-takers")),
      Observers(catalogueList("observers")),
      Mutators(catalogueList("mutators")), Removers(catalogueList("removers")),
      StandardPure(catalogueList("standard-pure")),
      HarmlessMembers(catalogueList("harmless-members")),
      Pure(catalogueList("pure")), System(catalogueList("system")),
      Lockers(catalogueList("lockers")), Unlockers(catalogueList("unlockers")),
      StreamWriters(catalogueList("stream-writers")),
      CountReaders(catalogueList("count-readers")),
      Fallible(catalogueList("fallible")),
      EnvironmentReaders(catalogueList("environment-readers")),
      EnvironmentWriters(catalogueList("environment-writers")),
      LocaleReaders(catalogueList("locale-readers")),
      LocaleWriters(catalogueList("locale-writers")),
      NumberFormatters(catalogueList("number-formatters")),
      RoundingWriters(catalogueList("rounding-writers")),
      ErrnoAccessors(catalogueList("errno-accessors")),
      ErrnoPrinters(catalogueList("errno-printers")),
      DetailNamespaces(catalogueList("detail-namespaces")),
      ExportMacros(catalogueList("export-macros")),
      ErrorCodes(catalogueList("error-codes")),
      ErrorSeverities(catalogueList("error-severities")),
      Loggers(catalogueList("loggers")),
      ErrorLoggers(catalogueList("error-loggers")),
      Warners(catalogueList("warners")), MainLoops(catalogueList("main-loops")),
      Locks(catalogueList("locks")), Releases(catalogueList("releases")),
      DeviceFunctions(catalogueList("device-functions")),
      DeviceReleasers(catalogueList("device-releasers")),
      Runtimes(catalogueList("runtimes")), Listed(Options) {
  for (StringRef Glob : catalogueGlobs("device-helpers"))
    cantFail(Pure.add(Glob));
}

Category Catalogue::categoryOf(StringRef Name) const {
  bool IsStandard = Name.starts_with("std::") || Name.starts_with("__gnu_");
  // The standard library has its own overloads of some C functions.
  StringRef InC = Name;
  InC.consume_front("std::");
  for (auto [List, Kind] :
       {std::pair(&EnvironmentReaders, Category::ReadsEnvironment),
        {&EnvironmentWriters, Category::WritesEnvironment},
        {&LocaleReaders, Category::ReadsLocale},
        {&LocaleWriters, Category::WritesLocale},
        {&RoundingWriters, Category::WritesRounding},
        {&ErrnoAccessors, Category::UsesErrno},
        {&Lockers, Category::Locks},
        {&Unlockers, Category::Unlocks},
        {&StreamWriters, Category::WritesStream},
        {&CountReaders, Category::ReadsUseCount},
        {&StreamBuilders, Category::BuildsStreams},
        {&Releases, Category::Releases}})
    if (List->contains(Name))
      return Kind;
  if ((IsStandard && StandardPure.contains(Name)) || Pure.contains(InC))
    return Category::Pure;
  return System.contains(Name) ? Category::System : Category::Other;
}

bool Catalogue::isDeviceApi(StringRef Name) const {
  return !Name.contains("::") && DeviceFunctions.contains(Name) &&
         !Pure.contains(Name);
}

} // namespace firstuse
