//===- LinkUnit.h - What the linker makes of the files ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_LINKUNIT_H
#define FIRSTUSE_CHECKS_MODEL_LINKUNIT_H

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace firstuse {

/// The position of a compile command among those of one run.
using FileIndex = unsigned;

enum class UnitKind : std::uint8_t {
  Program,
  SharedLibrary,
  /// A shared object that is only ever opened at run time.
  Module,
  Archive,
  /// Files that are taken to be linked together, into we don't know what.
  Unknown,
};

enum class BuildSystem : std::uint8_t { Other, CMake, Meson, Bazel };

/// An object on a link line, or else a library.
struct LinkInput {
  /// A FileIndex, or the position of a link unit.
  unsigned Index;
  bool IsLibrary = false;

  auto fields() { return std::tie(Index, IsLibrary); }
};

/// One target of the build.
struct LinkUnit {
  std::string Name;
  UnitKind Kind = UnitKind::Unknown;
  /// Its own objects, and those of the object libraries that it takes in.
  std::vector<FileIndex> Files;
  /// The positions of the archives and shared libraries on its link line.
  std::vector<unsigned> Links;
  /// Its inputs as they stand on that line. Empty if the line is unknown, or if
  /// something else decides the order of initializers.
  std::vector<LinkInput> Line;
  /// The linker takes the members of an archive in the order that GNU ld does.
  bool ScansArchives = true;
  /// Linked with -Bsymbolic, so that its references bind to its own copies.
  bool BindsLocally = false;
  /// Linked with -Bsymbolic-functions, which does so for functions alone.
  bool BindsFunctionsLocally = false;
  /// A program that is linked with -rdynamic.
  bool ExportsAll = false;
  /// Linked with --dynamic-list-data, which exports no function.
  bool ExportsData = false;
  /// The symbols and globs that its link line exports or asks for.
  std::string NamedSymbols;
  /// The members of the archives that --exclude-libs names, sorted.
  std::vector<FileIndex> HiddenFiles;
  /// Linked with -z nodelete, so that dlclose does not unload it.
  bool StaysLoaded = false;
  /// The text of its version script, if it has one.
  std::string VersionScript;
  /// Its link command is known, and each object in it has a compile command.
  bool IsComplete = false;
  /// A source of it, or of a library that it links, is left out of the run.
  bool LacksFiles = false;
  /// Units of different configurations never meet.
  unsigned Configuration = 0;
  /// What builds it, and the name that it has there.
  BuildSystem Builder = BuildSystem::Other;
  std::string Target;

  bool canUnload() const { return Kind == UnitKind::Module && !StaysLoaded; }
  auto fields() {
    return std::tie(Name, Kind, Files, Links, Line, ScansArchives, BindsLocally,
                    BindsFunctionsLocally, ExportsAll, ExportsData,
                    NamedSymbols, HiddenFiles, StaysLoaded, VersionScript,
                    IsComplete, LacksFiles, Configuration, Builder, Target);
  }
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_LINKUNIT_H
