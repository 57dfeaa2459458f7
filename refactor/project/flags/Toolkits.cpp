//===- Toolkits.cpp - Find CUDA and HIP, and parse with them --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/flags/Toolkits.h"
#include "Config.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace firstuse {

std::string shimPath(StringRef Name) {
  return (installationPrefix() + "/" FIRSTUSE_PLUGIN_DIR "/shims/" + Name)
      .str();
}

static std::string environment(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

/// The folder whose bin/ holds the program, or "".
static std::string prefixOf(StringRef Program) {
  if (Program.empty())
    return "";
  return sys::path::parent_path(sys::path::parent_path(realPath(Program)))
      .str();
}

static unsigned macroValue(StringRef Header, StringRef Name) {
  unsigned Value = 0;
  Header.split(("#define " + Name + " ").str())
      .second.ltrim()
      .consumeInteger(10, Value);
  return Value;
}

static std::optional<Toolkit> cudaIn(StringRef Folder) {
  if (Folder.empty())
    return std::nullopt;
  // Clang wants a folder with bin/ and include/. conda has both only below
  // targets/. NVIDIA's installers have bin/ only above it, though CMake names
  // the headers below.
  bool IsTarget =
      sys::path::filename(sys::path::parent_path(Folder)) == "targets";
  for (StringRef Below :
       {IsTarget && !sys::fs::is_directory(Folder + "/bin") ? "/../.." : "", "",
        "/targets/x86_64-linux", "/targets/sbsa-linux"}) {
    std::string Top = realPath(Folder + Below);
    unsigned Version =
        macroValue(readTextOrEmpty(Top + "/include/cuda.h"), "CUDA_VERSION");
    if (Version && sys::fs::exists(Top + "/include/cuda_runtime.h"))
      return Toolkit{Top, Version / 1000, Version % 1000 / 10};
  }
  return std::nullopt;
}

static std::optional<Toolkit> cudaOf(const std::string &Nvcc,
                                     CompilerQueries &Queries) {
  if (auto Beside = cudaIn(prefixOf(Nvcc)))
    return Beside;
  // It may be a script that starts the real one.
  StringRef Plan = Queries.outputOf({Nvcc, "--dryrun", "-E", "-x", "cu", "-"});
  return cudaIn(Plan.split("#$ TOP=").second.split('\n').first);
}

Expected<Toolkit> findCuda(StringRef Given, StringRef Compiler,
                           CompilerQueries &Queries) {
  std::optional<Toolkit> Found = cudaIn(Given);
  if (!Found)
    Found = cudaOf(Compiler.str(), Queries);
  for (StringRef Variable : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"})
    if (!Found)
      Found = cudaIn(environment(Variable));
  if (!Found)
    Found = cudaOf(findProgram("nvcc", ""), Queries);
  for (StringRef Folder : {"/usr/local/cuda", "/opt/cuda", "/usr"})
    if (!Found)
      Found = cudaIn(Folder);
  if (Found)
    return *Found;
  return createStringError(
      "no CUDA toolkit was found; install one, and put its nvcc on PATH or set "
      "CUDA_HOME to the folder that holds include/cuda_runtime.h");
}

Expected<Toolkit> findHip(StringRef Given, StringRef Compiler) {
  // amdclang lives in ROCM/llvm/bin or ROCM/lib/llvm/bin.
  constexpr StringLiteral VersionHeader = "include/hip/hip_version.h";
  std::string Beside = findUpwards(prefixOf(Compiler), VersionHeader);
  // One that comes with the system yields to one that the user names.
  if (Beside == "/usr" && !Compiler.contains("hipcc"))
    Beside.clear();
  for (const std::string &Folder :
       Words{Given.str(), Beside, environment("HIP_PATH"),
             environment("ROCM_PATH"), prefixOf(findProgram("hipcc", "")),
             "/opt/rocm", "/usr"}) {
    std::string Header = readTextOrEmpty(Folder + "/" + VersionHeader);
    if (!Folder.empty() && !Header.empty())
      return Toolkit{realPath(Folder), macroValue(Header, "HIP_VERSION_MAJOR"),
                     macroValue(Header, "HIP_VERSION_MINOR"),
                     macroValue(Header, "HIP_VERSION_PATCH")};
  }
  return createStringError(
      "HIP's headers were not found; install them, and put hipcc on PATH or "
      "set ROCM_PATH to the folder that holds include/hip");
}

/// /usr/include must stay after the C++ library, and is searched anyway.
static void addSystemFolder(Words &Flags, const std::string &Folder) {
  if (Folder != "/usr/include" && sys::fs::is_directory(Folder))
    Flags.push_back("-isystem" + Folder);
}

Words cudaFlags(const Toolkit &Cuda) {
  Words Flags = {"--no-cuda-version-check"};
  if (Cuda.Folder != "/usr")
    Flags.push_back("--cuda-path=" + Cuda.Folder);
  addSystemFolder(Flags, Cuda.Folder + "/include/cccl");
  return Flags;
}

Words hipFlags(const Toolkit &Hip) {
  Words Flags = {
      "--rocm-path=" + Hip.Folder,
      formatv("--hip-version={0}.{1}.{2}", Hip.Major, Hip.Minor, Hip.Patch)};
  if (Hip.Major < 7)
    Flags.insert(Flags.end(),
                 {"-Xclang", "-include", "-Xclang", shimPath("old_hip.h")});
  return Flags;
}

Words nvccFlags(const Toolkit &Cuda, bool IsCuda) {
  Words Flags = {"-DFIRSTUSE_NVCC_MAJOR=" + utostr(Cuda.Major),
                 "-DFIRSTUSE_NVCC_MINOR=" + utostr(Cuda.Minor),
                 "-Xclang",
                 "-include",
                 "-Xclang",
                 shimPath("nvcc.h")};
  if (IsCuda) {
    // nvcc objects to a call across host and device only in code it emits.
    Flags.insert(Flags.end(), {"-fgpu-defer-diag", "-Xclang",
                               "-fcuda-allow-variadic-functions"});
    // It takes `extern __shared__` of any type, as Clang does only with this.
    Flags.insert(Flags.end(), {"-Xclang", "-fgpu-rdc"});
  } else {
    addSystemFolder(Flags, Cuda.Folder + "/include");
    addSystemFolder(Flags, Cuda.Folder + "/include/cccl");
  }
  return Flags;
}

} // namespace firstuse
