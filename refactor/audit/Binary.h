//===- Binary.h - What a program or library holds ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `audit` reads each file into a Binary, puts the binaries into a Process as
// the loader would, and then looks for variables and runtimes that the process
// holds twice. Nothing that it reads is run.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_AUDIT_BINARY_H
#define FIRSTUSE_REFACTOR_AUDIT_BINARY_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <memory>
#include <string>
#include <vector>

namespace llvm::object {
class COFFObjectFile;
class ELFObjectFileBase;
} // namespace llvm::object

namespace firstuse::binary {

/// Who can bind to a definition.
enum class Exposure : std::uint8_t {
  /// One object file.
  Local,
  /// All of its binary, and no other.
  Hidden,
  /// Every binary, but its own never takes another's copy.
  SelfBound,
  /// Every binary, and its own takes the first copy that the loader finds.
  Exported,
  /// GCC's kind, of which the loader keeps one whatever the order.
  Unique,
};

inline bool isExported(Exposure Visibility) {
  return Visibility > Exposure::Hidden;
}

/// A variable in writable memory.
struct State {
  /// Mangled, with no version.
  llvm::StringRef Name;
  llvm::StringRef Version;
  /// The file that a local symbol was compiled from, without its folder.
  llvm::StringRef Source;
  /// An offset if it is thread-local. The size is 0 in PE.
  std::uint64_t Address = 0, Size = 0;
  Exposure Visibility = Exposure::Local;
  bool IsThreadLocal = false;
};

/// A function that is not known to be inline or static.
struct Code {
  explicit Code(llvm::StringRef Name, bool IsExported = false);

  std::uint64_t NameHash;
  bool IsExported;

  bool operator<(const Code &Other) const { return NameHash < Other.NameHash; }
};

struct Binary {
  /// A real path.
  std::string Path;
  /// Such as "elf64-x86-64". Only binaries that agree on it share a process.
  std::string Platform;
  bool IsPe = false;
  bool IsProgram = false;
  /// Python opens these with RTLD_LOCAL.
  bool IsPythonModule = false;
  /// It looks for a symbol in itself first, as after -Bsymbolic.
  bool IsSymbolic = false;
  /// Linked with -z nodelete.
  bool StaysLoaded = false;
  /// Only its exports are known.
  bool IsStripped = true;
  /// The file with its debug information: this one, or one split from it.
  std::string DebugPath;

  /// The SONAME, if it has one.
  llvm::StringRef LoaderName;
  std::vector<llvm::StringRef> Needed;
  llvm::StringRef RPath, RunPath;

  std::vector<State> Variables;
  /// Sorted.
  std::vector<Code> Functions;
  llvm::StringRef ReadOnlyData;

  /// The strings above point into these.
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Buffers;

  llvm::StringRef fileName() const;
  bool defines(llvm::StringRef Function) const;
};

/// The error for a file that is sound, but no ELF or PE program or library.
class ForeignFile : public llvm::ErrorInfo<ForeignFile, llvm::StringError> {
public:
  explicit ForeignFile(const llvm::Twine &Why)
      : ErrorInfo(Why, llvm::inconvertibleErrorCode()) {}

  static char ID;
};

/// \p Path is a real path. An error does not repeat it.
llvm::Expected<std::unique_ptr<Binary>> readBinary(llvm::StringRef Path);

/// The parts of readBinary, one for each format.
llvm::Error readElf(const llvm::object::ELFObjectFileBase &File, Binary &Into);
llvm::Error readPe(const llvm::object::COFFObjectFile &File, Binary &Into);
llvm::Error checkSymbolCount(std::uint64_t Count);

} // namespace firstuse::binary

#endif // FIRSTUSE_REFACTOR_AUDIT_BINARY_H
