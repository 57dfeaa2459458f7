//===- Layout.cpp - Which files end up together ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/link/Layout.h"
#include <map>

using namespace llvm;

namespace firstuse {

Layout::Layout(ArrayRef<LinkUnit> Units, unsigned Files)
    : Units(Units), BinariesOf(Files, BitVector(Units.size())),
      ProcessesOf(BinariesOf),
      LibrariesOf(Units.size(), BitVector(Units.size())), Hosts(LibrariesOf),
      ArchiveMembers(Files) {
  BitVector Linked(Units.size());
  for (const LinkUnit &Unit : Units) {
    for (unsigned Link : Unit.Links)
      Linked.set(Link);
    if (Unit.Kind == UnitKind::Archive)
      for (FileIndex File : Unit.Files)
        ArchiveMembers.set(File);
  }

  // An archive's link line does not name the archives that it needs, so those
  // that nothing here links are taken to meet in one client.
  std::map<unsigned, unsigned> Clients;
  for (unsigned Unit = 0; Unit < Units.size(); ++Unit) {
    unsigned Binary = Unit;
    if (Units[Unit].Kind == UnitKind::Archive) {
      if (Linked[Unit])
        continue;
      Binary =
          Clients.try_emplace(Units[Unit].Configuration, Unit).first->second;
    }
    BitVector Archives(Units.size()), Libraries(Units.size());
    addArchive(Unit, Binary, Archives);
    addLibraries(Unit, Binary, Libraries);
    // Each library is a process too: that is how a client would see it.
    Hosts[Binary].set(Binary);
    for (unsigned Library : LibrariesOf[Binary].set_bits())
      Hosts[Library].set(Binary);
  }
  for (FileIndex File = 0; File < Files; ++File)
    for (unsigned Binary : BinariesOf[File].set_bits())
      ProcessesOf[File] |= Hosts[Binary];
}

void Layout::addArchive(unsigned Archive, unsigned Binary, BitVector &Seen) {
  Seen.set(Archive);
  for (FileIndex File : Units[Archive].Files)
    BinariesOf[File].set(Binary);
  for (unsigned Link : Units[Archive].Links)
    if (Units[Link].Kind == UnitKind::Archive && !Seen[Link])
      addArchive(Link, Binary, Seen);
}

void Layout::addLibraries(unsigned Unit, unsigned Binary, BitVector &Seen) {
  Seen.set(Unit);
  for (unsigned Link : Units[Unit].Links) {
    if (Seen[Link])
      continue;
    if (Units[Link].Kind != UnitKind::Archive)
      LibrariesOf[Binary].set(Link);
    addLibraries(Link, Binary, Seen);
  }
}

bool Layout::loadsBefore(FileIndex Provider, FileIndex User) const {
  if (shareBinary(Provider, User))
    return false;
  bool Meets = false;
  for (unsigned Binary : BinariesOf[User].set_bits()) {
    if (!Hosts[Binary].anyCommon(ProcessesOf[Provider]))
      continue;
    if (!LibrariesOf[Binary].anyCommon(BinariesOf[Provider]))
      return false;
    Meets = true;
  }
  return Meets;
}

} // namespace firstuse
