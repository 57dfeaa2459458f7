//===- SourceSet.h - The raw text of a project ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Holds every source, whether or not a compile command reads it. A file is
// lexed only once it is known to contain a word that is looked for.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_TEXT_SOURCESET_H
#define FIRSTUSE_CHECKS_FIX_TEXT_SOURCESET_H

#include "checks/fix/text/SourceFile.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include <map>
#include <memory>
#include <set>

namespace firstuse::accessor {

enum class FileRole : std::uint8_t {
  /// Some compile command reads it.
  Built,
  Unbuilt,
  /// Third-party code, which names nothing of the project's unless it includes
  /// it.
  OthersUnbuilt,
};

class SourceSet {
public:
  void add(const std::string &Path, std::string Text,
           FileRole Role = FileRole::Built);
  /// Notes a header that the build includes by a flag. If there is none at \p
  /// Path, it is searched for as \p Spelled.
  void addForced(llvm::StringRef Path, llvm::StringRef Spelled);
  /// The macros that the build defines by flags.
  std::set<std::string, std::less<>> FlagMacros;
  /// The file must be in the set.
  FileRole role(llvm::StringRef Path) const {
    return Entries.find(Path)->second.Role;
  }
  bool contains(llvm::StringRef Path) const { return Entries.count(Path); }
  /// The file must be in the set.
  llvm::StringRef text(llvm::StringRef Path) const {
    return Entries.find(Path)->second.Text;
  }
  /// Null if the file is not in the set.
  const SourceFile *file(llvm::StringRef Path);
  /// Null if there is no such file or token.
  const Token *tokenAt(const Location &Where);

  /// The files whose paths are nearest to this one, the nearest first.
  std::vector<llvm::StringRef> neighboursOf(llvm::StringRef Path,
                                            size_t Count) const;
  /// The files that may hold this word, in a comment or a string too.
  std::vector<llvm::StringRef> filesSpelling(llvm::StringRef Word) const;
  /// Whether \p Text occurs anywhere, beginning in a token that passes \p At.
  bool anyContains(llvm::StringRef Text,
                   llvm::function_ref<bool(const Token *)> At);
  /// The tokens that are this word, or "##".
  const std::vector<const Token *> &occurrences(llvm::StringRef Word);
  /// The names in the definitions of this macro.
  std::vector<const Token *> definitionsOf(llvm::StringRef Macro);
  /// The words that some macro of the project pastes into \p Name.
  std::set<llvm::StringRef> pastedParts(llvm::StringRef Name);
  /// Those, and the name itself.
  std::set<llvm::StringRef> wordsFor(llvm::StringRef Name) {
    std::set<llvm::StringRef> Words = pastedParts(Name);
    Words.insert(Name);
    return Words;
  }

  /// Whether \p From includes \p Path under any condition, directly or not,
  /// by a directive that comes after the offset \p After.
  bool includes(llvm::StringRef From, llvm::StringRef Path, unsigned After = 0);
  /// The folders in which the source's directives would find the set's files.
  std::set<llvm::StringRef> searchPathOf(llvm::StringRef Source);
  /// Whether an unbuilt file gets \p Header with no directive of its own: by a
  /// flag, or from a file that includes both.
  bool isGiven(llvm::StringRef Unbuilt, llvm::StringRef Header);
  /// The sources that no command compiles, and that include the file.
  llvm::ArrayRef<llvm::StringRef> unbuiltIncluders(llvm::StringRef Path);
  /// Whether an unbuilt C source has this token, or includes it.
  bool mayBeReadAsC(const Token &Word);

private:
  struct Entry;
  /// A file, and the end of a directive that may name it.
  using Include = std::pair<Entry *, unsigned>;
  struct Entry {
    llvm::StringRef Path;
    std::string Text;
    FileRole Role = FileRole::Built;
    std::optional<std::vector<llvm::StringRef>> UnbuiltIncluders;
    /// The sorted hashes of its words.
    std::vector<std::uint32_t> Words;
    std::unique_ptr<SourceFile> Lexed;
    /// Each file that it reaches, with the last directive that leads there.
    std::optional<llvm::DenseMap<const Entry *, unsigned>> Reach;
    std::optional<std::vector<Include>> Includes;
  };

  llvm::ArrayRef<Include> includesOf(Entry &Known);
  std::vector<llvm::StringRef> resolveComputed(llvm::StringRef From,
                                               llvm::StringRef Macro);
  std::vector<llvm::StringRef> resolve(llvm::StringRef From,
                                       llvm::StringRef Spelled) const;

  std::map<std::string, Entry, std::less<>> Entries;
  llvm::StringMap<std::vector<llvm::StringRef>> ByFileName;
  llvm::StringMap<std::vector<const Token *>> Occurrences;
  std::set<std::string> Forced;
};

/// Refuses a file that is not in the set, or says that it is generated.
std::optional<Refusal> checkEditable(const Location &Where, SourceSet &Sources);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_TEXT_SOURCESET_H
