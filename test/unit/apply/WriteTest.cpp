//===- WriteTest.cpp - Writing all the files or none ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/Output.h"
#include "test/unit/project/Scratch.h"
#include <chrono>
#include <csignal>
#include <set>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using testing::HasSubstr;

namespace firstuse {
namespace {

class Write : public Scratch {
protected:
  /// Makes a file that says "old", and plans that it says \p Text.
  void plan(const std::string &Name, const std::string &Text = "new") {
    write(Name, "old");
    Changes.push_back({path(Name), "old", {{path(Name), 0, 3, Text}}});
  }
  /// What the files of the folder say, hidden ones too.
  std::multiset<std::string> contents() const {
    std::multiset<std::string> Texts;
    for (const std::string &Path : filesIn(Top))
      Texts.insert(readTextOrEmpty(Path));
    return Texts;
  }

  std::vector<FileChange> Changes;
};

TEST_F(Write, LeavesNothingElseBehind) {
  plan("a");
  plan("b");
  EXPECT_EQ(toString(writeChanges(Changes)), "");
  EXPECT_THAT(contents(), testing::ElementsAre("new", "new"));
}

TEST_F(Write, ChangesNothingIfAFileHasChangedMeanwhile) {
  plan("a");
  plan("b");
  write("b", "theirs");
  EXPECT_THAT(toString(writeChanges(Changes)), HasSubstr("has changed since"));
  EXPECT_THAT(contents(), testing::ElementsAre("old", "theirs"));
}

TEST_F(Write, ChangesNothingIfThereIsNoRoom) {
  plan("a");
  plan("b", std::string(1 << 16, 'x'));
  rlimit Before;
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &Before), 0);
  rlimit Small{1 << 10, Before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &Small), 0);
  std::string Failure = toString(writeChanges(Changes));
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &Before), 0);
  EXPECT_THAT(Failure, HasSubstr("no file was changed"));
  EXPECT_THAT(contents(), testing::ElementsAre("old", "old"));
}

TEST_F(Write, FinishesIfTheToolIsKilled) {
  for (int I = 0; I < 100; ++I)
    plan(std::to_string(I));
  // The pipe closes once every process that inherits it has ended.
  int Ends[2];
  ASSERT_EQ(pipe(Ends), 0);
  pid_t Tool = fork();
  ASSERT_GE(Tool, 0);
  if (Tool == 0) {
    setpgid(0, 0);
    _exit(errorToBool(writeChanges(Changes)));
  }
  close(Ends[1]);
  auto HasBegun = [&] {
    return filesIn(Top).size() > Changes.size() ||
           readTextOrEmpty(path("0")) == "new";
  };
  for (int Tries = 0; Tries < 10000 && !HasBegun(); ++Tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  kill(-Tool, SIGKILL);
  waitpid(Tool, nullptr, 0);
  char Byte;
  EXPECT_EQ(read(Ends[0], &Byte, 1), 0);
  close(Ends[0]);
  EXPECT_THAT(contents(),
              testing::AllOf(testing::SizeIs(100), testing::Each("new")));
}

} // namespace
} // namespace firstuse
