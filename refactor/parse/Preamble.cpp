//===- Preamble.cpp - The headers before a file's first token -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/Preamble.h"
#include "refactor/parse/PchValidator.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace firstuse {
namespace {

/// Whether a pragma leaves the headers that follow it as they are.
bool isInert(StringRef Line) {
  return any_of(ArrayRef<StringRef>{"once", "system_header", "diagnostic",
                                    "warning", "message", "_macro", "region"},
                [&](StringRef Word) { return Line.contains(Word); });
}

/// A file that is being read.
struct Frame {
  void mix(StringRef Bytes) {
    Text += Bytes;
    Text += '\0';
  }
  void mix(std::uint64_t Number) {
    Text.append(reinterpret_cast<const char *>(&Number), sizeof(Number));
  }

  /// What goes into the digest.
  std::string Text;
  Reading Facts;
  /// What __FILE__ gives.
  StringRef Path;
  /// It starts between two declarations of the top level.
  bool StartsClear = false;
  /// A pragma, as for visibility, may now apply to what it includes.
  bool UnderPragma = false;
};

class Reader : public PPCallbacks {
public:
  Reader(Preprocessor &PP, Preamble &Found)
      : PP(PP), Sources(PP.getSourceManager()), Found(Found) {}

  /// Returns false at the end of the preamble.
  bool take(const Token &Next) {
    if (Open.size() <= 1 || Next.is(tok::eof))
      return false;
    Frame &Now = Open.back();
    ++Now.Facts.Tokens;
    if (const IdentifierInfo *Word =
            Next.isAnnotation() ? nullptr : Next.getIdentifierInfo())
      Now.mix(Word->getName());
    else if (Next.isLiteral())
      mixLiteral(Next);
    else
      Now.mix(tok::getTokenName(Next.getKind()));
    if (Next.isOneOf(tok::l_brace, tok::r_brace))
      Braces += Next.is(tok::l_brace) ? 1 : -1;
    IsClear = Braces == 0 && Next.isOneOf(tok::semi, tok::r_brace);
    return true;
  }

private:
  void mixLiteral(const Token &Literal) {
    SmallString<64> Buffer;
    StringRef Text = PP.getSpelling(Literal, Buffer);
    // One header has many paths, and a summary does not tell them apart.
    Open.back().mix(Text.trim('"') == Open.back().Path ? "__FILE__" : Text);
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef Spelling,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const clang::Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!File)
      return;
    Open.back().mix(File->getUniqueID().getFile());
    SmallString<256> Path(File->getName());
    PP.getFileManager().makeAbsolutePath(Path);
    // Only a search makes a system header.
    LastInclude = SrcMgr::isSystem(Kind) ? ("#include <" + Spelling + ">").str()
                                         : ("#include \"" + Path + "\"").str();
  }

  void FileSkipped(const FileEntryRef &File, const Token &,
                   SrcMgr::CharacteristicKind) override {
    Open.back().mix(Digests.lookup(&File.getFileEntry()));
  }

  void LexedFileChanged(FileID Now, LexedFileChangeReason Why,
                        SrcMgr::CharacteristicKind Kind, FileID Before,
                        SourceLocation) override {
    if (Why == LexedFileChangeReason::EnterFile)
      enter(Now, Kind);
    else if (Open.size() > 1)
      leave(Before);
  }

  void enter(FileID File, SrcMgr::CharacteristicKind Kind) {
    Frame New;
    New.UnderPragma = !Open.empty() && Open.back().UnderPragma;
    New.StartsClear = IsClear && !New.UnderPragma;
    New.Facts.Directive = std::exchange(LastInclude, "");
    New.Facts.Start = Entered++;
    New.mix(Kind);
    if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File)) {
      New.Path = Entry->getName();
      New.mix(Entry->getUniqueID().getDevice());
      New.mix(Entry->getUniqueID().getFile());
    }
    Open.push_back(std::move(New));
  }

  void leave(FileID File) {
    Frame Ended = Open.pop_back_val();
    Frame &Includer = Open.back();
    std::uint64_t Digest = xxh3_64bits(Ended.Text);
    Includer.mix(Digest);
    OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
    if (!Entry)
      return;
    // A source often starts with a "config.h", which has only macros.
    bool IsSettings =
        Open.size() == 1 && Ended.Facts.Tokens == 0 &&
        !Sources.isInSystemHeader(Sources.getLocForStartOfFile(File));
    if (Ended.StartsClear && IsClear &&
        (IsSettings ||
         PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(*Entry))) {
      Ended.Facts.Digest = Digests[&Entry->getFileEntry()] = Digest;
      Ended.Facts.End = Entered;
      Found.push_back(std::move(Ended.Facts));
      return;
    }
    Includer.mix("part");
    Includer.Facts.Tokens += Ended.Facts.Tokens;
    Includer.UnderPragma |= Ended.UnderPragma;
  }

  void PragmaDirective(SourceLocation Where, PragmaIntroducerKind) override {
    StringRef Line = Sources.getCharacterData(Sources.getSpellingLoc(Where));
    Line = Line.take_until([](char C) { return C == '\n'; });
    Open.back().mix(Line);
    Open.back().UnderPragma |= Braces == 0 && !isInert(Line);
  }

  void MacroDefined(const Token &Name, const MacroDirective *New) override {
    const MacroDirective *Old = New->getPrevious();
    const MacroInfo *Replaced =
        Old && Old->isDefined() ? Old->getMacroInfo() : nullptr;
    mixChange(Name, Replaced);
    if (Open.size() != 1 || Replaced)
      return;
    std::string Directive = "#define ";
    Directive += Lexer::getSourceText(
        CharSourceRange::getTokenRange(
            Name.getLocation(), New->getMacroInfo()->getDefinitionEndLoc()),
        Sources, PP.getLangOpts());
    Found.push_back(
        {Directive, xxh3_64bits(Directive), 0, Entered, Entered + 1});
    ++Entered;
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &Old,
                      const MacroDirective *) override {
    mixChange(Name, Old.getMacroInfo());
  }

  /// With what it replaces, so that the order of two changes shows.
  void mixChange(const Token &Name, const MacroInfo *Old) {
    auto PlaceOf = [&](SourceLocation Where) {
      auto [File, Offset] = Sources.getDecomposedLoc(Where);
      OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
      return Entry ? std::pair(Entry->getUniqueID().getFile(), Offset)
                   : std::pair(std::uint64_t(0), 0U);
    };
    auto Here = PlaceOf(Name.getLocation());
    Open.back().mix(Here.second);
    if (!Old)
      return;
    if (auto There = PlaceOf(Old->getDefinitionLoc()); There != Here) {
      Open.back().mix(There.first);
      Open.back().mix(There.second);
    }
  }

  Preprocessor &PP;
  const SourceManager &Sources;
  Preamble &Found;
  /// The source is the first.
  SmallVector<Frame, 16> Open;
  DenseMap<const FileEntry *, std::uint64_t> Digests;
  std::string LastInclude;
  std::uint32_t Entered = 0;
  int Braces = 0;
  bool IsClear = true;
};

/// An action for the preprocessor alone would not load a precompiled header.
class ReadAction : public ASTFrontendAction {
public:
  ReadAction(const SharedHeader *Libraries, Preamble &Found)
      : Libraries(Libraries), Found(Found) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    if (Libraries)
      watchForChangedMeaning(PP, *Libraries);
    auto Callbacks = std::make_unique<Reader>(PP, Found);
    Reader &Read = *Callbacks;
    PP.addPPCallbacks(std::move(Callbacks));
    PP.IgnorePragmas();
    PP.EnterMainSourceFile();
    Token Next;
    do
      PP.Lex(Next);
    while (Read.take(Next));

    // The rest is not read as a parse would, so its errors may be false.
    if (!Libraries)
      return;
    // PchValidator has yet to see if a header's macro affects a later #include.
    size_t Count = Found.size();
    PP.SetMacroExpansionOnlyInDirectives();
    while (Next.isNot(tok::eof))
      PP.Lex(Next);
    Found.resize(Count);
  }

  const SharedHeader *Libraries;
  Preamble &Found;
};

} // namespace

Expected<Preamble> readPreamble(const CompileJob &Job,
                                const SharedHeader *Libraries,
                                const Overlay &Edited) {
  Preamble All;
  if (Error Failure = parse(loading(Libraries, Job), Edited,
                            std::make_unique<ReadAction>(Libraries, All)))
    return Failure;
  sort(All,
       [](const Reading &A, const Reading &B) { return A.Start < B.Start; });
  return All;
}

} // namespace firstuse
