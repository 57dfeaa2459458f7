//===- Summary.h - The facts of one compile command -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A Summary says what a file defines and what each of its functions does. It
// draws no conclusions, and needs no other file.
//
// Most of what a file defines comes from headers that other files read too. So
// a Pool keeps each symbol and definition once, by the digest of its content,
// and a summary only lists those that its file has.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_SUMMARY_H
#define FIRSTUSE_CHECKS_MODEL_SUMMARY_H

#include "checks/model/Category.h"
#include "checks/model/Function.h"
#include "checks/model/RunList.h"
#include "checks/model/SfinaeKey.h"
#include "checks/model/Sharing.h"
#include <functional>
#include <memory>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace firstuse {

/// Names a function, a static or a class across files.
struct Symbol {
  Digest Id = 0;
  /// The mangled name.
  std::string Key;
  /// As a message shows it.
  std::string Name;
  /// Another file means something else by the same key.
  bool Internal = false;
  Category Kind = Category::Other;
  /// It is a function that a system header declares.
  bool InLibrary = false;
  bool IsFunction = false;

  bool isDeviceCall() const {
    return Kind >= Category::DeviceApi && Kind <= Category::Managed;
  }
  auto fields() {
    return std::tie(Id, Key, Name, Internal, Kind, InLibrary, IsFunction);
  }
};

enum class StaticScope : std::uint8_t { Namespace, Member, Function };

enum class DefinitionKind : std::uint8_t {
  Single,
  /// Each file that sees it defines it, and the linker keeps one.
  Inline,
  /// The same, and its initialization has no place in any file's order.
  Instantiated,
};

/// The definition of a variable with static or thread storage.
struct Static {
  Digest Id = 0;
  /// A symbol.
  Digest Name = 0;
  /// The unqualified name, at Where. For a template, that is in the pattern.
  std::string Spelling;
  Point Where;
  /// For a local static, the qualified name of its function.
  std::string Holder;
  /// As it is written, and as the catalogue would name its class.
  std::string Type, ClassName;
  /// Unless it is a container: the classes that would make it one, if an option
  /// listed them.
  std::vector<std::string> PartClasses;
  /// The macros whose expansion defines it.
  std::vector<std::string> Macros;
  llvm::SmallVector<MacroPlace, 0> MacroPlaces;
  StaticScope Scope = StaticScope::Namespace;
  DefinitionKind Defined = DefinitionKind::Single;
  bool ThreadLocal = false;
  /// Its initializer runs as code. If not, it is only a source of values.
  bool Dynamic = false;
  bool DefaultConstructed = false;
  /// No part of it is mutable.
  bool Const = false;
  bool Container = false;
  /// Its one address stands for many objects.
  bool HasElements = false;
  /// It is a boolean, atomic or not.
  bool Flag = false;
  /// Other shared objects can't bind to it.
  bool Hidden = false;
  /// It is a private member.
  bool Private = false;
  /// Its type depends on a template's arguments.
  bool HasDependentType = false;
  /// Its destructor leaves it usable, as with text that fits in its string.
  bool SurvivesDestruction = false;
  /// The declarations in headers by which a client could name it.
  llvm::SmallVector<Point, 0> Declarations;
  unsigned Priority = DefaultPriority;
  /// These are functions too, so that one analysis serves every rule.
  /// Without an initializer, a mutable static that has no elements is zero.
  std::optional<Function> Initializer, Destructor;
  Sharing Shared;
  std::vector<SfinaeKey> SfinaeKeys;

  /// It is initialized when control first needs it, and not at load.
  bool isLazy() const { return Scope == StaticScope::Function || ThreadLocal; }
  /// It is in a library's header: we follow it, but never report it.
  bool isLibrary() const { return !Where.File; }
  auto fields() {
    return std::tie(Id, Name, Spelling, Where, Holder, Type, ClassName,
                    PartClasses, Macros, MacroPlaces, Scope, Defined,
                    ThreadLocal, Dynamic, DefaultConstructed, Const, Container,
                    HasElements, Flag, Hidden, Private, HasDependentType,
                    SurvivesDestruction, Declarations, Priority, Initializer,
                    Destructor, Shared, SfinaeKeys);
  }
};

/// The virtual table of a class that has objects.
struct Class {
  struct Entry {
    Digest Method = 0, Overrider = 0;

    auto fields() { return std::tie(Method, Overrider); }
  };

  Digest Id = 0;
  /// A symbol.
  Digest Name = 0;
  std::vector<Entry> Table;

  auto fields() { return std::tie(Id, Name, Table); }
};

/// A source or a header of the project.
struct FileName {
  /// What a Point calls it. This is the same in a checkout in another folder.
  Digest Id = 0;
  /// A real path.
  std::string Path;

  auto fields() { return std::tie(Id, Path); }
};

/// The part of a summary that belongs to its file alone.
struct FileFacts {
  /// The FileName of the source.
  Digest SourceFile = 0;
  /// What is compiled is itself a header.
  bool IsHeader = false;
  bool MicrosoftAbi = false;
  /// Two threads may safely race to initialize a local static.
  bool GuardsStatics = true;
  /// It is compiled as C++17 or later.
  bool HasInlineVariables = false;
  /// How many statics are defined above <iostream>, if that is included and
  /// builds the standard streams.
  std::uint32_t StreamsAfter = Absent;
  /// The symbols of inline definitions that lead to a static of which each file
  /// has its own. They read alike in all files, but do not mean the same.
  std::vector<Digest> FileBound;
  /// The extensions of the instruction set that the compiler may use, sorted.
  std::vector<std::string> CpuFeatures;
  /// The catalogue's names for the library functions that it uses, and whose
  /// calls may leave no step. To list one in DeviceFunctions changes that.
  std::vector<std::string> LibraryNames;

  bool isInSource(Point Where) const {
    return Where.File == SourceFile && !IsHeader;
  }
  auto fields() {
    return std::tie(SourceFile, IsHeader, MicrosoftAbi, GuardsStatics,
                    HasInlineVariables, StreamsAfter, FileBound, CpuFeatures,
                    LibraryNames);
  }
};

class Pool;

struct Summary : FileFacts {
  /// Owns what the lists point to.
  std::shared_ptr<const Pool> Storage;
  /// The source, then its headers apart from libraries'.
  std::vector<const FileName *> Files;
  /// In no order.
  RunList<const Symbol *> Symbols;
  /// Those that have a place in the file's order come first, in that order.
  std::vector<const Static *> Statics;
  RunList<const Function *> Functions;
  std::vector<const Class *> Classes;

  const Symbol &symbol(Digest Id) const;
  const std::string &source() const { return Files.front()->Path; }
  /// \p Where is in one of the files.
  const std::string &path(Point Where) const;
  auto paths() const {
    return llvm::map_range(Files, std::mem_fn(&FileName::Path));
  }
};

/// Prints the text that `firstuse check --dump-summaries` shows.
void print(const Summary &Facts, llvm::raw_ostream &OS);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_SUMMARY_H
