//===- DlopenSearch.h - What each dlopen may open ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_DLOPENSEARCH_H
#define FIRSTUSE_CHECKS_ANALYSIS_DLOPENSEARCH_H

#include "checks/link/Program.h"
#include "checks/model/LibraryName.h"
#include <map>
#include <set>

namespace firstuse {

class ProgramEffects;

/// A library that a call opens with no earlier try for its loaded copy.
struct BlindLoad {
  LibraryName Name;
  /// With UnknownText in it.
  std::string Path;
  /// Where the name is written.
  Location Written;
  /// The calls that bring it there, the outermost first, and their callees.
  std::vector<std::pair<Location, SymbolId>> Calls;
};

/// A call of dlopen or the like, as it is written.
struct OpenCall {
  /// The function or static that it is in, and the function that it calls.
  SymbolId Caller = 0, Loader = 0;
  llvm::ArrayRef<MacroPlace> MacroPlaces;
  /// One for each library.
  std::vector<BlindLoad> Blind;
  /// The environment variables whose whole value it may open. An empty name
  /// stands for one that is unknown.
  std::set<std::string> Overrides;
  /// The stems of all that it may open. An empty one stands for any other.
  std::set<std::string> Stems;
  /// By stem, each path that is not a SONAME.
  std::map<std::string, std::set<std::string>> Paths;
  /// It may open a whole path that comes from we don't know where.
  bool OpensInput = false;
};

std::map<Location, OpenCall> findOpenCalls(ProgramEffects &Effects);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_DLOPENSEARCH_H
