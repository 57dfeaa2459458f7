//===- SymbolLists.h - Files that name a symbol -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Version scripts, .def files, SWIG and Cython interfaces, and sources in other
// languages. We don't rewrite these, so a variable that one names is left.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_APPLY_SYMBOLLISTS_H
#define FIRSTUSE_REFACTOR_APPLY_SYMBOLLISTS_H

#include "checks/fix/accessor/ProgramUses.h"
#include "refactor/project/Project.h"

namespace firstuse {

class SymbolLists {
public:
  /// Keeps the file if it is of such a kind, and then returns true.
  bool read(const std::string &Path);
  /// Keeps what a link command names, and its scripts wherever they are.
  void addLinkLine(const LinkUnit &Unit);
  /// For a job that is not parsed: the values that its command gives macros.
  void addMacrosOf(const CompileJob &Job);
  /// Keeps the variables that an object or a library needs. Returns false if
  /// it may need others too.
  bool addBinary(llvm::StringRef Path);

  /// Refuses a variable that one of them names, matches or wraps.
  std::optional<Refusal> check(const accessor::Entity &Subject) const;

private:
  enum class Kind : std::uint8_t {
    /// It lists symbols, perhaps by globs.
    Exports,
    /// It exports every variable, and no function.
    AllData,
    /// It spells C++ names, to make bindings for another language.
    Bindings,
    /// It can only use a symbol as the linker knows it.
    OtherLanguage,
  };
  struct List {
    /// How a message names it.
    std::string Description;
    std::string Text;
    Kind Form;
  };
  static bool names(const List &File, const accessor::Entity &Subject);

  std::vector<List> All;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_APPLY_SYMBOLLISTS_H
