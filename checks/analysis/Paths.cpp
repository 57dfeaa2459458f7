//===- Paths.cpp - The words for a way through code -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/Paths.h"

using namespace llvm;

namespace firstuse {

using Verb = PathStep::Verb;

std::string describeRoot(const Program &Whole, const Root &Start) {
  std::string Name = quote(Whole.name(Start.Code->Id));
  switch (Start.Kind) {
  case RootKind::Initializer:
    return "the initializer of " + Name;
  case RootKind::Destructor:
    return "the destructor of " + Name;
  case RootKind::LoadFunction:
    return "the constructor function " + Name;
  case RootKind::ExitFunction:
    return "the destructor function " + Name;
  case RootKind::ExitHandler:
    return "the atexit handler " + Name;
  case RootKind::ThreadExitHandler:
    return "the key destructor " + Name;
  case RootKind::SignalHandler:
    return "the signal handler " + Name;
  case RootKind::Entry:
  case RootKind::Callback:
    return "the function " + Name;
  }
  llvm_unreachable("all kinds are covered");
}

/// For a call, and the steps of a library that follow it.
static Verb verbOf(ArrayRef<Site> Steps) {
  if (any_of(Steps,
             [](Site Each) { return Each.Action->Kind == StepKind::Join; }))
    return Verb::WaitsFor;
  switch (Steps.front().Action->Kind) {
  case StepKind::Initialize:
    return Verb::Initializes;
  case StepKind::VirtualCall:
    return Verb::CallsVirtually;
  case StepKind::IndirectCall:
  case StepKind::Dispose:
    return Verb::CallsIndirectly;

  default:
    return Verb::Calls;
  }
}

static bool names(const Program &Whole, Site Where, SymbolId Static) {
  return any_of(Where.Action->Sources, [&](const Source &From) {
    return From.Kind == SourceKind::Static &&
           Whole.id(Where.Code->File, From.Id) == Static;
  });
}

void addPath(Finding &Report, const Program &Whole, const Conflict &Fault) {
  Report.Root = describeRoot(Whole, *Fault.User);
  ArrayRef<Site> Path = Fault.Path;
  bool IsUse = Fault.Does.isAccess() ||
               Whole.symbol(Fault.Does.Id).Kind == Category::Managed;
  // Where a call is given the static, what the callee does with it is plain.
  const Site *Naming = find_if(Path, [&](Site Each) {
    return IsUse && names(Whole, Each, Fault.Does.Id);
  });
  if (Naming != Path.end())
    Path = {Path.begin(), Naming + 1};
  // A library's own steps show at the call that enters it.
  auto IsShown = std::mem_fn(&Site::isInProject);
  for (const Site *Current = find_if(Path, IsShown), *Next;
       Current != Path.end(); Current = Next) {
    Next = std::find_if(Current + 1, Path.end(), IsShown);
    PathStep Edge{IsUse ? Verb::Uses : Verb::Calls, Whole.name(Fault.Does.Id)};
    if (Next != Path.end())
      Edge = {verbOf({Current, Next}), Whole.name(Next->Code->Id)};
    Report.Path.push_back(
        {Whole.locate(*Current),
         (Current == find_if(Path, IsShown) ? "it " : "which ") +
             Edge.phrase(" " + quote(Edge.Target)),
         Edge});
  }
}

std::string describeDeviceCall(const Program &Whole, SymbolId Callee) {
  const Symbol &Named = Whole.symbol(Callee);
  if (Named.Kind == Category::Managed)
    return "uses the managed variable " + quote(Named.Name);
  return Named.Kind == Category::Kernel
             ? "launches the kernel " + quote(Named.Name)
             : "calls " + Named.Name;
}

} // namespace firstuse
