//===- Pool.h - Each definition once ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_POOL_H
#define FIRSTUSE_CHECKS_MODEL_POOL_H

#include "checks/model/Summary.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/PointerUnion.h"
#include "llvm/Support/Error.h"
#include <deque>

namespace firstuse {

/// Entries on their way to a pool, a file or another process.
struct Pack {
  std::vector<FileName> Files;
  std::vector<Symbol> Symbols;
  std::vector<Static> Statics;
  std::vector<Function> Functions;
  std::vector<Class> Classes;

  auto fields() {
    return std::tie(Files, Symbols, Statics, Functions, Classes);
  }
  /// The digests of all, in the order of the fields.
  std::vector<Digest> ids() const;
};

/// A summary as it is stored: with digests in place of pointers.
struct Manifest {
  FileFacts Own;
  std::vector<Digest> Entries;

  auto fields() { return std::tie(Own, Entries); }
};

/// The entries are by kind, in the order of a Pack.
Manifest manifestOf(const Summary &Facts);

/// Never zero, nor a key that a DenseMap reserves.
Digest digestOf(llvm::StringRef Bytes);

/// Must be owned by a shared pointer, which its summaries share.
class Pool : public std::enable_shared_from_this<Pool> {
public:
  using Entry =
      llvm::PointerUnion<const FileName *, const Symbol *, const Static *,
                         const Function *, const Class *>;

  /// It also has the entries of \p Below, and never changes that.
  explicit Pool(std::shared_ptr<const Pool> Below = nullptr)
      : Below(std::move(Below)) {}

  /// Keeps those that are new, and gives a digest to those that lack one.
  /// Returns them all, in the order of the pack.
  std::vector<Entry> add(Pack More);
  /// Null if there is none.
  Entry find(Digest Id) const;

  /// Fails if the pool lacks one of the manifest's entries.
  llvm::Expected<Summary> resolve(Manifest Stored) const;
  Summary resolve(FileFacts Own, llvm::ArrayRef<Entry> Listed) const;
  /// Copies of these entries. The symbols may change their order.
  Pack pack(llvm::ArrayRef<Digest> Wanted) const;

private:
  /// Leaves those that are new in \p Items, and appends each entry to \p All.
  template <typename T>
  void add(std::vector<T> &Items, std::vector<Entry> &All);

  std::shared_ptr<const Pool> Below;
  llvm::DenseMap<Digest, Entry> Entries;
  /// What came together stays together, so that a RunList of it is short.
  std::deque<Pack> Kept;
};

/// The summary of a source that has nothing in it.
Summary emptySummary(const std::string &Source);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_POOL_H
