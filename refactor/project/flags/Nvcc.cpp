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
  /// Becomes Spelling.
  Switch,
  /// Becomes Spelling and the value, or each of a list of values.
  Value,
  List,
  HostFlags,
  HostCompiler,
  Forward,
  Relocatable,
  DefaultStream,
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
    {"dc device-c", Effect::Switch, "-D__CUDACC_RDC__"},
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
     "device-entity-has-hidden-visibility frandom-seed",
     Effect::NoneWithValue},
    {"c compile dw device-w g debug lineinfo generate-line-info use_fast_math "
     "w disable-warnings v verbose keep save-temps ptx cubin fatbin MD MMD MP "
     "generate-dependencies-with-compile "
     "generate-nonsystem-dependencies-with-compile restrict "
     "extra-device-vectorization res-usage resource-usage src-in-ptx "
     "source-in-ptx display-error-number err-no dlto no-compress shared "
     "allow-unsupported-compiler forward-unknown-to-host-linker objtemp "
     "objdir-as-tempdir Wno-deprecated-gpu-targets Wreorder "
     "Wno-deprecated-declarations Wdefault-stream-launch "
     "Wext-lambda-captures-this",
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
    if (!Option && Word.size() > 2 && StringRef("IDUOlL").contains(Word[1])) {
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

  if (ForwardsUnknown)
    append_range(Result.Flags, Unknown);
  else
    copy_if(Unknown, std::back_inserter(Result.Dropped),
            [](StringRef Word) { return Word.starts_with("-"); });
  return Result;
}

} // namespace firstuse
