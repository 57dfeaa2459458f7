//===- Flags.cpp - Sort the flags of a compile command --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/flags/Flags.h"
#include "checks/extract/Compat.h"
#include "checks/model/SourceSuffixes.h"
#include "refactor/project/Files.h"
#include "clang/Basic/FileManager.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace firstuse::driver_options;

namespace firstuse {

/// \p Prefixes are separated by spaces.
static bool startsWithAny(StringRef Flag, StringRef Prefixes) {
  return any_of(split(Prefixes, ' '),
                [&](StringRef Prefix) { return Flag.starts_with(Prefix); });
}

bool isHarmlessToDrop(StringRef Flag) {
  if (!Flag.consume_front("-fno-") && !Flag.consume_front("-f"))
    return startsWithAny(Flag, "-W -g -O -dump -aux-info -mtune -mrecord- "
                               "-mindirect- -mfunction-return -mfpmath "
                               "-mno-avx256-split -mpreferred-stack");
  // GCC's optimizations, instrumentation and reports.
  return startsWithAny(
      Flag, "aggressive- align- allow-store- analyzer branch- caller-saves "
            "callgraph- cf-protection code-hoisting conserve-stack crossjump "
            "devirtualize diagnostics- dump- early-inlining fat-lto gcse "
            "graphite harden if-conversion inline ipa- ira- isolate- ivopts "
            "lifetime-dse live- loop- lra- merge- modulo- move-loop opt-info "
            "optimize- partial-inlining peel- peephole predictive- prefetch- "
            "rename- reorder- sanitize sched section-anchors shrink-wrap "
            "split- stack- strict-volatile toplevel- tracer track-macro tree- "
            "unswitch- use-linker var-tracking vect- version-loops web "
            "concepts-diagnostics canonical-system pretty-templates");
}

static bool isAnyOf(const opt::Arg &Flag, std::initializer_list<ID> Options) {
  return any_of(Options,
                [&](ID Option) { return Flag.getOption().matches(Option); });
}

/// Whether the flag is about something other than what the source means. Many
/// of these would write files, load code, or start a pass for the device.
static bool isIrrelevant(const opt::Arg &Flag, StringRef Spelled) {
  return isAnyOf(Flag, {OPT_Action_Group,
                        OPT_M_Group,
                        OPT_R_Group,
                        OPT_g_Group,
                        OPT_g_flags_Group,
                        OPT_Link_Group,
                        OPT_l,
                        OPT_Wa_COMMA,
                        OPT_Xassembler,
                        OPT_v,
                        OPT_H,
                        OPT_mllvm,
                        OPT_pipe,
                        OPT_B,
                        OPT_Xarch_device,
                        OPT_Xarch__,
                        OPT_driver_mode,
                        OPT_resource_dir,
                        OPT__serialize_diags,
                        OPT__SLASH_Fd,
                        OPT__SLASH_Fp,
                        OPT__SLASH_Yc,
                        OPT__SLASH_Yu,
                        OPT__SLASH_link,
                        OPT__SLASH_showIncludes}) ||
         startsWithAny(
             Spelled, "-fmodule -fprebuilt-module -fdeps- -fpch- -flto "
                      "-fprofile -fauto-profile -fcoverage --coverage "
                      "-ftest-coverage -fsanitize- -fplugin -fpass-plugin "
                      "-ftime- -frandom-seed -fdiagnostics- -fcolor- "
                      "-ffile-prefix-map -fdebug-prefix-map -save-temps "
                      "-fmacro-prefix-map -fsave-optimization -fopenmp-targets "
                      "-Xopenmp-target -Xcuda- --offload- --cuda-gpu-arch "
                      "--no-offload- --amdgpu-target --cuda-device-only "
                      "--cuda-host-only --cuda-compile- --hip-device-lib "
                      "--hip-version -Wp,-M");
}

static void addPrecompiled(StringRef Path, SortedFlags &Result) {
  StringRef Header = Path.rsplit('.').first;
  if (isHeaderName(Header) && sys::path::has_extension(Header))
    Result.Includes.emplace_back(Header);
}

/// \p Flag is one flag for Clang's front end, and its values.
static void sortFrontendFlag(ArrayRef<StringRef> Flag, SortedFlags &Result) {
  if (Flag[0] == "-include") {
    Result.Includes.emplace_back(Flag.back());
  } else if (Flag[0] == "-include-pch") {
    addPrecompiled(Flag.back(), Result);
  } else if (!startsWithAny(Flag[0], "-load -add-plugin -plugin -emit- -mllvm "
                                     "-fmodule -ast-")) {
    Words &Kept = Result.Dialect.emplace_back();
    for (StringRef Word : Flag)
      Kept.insert(Kept.end(), {"-Xclang", Word.str()});
  }
}

static void sortFlag(const opt::Arg &Flag, const Words &Spelled,
                     StringRef Directory, SortedFlags &Result) {
  StringRef Value = Flag.getNumValues() ? Flag.getValue() : "";
  if (isAnyOf(Flag, {OPT_o, OPT__SLASH_o, OPT__SLASH_Fo})) {
    Result.Output = realPath(Value, Directory);
  } else if (isAnyOf(Flag, {OPT_INPUT, OPT__DASH_DASH})) {
    Result.Inputs.insert(Result.Inputs.end(), Flag.getValues().begin(),
                         Flag.getValues().end());
  } else if (isAnyOf(Flag, {OPT_c, OPT_S, OPT_fsyntax_only, OPT__SLASH_c})) {
    Result.Last = DriverPhase::Compile;
  } else if (isAnyOf(Flag, {OPT_E, OPT_M, OPT_MM})) {
    if (Result.Last == DriverPhase::Link)
      Result.Last = DriverPhase::Preprocess;
  } else if (isAnyOf(Flag, {OPT_x})) {
    Result.Language = Value == "none" ? "" : Value == "cu" ? "cuda" : Value;
  } else if (isAnyOf(Flag, {OPT__SLASH_TP, OPT__SLASH_Tp})) {
    Result.Language = "c++";
  } else if (isAnyOf(Flag, {OPT__SLASH_TC, OPT__SLASH_Tc})) {
    Result.Language = "c";
  } else if (isAnyOf(Flag,
                     {OPT_cuda_path_EQ, OPT_rocm_path_EQ, OPT_hip_path_EQ})) {
    Result.ToolkitFolder = realPath(Value, Directory);
  } else if (isAnyOf(Flag, {OPT_include})) {
    Result.Includes.emplace_back(Value);
  } else if (isAnyOf(Flag, {OPT_include_pch})) {
    addPrecompiled(Value, Result);
  } else if (isAnyOf(Flag, {OPT_I, OPT_isystem, OPT_iquote, OPT_idirafter}) &&
             !Value.starts_with("=")) {
    // One spelling, so that equal commands compare equal.
    Result.Preprocessor.push_back(Flag.getSpelling().str() +
                                  realPath(Value, Directory));
  } else if (isAnyOf(Flag, {OPT_D, OPT_U})) {
    Result.Preprocessor.push_back((Flag.getSpelling() + Value).str());
  } else if (isAnyOf(Flag, {OPT__sysroot_EQ, OPT_gcc_toolchain,
                            OPT_gcc_install_dir_EQ})) {
    Result.Platform.push_back(Flag.getSpelling().str() +
                              realPath(Value, Directory));
  } else if (isAnyOf(Flag, {OPT_target, OPT_stdlib_EQ, OPT_m32, OPT_mx32,
                            OPT_nostdinc, OPT_nostdincxx})) {
    append_range(Result.Platform, Spelled);
  } else if (isAnyOf(Flag, {OPT_imacros, OPT_ivfsoverlay, OPT__SLASH_imsvc,
                            OPT_Xpreprocessor})) {
    append_range(Result.Preprocessor, Spelled);
  } else if (isAnyOf(Flag, {OPT_Xarch_host})) {
    Result.Dialect.push_back({Value.str()});
  } else if (isAnyOf(Flag, {OPT_W_Group, OPT_pedantic_Group, OPT_w})) {
    append_range(Result.Warnings, Spelled);
  } else if (!isIrrelevant(Flag, Spelled.front())) {
    Result.HasStandard |= isAnyOf(Flag, {OPT_std_EQ, OPT_ansi});
    Result.WithoutToolkit |=
        startsWithAny(Spelled.front(), "-nogpuinc -nocudainc --no-offload-inc");
    Result.Dialect.push_back(Spelled);
  }
}

SortedFlags sortFlags(ArrayRef<std::string> Arguments, StringRef Directory,
                      bool IsMsvc) {
  std::vector<const char *> Pointers;
  for (const std::string &Argument : Arguments)
    Pointers.push_back(Argument.c_str());
  opt::InputArgList List(Pointers.data(), Pointers.data() + Pointers.size());

  SortedFlags Result;
  std::vector<SmallVector<StringRef, 2>> FrontendFlags;
  for (unsigned Next = 0; Next < Arguments.size();) {
    if (Arguments[Next].empty()) {
      ++Next;
      continue;
    }
    unsigned First = Next;
    std::unique_ptr<opt::Arg> Flag = getDriverOptTable().ParseOneArg(
        List, Next, opt::Visibility(IsMsvc ? CLOption : ClangOption));
    Result.IsCutShort = !Flag;
    if (!Flag)
      break;
    if (!isAnyOf(*Flag, {OPT_Xclang})) {
      sortFlag(*Flag, Arguments.slice(First, Next - First).vec(), Directory,
               Result);
      continue;
    }
    StringRef Word = Flag->getValue();
    if (FrontendFlags.empty() || Word.starts_with("-"))
      FrontendFlags.emplace_back();
    FrontendFlags.back().push_back(Word);
  }
  for (ArrayRef<StringRef> Flag : FrontendFlags)
    sortFrontendFlag(Flag, Result);
  // CMake names a header both as precompiled and as forced.
  Result.Includes.erase(unique(Result.Includes), Result.Includes.end());
  return Result;
}

bool clangAccepts(Words Arguments) {
  // With carets, Clang prints its count of errors.
  Arguments.insert(Arguments.end(), {"-Xclang", "-fno-caret-diagnostics",
                                     "-Xclang", "-w", "/dev/null"});
  auto Files =
      makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions());
  clang::DiagnosticConsumer Counter;
  clang::tooling::ToolInvocation Invocation(
      std::move(Arguments), std::make_unique<clang::PreprocessOnlyAction>(),
      Files.get());
  Invocation.setDiagnosticConsumer(&Counter);
  return Invocation.run() && Counter.getNumErrors() == 0;
}

} // namespace firstuse
