//===- Catalogue.cpp - What we know about libraries by name ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/Catalogue.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace firstuse {

constexpr StringLiteral CatalogueText =
#include "Catalogue.inc"
    ;

Catalogue::Catalogue(const Settings &Options) : Options(Options) {
  NameSet *List = nullptr;
  for (StringRef Line : split(CatalogueText, '\n')) {
    if (Line.starts_with("#"))
      continue;
    if (Line.starts_with("[")) {
      List = StringSwitch<NameSet *>(Line)
                 .Case("[containers]", &Containers)
                 .Case("[tuples]", &Tuples)
                 .Case("[views]", &Views)
                 .Case("[callables]", &Callables)
                 .Case("[shared-pointers]", &SharedPointers)
                 .Case("[identities]", &Identities)
                 .Case("[invokers]", &Invokers)
                 .Case("[exit-registrars]", &ExitRegistrars)
                 .Case("[symbol-lookups]", &SymbolLookups)
                 .Case("[observers]", &Observers)
                 .Case("[mutators]", &Mutators)
                 .Case("[removers]", &Removers)
                 .Case("[standard-effects]", &StandardEffects)
                 .Case("[pure]", &Pure)
                 .Case("[environment-readers]", &EnvironmentReaders)
                 .Case("[environment-writers]", &EnvironmentWriters)
                 .Case("[locale-readers]", &LocaleReaders)
                 .Case("[locale-writers]", &LocaleWriters)
                 .Case("[locks]", &Locks)
                 .Case("[releases]", &Releases)
                 .Case("[runtimes]", &Runtimes)
                 .Case("[device-functions]", &DeviceFunctions);
      continue;
    }
    SmallVector<StringRef> Globs;
    SplitString(Line, Globs);
    for (StringRef Glob : Globs)
      cantFail(List->add(Glob));
  }
}

bool Catalogue::isContainer(StringRef Name) const {
  return Containers.contains(Name) ||
         Options.names("firstuse-global-container", "Containers")
             .contains(Name);
}

bool Catalogue::isDeviceWrapper(StringRef Name) const {
  // What touches the device at load does so at exit too.
  return Options.names("firstuse-device-call-at-load", "DeviceFunctions")
             .contains(Name) ||
         Options.names("firstuse-device-call-at-exit", "DeviceFunctions")
             .contains(Name);
}

bool Catalogue::isDeviceApi(StringRef Name) const {
  return !Name.contains("::") && DeviceFunctions.contains(Name) &&
         !Pure.contains(Name);
}

} // namespace firstuse
