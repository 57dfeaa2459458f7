//===- ProgramUses.h - The surveys of a project, merged ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_PROGRAMUSES_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_PROGRAMUSES_H

#include "checks/fix/accessor/FileUses.h"
#include "checks/fix/safety/LazyVerdict.h"
#include <map>

namespace firstuse::accessor {

/// A position in ProgramUses::entities.
using EntityId = unsigned;

/// The variables of all files that are one to the linker or share a
/// declaration. Two programs may each have a definition.
struct Entity : VariableUses {
  /// The oldest standard that it is compiled as.
  unsigned Standard = 0;

  /// Its first definition, or else its first declaration.
  VariableKey key() const;
};

/// All that a token means, in every expansion, instantiation and file.
struct TokenMeaning {
  std::set<EntityId> Uses;
  /// The parameters that those uses replace.
  std::set<Location> Parameters;
  bool IsOther = false;
  bool IsDependent = false;
  std::optional<Objection> Quoted;

  bool isExplained() const { return !Uses.empty() || IsOther || Quoted; }
};

struct Slot {
  /// An empty name is something that is no variable.
  std::set<std::string> Names;
  /// Complete once all the names have been surveyed.
  std::set<EntityId> Entities;
};

class ProgramUses {
public:
  ProgramUses(const std::map<FileIndex, FileUses> &Surveys, Advisor &Advice);

  const std::vector<Entity> &entities() const { return Entities; }
  std::optional<EntityId> find(const VariableKey &Key) const;
  const TokenMeaning &site(const Location &Where) const;
  const Slot &slot(const Location &Where) const;
  const std::vector<Namesake> &namesakes() const { return Namesakes; }

  /// Whether some survey has read this byte, and not skipped it.
  bool isCompiled(const Location &Where) const;
  /// Whether one survey has read both files.
  bool areReadTogether(const std::string &A, const std::string &B) const;

private:
  void mergeVariables(const std::map<FileIndex, FileUses> &Surveys,
                      Advisor &Advice);
  void indexEntity(EntityId Id);

  struct FileFacts {
    std::set<FileIndex> Readers;
    std::set<std::vector<unsigned>> Skipped;
  };

  std::vector<Entity> Entities;
  std::map<VariableKey, EntityId> Definitions;
  std::map<Location, TokenMeaning> Sites;
  std::map<Location, Slot> Slots;
  std::vector<Namesake> Namesakes;
  std::map<std::string, FileFacts> Files;
  TokenMeaning Unexplained;
  Slot Unfilled;
};

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_PROGRAMUSES_H
