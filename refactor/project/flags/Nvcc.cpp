//===- Nvcc.cpp - nvcc's flags, in GCC's spelling -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// nvcc's flags must be picked out by name: to Clang, -lineinfo is a library and
// -use_fast_math an undefined symbol.
//
//===----------------------------------------------------------------------===//

#include "refactor/project/flags/Nvcc.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace firstuse {
namespace {

enum class Effect : std::uint8_t {
  /// A switch, or a flag with a value, for device code or for the link.
  None,
  NoneWithValue,
  /// Becomes the flags in Spelling.
  Switch,
  /// Becomes Spelling and the value, or each of a list of values.
  Value,
  List,
  HostFlags,
  HostCompiler,
  Forward,
  Relocatable,
  DefaultStream,
  Machine,
};

struct NvccOption {
  /// Separated by spaces, and without the leading dashes.
  StringLiteral Names;
  Effect Does;
  StringLiteral Spelling = "";

  bool takesValue() const {
    return Does != Effect::None && Does != Effect::Switch &&
           Does != Effect::Forward;
  }
};

} // namespace

constexpr NvccOption Options[] = {
    {"I include-path", Effect::List, "-I"},
    {"D define-macro", Effect::List, "-D"},
    {"U undefine-macro", Effect::List, "-U"},
    {"isystem system-include", Effect::List, "-isystem"},
    {"include pre-include", Effect::List, "-include"},
    {"std", Effect::Value, "-std="},
    {"x", Effect::Value, "-x"},
    {"o output-file", Effect::Value, "-o"},
    {"O optimize", Effect::Value, "-O"},
    {"Xcompiler compiler-options", Effect::HostFlags},
    {"ccbin compiler-bindir", Effect::HostCompiler},
    {"forward-unknown-to-host-compiler forward-unknown-opts", Effect::Forward},
    {"rdc relocatable-device-code", Effect::Relocatable},
    {"default-stream", Effect::DefaultStream},
    {"ftemplate-depth", Effect::Value, "-ftemplate-depth="},
    {"m machine", Effect::Machine},
    {"m32", Effect::Switch, "-m32"},
    {"c compile dw device-w cuda cubin fatbin ptx optix-ir ltoir",
     Effect::Switch, "-c"},
    {"dc device-c", Effect::Switch, "-c -D__CUDACC_RDC__"},
    {"E preprocess M generate-dependencies MM generate-nonsystem-dependencies",
     Effect::Switch, "-E"},
    {"ewp extensible-whole-program", Effect::Switch, "-D__CUDACC_EWP__"},
    {"G device-debug", Effect::Switch, "-D__CUDACC_DEBUG__"},
    {"noeh no-exceptions", Effect::Switch, "-fno-exceptions"},
    {"extended-lambda expt-extended-lambda", Effect::Switch,
     "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-relaxed-constexpr", Effect::Switch,
     "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"arch gpu-architecture code gpu-code gencode generate-code Xptxas "
     "ptxas-options Xcudafe Xcicc Xfatbin fatbin-options Xnvlink "
     "nvlink-options Xlinker linker-options Xarchive archive-options Werror "
     "diag-suppress diag-warn diag-error maxrregcount ftz prec-div prec-sqrt "
     "fmad t threads split-compile cudart cudadevrt keep-dir odir "
     "output-directory MF dependency-output MT dependency-target-name l "
     "library L library-path dopt time compress-mode Ofc Ofast-compile "
     "ftemplate-backtrace-limit static-global-template-stub "
     "device-entity-has-hidden-visibility frandom-seed arbin archiver-binary "
     "ldir libdevice-directory target-dir target-directory opt-info "
     "optimization-info split-compile-extended fdevice-time-trace run-args "
     "idp input-drive-prefix ddp dependency-drive-prefix dp drive-prefix e "
     "entries qpp-config hls host-linker-script brief-diag brief-diagnostics "
     "jtd jump-table-density device-stack-protector sanitize",
     Effect::NoneWithValue},
    {"g debug lineinfo generate-line-info use_fast_math w disable-warnings v "
     "verbose keep save-temps MD MMD MP generate-dependency-targets "
     "generate-dependencies-with-compile "
     "generate-nonsystem-dependencies-with-compile restrict "
     "extra-device-vectorization res-usage resource-usage src-in-ptx "
     "source-in-ptx display-error-number err-no dlto no-compress shared "
     "allow-unsupported-compiler forward-unknown-to-host-linker objtemp "
     "objdir-as-tempdir Wno-deprecated-gpu-targets Wreorder "
     "Wno-deprecated-declarations Wdefault-stream-launch "
     "Wext-lambda-captures-this Wmissing-launch-bounds dlink device-link link "
     "lib run use-local-env force-cl-env-setup pg profile dlink-time-opt lto "
     "gen-opt-lto nohdinitlist no-host-device-initializer-list nohdmoveforward "
     "no-host-device-move-forward m64 noprof dont-use-profile dryrun "
     "fdevice-syntax-only clean clean-targets no-align-double nodlink "
     "no-device-link keep-device-functions astoolspatch compile-as-tools-patch "
     "code-ls list-gpu-code arch-ls list-gpu-arch no-err-no "
     "no-display-error-number aug-hls augment-host-linker-script r "
     "relocatable-link host-relocatable-link reloc-ptx relocatable-ptx "
     "jobserver h help V version",
     Effect::None},
};

static const NvccOption *findOption(StringRef Name) {
  const auto *Found = find_if(Options, [&](const NvccOption &Option) {
    return is_contained(split(Option.Names, ' '), Name);
  });
  return Found == std::end(Options) ? nullptr : Found;
}

/// Splits at commas that are neither quoted nor escaped.
static Words splitList(StringRef List) {
  Words Items(1);
  bool Quoted = false;
  for (size_t I = 0; I < List.size(); ++I) {
    Quoted ^= List[I] == '"';
    if (List.substr(I).starts_with("\\,"))
      Items.back() += List[++I];
    else if (List[I] == ',' && !Quoted)
      Items.emplace_back();
    else
      Items.back() += List[I];
  }
  erase(Items, "");
  return Items;
}

static void apply(const NvccOption &Option, StringRef Value,
                  NvccCommand &Result) {
  Words &Flags = Result.Flags;
  switch (Option.Does) {
  case Effect::None:
  case Effect::NoneWithValue:
  case Effect::Forward:
    break;
  case Effect::Switch:
    append_range(Flags, splitCommand(Option.Spelling));
    break;
  case Effect::Value:
    Flags.push_back((Option.Spelling + Value).str());
    break;
  case Effect::List:
    for (const std::string &Item : splitList(Value))
      Flags.push_back((Option.Spelling + Item).str());
    break;
  case Effect::HostFlags:
    // nvcc starts the host compiler through a shell.
    for (const std::string &Item : splitList(Value))
      append_range(Flags, splitCommand(Item));
    break;
  case Effect::HostCompiler:
    Result.HostCompiler = Value;
    break;
  case Effect::Relocatable:
    if (Value == "true")
      Flags.emplace_back("-D__CUDACC_RDC__");
    break;
  case Effect::DefaultStream:
    if (Value == "per-thread")
      Flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    break;
  case Effect::Machine:
    if (Value == "32")
      Flags.emplace_back("-m32");
    break;
  }
}

NvccCommand readNvccCommand(ArrayRef<std::string> Arguments,
                            bool ForwardsUnknown) {
  NvccCommand Result;
  Words Unknown;
  for (size_t I = 0; I < Arguments.size(); ++I) {
    StringRef Word = Arguments[I];
    if (!Word.starts_with("-")) {
      // A source, or the value of a flag of the host compiler.
      Unknown.emplace_back(Word);
      continue;
    }
    auto [Name, Value] = Word.ltrim('-').split('=');
    const NvccOption *Option = findOption(Name);
    if (!Option && Word.size() > 2 &&
        (StringRef("IDUOlL").contains(Word[1]) ||
         (Word[1] == 't' && isDigit(Word[2])))) {
      Option = findOption(Word.substr(1, 1));
      Value = Word.substr(2);
    }
    // Alone, these two are the host compiler's and have no value.
    bool NeedsValue = Option && Option->takesValue() && Value.empty();
    bool IsHosts = Word == "-Werror" || Word == "-O";
    if (!Option || (IsHosts && (I + 1 == Arguments.size() ||
                                Arguments[I + 1].rfind('-', 0) == 0))) {
      Unknown.emplace_back(Word);
      continue;
    }
    if (NeedsValue && I + 1 < Arguments.size())
      Value = Arguments[++I];
    ForwardsUnknown |= Option->Does == Effect::Forward;
    apply(*Option, Option->takesValue() ? Value : "", Result);
  }

  for (std::string &Word : Unknown)
    (ForwardsUnknown || Word[0] != '-' ? Result.Flags : Result.Dropped)
        .push_back(std::move(Word));
  return Result;
}

} // namespace firstuse
