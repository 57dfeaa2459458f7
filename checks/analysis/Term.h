//===- Term.h - Symbolic values ---------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A term stands for a value inside one function, without knowing its caller.
// In `void f(Pool *P)`, the term for `P->Head` is Load(Field(Parameter, Head)).
// A caller puts its arguments in place of the parameters.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_TERM_H
#define FIRSTUSE_CHECKS_ANALYSIS_TERM_H

#include "checks/analysis/WordPairMap.h"
#include "checks/link/Program.h"

namespace firstuse {

using TermId = std::uint32_t;

enum class TermKind : std::uint8_t {
  // The start of an access path. Id numbers the parameter, object or symbol.
  Parameter,
  /// An object that the function has made, and that no static can reach.
  Fresh,
  Static,
  /// An object that a static may reach. Id is its holder.
  Heap,
  // Steps along a path from Base.
  Field,
  Load,
  /// Anything that is further from Base than we follow.
  Beyond,
  // As in SourceKind.
  Function,
  Class,
  Disposer,
  Constant,
  Unknown,
};

struct Term {
  TermKind Kind;
  /// The number of loads in its path.
  std::uint8_t Depth = 0;
  /// It starts at a parameter or at a Fresh object.
  bool IsLatent = false;
  /// Nested fields are known by the outermost and the innermost.
  std::uint32_t Id = 0, InnerField = 0;
  TermId Base = 0, Root = 0;
  /// The term for a load from it, once there is one.
  TermId Loaded = 0;
  /// For the start of a path, what lies beyond it, once there is such a term.
  TermId Far = 0;
};

/// The terms that a value may be, in the order of their ids.
class ValueSet {
public:
  ValueSet() = default;
  ValueSet(TermId Only) { Sorted.push_back(Only); }

  /// These return whether the set grew.
  bool insert(TermId New) {
    if (!empty() && Sorted.back() >= New)
      return Sorted.back() != New && insertWithin(New);
    Sorted.push_back(New);
    return true;
  }
  bool insert(const ValueSet &More) {
    return More.size() == 1 ? insert(*More.begin()) : unite(More);
  }

  bool contains(TermId Wanted) const {
    return llvm::binary_search(Sorted, Wanted);
  }
  size_t size() const { return Sorted.size(); }
  bool empty() const { return Sorted.empty(); }
  const TermId *begin() const { return Sorted.begin(); }
  const TermId *end() const { return Sorted.end(); }
  bool operator==(const ValueSet &Other) const {
    return Sorted == Other.Sorted;
  }

private:
  bool insertWithin(TermId New);
  bool unite(const ValueSet &More);

  llvm::SmallVector<TermId, 4> Sorted;
};

/// Gives equal terms one id.
class TermTable {
public:
  static constexpr TermId Unknown = 0, Any = 1;
  /// The most loads that a path may have.
  static constexpr unsigned MaxDepth = 4;

  /// Continues \p Shared, if that is not null, and only reads it.
  explicit TermTable(const TermTable *Shared = nullptr);

  Term operator[](TermId Id) const { return at(Id); }
  TermKind kind(TermId Id) const { return at(Id).Kind; }

  TermId leaf(TermKind Kind, std::uint32_t Id) {
    return intern({Kind, 0, false, Id});
  }
  /// The same \p Key gives the same object. \p Holder is the static that it was
  /// first put in, or Absent.
  TermId heap(WordPair Key, SymbolId Holder);
  /// These need a term for which isAddress() holds.
  TermId field(TermId Object, std::uint32_t Outer, std::uint32_t Inner);
  TermId load(TermId Address) {
    return at(Address).Loaded ? at(Address).Loaded : addLoad(Address);
  }
  TermId beyond(TermId Address);
  size_t size() const { return First + Terms.size(); }

  bool isAddress(TermId Id) const {
    return kind(Id) <= TermKind::Beyond || Id == Unknown;
  }
  /// Whether it means something only to a caller.
  bool isLatent(TermId Id) const { return at(Id).IsLatent; }
  /// Whether it stands for other terms, which a caller or the memory gives.
  bool isSymbolic(TermId Id) const {
    return kind(Id) == TermKind::Parameter || kind(Id) == TermKind::Load;
  }
  /// The whole object that an address is in.
  TermId objectOf(TermId Address) const {
    return kind(Address) == TermKind::Field ? at(Address).Base : Address;
  }
  /// The static that a path starts from, or Absent.
  SymbolId holderOf(TermId Id) const {
    const Term &Root = at(at(Id).Root);
    return Root.Kind == TermKind::Static || Root.Kind == TermKind::Heap
               ? Root.Id
               : Absent;
  }

private:
  friend class Draft;

  const Term &at(TermId Id) const {
    return Id < First ? SharedTerms[Id] : Terms[Id - First];
  }
  TermId add(Term New);
  TermId intern(Term New);
  /// Adds a term that is found through the member \p Link of its base.
  TermId addLinked(Term New, TermId Term::*Link);
  TermId addLoad(TermId Address);

  const TermTable *Shared;
  /// It dangles once Shared grows, so a commit reads only the table's own
  /// terms.
  const Term *SharedTerms = nullptr;
  /// The id of the first of Terms.
  TermId First = 0;
  std::vector<Term> Terms;
  WordPairMap<TermId> Ids, Objects;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_TERM_H
