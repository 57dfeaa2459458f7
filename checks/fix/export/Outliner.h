//===- Outliner.h - Moves a function out of a header ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_EXPORT_OUTLINER_H
#define FIRSTUSE_CHECKS_FIX_EXPORT_OUTLINER_H

#include "checks/fix/export/Home.h"
#include "checks/model/Summary.h"

namespace firstuse::exporter {

/// A variable in a header, or a function there that holds state, or will once
/// other edits are made.
struct Move {
  /// Its qualified name.
  std::string Name;
  /// The name in each of its declarations, before those edits.
  std::set<Location> Declarations;
  /// The types that leave an unnamed namespace with it.
  std::vector<Location> LocalTypes;
  const Sharing *Facts = nullptr;

  struct Candidate {
    const Summary *File;
    /// How that file sees the state.
    const Sharing *Facts;
  };
  /// The best first. With none, it stays inline and only loses its `static`.
  std::vector<Candidate> Homes;
  /// Set if other binaries call it, to the macro that the user has configured.
  std::optional<std::string> Export;
  bool MayStayInline = false, MustBeHidden = false;
  /// There is a cure in the header too, inline or by an export in place.
  bool CanStay = false;
};

/// Moves function bodies from headers to sources. It works on the text that
/// results from \p Earlier, which must be joined.
class Outliner {
public:
  Outliner(SourceSet &Sources, llvm::ArrayRef<Edit> Earlier)
      : Sources(Sources), Earlier(editsByFile(Earlier)) {}

  std::optional<Refusal> move(const Move &Order);
  /// Makes a per-file variable inline, or defines an inline one in a source.
  bool shareVariable(const Move &Order);
  std::optional<Refusal> exportInPlace(const ExportInPlaceFix &Fix);
  /// The earlier edits and ours, on the original text.
  std::vector<Edit> finish();

private:
  accessor::EditBuffer &bufferOf(const std::string &Path);
  accessor::EditBuffer &bufferOf(const Token *Inside) {
    return bufferOf(Inside->File->path());
  }
  /// Exports what has the name at \p Target, and leaves it where it is.
  std::optional<Refusal> exportInPlace(const Location &Target,
                                       llvm::StringRef Configured);
  const Token *locate(const Location &Before);

  std::string exportFor(const Move &Order, const Sharing &AtHome,
                        const Token *First, const Surroundings &Around);
  /// The export macro, if it gives default visibility or can be made to.
  std::optional<ExportMacro> findVisibilityMacro(const Location &Target,
                                                 llvm::StringRef Configured);
  std::string use(const ExportMacro &Macro, const Token *Place);
  void mark(const Token *Before, const std::optional<ExportMacro> &Macro,
            llvm::StringRef Attribute);
  void remove(Span Tokens);
  void removeLines(Span Tokens);
  void declare(const FunctionText &Function, const Surroundings &Around,
               const Move &Order, const std::string &Export);
  std::optional<Refusal> giveLinkage(const Location &Type);
  void exportInline(const Token *First, const Location &Target,
                    llvm::StringRef Configured);
  void makeInline(const accessor::Statement &Syntax, const Surroundings &Around,
                  const Move &Order);
  bool defineInSource(const accessor::Statement &Syntax,
                      const Surroundings &Around, const Move &Order);
  /// Whether the macros of a declaration mean the same in a source.
  bool isSteady(Span Whole, const Surroundings &Around, llvm::StringRef Name);
  void keepInline(const FunctionText &Function);
  void
  leaveUnnamedNamespace(const Token *Brace,
                        const std::map<const Token *, const Token *> &Leavers);

  SourceSet &Sources;
  std::map<std::string, std::vector<Edit>> Earlier;
  SourceSet Edited;
  std::map<std::string, accessor::EditBuffer> Buffers;
  std::set<const Token *> Done;
  /// The one that the last declaration of the same fix got.
  std::optional<ExportMacro> PreviousMacro;
  std::set<std::pair<std::string, std::string>> Included;
  std::map<std::string, std::vector<Definition>> Definitions;
  /// By unnamed namespace, the first and last tokens of what leaves it.
  std::map<const Token *, std::map<const Token *, const Token *>> Leaving;
};

} // namespace firstuse::exporter

#endif // FIRSTUSE_CHECKS_FIX_EXPORT_OUTLINER_H
