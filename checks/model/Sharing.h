//===- Sharing.h - What decides a static's copies ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_SHARING_H
#define FIRSTUSE_CHECKS_MODEL_SHARING_H

#include "checks/model/Point.h"
#include <optional>
#include <string>
#include <vector>

namespace firstuse {

/// What the source says about a symbol's visibility.
enum class Marking : std::uint8_t { None, Exported, InHiddenScope, Hidden };

/// A template, or an argument of one, that is not exported. An instantiation is
/// hidden if any of its parts is.
struct TemplatePart {
  std::string Name;
  /// Its name, unless no attribute can go there: it is a library's, or no type.
  std::optional<Point> Where;
  Marking Marked = Marking::None;
  bool IsArgument = false;

  auto fields() { return std::tie(Name, Where, Marked, IsArgument); }
};

/// What decides whether two files or binaries share a static. Its "owner" is
/// the function that it is local to, or else the static itself.
struct Sharing {
  /// Its type has no members, so its copies can't differ.
  bool Stateless = false;
  /// What it points to was made for it, and is part of its state.
  bool OwnsMemory = false;
  /// It holds a lock or the like, which changes whenever it is used.
  bool Synchronizes = false;
  bool OnWindows = false;

  // The rest is only set for a static in a header.

  /// The owner is `static`, or in an unnamed namespace.
  bool PerFile = false;
  /// The variable is declared `inline`, even if `static` undoes that.
  bool SaysInline = false;
  /// A hash of its definition after preprocessing, which a macro can make
  /// differ between files.
  unsigned DefinitionHash = 0;
  /// GCC or Clang would keep it from other binaries.
  bool Hidden = false;
  Marking Marked = Marking::None;
  /// The owner or its class has an export macro, even one that is empty here.
  bool HasExportMacro = false;
  bool InstantiatedExplicitly = false;
  std::vector<TemplatePart> Unexported;
  /// Its header marks something else for export.
  bool HeaderExports = false;
  bool HiddenByDefault = false;
  /// The function that owns it is hidden, as by -fvisibility-inlines-hidden.
  bool InlineHidden = false;

  /// The function that owns it, if that has a name.
  Digest Function = 0;
  /// The owner's name in its definition, and then in its other declarations.
  std::vector<Point> Declarations;
  /// Where its definition starts, if that is in the body of a macro.
  std::optional<Point> StartInMacro;
  /// What `auto` stands for in the function's return type.
  std::string DeducedResult;
  /// Sorted hashes of the literals and names in its initializer or its
  /// function.
  std::vector<std::uint32_t> Referents;
  bool HasCLinkage = false;
  bool InInlineNamespace = false;
  bool IsVirtual = false;
  /// The types in an unnamed namespace that the owner involves. They must
  /// leave it with the owner, and HasLocalType says that one can't.
  std::vector<Point> LocalTypes;
  bool HasLocalType = false;

  /// Whether a build for Windows is taken to export it.
  bool crossesDlls() const {
    return Marked == Marking::Exported || HasExportMacro;
  }
  auto fields() {
    return std::tie(Stateless, OwnsMemory, Synchronizes, OnWindows, PerFile,
                    SaysInline, HasExportMacro, DefinitionHash, Hidden, Marked,
                    InstantiatedExplicitly, Unexported, HeaderExports,
                    HiddenByDefault, InlineHidden, Function, Declarations,
                    StartInMacro, DeducedResult, Referents, HasCLinkage,
                    InInlineNamespace, IsVirtual, LocalTypes, HasLocalType);
  }
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_SHARING_H
