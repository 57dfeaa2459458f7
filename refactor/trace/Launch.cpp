//===- Launch.cpp - Running a command under the probe ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/trace/Launch.h"
#include "Config.h"
#include "refactor/project/Files.h"
#include "refactor/trace/Protocol.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <csignal>
#include <cstring>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace firstuse::trace {

static Error addProbeToEnvironment(StringRef Log,
                                   ArrayRef<std::string> Patterns) {
  std::string Probe =
      installationPrefix() + "/" FIRSTUSE_PLUGIN_DIR "/firstuse-probe.so";
  if (!sys::fs::exists(Probe))
    return createStringError("'" + Probe +
                             "' does not exist; the probe is built only for "
                             "x86-64 Linux with glibc 2.35 or later");
  if (is_contained(Probe, ':'))
    return createStringError("LD_AUDIT cannot hold '" + Probe +
                             "'; move firstuse to a path with no colon");
  std::string Auditors = Probe;
  // The trace that we run under, if any, gives way to this one.
  if (const char *Others = std::getenv("LD_AUDIT"))
    for (StringRef Other : split(Others, ':'))
      if (!Other.empty() && Other != Probe)
        Auditors += ":" + Other.str();
  setenv("LD_AUDIT", Auditors.c_str(), /*overwrite=*/1);
  setenv(LogVariable, realPath(Log).c_str(), /*overwrite=*/1);
  setenv(RuntimesVariable, join(Patterns, "/").c_str(), /*overwrite=*/1);
  return Error::success();
}

static Expected<pid_t> spawn(std::vector<std::string> Command,
                             const sigset_t &Blocked) {
  std::vector<char *> Words;
  Words.reserve(Command.size() + 1);
  for (std::string &Word : Command)
    Words.push_back(Word.data());
  Words.push_back(nullptr);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setsigmask(&Attributes, &Blocked);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t Child = 0;
  int Code = posix_spawnp(&Child, Words.front(), nullptr, &Attributes,
                          Words.data(), environ);
  posix_spawnattr_destroy(&Attributes);
  if (Code)
    return createStringError("cannot run '" + Command.front() +
                             "': " + sys::StrError(Code));
  return Child;
}

/// Returns what waitpid does.
static Expected<int> execute(ArrayRef<std::string> Command) {
  sigset_t Awaited, Original;
  sigemptyset(&Awaited);
  for (int Signal :
       {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
    sigaddset(&Awaited, Signal);
  // If whoever started us ignores this signal, there is no status to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  // They stay blocked: one that comes late must not cost the report.
  sigprocmask(SIG_BLOCK, &Awaited, &Original);
  Expected<pid_t> Child = spawn(Command, Original);
  if (!Child)
    return Child.takeError();
  int Status = 0;
  while (waitpid(*Child, &Status, WNOHANG) == 0) {
    siginfo_t Got;
    // What the terminal sends has reached the command too.
    if (sigwaitinfo(&Awaited, &Got) > 0 && Got.si_signo != SIGCHLD &&
        Got.si_code != SI_KERNEL)
      kill(*Child, Got.si_signo);
  }
  return Status;
}

static Expected<TracedRun> runWithLog(ArrayRef<std::string> Command,
                                      ArrayRef<std::string> Patterns,
                                      StringRef Log) {
  if (Error Failure = addProbeToEnvironment(Log, Patterns))
    return Failure;
  Expected<int> Status = execute(Command);
  if (!Status)
    return Status.takeError();
  TracedRun Ended{WEXITSTATUS(*Status)};
  if (WIFSIGNALED(*Status))
    Ended = {128 + WTERMSIG(*Status), strsignal(WTERMSIG(*Status))};
  auto Written = MemoryBuffer::getFile(Log, /*IsText=*/false,
                                       /*RequiresNullTerminator=*/false);
  if (!Written)
    return createStringError("cannot read the trace '" + Log +
                             "': " + Written.getError().message());
  Ended.Log = (*Written)->getBuffer();
  return Ended;
}

Expected<TracedRun> runTraced(ArrayRef<std::string> Command,
                              ArrayRef<std::string> RuntimePatterns) {
  SmallString<128> Log;
  if (std::error_code Code =
          sys::fs::createTemporaryFile("firstuse", "trace", Log))
    return createStringError("cannot make a temporary file: " + Code.message());
  Expected<TracedRun> Ended = runWithLog(Command, RuntimePatterns, Log);
  std::ignore = sys::fs::remove(Log);
  return Ended;
}

} // namespace firstuse::trace
