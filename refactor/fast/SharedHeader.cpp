//===- SharedHeader.cpp - Library headers, precompiled --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/fast/SharedHeader.h"
#include "refactor/project/Files.h"
#include "refactor/project/Parse.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;
using namespace llvm;

namespace firstuse {
namespace {

struct Directive {
  /// Null on the command line.
  OptionalFileEntryRef From;
  FileEntryRef To;
  std::string Spelling;
  bool FromLibrary, ToLibrary;
};

class DirectiveLog : public PPCallbacks {
public:
  DirectiveLog(const SourceManager &Sources, std::vector<Directive> &Seen)
      : Sources(Sources), Seen(Seen) {}

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const clang::Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (File)
      Seen.push_back({Sources.getFileEntryRefForID(Sources.getFileID(Hash)),
                      *File, Name.str(), Sources.isInSystemHeader(Hash),
                      SrcMgr::isSystem(Kind)});
  }

private:
  const SourceManager &Sources;
  std::vector<Directive> &Seen;
};

using Reader = function_ref<void(CompilerInstance &, ArrayRef<Directive>)>;

/// An action that ends by showing its #include directives to a reader.
template <typename Action> class Logged : public Action {
public:
  Logged(Reader Read, std::string Output)
      : Read(Read), Output(std::move(Output)) {}

private:
  bool BeginInvocation(CompilerInstance &Compiler) override {
    Compiler.getFrontendOpts().OutputFile = Output;
    Compiler.getLangOpts().PCHInstantiateTemplates = true;
    return Action::BeginInvocation(Compiler);
  }
  void ExecuteAction() override {
    CompilerInstance &Compiler = this->getCompilerInstance();
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<DirectiveLog>(Compiler.getSourceManager(), Seen));
    Action::ExecuteAction();
    Read(Compiler, Seen);
  }

  Reader Read;
  std::string Output;
  std::vector<Directive> Seen;
};

} // namespace

Expected<std::vector<std::string>> libraryIncludes(const CompileJob &Job,
                                                   StringRef Root) {
  std::vector<std::string> Names;
  auto Read = [&](CompilerInstance &Compiler, ArrayRef<Directive> Seen) {
    HeaderSearch &Search = Compiler.getPreprocessor().getHeaderSearchInfo();
    // A header with no guard, such as <assert.h>, means something each time.
    // Those like <cmath> have one, after an #include that hides it from Clang.
    auto IsIdempotent = [&](const Directive &Each) {
      return Search.isFileMultipleIncludeGuarded(Each.To) ||
             (Each.Spelling.find_first_of("./") == std::string::npos &&
              Each.Spelling != "cassert");
    };
    // A project may name its own folders with -isystem.
    auto IsInRoot = [&](FileEntryRef File) {
      return isWithin(realPath(File.getName()), Root);
    };
    for (const Directive &Each : Seen)
      if (Each.From && Each.ToLibrary && IsIdempotent(Each) &&
          !is_contained(Names, Each.Spelling) &&
          (!Each.FromLibrary || IsInRoot(*Each.From)) && !IsInRoot(Each.To))
        Names.push_back(Each.Spelling);
  };
  if (Error Failure = parse(
          Job, {}, std::make_unique<Logged<PreprocessOnlyAction>>(Read, "")))
    return Failure;
  return Names;
}

static void describe(ArrayRef<Directive> Seen, SharedHeader &Made) {
  DenseMap<const FileEntry *, std::uint32_t> Positions;
  auto PositionOf = [&](FileEntryRef File) {
    auto [Entry, IsNew] =
        Positions.try_emplace(&File.getFileEntry(), Made.Headers.size());
    if (IsNew)
      Made.Headers.push_back({realPath(File.getName()), {}});
    return Entry->second;
  };
  Made.Headers.emplace_back();
  SetVector<StringRef> Spellings;
  for (const Directive &Each : Seen) {
    std::uint32_t From = Each.From ? PositionOf(*Each.From) : 0;
    std::uint32_t To = PositionOf(Each.To);
    Made.Headers[From].Includes.push_back(To);
    if (Each.FromLibrary)
      Spellings.insert(Each.Spelling);
  }
  Made.Spellings.assign(Spellings.begin(), Spellings.end());
}

Expected<SharedHeader> precompile(CompileJob Job, ArrayRef<std::string> Names,
                                  const std::string &Stem) {
  Job.File = Job.Arguments.back() = Stem + ".h";
  if (Error Failure = writeWhole(Job.File, [&](raw_ostream &OS) {
        for (const std::string &Name : Names)
          OS << "#include <" << Name << ">\n";
        return Error::success();
      }))
    return Failure;

  SharedHeader Made;
  Made.Path = Stem + ".pch";
  auto Read = [&](CompilerInstance &, ArrayRef<Directive> Seen) {
    describe(Seen, Made);
  };
  if (Error Failure = parse(
          Job, {}, std::make_unique<Logged<GeneratePCHAction>>(Read, Made.Path),
          &Made.Inputs))
    return Failure;
  return Made;
}

} // namespace firstuse
