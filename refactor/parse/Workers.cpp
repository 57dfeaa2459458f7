//===- Workers.cpp - One process per file ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A worker writes one status byte and its result to a pipe, and exits. The
// result counts only if it exits with status 0, so half a result is never used.
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/Workers.h"
#include "checks/model/Progress.h"
#include "refactor/parse/Heap.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include <algorithm>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

using namespace llvm;

namespace firstuse {
namespace {

using WorkFunction = function_ref<Expected<std::string>(FileIndex)>;

constexpr char Succeeded = '+', Failed = '-';

struct Worker {
  FileIndex File;
  pid_t Process;
  int Pipe;
  std::string Received;
};

} // namespace

/// Makes a signal end this worker at once and quietly, and the parent's end
/// too. The parent's handlers would remove the parent's temporary files.
static void resetSignals([[maybe_unused]] pid_t Parent) {
  for (int Signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGSEGV, SIGBUS, SIGILL,
                     SIGFPE, SIGTRAP, SIGABRT})
    if (std::signal(Signal, SIG_DFL) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
  std::signal(SIGALRM, SIG_DFL);
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
#endif
}

/// If the machine runs out of memory, that costs a file and not the run.
static void offerToOomKiller() {
  int Score = open("/proc/self/oom_score_adj", O_WRONLY);
  if (Score < 0)
    return;
  [[maybe_unused]] ssize_t Written = write(Score, "1000", 4);
  close(Score);
}

[[noreturn]] static void serve(FileIndex File, WorkFunction Work, int Pipe) {
  Expected<std::string> Result = Work(File);
  raw_fd_ostream Out(Pipe, /*shouldClose=*/false);
  if (Result)
    Out << Succeeded << *Result;
  else
    Out << Failed << toString(Result.takeError());
  Out.flush();
  // Destructors and buffered output belong to the parent.
  _exit(Out.has_error());
}

static Expected<Worker> start(FileIndex File, WorkFunction Work) {
  auto Fail = [](int Code) {
    return createStringError("cannot start a worker: " + sys::StrError(Code));
  };
  int Ends[2];
  if (pipe(Ends))
    return Fail(errno);
  pid_t Parent = getpid();
  pid_t Child = fork();
  if (Child == 0) {
    close(Ends[0]);
    resetSignals(Parent);
    offerToOomKiller();
    Progress::setVisible(false);
    prepareHeap();
    serve(File, Work, Ends[1]);
  }
  int Code = errno;
  close(Ends[1]);
  if (Child < 0) {
    close(Ends[0]);
    return Fail(Code);
  }
  return Worker{File, Child, Ends[0], {}};
}

/// Takes what is in the pipe. Returns false at its end.
static bool receive(Worker &From) {
  char Buffer[1 << 16];
  ssize_t Size =
      sys::RetryAfterSignal(-1, ::read, From.Pipe, &Buffer[0], sizeof(Buffer));
  if (Size > 0)
    From.Received.append(Buffer, Size);
  return Size > 0;
}

static Expected<std::string> finish(Worker Ended) {
  close(Ended.Pipe);
  int Status = 0;
  if (sys::RetryAfterSignal(-1, ::waitpid, Ended.Process, &Status, 0) < 0)
    return createStringError("lost a worker: " + sys::StrError());
  if (WIFSIGNALED(Status)) {
    int Signal = WTERMSIG(Status);
    if (Signal == SIGALRM)
      return createStringError(
          "the worker ran out of time; --timeout sets the limit");
    return createStringError(
        "the worker died of signal " + Twine(Signal) + " (" +
        strsignal(Signal) + ")" +
        (Signal == SIGKILL ? "; if memory ran out, lower -j" : ""));
  }
  if (WEXITSTATUS(Status) != 0 || Ended.Received.empty())
    return createStringError("the worker exited with status " +
                             Twine(WEXITSTATUS(Status)) + " and no result");
  bool Success = Ended.Received.front() == Succeeded;
  Ended.Received.erase(0, 1);
  if (!Success)
    return createStringError(Twine(Ended.Received));
  return std::move(Ended.Received);
}

void runWorkers(const Twine &Phase, ArrayRef<FileIndex> Files,
                unsigned Parallel, WorkFunction Work,
                function_ref<void(FileIndex, Expected<std::string>)> Done) {
  if (Files.empty())
    return;
  Progress Counter(Phase, Files.size());
  // If whoever started us ignores this signal, there is no status to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  std::vector<Worker> Running;
  while (!Files.empty() || !Running.empty()) {
    while (!Files.empty() && Running.size() < std::max(Parallel, 1U)) {
      Expected<Worker> Started = start(Files.front(), Work);
      if (Started) {
        Running.push_back(std::move(*Started));
      } else if (Running.empty()) {
        Done(Files.front(), Started.takeError());
      } else {
        // Out of processes or descriptors: try again when one has ended.
        consumeError(Started.takeError());
        break;
      }
      Files = Files.drop_front();
    }

    std::vector<pollfd> Pipes;
    Pipes.reserve(Running.size());
    for (const Worker &Each : Running)
      Pipes.push_back({Each.Pipe, POLLIN, 0});
    if (Pipes.empty() || poll(Pipes.data(), Pipes.size(), -1) < 0)
      continue;
    for (size_t I = Pipes.size(); I-- > 0;) {
      if (!Pipes[I].revents || receive(Running[I]))
        continue;
      FileIndex File = Running[I].File;
      Done(File, finish(std::move(Running[I])));
      Running.erase(Running.begin() + I);
      Counter.advance();
    }
  }
}

} // namespace firstuse
