//===- TemporaryFolder.cpp - A folder that does not stay ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A signal handler cannot safely remove a tree, and SIGKILL runs none. So a
// shell waits for the end of a pipe that only we and our workers hold.
//
//===----------------------------------------------------------------------===//

#include "refactor/project/TemporaryFolder.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace firstuse {

Error TemporaryFolder::create() {
  SmallString<128> Made;
  if (std::error_code Code = sys::fs::createUniqueDirectory("firstuse", Made))
    return createStringError("cannot make a temporary folder: " +
                             Code.message());
  Path = realPath(Made);
  startRemover();
  return Error::success();
}

void TemporaryFolder::startRemover() {
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC))
    return;
  posix_spawn_file_actions_t Streams;
  posix_spawn_file_actions_init(&Streams);
  posix_spawn_file_actions_adddup2(&Streams, Ends[0], STDIN_FILENO);
  for (int Stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&Streams, Stream, "/dev/null", O_WRONLY,
                                     0);
  // In a group of its own, it does not get the terminal's Ctrl-C.
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP);
  const char *Command[] = {"/bin/sh", "-c", "read _; command -p rm -rf \"$0\"",
                           Path.c_str(), nullptr};
  if (posix_spawn(&Remover, Command[0], &Streams, &Attributes,
                  const_cast<char **>(Command), environ))
    Remover = 0;
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Streams);
  close(Ends[0]);
  Pipe = Ends[1];
}

TemporaryFolder::~TemporaryFolder() {
  if (!Path.empty())
    std::ignore = sys::fs::remove_directories(Path);
  if (Remover && kill(Remover, SIGKILL) == 0)
    sys::RetryAfterSignal(-1, ::waitpid, Remover, nullptr, 0);
  if (Pipe >= 0)
    close(Pipe);
}

} // namespace firstuse
