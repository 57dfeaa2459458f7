//===- PchValidator.cpp - When a shared header misleads -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/PchValidator.h"
#include "checks/extract/SourceFiles.h"
#include "refactor/parse/SharedHeader.h"
#include "refactor/project/Files.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace clang;
using namespace llvm;

namespace firstuse {
namespace {

/// Its includes come after its macros.
constexpr std::uint32_t CommandLine = 0;

bool hasWord(StringRef Text, StringRef Word) {
  for (size_t At = Text.find(Word); At != StringRef::npos;
       At = Text.find(Word, At + 1)) {
    size_t End = At + Word.size();
    if ((At == 0 || !isAsciiIdentifierContinue(Text[At - 1])) &&
        (End == Text.size() || !isAsciiIdentifierContinue(Text[End])))
      return true;
  }
  return false;
}

class PchValidator : public PPCallbacks {
public:
  PchValidator(Preprocessor &PP, const SharedHeader &Shared)
      : PP(PP), Sources(PP.getSourceManager()), Shared(Shared),
        Included(Shared.Headers.size()) {
    for (auto [Position, Header] : enumerate(Shared.Headers))
      if (sys::fs::UniqueID Id; !sys::fs::getUniqueID(Header.Path, Id))
        Positions[Id] = Position;
    checkFolders();
    // Clang restores this only when it validates the header itself.
    PP.setCounterValue(Shared.Counter);
  }

  SourceLocation arrivalAt(SourceLocation Where) const {
    std::optional<std::uint32_t> Home = homeOf(Sources.getExpansionLoc(Where));
    return Home && Sources.isLoadedSourceLocation(Where) ? Included[*Home]
                                                         : Where;
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const clang::Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    includeCommandLine();
    if (std::optional<std::uint32_t> Position = positionOf(File))
      include(*Position, Hash);
  }

  void LexedFileChanged(FileID Now, LexedFileChangeReason Why,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (Why == LexedFileChangeReason::ExitFile &&
        Now == Sources.getMainFileID())
      includeCommandLine();
  }

  void MacroDefined(const Token &Name, const MacroDirective *New) override {
    const MacroDirective *Old = New->getPrevious();
    if (Old && Old->isDefined() &&
        Old->getMacroInfo()->isIdenticalTo(*New->getMacroInfo(), PP, false))
      return;
    noteChange(Name, Old && Old->isDefined() ? Old->getMacroInfo() : nullptr);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &Old,
                      const MacroDirective *) override {
    if (Old)
      noteChange(Name, Old.getMacroInfo());
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    if (Shared.LibraryCounter > 0 &&
        Name.getIdentifierInfo()->isStr("__COUNTER__"))
      object("it uses __COUNTER__, and so does a library");
    checkUse(Name, Macro);
  }
  void Defined(const Token &Name, const MacroDefinition &Macro,
               SourceRange) override {
    checkUse(Name, Macro);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &Macro) override {
    checkUse(Name, Macro);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &Macro) override {
    checkUse(Name, Macro);
  }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;
  void Elifdef(SourceLocation, const Token &Name,
               const MacroDefinition &Macro) override {
    checkUse(Name, Macro);
  }
  void Elifndef(SourceLocation, const Token &Name,
                const MacroDefinition &Macro) override {
    checkUse(Name, Macro);
  }

private:
  void object(const Twine &Why) { objectToSharing(PP.getDiagnostics(), Why); }

  std::optional<std::uint32_t> positionOf(OptionalFileEntryRef File) const {
    auto Found = File ? Positions.find(File->getUniqueID()) : Positions.end();
    if (Found == Positions.end())
      return std::nullopt;
    return Found->second;
  }

  void includeCommandLine() {
    include(CommandLine,
            Sources.getLocForStartOfFile(PP.getPredefinesFileID()));
  }

  /// The file has come to where it would have read this header.
  void include(std::uint32_t Position, SourceLocation At) {
    if (Included[Position].isValid())
      return;
    Included[Position] = At;
    const SharedHeader::Header &Header = Shared.Headers[Position];
    // Preamble has seen to it that the layer above reads the same.
    if (!Changed.empty() && Position < Shared.LibraryCount)
      if (auto Text = MemoryBuffer::getFile(Header.Path))
        for (const IdentifierInfo *Macro : Changed)
          if (hasWord((*Text)->getBuffer(), Macro->getName()))
            return object("it sets " + Macro->getName() + " before " +
                          Header.Path);
    for (std::uint32_t Next : Header.Includes)
      include(Next, At);
  }

  /// Libraries are written to be included in any order, so only the project's
  /// own macros count, and those of the command line.
  bool isOwn(SourceLocation Where) {
    if (Sources.isWrittenInCommandLineFile(Where) ||
        !Sources.isInSystemHeader(Where))
      return true;
    auto [Entry, IsNew] = InRoot.try_emplace(Sources.getFileID(Where));
    if (IsNew)
      if (OptionalFileEntryRef File =
              Sources.getFileEntryRefForID(Entry->first))
        Entry->second =
            isOwnSystemHeader(realPath(File->getName()), Shared.Root);
    return Entry->second;
  }

  std::optional<std::uint32_t> homeOf(SourceLocation Definition) const {
    return positionOf(
        Sources.getFileEntryRefForID(Sources.getFileID(Definition)));
  }

  void noteChange(const Token &Name, const MacroInfo *Old) {
    if (auto Home = Old ? homeOf(Old->getDefinitionLoc()) : std::nullopt;
        Home && *Home >= Shared.LibraryCount && Included[*Home].isInvalid())
      return object("it sets " + Name.getIdentifierInfo()->getName() +
                    " before " + Shared.Headers[*Home].Path);
    if (Shared.librariesMention(Name.getIdentifierInfo()->getName()) &&
        isOwn(Name.getLocation()))
      Changed.insert(Name.getIdentifierInfo());
  }

  void checkUse(const Token &Name, const MacroDefinition &Macro) {
    const MacroInfo *Info = Macro.getMacroInfo();
    if (!Info || Info->getDefinitionLoc().isInvalid() ||
        !Sources.isLoadedSourceLocation(Info->getDefinitionLoc()) ||
        Available.contains(Info) ||
        !isOwn(Sources.getSpellingLoc(Name.getLocation())))
      return;
    // Several headers may define it, as they do NULL.
    for (auto Each = PP.getLocalMacroDirectiveHistory(Name.getIdentifierInfo())
                         ->getDefinition();
         Each; Each = Each.getPreviousDefinition()) {
      std::optional<std::uint32_t> Home = homeOf(Each.getLocation());
      if (!Home || Included[*Home].isValid()) {
        Available.insert(Info);
        return;
      }
    }
    object("it has not included the header of " +
           Name.getIdentifierInfo()->getName());
  }

  void checkFolders() {
    HeaderSearch &Search = PP.getHeaderSearchInfo();
    for (auto Folder = Search.angled_dir_begin();
         Folder != Search.search_dir_end(); ++Folder) {
      if (Folder->isSystemHeaderDirectory() &&
          !isOwnSystemHeader((Folder->getName() + "/").str(), Shared.Root))
        continue;
      for (const std::string &Name : Shared.Spellings)
        if (!sys::path::is_absolute(Name) &&
            PP.getFileManager().getOptionalFileRef(
                (Folder->getName() + "/" + Name).str()))
          return object(Folder->getName() + " has its own " + Name);
    }
  }

  Preprocessor &PP;
  const SourceManager &Sources;
  const SharedHeader &Shared;
  DenseMap<sys::fs::UniqueID, std::uint32_t> Positions;
  DenseMap<FileID, bool> InRoot;
  /// For each header, where the file first includes it.
  std::vector<SourceLocation> Included;
  SmallPtrSet<const IdentifierInfo *, 4> Changed;
  DenseSet<const MacroInfo *> Available;
};

} // namespace

void objectToSharing(DiagnosticsEngine &Errors, const Twine &Why) {
  Errors.Report(Errors.getCustomDiagID(DiagnosticsEngine::Fatal, "%0"))
      << Why.str();
}

decltype(Contents::Arrival) watchForChangedMeaning(Preprocessor &PP,
                                                   const SharedHeader &Shared) {
  auto Owned = std::make_unique<PchValidator>(PP, Shared);
  const PchValidator *Validator = Owned.get();
  PP.addPPCallbacks(std::move(Owned));
  return
      [Validator](SourceLocation Where) { return Validator->arrivalAt(Where); };
}

} // namespace firstuse
