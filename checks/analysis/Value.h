//===- Value.h - What a local or a slot may hold ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_VALUE_H
#define FIRSTUSE_CHECKS_ANALYSIS_VALUE_H

#include "checks/link/Program.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"

namespace firstuse {

struct Value {
  enum class Kind : std::uint8_t {
    /// Points to the static Id, or into it.
    Address,
    /// Points to memory that was reached through the static Id.
    Behind,
    Function,
    Object,
    Constant,
  };

  Kind Is;
  /// It is not the value itself, but points to memory that holds it.
  bool Held;
  SymbolId Id;

  /// \p From is not a local.
  static Value of(const Program &Whole, FileIndex File, Source From) {
    switch (From.Is) {
    case Source::Kind::Address:
      return {Kind::Address, false, Whole.id(File, From.Id)};
    case Source::Kind::Function:
      return {Kind::Function, false, Whole.id(File, From.Id)};
    case Source::Kind::Object:
      return {Kind::Object, false, Whole.id(File, From.Id)};
    case Source::Kind::Constant:
      return {Kind::Constant, false, From.Id};
    case Source::Kind::Local:
      break;
    }
    llvm_unreachable("a local has no one value");
  }

  bool is(Kind Wanted) const { return !Held && Is == Wanted; }
  bool isStaticMemory() const { return is(Kind::Address) || is(Kind::Behind); }

  /// The result of a Copy, Hold or Fetch step with this as its operand.
  std::optional<Value> after(Step::Kind Action) const {
    if (Action == Step::Kind::Copy)
      return *this;
    if (Action == Step::Kind::Hold)
      return Value{Is, true, Id};
    if (Held)
      return Value{Is, Action == Step::Kind::FetchHolder, Id};
    if (isStaticMemory())
      return Value{Kind::Behind, false, Id};
    return std::nullopt;
  }

  auto key() const { return std::tie(Id, Is, Held); }
  bool operator<(const Value &Other) const { return key() < Other.key(); }
  bool operator==(const Value &Other) const { return key() == Other.key(); }
};

class ValueSet {
public:
  /// These return whether the set grew.
  bool insert(Value New) {
    auto *Position = llvm::lower_bound(Sorted, New);
    if (Position != Sorted.end() && *Position == New)
      return false;
    Sorted.insert(Position, New);
    return true;
  }
  bool insert(const ValueSet &Other) {
    bool Grew = false;
    for (Value New : Other)
      Grew |= insert(New);
    return Grew;
  }

  bool contains(Value Wanted) const {
    return llvm::binary_search(Sorted, Wanted);
  }
  size_t size() const { return Sorted.size(); }
  bool empty() const { return Sorted.empty(); }
  const Value *begin() const { return Sorted.begin(); }
  const Value *end() const { return Sorted.end(); }

private:
  llvm::SmallVector<Value, 2> Sorted;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_VALUE_H
