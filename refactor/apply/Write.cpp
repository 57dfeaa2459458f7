//===- Write.cpp - Write all the files or none ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The new text of every file, and a copy of the old, first go to the disk
// beside it. Only then are they renamed into place, which needs no more room.
// All of that is done by a process that outlives a kill of the tool.
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/Output.h"
#include "refactor/parse/Workers.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace firstuse {
namespace {

/// A hidden file that can take the place of another. It is removed if it has
/// not done so.
class Replacement {
public:
  Replacement() = default;
  Replacement(const Replacement &) = delete;
  Replacement &operator=(const Replacement &) = delete;
  ~Replacement() {
    if (!Path.empty())
      ::unlink(Path.c_str());
  }

  std::error_code write(StringRef Target, StringRef Text);
  std::error_code moveTo(StringRef Target) {
    std::error_code Code = fs::rename(Path, Target);
    if (!Code)
      Path.clear();
    return Code;
  }

private:
  std::string Path;
};

} // namespace

std::error_code Replacement::write(StringRef Target, StringRef Text) {
  fs::file_status Status;
  if (std::error_code Code = fs::status(Target, Status))
    return Code;
  std::string Name =
      (sys::path::parent_path(Target) + "/.firstuse-XXXXXX").str();
  int Descriptor = ::mkstemp(Name.data());
  if (Descriptor < 0)
    return errnoAsErrorCode();
  Path = std::move(Name);

  raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
  Out << Text;
  Out.flush();
  // Only root may give a file away, so this can fail and do no harm.
  std::ignore =
      fs::changeFileOwnership(Descriptor, Status.getUser(), Status.getGroup());
  std::error_code Code = fs::setPermissions(Descriptor, Status.permissions());
  if (!Code && ::fsync(Descriptor) != 0)
    Code = errnoAsErrorCode();
  Out.close();
  if (Out.has_error())
    Code = Out.error();
  Out.clear_error();
  return Code;
}

static Error cannotWrite(const FileChange &Change, const Twine &Cause) {
  return createStringError("cannot write '" + Change.Path + "': " + Cause +
                           "; no file was changed");
}

static Error replaceAll(ArrayRef<FileChange> Changes) {
  std::vector<Replacement> New(Changes.size()), Old(Changes.size());
  for (auto [I, Change] : enumerate(Changes)) {
    std::error_code Code = New[I].write(Change.Path, Change.after());
    if (!Code)
      Code = Old[I].write(Change.Path, Change.Before);
    if (Code)
      return cannotWrite(Change, Code.message());
  }
  for (const FileChange &Change : Changes) {
    auto Now = MemoryBuffer::getFile(Change.Path);
    if (!Now || (*Now)->getBuffer() != Change.Before)
      return cannotWrite(Change, "it has changed since it was read");
  }
  for (auto [I, Change] : enumerate(Changes)) {
    std::error_code Code = New[I].moveTo(Change.Path);
    if (!Code)
      continue;
    for (size_t Done = 0; Done < I; ++Done)
      if (std::error_code Stuck = Old[Done].moveTo(Changes[Done].Path))
        return createStringError("cannot write '" + Change.Path + "' (" +
                                 Code.message() + "), nor restore '" +
                                 Changes[Done].Path + "' (" + Stuck.message() +
                                 ")");
    return cannotWrite(Change, Code.message());
  }
  return Error::success();
}

/// Lets this worker finish whatever becomes of its parent and their group.
static void detach() {
  sigset_t All;
  sigfillset(&All);
  sigprocmask(SIG_BLOCK, &All, nullptr);
  setsid();
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, 0);
#endif
}

Error writeChanges(ArrayRef<FileChange> Changes) {
  std::string Failure;
  runWorkers(
      "writing", FileIndex(0), /*Parallel=*/1,
      [&](FileIndex) -> Expected<std::string> {
        detach();
        return toString(replaceAll(Changes));
      },
      [&](FileIndex, Expected<std::string> Told) {
        Failure = Told ? *Told : toString(Told.takeError());
      });
  return Failure.empty() ? Error::success() : createStringError(Twine(Failure));
}

} // namespace firstuse
