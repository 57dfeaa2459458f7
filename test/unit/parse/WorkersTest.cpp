//===- WorkersTest.cpp - Tests of the worker processes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/Workers.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include <csignal>
#include <map>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace testing;

namespace firstuse {
namespace {

using Result = Expected<std::string>;

std::map<FileIndex, std::string> collect(ArrayRef<FileIndex> Files,
                                         unsigned Parallel,
                                         function_ref<Result(FileIndex)> Work) {
  std::map<FileIndex, std::string> Results;
  runWorkers("testing", Files, Parallel, Work,
             [&](FileIndex File, Result Bytes) {
               Results[File] +=
                   Bytes ? *Bytes : "error: " + toString(Bytes.takeError());
             });
  return Results;
}

TEST(WorkersTest, ReturnsAnyBytes) {
  auto Bytes = [](FileIndex File) {
    return std::string(size_t(File) * 300000, char(File - 1));
  };
  for (unsigned Parallel : {0, 1, 2, 9})
    EXPECT_TRUE(collect({3, 0, 1}, Parallel, Bytes) ==
                (std::map<FileIndex, std::string>{
                    {0, ""}, {1, Bytes(1)}, {3, Bytes(3)}}));
}

TEST(WorkersTest, ADeathCostsOneFile) {
  auto Work = [](FileIndex File) -> Result {
    if (File == 0)
      raise(SIGKILL);
    if (File == 1)
      _exit(3);
    if (File == 2)
      return createStringError("refused");
    return "fine";
  };
  EXPECT_THAT(collect({0, 1, 2, 3}, 2, Work),
              ElementsAre(Pair(0, HasSubstr("died of signal 9")),
                          Pair(1, HasSubstr("exited with status 3")),
                          Pair(2, "error: refused"), Pair(3, "fine")));
}

#ifdef __linux__
TEST(WorkersTest, EndWithTheirParent) {
  int Ends[2];
  ASSERT_EQ(pipe(Ends), 0);
  pid_t Parent = fork();
  if (Parent == 0) {
    collect({0}, 1, [](FileIndex) -> Result {
      kill(getppid(), SIGTERM);
      sleep(60);
      return "";
    });
    _exit(0);
  }
  close(Ends[1]);
  // The pipe hangs up once neither process is left to hold it.
  pollfd Hangup{Ends[0], POLLIN, 0};
  EXPECT_EQ(poll(&Hangup, 1, 30000), 1);
  EXPECT_EQ(waitpid(Parent, nullptr, 0), Parent);
  close(Ends[0]);
}
#endif

} // namespace
} // namespace firstuse
