//===- Emission.cpp - The code that a file's object holds -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/link/Emission.h"
#include "checks/model/Parallel.h"
#include <mutex>

using namespace llvm;

namespace firstuse {

/// Goes from a file's own definitions to all that they need.
class Emission::FileWalk {
public:
  FileWalk(const Program &Whole, FileIndex File) : Whole(Whole), File(File) {
    std::vector<const Routine *> All;
    append_range(All, Whole.functionsOf(File));
    Definitions.reserve(All.size());
    for (const Routine *Code : All)
      Definitions[Code->Body->Name].Code = Code;
    for (const Variable &Var : Whole.variablesOf(File)) {
      Definitions[Var.Facts->Name].Var = &Var;
      for (const Routine *Code : {Var.Initializer, Var.Destructor})
        if (Code)
          All.push_back(Code);
    }
    for (const Class *Record : Whole.summary(File).Classes)
      Definitions[Record->Name].Record = Record;
    spread(All, Need::Used);
    UsedCount = Order.size();
    spread(All, Need::Compiled);
  }

  /// The used routines, and then those that are only compiled.
  std::vector<const Routine *> Order;
  size_t UsedCount = 0;
  Reasons Causes;
  DenseMap<const Variable *, Reference> References;
  std::vector<SymbolId> Undefined;

private:
  enum class Need : std::uint8_t { None, Compiled, Used };
  struct Definition {
    const Routine *Code = nullptr;
    const Variable *Var = nullptr;
    const Class *Record = nullptr;
    bool IsFollowed = false;
  };

  Need ownNeed(const Routine &Code) const {
    const Function &Body = *Code.Body;
    if (Code.Owner) {
      const Static &Facts = *Code.Owner->Facts;
      if (Facts.Scope == StaticScope::Function)
        return Need::None;
      if (!Facts.ThreadLocal &&
          (Facts.Dynamic || Body.Role == FunctionRole::Destructor))
        return Need::Used;
      if (Facts.Defined != DefinitionKind::Single)
        return Need::None;
    } else if (Body.Role != FunctionRole::Ordinary) {
      return Need::Used;
    } else if (Body.Inline) {
      return Need::None;
    }
    return Whole.isInSource(File, Body.Where) || !Whole.symbol(Code.Id).Internal
               ? Need::Used
               : Need::Compiled;
  }

  void add(const Routine *Code, Site Cause) {
    if (Code && Causes.try_emplace(Code, Cause).second)
      Order.push_back(Code);
  }

  void spread(ArrayRef<const Routine *> All, Need Level) {
    size_t Next = Order.size();
    for (const Routine *Code : All)
      if (ownNeed(*Code) == Level)
        add(Code, {});
    for (; Next < Order.size(); ++Next) {
      const Routine *Code = Order[Next];
      Code->Body->forEachReference([&](Digest Name, const Step &Action) {
        follow(Name, {Code, &Action}, Level);
      });
    }
  }

  void follow(Digest Name, Site From, Need Level) {
    Definition &Entry = Definitions[Name];
    if (Entry.Var && From.Code->Body->Name != Name &&
        From.Action->Kind != StepKind::Initialize)
      References.try_emplace(
          Entry.Var, Reference{Level == Need::Used ? From : Site(), true});
    if (std::exchange(Entry.IsFollowed, true))
      return;
    add(Entry.Code, From);
    if (Entry.Var) {
      add(Entry.Var->Initializer, From);
      add(Entry.Var->Destructor, From);
    } else if (const Class *Record = Entry.Record) {
      for (const Class::Entry &Virtual : Record->Table)
        follow(Virtual.Overrider, From, Level);
    } else if (!Entry.Code) {
      Undefined.push_back(Whole.id(File, Name));
    }
  }

  const Program &Whole;
  FileIndex File;
  DenseMap<Digest, Definition> Definitions;
};

Emission::Emission(const Program &Whole, unsigned Threads)
    : Whole(Whole), Used(Whole.routines().size()),
      References(Whole.variables().size()), Undefined(Whole.fileCount()) {
  std::mutex Marking;
  forEachInParallel(Whole.fileCount(), Threads, [&](FileIndex File) {
    FileWalk Walk(Whole, File);
    for (const auto &[Var, First] : Walk.References)
      References[Var - Whole.variables().data()] = First;
    Undefined[File] = std::move(Walk.Undefined);
    std::scoped_lock Lock(Marking);
    for (const Routine *Code : ArrayRef(Walk.Order).take_front(Walk.UsedCount))
      Used.set(Code->Index);
  });
}

Emission::Reasons Emission::reasonsIn(FileIndex File) const {
  return FileWalk(Whole, File).Causes;
}

} // namespace firstuse
