//===- SharedHeader.cpp - Headers, precompiled ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/SharedHeader.h"
#include "checks/extract/Definitions.h"
#include "refactor/parse/Parse.h"
#include "refactor/project/Files.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace firstuse {
namespace {

struct Directive {
  SourceLocation Where;
  /// Null on the command line.
  OptionalFileEntryRef Includer;
  FileEntryRef Included;
  std::string Spelling;
  bool FromLibrary, ToLibrary;
  /// Invalid if a guard kept the file from being read.
  FileID Entered;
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
      Seen.push_back({Hash,
                      Sources.getFileEntryRefForID(Sources.getFileID(Hash)),
                      *File, Name.str(), Sources.isInSystemHeader(Hash),
                      SrcMgr::isSystem(Kind), FileID()});
  }

  void LexedFileChanged(FileID Now, LexedFileChangeReason Why,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (Why == LexedFileChangeReason::EnterFile && !Seen.empty())
      Seen.back().Entered = Now;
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

bool SharedHeader::librariesMention(StringRef Word) const {
  return binary_search(Words, xxh3_64bits(Word));
}

bool setsMacro(StringRef Flag) {
  return Flag.starts_with("-D") || Flag.starts_with("-U");
}

static StringRef macroName(StringRef Definition) {
  return Definition.take_while([](char C) {
    return isAsciiIdentifierContinue(C, /*AllowDollar=*/true) ||
           !clang::isASCII(C);
  });
}

CompileJob loading(const SharedHeader *Shared, CompileJob Job) {
  if (!Shared)
    return Job;
  // We have just built it with these flags, and PchValidator sees to the
  // macros.
  std::vector<std::string> First{"-Xclang", "-include-pch",
                                 "-Xclang", Shared->Path,
                                 "-Xclang", "-fno-validate-pch"};
  for (StringRef Flag : Shared->MacroFlags)
    if (!is_contained(Job.Arguments, Flag))
      First.push_back("-U" + macroName(Flag.substr(2)).str());
  // Setting them again would undo what a header made of them.
  erase_if(Job.Arguments, [&](const std::string &Flag) {
    return is_contained(Shared->MacroFlags, Flag);
  });
  Job.Arguments.insert(Job.Arguments.begin() + 1, First.begin(), First.end());
  return Job;
}

std::string sourceFor(ArrayRef<std::string> Directives) {
  std::string Text, Ending;
  for (StringRef Line : Directives) {
    if (StringRef Name = Line; Name.consume_front("#include ")) {
      // The name may have been found only from the folder of its includer.
      Text += ("#if __has_include(" + Name + ")\n" + Line + "\n#endif\n").str();
    } else {
      Text += (Line + "\n").str();
      Ending += ("#undef " + macroName(Line.split(' ').second) + "\n").str();
    }
  }
  return Text + Ending;
}

Expected<std::vector<std::string>> libraryIncludes(const CompileJob &Job,
                                                   StringRef Root) {
  std::vector<std::string> Names;
  auto Read = [&](CompilerInstance &Compiler, ArrayRef<Directive> Seen) {
    HeaderSearch &Search = Compiler.getPreprocessor().getHeaderSearchInfo();
    // A header with no guard, such as <assert.h>, means something each time.
    // Those like <cmath> have one, after an #include that hides it from Clang.
    auto IsIdempotent = [&](const Directive &Each) {
      return Search.isFileMultipleIncludeGuarded(Each.Included) ||
             (Each.Spelling.find_first_of("./") == std::string::npos &&
              Each.Spelling != "cassert");
    };
    // A project may name its own folders with -isystem.
    auto IsInRoot = [&](FileEntryRef File) {
      return isOwnSystemHeader(realPath(File.getName()), Root);
    };
    for (const Directive &Each : Seen) {
      std::string Name = "#include <" + Each.Spelling + ">";
      if (Each.Includer && Each.ToLibrary && IsIdempotent(Each) &&
          !is_contained(Names, Name) &&
          (!Each.FromLibrary || IsInRoot(*Each.Includer)) &&
          !IsInRoot(Each.Included))
        Names.push_back(Name);
    }
  };
  if (Error Failure = parse(
          Job, {}, std::make_unique<Logged<PreprocessOnlyAction>>(Read, "")))
    return Failure;
  return Names;
}

static void addHeaders(ArrayRef<Directive> Seen, SharedHeader &Made) {
  StringMap<std::uint32_t> Positions;
  for (auto [Position, Header] : enumerate(Made.Headers))
    Positions[Header.Path] = Position;
  DenseMap<const FileEntry *, std::uint32_t> Known;
  auto PositionOf = [&](FileEntryRef File) {
    auto [Entry, IsNew] = Known.try_emplace(&File.getFileEntry());
    if (!IsNew)
      return Entry->second;
    std::string Path = realPath(File.getName());
    Entry->second =
        Positions.try_emplace(Path, Made.Headers.size()).first->second;
    if (Entry->second == Made.Headers.size())
      Made.Headers.push_back({Path, {}});
    return Entry->second;
  };
  for (const Directive &Each : Seen) {
    std::uint32_t From = Each.Includer ? PositionOf(*Each.Includer) : 0;
    std::uint32_t To = PositionOf(Each.Included);
    Made.Headers[From].Includes.push_back(To);
  }
}

static std::vector<std::string> spellingsOf(ArrayRef<Directive> Seen) {
  SetVector<StringRef> Spellings;
  for (const Directive &Each : Seen)
    if (Each.FromLibrary)
      Spellings.insert(Each.Spelling);
  return {Spellings.begin(), Spellings.end()};
}

static std::vector<SharedHeader::Part> partsOf(ArrayRef<Directive> Seen,
                                               Preprocessor &PP) {
  const SourceManager &Sources = PP.getSourceManager();
  std::vector<SharedHeader::Part> Parts(1);
  DenseMap<FileID, std::uint32_t> PartOf{{PP.getPredefinesFileID(), 0}};
  DenseMap<const FileEntry *, std::uint32_t> FirstPartOf;
  for (const Directive &Each : Seen) {
    auto [From, Offset] = Sources.getDecomposedLoc(Each.Where);
    bool IsListed = From == Sources.getMainFileID();
    std::uint32_t Target = FirstPartOf.lookup(&Each.Included.getFileEntry());
    if (Each.Entered.isValid()) {
      Target = PartOf[Each.Entered] = Parts.size();
      FirstPartOf.try_emplace(&Each.Included.getFileEntry(), Target);
      Parts.push_back(
          {Sources.getLocForStartOfFile(Each.Entered).getRawEncoding(),
           IsListed || PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(
                           Each.Included),
           {}});
    }
    if (Target != 0 && !IsListed)
      Parts[PartOf.lookup(From)].Includes.push_back({Offset, Target});
  }
  return Parts;
}

static void addSummary(ASTContext &Context, const Catalogue &Known,
                       Precompiled &Into) {
  Contents Own = parsedContents(Context);
  const std::string &Root = Into.Header.Root;
  Summary Facts = extractSummary(Context, Known, Root, Own);
  Into.Facts = manifestOf(Facts);
  Into.Definitions = Facts.Storage->pack(Into.Facts.Entries);
  std::vector<FileName> Names;
  SourceFiles Files(Context.getSourceManager(), Root, Own.Files, Names);
  for (const Decl *Each : findRoots(Files, Own))
    Into.Header.Roots.push_back(Each->getLocation().getRawEncoding());
}

Expected<Precompiled> precompile(const Recipe &Wanted, const Catalogue &Known,
                                 StringRef Root, const std::string &Stem) {
  CompileJob Job = Wanted.Job;
  Job.File = Job.Arguments.back() = Stem + ".h";
  if (Error Failure = writeWhole(Job.File, [&](raw_ostream &OS) {
        OS << sourceFor(Wanted.Directives);
        return Error::success();
      }))
    return Failure;

  Precompiled Result;
  SharedHeader &Made = Result.Header;
  Made.Path = Stem + ".pch";
  Made.Root = Root;
  copy_if(Job.Arguments, std::back_inserter(Made.MacroFlags), setsMacro);
  Made.Headers.emplace_back();
  if (Wanted.Base) {
    Made.Headers = Wanted.Base->Headers;
    Made.LibraryCount = Wanted.Base->LibraryCount;
    Made.Words = Wanted.Base->Words;
    Made.LibraryCounter = Wanted.Base->LibraryCounter;
  }
  auto Read = [&](CompilerInstance &Compiler, ArrayRef<Directive> Seen) {
    addHeaders(Seen, Made);
    Preprocessor &PP = Compiler.getPreprocessor();
    Made.Counter = PP.getCounterValue();
    if (Wanted.Layer == Recipe::Kind::Project) {
      Made.Parts = partsOf(Seen, PP);
      if (!Compiler.getDiagnostics().hasErrorOccurred())
        addSummary(Compiler.getASTContext(), Known, Result);
      return;
    }
    Made.LibraryCount = Made.Headers.size();
    Made.LibraryCounter = Made.Counter;
    Made.Spellings = spellingsOf(Seen);
    for (const auto &Word : PP.getIdentifierTable())
      Made.Words.push_back(xxh3_64bits(Word.getKey()));
    sort(Made.Words);
  };
  if (Error Failure =
          parse(loading(Wanted.Base, Job), {},
                std::make_unique<Logged<GeneratePCHAction>>(Read, Made.Path),
                &Made.Inputs))
    return Failure;
  if (Wanted.Base)
    append_range(Made.Inputs, Wanted.Base->Inputs);
  return Result;
}

} // namespace firstuse
