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

/// Symbols and definitions on their way to a pool, a file or another process.
struct Pack {
  std::vector<Symbol> Symbols;
  std::vector<Static> Statics;
  std::vector<Function> Functions;
  std::vector<Class> Classes;

  auto fields() { return std::tie(Symbols, Statics, Functions, Classes); }
};

/// A summary as it is stored: with digests in place of pointers.
struct Manifest {
  FileFacts Own;
  std::vector<Digest> Entries;

  auto fields() { return std::tie(Own, Entries); }
};

Manifest manifestOf(const Summary &Facts);

/// Never zero, nor a key that a DenseMap reserves.
Digest digestOf(llvm::StringRef Bytes);

/// Must be owned by a shared pointer, which its summaries share.
class Pool : public std::enable_shared_from_this<Pool> {
public:
  /// The summary of a file that has these definitions, which lack digests.
  static Summary summarize(FileFacts Own, Pack Definitions);

  /// Keeps those of the entries that are new.
  void add(Pack More);
  bool contains(Digest Id) const { return Entries.contains(Id); }
  const Symbol &symbol(Digest Id) const {
    return *llvm::cast<const Symbol *>(Entries.at(Id));
  }

  /// Fails if the pool lacks one of the manifest's entries.
  llvm::Expected<Summary> resolve(Manifest Stored) const;
  /// Copies of these entries.
  Pack pack(llvm::ArrayRef<Digest> Wanted) const;

private:
  llvm::DenseMap<Digest, llvm::PointerUnion<const Symbol *, const Static *,
                                            const Function *, const Class *>>
      Entries;
  std::deque<Symbol> Symbols;
  std::deque<Static> Statics;
  std::deque<Function> Functions;
  std::deque<Class> Classes;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_POOL_H
