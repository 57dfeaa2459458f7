//===- Emission.cpp - The code that a file's object holds -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/link/Emission.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace firstuse {

Emission::Emission(const Program &Whole)
    : Whole(Whole), Entries(Whole.routines().size()) {
  for (FileIndex File = 0; File < Whole.fileCount(); ++File)
    for (const Class &Record : Whole.summary(File).Classes)
      Classes[{File, Record.Name}] = &Record;
  spread(Need::Used);
  spread(Need::Compiled);
}

Emission::Need Emission::ownNeed(const Routine &Code) const {
  const Function &Body = *Code.Body;
  if (Code.Owner) {
    const Static &Facts = *Code.Owner->Facts;
    if (Facts.In == Static::Scope::Function)
      return Need::None;
    if (!Facts.ThreadLocal &&
        (Facts.Dynamic || Body.Is == Function::Role::Destructor))
      return Need::Used;
    if (Facts.Defined != Static::Definition::Single)
      return Need::None;
  } else if (Body.Is != Function::Role::Ordinary) {
    return Need::Used;
  } else if (Body.Inline) {
    return Need::None;
  }
  return Body.Where.File == 0 || !Whole.symbol(Code.Id).Internal
             ? Need::Used
             : Need::Compiled;
}

void Emission::forEachReference(Site Where,
                                function_ref<void(SymbolId)> Visit) const {
  FileIndex File = Where.In->File;
  if (Where.At->Is == Step::Kind::Call ||
      Where.At->Is == Step::Kind::Initialize)
    Visit(Whole.target(Where));
  for (Source From : Where.At->Sources) {
    if (From.Is == Source::Kind::Address || From.Is == Source::Kind::Function)
      Visit(Whole.id(File, From.Id));
    if (From.Is != Source::Kind::Object)
      continue;
    if (const Class *Record = Classes.lookup({File, From.Id}))
      for (const Class::Entry &Virtual : Record->Table)
        Visit(Whole.id(File, Virtual.Overrider));
  }
}

void Emission::spread(Need Level) {
  std::vector<const Routine *> Pending;
  auto Add = [&](const Routine *Code, Site Reason) {
    if (!Code || isCompiled(*Code))
      return;
    Entries[Code - Whole.routines().data()] = {Level, Reason};
    Pending.push_back(Code);
  };
  for (const Routine &Code : Whole.routines())
    if (ownNeed(Code) == Level)
      Add(&Code, {});

  DenseSet<std::pair<FileIndex, SymbolId>> Followed;
  for (size_t Next = 0; Next < Pending.size(); ++Next) {
    const Routine *Code = Pending[Next];
    for (const Step &Action : Code->Body->Steps)
      forEachReference({Code, &Action}, [&](SymbolId Id) {
        if (!Followed.insert({Code->File, Id}).second)
          return;
        for (const Routine *Callee : Whole.callees(Id, Code->File))
          Add(Callee, {Code, &Action});
        if (const Variable *Var = Whole.variable(Id, Code->File)) {
          Add(Var->Initializer, {Code, &Action});
          Add(Var->Destructor, {Code, &Action});
        }
      });
  }
}

} // namespace firstuse
