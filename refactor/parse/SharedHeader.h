//===- SharedHeader.h - Headers, precompiled --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_SHAREDHEADER_H
#define FIRSTUSE_REFACTOR_PARSE_SHAREDHEADER_H

#include "checks/model/Catalogue.h"
#include "checks/model/Pool.h"
#include "refactor/parse/Inputs.h"
#include "refactor/project/Project.h"

namespace firstuse {

/// Headers that several jobs include, parsed once for them all. One holds
/// libraries, or else the project's headers on top of such a one.
struct SharedHeader {
  struct Header {
    std::string Path;
    /// The positions of the headers that it includes.
    std::vector<std::uint32_t> Includes;

    auto fields() { return std::tie(Path, Includes); }
  };

  /// One reading of a header. One with no guard may have several.
  struct Part {
    struct Link {
      /// That of the directive, in its file.
      std::uint32_t Offset;
      /// A position in Parts.
      std::uint32_t Target;

      auto fields() { return std::tie(Offset, Target); }
    };

    /// A raw source location, as it was while precompiling.
    std::uint32_t Start = 0;
    /// It stands for any #include of its file.
    bool Whole = false;
    std::vector<Link> Includes;

    auto fields() { return std::tie(Start, Whole, Includes); }
  };

  /// The precompiled file.
  std::string Path;
  /// With those of the layer below. The first stands for the command line, and
  /// includes what that forces.
  std::vector<Header> Headers;
  /// How many of those belong to the layer of libraries.
  std::uint32_t LibraryCount = 0;
  /// Empty for libraries, which a summary leaves out. The first is as above.
  std::vector<Part> Parts;
  /// The names that libraries search for.
  std::vector<std::string> Spellings;
  /// The sorted hashes of every identifier in the libraries. Clang's own list
  /// lacks those that only an #if mentions.
  std::vector<std::uint64_t> Words;
  /// The value of __COUNTER__ after the libraries, and at the end.
  std::uint32_t LibraryCounter = 0, Counter = 0;
  std::vector<Input> Inputs;
  /// The -D and -U flags that it was built with.
  std::vector<std::string> MacroFlags;
  /// A header below this is the project's own, even on a system path.
  std::string Root;
  /// For the project's headers: the raw locations of what findRoots gives, and
  /// the summary of the headers alone.
  std::vector<std::uint32_t> Roots;
  Summary Facts;

  bool librariesMention(llvm::StringRef Word) const;
  auto fields() {
    return std::tie(Path, Headers, LibraryCount, Parts, Spellings, Words,
                    LibraryCounter, Counter, Inputs, MacroFlags, Root, Roots);
  }
};

/// How to make a shared header, and for whom.
struct Recipe {
  enum class Kind : std::uint8_t { Libraries, Project };

  Kind Layer = Kind::Libraries;
  /// Its last argument gets replaced.
  CompileJob Job;
  /// Each is an #include, or a #define that holds only while precompiling.
  std::vector<std::string> Directives;
  std::vector<FileIndex> Users;
  /// The layer below, if there is one.
  const SharedHeader *Base = nullptr;
};

/// Precompiling a header costs about as much as parsing it twice.
constexpr size_t FewestUsers = 4;

bool setsMacro(llvm::StringRef Flag);

/// The job, loading \p Shared first unless that is null.
CompileJob loading(const SharedHeader *Shared, CompileJob Job);

/// The text to precompile.
std::string sourceFor(llvm::ArrayRef<std::string> Directives);

/// The headers of libraries that the project's own files include in a job, as
/// in Recipe::Directives. Meant for a worker.
llvm::Expected<std::vector<std::string>> libraryIncludes(const CompileJob &Job,
                                                         llvm::StringRef Root);

/// A shared header on its way from a worker, with its summary apart.
struct Precompiled {
  SharedHeader Header;
  Manifest Facts;
  Pack Definitions;

  auto fields() { return std::tie(Header, Facts, Definitions); }
};

/// Makes files whose paths are \p Stem with ".h" and ".pch". Meant for a
/// worker.
llvm::Expected<Precompiled> precompile(const Recipe &Wanted,
                                       const Catalogue &Known,
                                       llvm::StringRef Root,
                                       const std::string &Stem);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_SHAREDHEADER_H
