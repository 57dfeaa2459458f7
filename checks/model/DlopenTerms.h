//===- DlopenTerms.h - Libraries opened at run time -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which library a call opens depends on strings, and whether it is a fallback
// depends on what other calls returned. Steps follow neither, so functions
// that handle them are summarised a second time, as terms.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_DLOPENTERMS_H
#define FIRSTUSE_CHECKS_MODEL_DLOPENTERMS_H

#include "checks/model/Point.h"
#include "llvm/ADT/SmallVector.h"
#include <string>
#include <vector>

namespace firstuse {

/// A position in DlopenRoutine::Terms, or Absent for a value that is unknown.
using TermIndex = std::uint32_t;

enum class DlopenTermKind : std::uint8_t {
  Text,
  /// The environment variable that part 0 names.
  Environment,
  /// The flag RTLD_NOLOAD.
  NoLoad,
  /// What dl_iterate_phdr finds. The parts hint at what it looks for.
  Search,
  Parameter,
  /// The static, field or captured variable with the symbol Id.
  Stored,
  /// What the call Id leaves in the callee's output Position.
  Result,
  /// The parts, end to end. For flags, their union.
  Join,
  /// Part 0 with the others filled in. Id is the character that starts a field.
  Format,
  /// Any one of the parts.
  Choice,
  /// Each of the parts in turn.
  List,
  /// An aggregate, with a part for each field.
  Record,
  /// The field Position of part 0 if that is known, or else part 1.
  Field,
  Not,
  /// No value of its own: if the value is false, so is part 0.
  IfFalse,
};

/// A value, as far as it is text or tells whether a library was found.
struct DlopenTerm {
  DlopenTermKind Kind = DlopenTermKind::Text;
  std::vector<TermIndex> Parts;
  std::uint64_t Id = 0;
  std::uint32_t Position = 0;
  std::string Text;
  Point Where;

  auto fields() { return std::tie(Kind, Parts, Id, Position, Text, Where); }
};

enum class DlopenCallKind : std::uint8_t {
  /// Of one of the project's functions.
  Ordinary,
  /// The arguments are a name and flags.
  Open,
  /// The same, but it never loads anything.
  Probe,
};

struct DlopenCall {
  DlopenCallKind Kind = DlopenCallKind::Ordinary;
  /// Zero for a call through a pointer, which has a Step at Where.
  Digest Callee = 0;
  Point Where;
  std::vector<TermIndex> Arguments;
  /// What is false whenever the call is made.
  TermIndex Guard = Absent;
  /// It is in a loop that goes on whatever it returns.
  bool Exhaustive = false;
  llvm::SmallVector<MacroPlace, 0> MacroPlaces;

  auto fields() {
    return std::tie(Kind, Callee, Where, Arguments, Guard, Exhaustive,
                    MacroPlaces);
  }
};

/// A function, or the initializer of a static.
struct DlopenRoutine {
  struct Store {
    Digest Slot = 0;
    TermIndex Value = Absent;

    auto fields() { return std::tie(Slot, Value); }
  };

  /// A term's parts come before it.
  std::vector<DlopenTerm> Terms;
  /// In the order of evaluation.
  std::vector<DlopenCall> Calls;
  std::vector<Store> Stores;
  /// The result, and then what it leaves in each parameter.
  std::vector<TermIndex> Outputs;

  auto fields() { return std::tie(Terms, Calls, Stores, Outputs); }
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_DLOPENTERMS_H
