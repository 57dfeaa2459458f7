//===- Runtimes.cpp - Which libraries are device runtimes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/Runtimes.h"
#include "checks/model/CatalogueList.h"
#include "checks/model/LibraryName.h"
#include "refactor/audit/Binary.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace firstuse::binary {

Runtimes::Runtimes(const Settings &Options) {
  for (StringRef Glob : catalogueGlobs("runtimes"))
    Globs.emplace_back(Glob);
  for (StringRef Glob :
       split(Options.text("firstuse-runtime-reload", "Libraries"), ';')) {
    Glob = Glob.trim();
    std::string Exception = Glob.consume_front("-") ? "-" : "";
    Glob.consume_front("lib");
    if (!Glob.empty())
      Globs.push_back(Exception + Glob.split('.').first.str());
  }
  for (const std::string &Glob : Globs)
    consumeError(Stems.add(Glob));
}

std::string Runtimes::familyOf(StringRef FileName) const {
  std::optional<LibraryName> Name = LibraryName::parse(FileName);
  if (!Name || !Stems.contains(Name->Stem))
    return "";
  // A DLL has its version in its name, as in cudart64_12.dll.
  StringRef Stem = Name->Stem;
  return (Name->IsDll ? Stem.rtrim("0123456789_") : Stem).str();
}

std::string Runtimes::familyOf(const Binary &Library) const {
  std::string Family = familyOf(Library.LoaderName);
  return Family.empty() ? familyOf(Library.fileName()) : Family;
}

/// fnmatch has no braces.
static void addExpansions(StringRef Glob, std::vector<std::string> &Into) {
  auto [Before, Rest] = Glob.split('{');
  auto [Choices, After] = Rest.split('}');
  if (Rest.empty()) {
    Into.push_back(("lib" + Glob + ".so*").str());
    Into.push_back(("lib" + Glob + "-[0-9a-f]*.so*").str());
    return;
  }
  for (StringRef Choice : split(Choices, ','))
    addExpansions((Before + Choice + After).str(), Into);
}

std::vector<std::string> Runtimes::filePatterns() const {
  std::vector<std::string> Patterns;
  for (StringRef Glob : Globs)
    if (!Glob.starts_with("-"))
      addExpansions(Glob, Patterns);
  return Patterns;
}

bool holdsStaticRuntime(const Binary &File) {
  // The text of an error outlasts stripping.
  return File.defines("cudaGetDeviceCount") ||
         File.defines("hipGetDeviceCount") ||
         File.ReadOnlyData.contains(
             "CUDA driver version is insufficient for CUDA runtime version");
}

} // namespace firstuse::binary
