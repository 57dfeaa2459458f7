//===- Inputs.h - What a parse saw of the disk ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A parse depends on the files that it read, and on those that it looked for in
// vain: a new header may shadow an old one.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_INPUTS_H
#define FIRSTUSE_REFACTOR_PARSE_INPUTS_H

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <tuple>

namespace firstuse {

struct Input {
  /// Any other state is the digest of a file's contents.
  enum : std::uint64_t { Missing, Folder, Special };

  /// Absolute, and otherwise as Clang spelled it.
  std::string Path;
  std::uint64_t State = Missing;

  auto fields() { return std::tie(Path, State); }
};

/// Input::State as it is now.
std::uint64_t stateOf(const llvm::Twine &Path);

/// Notes the state of each path when it is first asked for.
class InputLog : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  void start();
  std::vector<Input> inputs() const;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

private:
  void note(const llvm::Twine &Path);

  /// Empty until the log is started.
  llvm::SmallString<128> Directory;
  llvm::StringMap<std::uint64_t> States;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_INPUTS_H
