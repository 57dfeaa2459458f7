//===- Paths.cpp - The words for a way through code -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Paths.h"

using namespace llvm;

namespace firstuse {

std::string describeRoot(const Program &Whole, const Routine &Root) {
  std::string Name = quote(Whole.name(Root.Id));
  switch (Root.Body->Is) {
  case Function::Role::Initializer:
    return "the initializer of " + Name;
  case Function::Role::Destructor:
    return "the destructor of " + Name;
  case Function::Role::RunsAtLoad:
    return "the constructor function " + Name;
  case Function::Role::RunsAtExit:
    return "the destructor function " + Name;
  case Function::Role::Ordinary:
    return "the atexit handler " + Name;
  }
  llvm_unreachable("all roles are covered");
}

void addPath(std::vector<Note> &Notes, const Program &Whole, const Reach &Path,
             Site Last, const Twine &Does) {
  std::vector<Site> Steps = Path.pathTo(Last);
  for (auto [Index, Here] : enumerate(Steps)) {
    std::string Message = Index == 0 ? "it " : "which ";
    if (Index + 1 == Steps.size()) {
      Message += Does.str();
    } else {
      Message +=
          Here.At->Is == Step::Kind::Initialize ? "initializes " : "calls ";
      Message += quote(Whole.name(Steps[Index + 1].In->Id));
      if (Here.At->Is == Step::Kind::VirtualCall)
        Message += " virtually";
      else if (Here.At->Is == Step::Kind::IndirectCall)
        Message += " indirectly";
    }
    Notes.push_back({Whole.locate(Here), std::move(Message)});
  }
}

void addPath(std::vector<Note> &Notes, const Program &Whole,
             const Order::Conflict &Fault) {
  const Reach::Use &Use = *Fault.How;
  std::string Name = quote(Whole.name(Fault.Used->Id));
  Site Touch = Use.Read ? Use.Read : Use.Write;
  if (Use.Where.In == Touch.In || Use.Where.At->isCall())
    return addPath(Notes, Whole, *Fault.Path, Use.Where, "uses " + Name);
  addPath(Notes, Whole, *Fault.Path, Use.Where, "refers to " + Name);
  Notes.push_back({Whole.locate(Touch),
                   quote(Whole.name(Touch.In->Id)) + " then uses it here"});
}

std::string describeDeviceCall(const Program &Whole, SymbolId Callee) {
  const Symbol &Function = Whole.symbol(Callee);
  return Function.Is == Symbol::Category::Kernel
             ? "launches the kernel " + quote(Function.Name)
             : "calls " + Function.Name;
}

} // namespace firstuse
