//===- LinkSymbols.h - Symbols as the linker sees them ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PROJECT_LINKSYMBOLS_H
#define FIRSTUSE_REFACTOR_PROJECT_LINKSYMBOLS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include <memory>
#include <vector>

namespace llvm::object {
class Archive;
} // namespace llvm::object

namespace firstuse {

/// Those of an ELF object, archive, library or program. Each part is empty if
/// the file cannot be read as one.
struct LinkSymbols {
  explicit LinkSymbols(llvm::StringRef Path);
  ~LinkSymbols();

  /// Which part of its definitions \p Other has too, with the same sizes.
  double shareIn(const LinkSymbols &Other) const;

  /// How often each source is named, by keysOf().
  llvm::StringMap<unsigned> Sources;
  /// Functions and variables of any binding, and each with its size.
  llvm::DenseSet<llvm::StringRef> Defined;
  llvm::DenseSet<std::pair<llvm::StringRef, std::uint64_t>> Sized;
  /// The functions that no other object of one link may define.
  std::vector<llvm::StringRef> Strong;
  llvm::DenseSet<llvm::StringRef> Undefined;
  /// The symbols that are not local, by their visibility. Hidden has undefined
  /// ones too.
  llvm::DenseSet<llvm::StringRef> Visible, Hidden;
  /// Those that the dynamic table defines.
  llvm::DenseSet<llvm::StringRef> Exported;
  /// It holds code for link-time optimization, whose symbols are not read.
  bool HasIntermediateCode = false;

private:
  void read(llvm::MemoryBufferRef Bytes);

  /// The names point into these. A thin archive holds its own members.
  std::unique_ptr<llvm::MemoryBuffer> Buffer;
  std::unique_ptr<llvm::object::Archive> Library;
};

/// The names that a source may have in a symbol table.
std::vector<std::string> keysOf(llvm::StringRef Source);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PROJECT_LINKSYMBOLS_H
