//===- TranslateTest.cpp - Tests of flag translation ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/flags/Compiler.h"
#include "refactor/project/flags/Flags.h"
#include "refactor/project/flags/Nvcc.h"
#include "refactor/project/flags/Toolkits.h"
#include "test/unit/project/Scratch.h"
#include <random>

using namespace llvm;
using namespace testing;

namespace firstuse {
namespace {

class TranslateTest : public Scratch {
protected:
  /// The errors in \p Text, as the source of the command.
  std::string compile(StringRef Command, StringRef Text) {
    write("build/" + Command.rsplit(' ').second.str(), Text);
    writeCommands({Command});
    Build = load({{}, "build"});
    return errorsOf(Build.Jobs.at(0));
  }

  void writeScript(StringRef Name, const std::string &Text) {
    write(Name, "#!/bin/sh\n" + Text + "\n");
    ASSERT_FALSE(sys::fs::setPermissions(path(Name), sys::fs::owner_all));
  }

  static bool has(StringRef Program) {
    return !findProgram(Program, "").empty();
  }

  Project Build;
};

TEST_F(TranslateTest, DropsWhatClangRejectsAndWarnsIfItMayMatter) {
  EXPECT_EQ(
      compile("g++ -fipa-pta -fno-gnu-unique -funsigned-char -Wlogical-op "
              "-flto=auto -fmodules-ts -fmodule-mapper=m @a.o.modmap "
              "-MD -MF a.d -save-temps -o a.o -c a.cpp",
              "static_assert(char(-1) > 0);"),
      "");
  EXPECT_THAT(Build.Warnings, ElementsAre(HasSubstr("'-fno-gnu-unique'")));
  EXPECT_THAT(filesIn(path("build")),
              ElementsAre(EndsWith("a.cpp"), EndsWith(".json")));
}

TEST_F(TranslateTest, KeepsWhatAWrapperAddsUnasked) {
  write("mpi/include/mpi.h", "#define MPI_VERSION 4");
  writeScript("mpi/mpicxx",
              "exec c++ -std=gnu++14 -I" + path("mpi/include") + " \"$@\"");
  EXPECT_EQ(
      compile("../mpi/mpicxx -c a.cpp",
              "#include <mpi.h>\n#include <cstdlib>\n"
              "static_assert(__cplusplus == 201402 && MPI_VERSION == 4);"),
      "");
  EXPECT_EQ(compile("../mpi/mpicxx -std=c++20 -c a.cpp",
                    "static_assert(__cplusplus == 202002);"),
            "");
}

TEST_F(TranslateTest, RunsNoProgramOfTheProject) {
  for (StringRef Name : {"build/g++", "tools/deploy"}) {
    writeScript(Name, "touch " + path("ran"));
    EXPECT_EQ(compile(path(Name) + " -c a.cpp", ""), "");
  }
  EXPECT_FALSE(sys::fs::exists(path("ran")));
}

TEST_F(TranslateTest, ReadsPrecompiledHeadersFromSource) {
  write("build/pch.h", "using Number = int;");
  write("build/pch.h.gch", "gpch");
  write("build/pch.h.pch", "CPCH");
  EXPECT_EQ(compile("g++ -Winvalid-pch -include pch.h a.cpp", "Number N;"), "");
  EXPECT_EQ(compile("clang++ -Xclang -include-pch -Xclang pch.h.pch -Xclang "
                    "-include -Xclang pch.h a.cpp",
                    "Number N;"),
            "");

  write("pch/all.h", "using Number = int;");
  writeCommands({"g++ -o app.p/all.h.gch -c ../pch/all.h",
                 "g++ -Iapp.p -include all.h -o app.p/a.o -c a.cpp"});
  EXPECT_EQ(errorsOf(load().Jobs.at(0)), "");
}

TEST_F(TranslateTest, ParsesTheAtomicsOfCForGcc) {
  EXPECT_EQ(compile("gcc -c a.c", R"(
    #include <stdatomic.h>
    _Static_assert(__STDC_HOSTED__, "restored");
    int next(atomic_int *Count) { return atomic_fetch_add(Count, 1); })"),
            "");
}

TEST_F(TranslateTest, TakesWindowsCompilers) {
  EXPECT_EQ(compile("C:\\bin\\cl.exe /nologo /DX=2 /std:c++20 /W4 /WX /Yupch.h "
                    "/Foa.obj /c a.cpp",
                    "static_assert(_MSVC_LANG == 202002 && X == 2);"),
            "");
  EXPECT_EQ(Build.Jobs.at(0).Output, path("build/a.obj"));
  EXPECT_EQ(compile("/gone/x86_64-w64-mingw32-g++ -c a.cpp",
                    "static_assert(__MINGW64__ && sizeof(long) == 4);"),
            "");
}

TEST_F(TranslateTest, PicksOutNvccsFlags) {
  NvccCommand Command = readNvccCommand(
      splitCommand(
          "-ccbin=/opt/g++ -lineinfo -use_fast_math -DA=1,B -I inc "
          "-isystem=sys -gencode arch=compute_80,code=sm_80 -O3 "
          "-Xcompiler=-fPIC,-DC '-Xcompiler' '-fopenmp -DD' -Xptxas -v "
          "-Werror all-warnings --std c++17 -rdc=true -novel -x cu "
          "-c a.cu -o a.o"),
      /*ForwardsUnknown=*/false);
  EXPECT_EQ(Command.HostCompiler, "/opt/g++");
  EXPECT_EQ(Command.Flags,
            splitCommand("-DA=1 -DB -Iinc -isystemsys -O3 -fPIC -DC -fopenmp "
                         "-DD -std=c++17 -D__CUDACC_RDC__ -xcu -c -oa.o a.cu"));
  EXPECT_THAT(Command.Dropped, ElementsAre("-novel"));

  EXPECT_THAT(readNvccCommand(splitCommand("-forward-unknown-to-host-compiler "
                                           "-Werror -DA -fvisibility=hidden"),
                              /*ForwardsUnknown=*/false)
                  .Flags,
              ElementsAre("-DA", "-Werror", "-fvisibility=hidden"));
}

TEST_F(TranslateTest, FindsTheToolkitBehindAScript) {
  write("kit/targets/x86_64-linux/include/cuda.h",
        "#define CUDA_VERSION 12010");
  write("kit/targets/x86_64-linux/include/cuda_runtime.h");
  writeScript("bin/nvcc", "echo '#$ TOP=" + path("kit") + "' >&2");
  CompilerQueries Queries({});
  Toolkit Cuda = cantFail(findCuda("", path("bin/nvcc"), Queries));
  EXPECT_EQ(Cuda.Folder, path("kit/targets/x86_64-linux"));
  EXPECT_EQ(Cuda.Major, 12U);
  EXPECT_EQ(Cuda.Minor, 1U);
}

TEST_F(TranslateTest, PrefersTheToolkitWhoseHeadersAreSearched) {
  write("kit/include/cuda.h", "#define CUDA_VERSION 11080");
  write("kit/include/cuda_runtime.h");
  write("kit/include/crt/host_config.h");
  writeCommands({"g++ -isystem ../kit/include -arch=sm_80 -c a.cpp"});
  EXPECT_THAT(load().Jobs.at(0).Arguments,
              Contains("--cuda-path=" + path("kit")));
}

TEST_F(TranslateTest, ClimbsFromTheHeadersToTheFolderWithBin) {
  write("kit/bin/nvcc");
  for (std::string Folder :
       {"kit/include", "kit/targets/x86_64-linux/include"}) {
    write(Folder + "/cuda.h", "#define CUDA_VERSION 13000");
    write(Folder + "/cuda_runtime.h");
    write(Folder + "/crt/host_config.h");
  }
  writeCommands({"nvcc -isystem ../kit/targets/x86_64-linux/include -c a.cu"});
  EXPECT_THAT(load().Jobs.at(0).Arguments,
              Contains("--cuda-path=" + path("kit")));
}

TEST_F(TranslateTest, SeesWhatNvccSees) {
  if (!has("nvcc"))
    GTEST_SKIP() << "needs nvcc on PATH";
  constexpr StringLiteral Text = R"(
    #if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 11 || defined(__CUDA_ARCH__)
    #error not the host pass of nvcc
    #endif
    #include <cuda/std/type_traits>
    template <class T> cuda::std::enable_if_t<
        __nv_is_extended_device_lambda_closure_type(T)> runOnDevice(T);
    extern __shared__ int Scratch;
    __global__ void kernel(int *P) { *P = max(*P, LEAST); }
    int launch() { kernel<<<1, 1>>>(nullptr); return max(1, 2U); })";
  write("build/flags.rsp", "-DLEAST=1");
  EXPECT_EQ(compile("sccache nvcc --options-file flags.rsp -c a.cu", Text), "");
  EXPECT_EQ(compile("/gone/nvcc_wrapper -DLEAST=1 -fPIC -c a.cpp", Text), "");
  EXPECT_EQ(compile("g++ -DLEAST=1 -arch=sm_80 -c a.cpp", Text), "");
  EXPECT_EQ(compile("nvcc -std=c++14 -c a.cpp",
                    "#include <cuda_runtime.h>\n"
                    "#if defined(__CUDACC__) || !defined(__NVCC__)\n"
                    "#error\n#endif"),
            "");
}

TEST_F(TranslateTest, SeesTheHostSideOfHip) {
  if (!has("hipcc"))
    GTEST_SKIP() << "needs hipcc on PATH";
  constexpr StringLiteral Text = R"(
    #include <hip/hip_runtime.h>
    #include <hip/hip_fp16.h>
    #if __HIP_DEVICE_COMPILE__
    #error not the host pass
    #endif
    __global__ void kernel(int *P) { *P = warpSize; }
    void launch() { kernel<<<1, 1>>>(nullptr); })";
  EXPECT_EQ(
      compile("hipcc --offload-arch=gfx906 --offload-arch=gfx90a a.cpp", Text),
      "");
  EXPECT_EQ(compile("/gone/amdclang++ -x hip -mllvm -amdgpu-x a.cpp", Text),
            "");
}

TEST_F(TranslateTest, SurvivesRandomCommands) {
  const Words Pieces = {"-Xclang", "-Xcompiler", "-x",     "-I",   "-o",   "-D",
                        "--",      "-include",   "=",      ",",    "\"",   "\\",
                        " ",       " ",          "-Wl,",   "a.cu", "-",    "''",
                        "-std",    "/Fo",        "-ccbin", "-O",   "/link"};
  std::mt19937 Random(GTEST_FLAG_GET(random_seed));
  for (int Round = 0; Round < 3000; ++Round) {
    std::string Line;
    for (unsigned Length = Random() % 12; Length > 0; --Length)
      Line += Pieces[Random() % Pieces.size()];
    Words Command = splitCommand(Line);
    for (bool IsMsvc : {false, true})
      EXPECT_LE(sortFlags(Command, Top, IsMsvc).Dialect.size(), Command.size());
    EXPECT_LE(readNvccCommand(Command, false).Dropped.size(), Command.size());
  }
}

} // namespace
} // namespace firstuse
