//===- PchDeclOrder.cpp - Precompiled headers, back in place --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/PchDeclOrder.h"
#include "refactor/parse/PchValidator.h"
#include "refactor/parse/SharedHeader.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;
using namespace llvm;

namespace firstuse {
namespace {

/// Adds parts to a Contents, each once, with what they include.
class PartSequencer {
public:
  PartSequencer(CompilerInstance &Compiler, const SharedHeader &Shared,
                Contents &Result)
      : Shared(Shared), Result(Result), Parts(Shared.Parts.size()) {
    const SourceManager &Sources = Compiler.getSourceManager();
    ASTReader &Reader = *Compiler.getASTReader();
    auto Translate = [&](std::uint32_t Raw) {
      return Reader.TranslateSourceLocation(
          Reader.getModuleManager().getPrimaryModule(),
          SourceLocation::getFromRawEncoding(Raw));
    };
    DenseMap<FileID, std::uint32_t> PartOf;
    for (auto [Position, Facts] : drop_begin(enumerate(Shared.Parts))) {
      FileID File = Sources.getFileID(Translate(Facts.Start));
      Parts[Position].File = File;
      PartOf[File] = Position;
      if (Facts.Whole)
        Wholes[Sources.getFileEntryForID(File)].push_back(Position);
    }
    // To load only these leaves most of the header on disk.
    DenseSet<std::uint32_t> Seen;
    for (std::uint32_t Raw : Shared.Roots) {
      SourceLocation Where = Translate(Raw);
      auto [File, Offset] = Sources.getDecomposedExpansionLoc(Where);
      std::uint32_t Position = PartOf.lookup(File);
      if (!Position || !Seen.insert(Raw).second)
        continue;
      auto [Listed, At] = Sources.getDecomposedLoc(Sources.getFileLoc(Where));
      SmallVector<Decl *> Near;
      Reader.FindFileRegionDecls(Listed, At, 0, Near);
      for (const Decl *Each : Near)
        if (Each->getLocation() == Where)
          Parts[Position].Declarations.emplace_back(Offset, Each);
    }
  }

  void addCommandLine() { add(0); }

  void addHeader(const FileEntry *File) {
    for (std::uint32_t Position : Wholes.lookup(File))
      add(Position);
  }

  bool hasAddedAll() const {
    return all_of(Parts, [](const Part &Each) { return Each.Added; });
  }

private:
  struct Part {
    FileID File;
    /// With their offsets.
    std::vector<std::pair<unsigned, const Decl *>> Declarations;
    bool Added = false;
  };

  void add(std::uint32_t Position) {
    Part &Now = Parts[Position];
    if (std::exchange(Now.Added, true))
      return;
    if (Now.File.isValid())
      Result.Files.push_back(Now.File);
    ArrayRef Left(Now.Declarations);
    for (SharedHeader::Part::Link Next : Shared.Parts[Position].Includes) {
      for (; !Left.empty() && Left.front().first < Next.Offset;
           Left = Left.drop_front())
        Result.TopLevel.push_back(Left.front().second);
      add(Next.Target);
    }
    append_range(Result.TopLevel, make_second_range(Left));
  }

  const SharedHeader &Shared;
  Contents &Result;
  std::vector<Part> Parts;
  DenseMap<const FileEntry *, SmallVector<std::uint32_t, 1>> Wholes;
};

} // namespace

void PchDeclOrder::InclusionDirective(SourceLocation Hash, const Token &,
                                      StringRef, bool, CharSourceRange,
                                      OptionalFileEntryRef File, StringRef,
                                      StringRef, const clang::Module *, bool,
                                      SrcMgr::CharacteristicKind) {
  if (File)
    Includes.emplace_back(Hash, &File->getFileEntry());
}

Contents PchDeclOrder::contents() const {
  const SourceManager &Sources = Compiler.getSourceManager();
  Contents Parsed = parsedContents(Compiler.getASTContext());
  Contents Result{{Parsed.Files.front()}, {}};
  ArrayRef Files = ArrayRef(Parsed.Files).drop_front();
  ArrayRef TopLevel(Parsed.TopLevel);
  Result.Precompiled = &Shared.Facts;
  PartSequencer Headers(Compiler, Shared, Result);
  Headers.addCommandLine();
  for (auto [Hash, File] : Includes) {
    auto IsEarlier = [&, Hash = Hash](SourceLocation Where) {
      return Where.isInvalid() ||
             Sources.isBeforeInTranslationUnit(Where, Hash);
    };
    for (; !Files.empty() && IsEarlier(Sources.getIncludeLoc(Files.front()));
         Files = Files.drop_front())
      Result.Files.push_back(Files.front());
    for (; !TopLevel.empty() && IsEarlier(TopLevel.front()->getLocation());
         TopLevel = TopLevel.drop_front())
      Result.TopLevel.push_back(TopLevel.front());
    Headers.addHeader(File);
  }
  append_range(Result.Files, Files);
  append_range(Result.TopLevel, TopLevel);
  if (!Headers.hasAddedAll())
    objectToSharing(Compiler.getDiagnostics(), "it lacks a precompiled header");
  return Result;
}

} // namespace firstuse
