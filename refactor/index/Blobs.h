//===- Blobs.h - Bytes that outlive a run -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_INDEX_BLOBS_H
#define FIRSTUSE_REFACTOR_INDEX_BLOBS_H

#include "checks/model/Serialize.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

namespace firstuse {

/// Compresses the bytes, and adds our version and a checksum.
std::string seal(llvm::StringRef Payload);
/// Fails unless this very build of firstuse sealed them. The error continues a
/// sentence about their file.
llvm::Expected<std::string> unseal(llvm::StringRef Sealed);

inline std::string blobName(llvm::StringRef Kind, std::uint64_t Key) {
  return (Kind + "-" + llvm::utohexstr(Key)).str();
}

/// Sealed values by name: in a cache's folder, in memory, or both. Runs may
/// share the folder, and threads may read at once.
class Blobs {
public:
  /// Makes the folder if need be, and trims it to its bound.
  llvm::Error open(llvm::StringRef Path);
  bool hasFolder() const { return !Folder.empty(); }
  /// From now on, what is written stays in memory too.
  void keepInMemory() { Keeps = true; }
  bool isOn() const { return Keeps || hasFolder(); }

  /// Nothing if it is missing or corrupt.
  template <typename T> std::optional<T> read(const std::string &Name) const {
    std::optional<std::string> Bytes =
        llvm::expectedToOptional(unseal(sealed(Name)));
    return Bytes ? llvm::expectedToOptional(fromBytes<T>(*Bytes))
                 : std::nullopt;
  }
  /// Empty if it is missing.
  std::string sealed(const std::string &Name) const;
  /// Writes a whole file or none.
  void write(const std::string &Name, std::string Sealed);

  /// Why the first write to the folder failed. No other is tried.
  std::string Fault;

private:
  std::string pathOf(llvm::StringRef Name) const;

  std::string Folder;
  bool Keeps = false;
  std::map<std::string, std::string> InMemory;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_INDEX_BLOBS_H
