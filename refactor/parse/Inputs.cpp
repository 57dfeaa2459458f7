//===- Inputs.cpp - What a parse saw of the disk --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/Inputs.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace firstuse {

std::uint64_t stateOf(const Twine &Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return Input::Missing;
  if (sys::fs::is_directory(Status))
    return Input::Folder;
  if (!sys::fs::is_regular_file(Status))
    return Input::Special;
  auto Contents = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                        /*RequiresNullTerminator=*/false);
  if (!Contents)
    return Input::Special;
  return xxh3_64bits((*Contents)->getBuffer());
}

void InputLog::start() { std::ignore = sys::fs::current_path(Directory); }

/// This comes before Clang's own read, so a file that changes in between makes
/// the result look stale, never fresh.
void InputLog::note(const Twine &Path) {
  if (Directory.empty())
    return;
  SmallString<256> Absolute;
  if (!sys::path::is_absolute(Path))
    Absolute = Directory;
  sys::path::append(Absolute, Path);
  if (auto [Entry, IsNew] = States.try_emplace(Absolute); IsNew)
    Entry->second = stateOf(Absolute);
}

ErrorOr<vfs::Status> InputLog::status(const Twine &Path) {
  note(Path);
  return ProxyFileSystem::status(Path);
}

ErrorOr<std::unique_ptr<vfs::File>>
InputLog::openFileForRead(const Twine &Path) {
  note(Path);
  return ProxyFileSystem::openFileForRead(Path);
}

std::vector<Input> InputLog::inputs() const {
  std::vector<Input> Seen;
  Seen.reserve(States.size());
  for (const auto &Entry : States)
    Seen.push_back({Entry.getKey().str(), Entry.getValue()});
  sort(Seen, [](const Input &A, const Input &B) { return A.Path < B.Path; });
  return Seen;
}

} // namespace firstuse
