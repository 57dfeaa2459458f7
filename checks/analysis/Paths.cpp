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

using Verb = PathStep::Verb;

static Verb verbOf(const Step &Call) {
  switch (Call.Is) {
  case Step::Kind::Initialize:
    return Verb::Initializes;
  case Step::Kind::VirtualCall:
    return Verb::CallsVirtually;
  case Step::Kind::IndirectCall:
    return Verb::CallsIndirectly;
  default:
    return Verb::Calls;
  }
}

void addPath(Finding &Report, const Program &Whole, const Reach &Path,
             Site Last, const PathStep &LastEdge) {
  Report.Root = describeRoot(Whole, *Path.Root);
  std::vector<Site> Steps = Path.pathTo(Last);
  for (auto [Index, Current] : enumerate(Steps)) {
    PathStep Edge = Index + 1 == Steps.size()
                        ? LastEdge
                        : PathStep{verbOf(*Current.At),
                                   Whole.name(Steps[Index + 1].In->Id)};
    Report.Path.push_back({Whole.locate(Current),
                           (Index == 0 ? "it " : "which ") +
                               Edge.phrase(" " + quote(Edge.Target)),
                           Edge});
  }
}

void addPath(Finding &Report, const Program &Whole,
             const Order::Conflict &Fault) {
  const Reach::Use &Use = *Fault.How;
  Site Touch = Use.Read ? Use.Read : Use.Write;
  bool IsDirect = Use.Where.In == Touch.In || Use.Where.At->isCall();
  addPath(Report, Whole, *Fault.Path, Use.Where,
          {IsDirect ? Verb::Uses : Verb::RefersTo, Whole.name(Fault.Used->Id)});
  if (!IsDirect)
    Report.Path.push_back(
        {Whole.locate(Touch),
         quote(Whole.name(Touch.In->Id)) + " then uses it here"});
}

std::string describeDeviceCall(const Program &Whole, SymbolId Callee) {
  const Symbol &Function = Whole.symbol(Callee);
  return Function.Is == Symbol::Category::Kernel
             ? "launches the kernel " + quote(Function.Name)
             : "calls " + Function.Name;
}

} // namespace firstuse
