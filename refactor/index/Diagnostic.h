//===- Diagnostic.h - A finding as the user sees it -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A finding in source is located by a byte, and one in a binary by a line of a
// file that may be long gone. Both become this, so each format is written once.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_INDEX_DIAGNOSTIC_H
#define FIRSTUSE_REFACTOR_INDEX_DIAGNOSTIC_H

#include "checks/fix/text/Edit.h"
#include "checks/model/Finding.h"
#include "refactor/project/Project.h"
#include "llvm/ADT/StringExtras.h"
#include <optional>

namespace firstuse {

/// A place as people name it.
struct Position {
  /// Relative to the root if the file is below it.
  std::string Path;
  /// From 1, or 0 for a whole file, such as a binary. A column is a byte, as in
  /// Clang's messages.
  unsigned Line = 0, Column = 0;
  /// The whole line without its end, if it is known.
  std::string Text;

  auto key() const { return std::tie(Path, Line, Column); }
};

struct Remark {
  Position Where;
  std::string Message;
  /// Set if the message describes an edge.
  std::optional<PathStep> Edge;
};

struct Diagnostic {
  struct Refused {
    Position Where;
    std::string Reason, Advice;
    /// The whole file of Where is in the way.
    bool IsOfFile = false;
  };

  std::string Check;
  Position Where;
  std::string Subject, Message;
  /// Where the edges of Path start, such as "the initializer of 'x'".
  std::string Root;
  /// The way to the hazard.
  std::vector<Remark> Path;
  std::optional<Refused> NotFixed;
  /// The fix, if one was planned.
  std::vector<Edit> Edits;
  /// The programs and libraries that it is in.
  std::vector<std::string> Binaries;
  HazardLevel Level = HazardLevel::Possible;
  /// For a local static, the qualified name of its function.
  std::string Function;
  /// Its file is as in a Position.
  std::optional<CommonCause> Cause;
  /// How many earlier findings with its identity the level leaves out. They
  /// count in its fingerprint, which must not depend on the level.
  unsigned HiddenNamesakes = 0;

  /// The path, then the refusal if there is one.
  std::vector<Remark> notes() const {
    std::vector<Remark> Notes = Path;
    if (NotFixed)
      Notes.push_back({NotFixed->Where,
                       Refusal{NotFixed->Reason, NotFixed->Advice}.message()});
    return Notes;
  }
};

/// Code that runs at load or at exit, and that we cannot see into.
struct UnknownCall {
  Position Where;
  std::string Subject, Message;
  std::vector<Remark> Path;
};

/// Such as "a, b and c". A long list ends in "and 12 more".
inline std::string inProse(llvm::ArrayRef<std::string> Names) {
  constexpr size_t MostNamed = 4;
  if (Names.size() < 2)
    return llvm::join(Names, "");
  if (Names.size() > MostNamed + 1)
    return llvm::join(Names.take_front(MostNamed), ", ") + " and " +
           llvm::utostr(Names.size() - MostNamed) + " more";
  return llvm::join(Names.drop_back(), ", ") + " and " + Names.back();
}

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_INDEX_DIAGNOSTIC_H
