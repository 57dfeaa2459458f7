//===- Program.h - All summaries, linked ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The only code that binds a symbol. It follows the linker: a file's own
// definition comes first, then its binary's, then that of a process it is in.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_LINK_PROGRAM_H
#define FIRSTUSE_CHECKS_LINK_PROGRAM_H

#include "checks/link/Layout.h"
#include "checks/model/Finding.h"
#include "checks/model/LibraryModel.h"
#include "checks/model/Summary.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/TinyPtrVector.h"
#include <deque>

namespace firstuse {

/// A symbol of the whole program. An internal one has an id for each file.
using SymbolId = std::uint32_t;

class Binding;
class Emission;
struct Variable;

/// A function body with its references bound. Files that go into the same
/// binaries share one routine for an inline body, and File is the first of
/// them.
struct Routine {
  const Function *Body;
  FileIndex File;
  SymbolId Id;
  /// Its position in Program::routines().
  std::uint32_t Index;
  /// The static that it initializes or destroys.
  const Variable *Owner = nullptr;
};

/// One file's definition of a static.
struct Variable {
  const Static *Facts;
  FileIndex File;
  SymbolId Id;
  const Routine *Initializer = nullptr, *Destructor = nullptr;
};

/// A step, and the function that it is in.
struct Site {
  const Routine *Code = nullptr;
  const Step *Action = nullptr;

  explicit operator bool() const { return Action != nullptr; }
  /// False in a library's header.
  bool isInProject() const { return Action->Where.File != 0; }
};

/// The list that a map has for a key, or an empty one.
template <typename Map>
llvm::ArrayRef<typename Map::mapped_type::value_type>
listAt(const Map &Lists, typename Map::key_type Key) {
  auto Found = Lists.find(Key);
  if (Found == Lists.end())
    return {};
  return Found->second;
}

/// What a model says of a function whose body we lack.
struct ModelledCall {
  FunctionModel Does;
  SymbolId Function;
  /// Stands for the device call within it, or is Absent.
  SymbolId DeviceCall = Absent;
};

class Program {
public:
  /// The summaries must outlive the program. \p Partial says that they are not
  /// all that the link units hold. \p Models stand in for the functions that no
  /// summary defines.
  Program(std::vector<const Summary *> Summaries,
          llvm::ArrayRef<LinkUnit> Units, bool Partial,
          const LibraryModels &Models = {}, SettingsOf Options = nullptr,
          unsigned Threads = 1);
  Program(const Program &) = delete;
  ~Program();

  const Layout &layout() const { return Links; }
  const Emission &emission() const { return *Emitted; }
  Binding &binding() const { return *Binaries; }
  const Summary &summary(FileIndex File) const { return *Summaries[File]; }
  unsigned fileCount() const { return Summaries.size(); }
  bool isPartial() const { return Partial; }
  /// Whether a binary with this file has sources that we don't see.
  bool lacksFilesBeside(FileIndex File) const;
  /// The first file that goes into the same binaries as this one.
  FileIndex groupOf(FileIndex File) const { return Groups[File]; }

  const std::deque<Routine> &routines() const { return Routines; }
  /// Parallel to the file's Summary::Functions.
  auto functionsOf(FileIndex File) const {
    return llvm::map_range(Functions[File], [this](std::uint32_t Index) {
      return &Routines[Index];
    });
  }
  /// By file, and then in each summary's order.
  llvm::ArrayRef<Variable> variables() const { return Variables; }
  llvm::ArrayRef<Variable> variablesOf(FileIndex File) const {
    return variables().slice(FirstVariable[File], summary(File).Statics.size());
  }

  SymbolId id(FileIndex File, Digest Name) const;
  SymbolId target(Site Where) const {
    return id(Where.Code->File, Where.Action->Target);
  }
  size_t symbolCount() const { return Entities.size(); }
  const Symbol &symbol(SymbolId Id) const { return *Entities[Id].Facts; }
  const std::string &name(SymbolId Id) const { return symbol(Id).Name; }
  bool isDestructor(SymbolId Id) const {
    return llvm::StringRef(name(Id)).rsplit("::").second.starts_with("~");
  }
  bool isMain(const Routine &Code) const {
    return !Code.Owner && symbol(Code.Id).Key == "main";
  }

  /// The definitions that a reference in the file \p From may bind to.
  llvm::TinyPtrVector<const Routine *> callees(SymbolId Id,
                                               FileIndex From) const;
  const Variable *variable(SymbolId Id, FileIndex From) const;
  /// The definitions in all files.
  llvm::ArrayRef<const Variable *> definitions(SymbolId Id) const {
    return Entities[Id].Variables;
  }
  /// What a virtual call of \p Method runs in an object of \p Class. Two
  /// configurations may differ in that.
  llvm::ArrayRef<SymbolId> overriders(SymbolId Class, SymbolId Method) const;
  llvm::ArrayRef<SymbolId> overriders(SymbolId Method) const {
    return listAt(Overriders, Method);
  }
  /// What all the virtual calls on an object of the class run.
  llvm::ArrayRef<SymbolId> virtualMethodsOf(SymbolId Class) const {
    return listAt(VirtualMethods, Class);
  }
  /// Of a function, or of the device call that is made up for it. Or null.
  const ModelledCall *modelOf(SymbolId Id) const {
    auto Found = Modelled.find(Id);
    return Found == Modelled.end() ? nullptr : &Found->second;
  }
  llvm::ArrayRef<Runtime> runtimes() const { return Runtimes; }
  RuntimePart partOf(SymbolId Id) const { return Parts.lookup(Id); }
  bool hasRole(SymbolId Id, RoleSet Wanted) const {
    return partOf(Id).Roles.hasAnyOf(Wanted);
  }
  /// The symbol of Category::Plugin, or Absent if no file has it.
  SymbolId plugin() const { return Plugin; }
  /// Those that open a library so that it is never unloaded.
  llvm::ArrayRef<FileIndex> pinningFiles() const { return PinningFiles; }
  /// The steps that name a static, or take the address of a function.
  llvm::ArrayRef<Site> mentions(SymbolId Id) const {
    return listAt(Mentions, Id);
  }

  /// Such as "get" for "a::Box<int>::get".
  llvm::StringRef lastName(SymbolId Id) const {
    llvm::StringRef Name = name(Id);
    return Name.contains("::") ? Name.rsplit("::").second : Name;
  }

  /// Whether code that we don't see can call the file's external functions.
  bool isOpen(FileIndex File) const { return Open[File]; }
  /// Whether some process has the code of both files. Unlike Layout, this
  /// leaves out the members of an archive that the linker does not take.
  bool runTogether(FileIndex A, FileIndex B) const;

  Location locate(Point Where) const {
    return {Paths.lookup(Where.File).str(), Where.Offset};
  }
  Location locate(Site Where) const { return locate(Where.Action->Where); }
  Location locate(const Routine &Code) const {
    return locate(Code.Body->Where);
  }
  Location locate(const Variable &Var) const {
    return locate(Var.Facts->Where);
  }
  VariableKey key(const Variable &Var) const {
    return {locate(Var), Var.Facts->Spelling};
  }
  /// Whether it is written in the file's source, and not in a header.
  bool isInSource(FileIndex File, Point Where) const {
    return summary(File).isInSource(Where);
  }
  bool isInSource(const Variable &Var) const {
    return isInSource(Var.File, Var.Facts->Where);
  }

private:
  struct Entity {
    const Symbol *Facts;
    llvm::TinyPtrVector<const Routine *> Routines;
    llvm::TinyPtrVector<const Variable *> Variables;
  };
  using SharedRoutines =
      llvm::DenseMap<std::pair<FileIndex, const Function *>, const Routine *>;

  void numberSymbols();
  void groupFiles();
  void addDefinitions(FileIndex File, SharedRoutines &Shared);
  void applyOptions(SettingsOf Options);
  void makeDeviceWrapper(Entity &Function);
  void addClasses(FileIndex File);
  void applyModels(const LibraryModels &Models);
  void applyRuntimes(const LibraryModels &Models);
  void findOpenFiles();
  bool isLinkedWith(FileIndex Member, FileIndex Other) const;
  template <typename Definition>
  llvm::TinyPtrVector<const Definition *>
  bind(llvm::ArrayRef<const Definition *> All, FileIndex From) const;

  std::vector<const Summary *> Summaries;
  Layout Links;
  bool Partial;
  std::vector<FileIndex> Groups;
  llvm::DenseMap<Digest, llvm::StringRef> Paths;
  llvm::DenseMap<Digest, SymbolId> ExternalIds;
  std::vector<llvm::DenseMap<Digest, SymbolId>> InternalIds;
  std::vector<Entity> Entities;
  /// The symbols that models and options change or add.
  std::deque<Symbol> ModelSymbols;
  /// The statics that an option makes containers.
  std::map<const Static *, Static> ListedContainers;
  llvm::DenseMap<SymbolId, ModelledCall> Modelled;
  std::vector<Runtime> Runtimes;
  llvm::DenseMap<SymbolId, RuntimePart> Parts;
  SymbolId Plugin = Absent;
  std::vector<FileIndex> PinningFiles;
  std::deque<Routine> Routines;
  std::vector<RunList<std::uint32_t>> Functions;
  std::vector<Variable> Variables;
  std::vector<size_t> FirstVariable;
  llvm::DenseMap<std::pair<SymbolId, SymbolId>, llvm::SmallVector<SymbolId, 1>>
      VirtualTables;
  llvm::DenseMap<SymbolId, llvm::SmallVector<SymbolId, 2>> Overriders,
      VirtualMethods;
  llvm::DenseMap<SymbolId, llvm::SmallVector<Site, 1>> Mentions;
  llvm::BitVector Open;
  std::unique_ptr<Emission> Emitted;
  std::unique_ptr<Binding> Binaries;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_LINK_PROGRAM_H
