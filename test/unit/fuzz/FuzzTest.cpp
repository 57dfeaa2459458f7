//===- FuzzTest.cpp - Damaged input to our own parsers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each parser gets a sound input with seeded damage, and must not crash or
// hang. The seed is GoogleTest's, so --gtest_shuffle with --gtest_repeat=N
// makes a longer run, and prints the seed of each round.
//
//===----------------------------------------------------------------------===//

#include "checks/link/VersionScript.h"
#include "checks/model/LibraryModel.h"
#include "checks/model/Pool.h"
#include "checks/model/Serialize.h"
#include "checks/model/Summary.h"
#include "refactor/audit/Binary.h"
#include "refactor/audit/LoaderCache.h"
#include "refactor/audit/SymbolName.h"
#include "refactor/index/Baseline.h"
#include "refactor/project/BuildRecords.h"
#include "refactor/project/flags/Flags.h"
#include "refactor/project/flags/Nvcc.h"
#include "refactor/trace/Events.h"
#include "test/unit/project/Scratch.h"
#include <random>

using namespace llvm;
using namespace std::string_literals;

namespace firstuse {
namespace {

class FuzzTest : public Scratch {
protected:
  /// \p Parse says whether it made sense of its input. It must for \p Sound,
  /// and must notice some of the damage.
  void fuzz(const std::string &Sound, function_ref<bool(StringRef)> Parse) {
    constexpr unsigned Rounds = 1000;
    ASSERT_TRUE(Parse(Sound));
    unsigned Accepted = 0;
    for (unsigned Round = 0; Round < Rounds; ++Round)
      Accepted += Parse(damage(Sound));
    EXPECT_GT(Accepted, 0U);
    EXPECT_LT(Accepted, Rounds);
  }

private:
  size_t below(size_t Bound) { return Bound ? Random() % Bound : 0; }

  std::string damage(std::string Text) {
    constexpr StringLiteral Special = "\"'\\$@=,:;{}[]() \t\r\n\xFF\x80\x7F-";
    for (size_t Count = 1 + below(4); Count > 0; --Count) {
      // Headers are short, and decide the most.
      size_t At =
          below(below(2) ? Text.size() : std::min<size_t>(Text.size(), 1024));
      switch (below(8)) {
      case 0:
        Text.erase(At, 1 + below(8));
        break;
      case 1:
        Text.insert(At, Text.substr(below(Text.size()), below(24)));
        break;
      case 2:
        Text.resize(At);
        break;
      case 3:
      case 4:
        Text.replace(At, 1, 1, Special[below(Special.size())]);
        break;
      default:
        Text.replace(At, 1, 1, char(Random()));
      }
    }
    return Text;
  }

  std::mt19937 Random{
      GTEST_FLAG_GET(shuffle)
          ? unsigned(testing::UnitTest::GetInstance()->random_seed())
          : 1U};
};

TEST_F(FuzzTest, CompilerFlags) {
  write("flags.rsp", "-DA=1 '-I a b'");
  fuzz(
      "-std=c++17 -DX=\"a b\" -isystem /x -include p.h -Xclang -include-pch -x "
      "cu "
      "-Xcompiler=-fPIC,-DY -ccbin g++ -gencode arch=compute_80,code=sm_80 "
      "@flags.rsp --options-file flags.rsp -Wp,-DZ /DW /FIa.h -o a.o -c a.cu",
      [&](StringRef Line) {
        auto Flags = expectedToOptional(
            expandResponseFiles(splitCommand("cc " + Line.str()), Top));
        if (!Flags || Flags->empty())
          return false;
        ArrayRef<std::string> Arguments = ArrayRef(*Flags).drop_front();
        sortFlags(Arguments, Top, /*IsMsvc=*/true);
        readNvccCommand(Arguments, /*ForwardsUnknown=*/true);
        sortFlags(Arguments, Top, /*IsMsvc=*/false);
        return !sortFlags(
                    readNvccCommand(Arguments, /*ForwardsUnknown=*/false).Flags,
                    Top, /*IsMsvc=*/false)
                    .Output.empty();
      });
}

TEST_F(FuzzTest, NinjaFiles) {
  fuzz("flags = -shared -Wl,-soname,liba.so,--version-script=map\n"
       "rule link\n  command = : && g++ ${flags} $in -o $out $\n    $libs\n"
       "build lib$ a.so: link a.o b$:.o | libb.a\n  libs = -L. -lb\n",
       [&](StringRef Text) {
         write("build.ninja", Text);
         auto Records = expectedToOptional(readNinjaRecords(Top));
         return Records && !Records->Links.empty();
       });
}

TEST_F(FuzzTest, WrapperScripts) {
  write("CMakeCache.txt", "CUDA_NVCC_EXECUTABLE:FILEPATH=nvcc\n");
  fuzz("\nset(source_file \"/a b.cu\") # path\nset(CUDA_NVCC_EXECUTABLE nvcc)\n"
       "set(CUDA_NVCC_FLAGS -DA=\"b\\\"\";; -O)\n"
       "set(CUDA_NVCC_INCLUDE_DIRS [==[/a;/b]==])\n",
       [&](StringRef Text) {
         write("a_generated_b.cu.o.cmake", Text);
         return !readWrapperScripts(Top).empty();
       });
}

TEST_F(FuzzTest, VersionScripts) {
  fuzz("V1 { global: a*; extern \"C++\" { \"f(int)\"; ns::[a-z]*; }; /* c */\n"
       "local: *; }; # d",
       [](StringRef Text) { return VersionScript(Text).hides("_Z1gv"); });
}

TEST_F(FuzzTest, Summaries) {
  Pack Facts;
  Facts.Files = {{3, "/a.cpp"}};
  Facts.Symbols = {{1, "_Z1fv", "f"}, {2, "Count", "Count"}};
  Facts.Statics.emplace_back().Macros = {"DEFINE"};
  Facts.Functions.emplace_back().Steps.emplace_back().Sources.resize(3);
  fuzz(toBytes(Facts), [](StringRef Bytes) {
    return !errorToBool(fromBytes<Pack>(Bytes).takeError());
  });
}

TEST_F(FuzzTest, Baselines) {
  fuzz("# firstuse baseline 1\n# "
       "why\nsrc/a.cpp\tfirstuse-init-order\tapp::Limit\n",
       [&](StringRef Text) {
         write("baseline", Text);
         return !errorToBool(readBaseline(path("baseline")).takeError());
       });
}

TEST_F(FuzzTest, LibraryModels) {
  LibraryModels Shipped;
  fuzz("firstuse model 1\n# why\nfunction a::{b,c}\nsymbol _Z1fv\n"
       "  device cudaFree always\n  effects none\nend\n",
       [&](StringRef Text) {
         LibraryModels Models = Shipped;
         return !errorToBool(Models.add(Text, "fuzzed")) &&
                Models.find({0, "_Z1fv", "a::b<int>::operator<"});
       });
}

TEST_F(FuzzTest, TraceEvents) {
  fuzz("m\0/app\0/libc.so\0-\0\0h\0/app\0hipFree\0-\0/app\0ff\0-\0a0\0\0"s,
       [](StringRef Log) {
         return !errorToBool(trace::parseEvents(Log).takeError());
       });
}

TEST_F(FuzzTest, MangledNames) {
  fuzz("_ZZN2ns4poolIiTnNSt9enable_ifIXsr3stdE13is_integral_vIT_"
       "EEiE4typeELi0EEERivE6Blocks",
       [](StringRef Name) {
         binary::isReservedName(Name);
         binary::isInternalName(Name);
         binary::readableName(Name);
         return binary::TemplateStatic::parse(Name).has_value();
       });
}

TEST_F(FuzzTest, Binaries) {
  fuzz(readTextOrEmpty("/usr/bin/env"), [&](StringRef Bytes) {
    write("binary", Bytes);
    return !errorToBool(binary::readBinary(path("binary")).takeError());
  });
}

TEST_F(FuzzTest, LoaderCaches) {
  size_t Defaults = binary::LoaderCache("").pathsOf("libc.so.6").size();
  fuzz(readTextOrEmpty("/etc/ld.so.cache"), [&](StringRef Bytes) {
    write("cache", Bytes);
    return binary::LoaderCache(path("cache")).pathsOf("libc.so.6").size() >
           Defaults;
  });
}

} // namespace
} // namespace firstuse
