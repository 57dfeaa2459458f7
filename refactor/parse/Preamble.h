//===- Preamble.h - The headers before a file's first token -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What a header says depends on the macros around it. We don't reason about
// that: we preprocess each file's preamble, and take a digest of what each
// header came to. Files that agree on a digest can share that header.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_PREAMBLE_H
#define FIRSTUSE_REFACTOR_PARSE_PREAMBLE_H

#include "refactor/parse/Parse.h"
#include "refactor/parse/SharedHeader.h"

namespace firstuse {

/// A header that could be included on its own, as one file reads it. Any other
/// counts as a part of its includer. A new macro of the source is a reading
/// too.
struct Reading {
  /// As in Recipe::Directives.
  std::string Directive;
  /// Covers its path, tokens, changes to macros, and all that it includes.
  std::uint64_t Digest = 0;
  /// Without those of other readings.
  std::uint32_t Tokens = 0;
  /// How many files had been entered before it, and by its end.
  std::uint32_t Start = 0, End = 0;

  auto fields() { return std::tie(Directive, Digest, Tokens, Start, End); }
};

/// In the order in which they start.
using Preamble = std::vector<Reading>;

/// Leaves out what \p Libraries holds, which may be null. Meant for a worker.
llvm::Expected<Preamble> readPreamble(const CompileJob &Job,
                                      const SharedHeader *Libraries,
                                      const Overlay &Edited = {});

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_PREAMBLE_H
