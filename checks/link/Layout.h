//===- Layout.h - Which files end up together -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Link units become binaries, which have their archives' files in them, and
// binaries become processes: a program, or a library that nothing here links,
// with the shared libraries that it needs.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_LINK_LAYOUT_H
#define FIRSTUSE_CHECKS_LINK_LAYOUT_H

#include "checks/model/LinkUnit.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"

namespace firstuse {

class Layout {
public:
  Layout(llvm::ArrayRef<LinkUnit> Units, unsigned Files);

  bool shareBinary(FileIndex A, FileIndex B) const {
    return BinariesOf[A].anyCommon(BinariesOf[B]);
  }
  bool shareProcess(FileIndex A, FileIndex B) const {
    return ProcessesOf[A].anyCommon(ProcessesOf[B]);
  }
  /// Whether every binary with \p User that can meet \p Provider links a shared
  /// library that has it, which the loader then initializes first.
  bool loadsBefore(FileIndex Provider, FileIndex User) const;

  llvm::ArrayRef<LinkUnit> units() const { return Units; }
  /// Sets of positions in units(). A process is known by its first binary.
  const llvm::BitVector &binariesOf(FileIndex File) const {
    return BinariesOf[File];
  }
  const llvm::BitVector &processesOf(FileIndex File) const {
    return ProcessesOf[File];
  }
  /// The processes that a binary is in.
  const llvm::BitVector &hostsOf(unsigned Binary) const {
    return Hosts[Binary];
  }
  bool isArchiveMember(FileIndex File) const { return ArchiveMembers[File]; }
  /// The shared libraries that a binary links, directly or not.
  const llvm::BitVector &librariesOf(unsigned Binary) const {
    return LibrariesOf[Binary];
  }

private:
  void addArchive(unsigned Archive, unsigned Binary, llvm::BitVector &Seen);
  void addLibraries(unsigned Unit, unsigned Binary, llvm::BitVector &Seen);

  std::vector<LinkUnit> Units;
  std::vector<llvm::BitVector> BinariesOf, ProcessesOf, LibrariesOf;
  /// For each binary, the processes that it is in.
  std::vector<llvm::BitVector> Hosts;
  llvm::BitVector ArchiveMembers;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_LINK_LAYOUT_H
