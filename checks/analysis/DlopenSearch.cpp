//===- DlopenSearch.cpp - What each dlopen may open -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// From each call that opens a library, we add callers until the name is known
// and a try for the loaded copy has turned up, or there are no more.
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/DlopenSearch.h"
#include "checks/analysis/DlopenEvaluator.h"
#include "checks/analysis/ProgramEffects.h"

using namespace llvm;

namespace firstuse {
namespace {

constexpr unsigned MaxCallers = 8;
constexpr unsigned MaxPaths = 2000;

class CallerSearch {
public:
  CallerSearch(const DlopenGraph &Graph, const DlopenGraph::Node &In,
               const DlopenCall &Open, OpenCall &Found)
      : Graph(Graph), Innermost{&In}, Open(Open), Found(Found) {}

  /// Returns whether it has looked at every path.
  bool run() {
    search(Innermost, 0, 0);
    return Paths <= MaxPaths;
  }

private:
  /// Of the \p Depth callers, the first \p Naming supply the name.
  void search(DlopenFrame &Outermost, unsigned Depth, unsigned Naming) {
    DlopenEvaluator Values(Graph, Innermost, Open);
    if (Values.neverLoads())
      return;
    std::vector<BlindLoad> Blind = findBlind(Values);
    if (!Values.needsCaller() || Outermost.Function->Callers.empty())
      for (const DlopenEvaluator::Sequence &Tries : Values.names())
        for (const DlopenEvaluator::Text &Path : Tries)
          Found.OpensInput |= Path.Variable.value_or("").empty() &&
                              Path.Value == StringRef(&UnknownText, 1);
    if (Blind.empty() && !Values.needsCaller())
      return;
    bool HasCaller = false;
    for (auto [Caller, Call] : Outermost.Function->Callers) {
      if (Depth == MaxCallers || isOnPath(Caller) || ++Paths > MaxPaths)
        continue;
      HasCaller = true;
      DlopenFrame Outer{Caller};
      Outermost.Caller = &Outer;
      Outermost.Call = Call;
      search(Outer, Depth + 1, Values.needsCaller() ? Depth + 1 : Naming);
      Outermost.Caller = nullptr;
    }
    if (!HasCaller)
      for (BlindLoad &Load : Blind)
        add(std::move(Load), Naming);
  }

  bool isOnPath(const DlopenGraph::Node *Node) const {
    for (const DlopenFrame *Frame = &Innermost; Frame; Frame = Frame->Caller)
      if (Frame->Function == Node)
        return true;
    return false;
  }
  bool isFound(StringRef Stem) const {
    return any_of(Found.Blind, [&](const BlindLoad &Load) {
      return Load.Name.Stem == Stem;
    });
  }

  std::vector<BlindLoad> findBlind(const DlopenEvaluator &Values) {
    if (Values.isOpenEnded())
      Found.Stems.insert("");
    std::vector<BlindLoad> Blind;
    for (const DlopenEvaluator::Sequence &Tries : Values.names()) {
      std::set<std::string> Tried;
      for (const DlopenEvaluator::Text &Path : Tries) {
        std::optional<LibraryName> Name = LibraryName::parse(Path.Value);
        if (Path.Variable)
          Found.Overrides.insert(*Path.Variable);
        else if (!Path.Value.empty())
          Found.Stems.insert(Name ? Name->Stem : "");
        if (!Name || !Path.Written)
          continue;
        if (Name->MatchesLoadedCopy) {
          if (!Open.Exhaustive)
            Tried.insert(Name->Stem);
          continue;
        }
        Found.Paths[Name->Stem].insert(Path.Value);
        if (!Tried.count(Name->Stem) && !Values.isFallback(Name->Stem) &&
            !isFound(Name->Stem))
          Blind.push_back({*Name, Path.Value, *Path.Written, {}});
      }
    }
    return Blind;
  }

  void add(BlindLoad Load, unsigned Naming) {
    if (isFound(Load.Name.Stem))
      return;
    const Program &Whole = Graph.Whole;
    for (const DlopenFrame *Frame = &Innermost; Load.Calls.size() < Naming;
         Frame = Frame->Caller) {
      FileIndex File = Frame->Caller->Function->File;
      Load.Calls.emplace(Load.Calls.begin(), Whole.locate(Frame->Call->Where),
                         Frame->Call->Callee
                             ? Whole.id(File, Frame->Call->Callee)
                             : Frame->Function->Id);
    }
    Found.Blind.push_back(std::move(Load));
  }

  const DlopenGraph &Graph;
  DlopenFrame Innermost;
  const DlopenCall &Open;
  OpenCall &Found;
  unsigned Paths = 0;
};

bool opens(const DlopenCall &Call) { return Call.Kind == DlopenCallKind::Open; }

} // namespace

std::map<Location, OpenCall> findOpenCalls(ProgramEffects &Effects) {
  const Program &Whole = Effects.Whole;
  std::map<Location, OpenCall> All;
  if (none_of(Whole.routines(), [](const Routine &Each) {
        return Each.Body->Dlopen && any_of(Each.Body->Dlopen->Calls, opens);
      }))
    return All;
  DlopenGraph Graph(Effects);
  for (const DlopenGraph::Node &In : Graph.nodes())
    for (const DlopenCall &Open : make_filter_range(In.Code->Calls, opens)) {
      auto [Entry, IsNew] = All.try_emplace(Whole.locate(Open.Where));
      if (IsNew) {
        Entry->second.Caller = In.Id;
        Entry->second.MacroPlaces = Open.MacroPlaces;
        Entry->second.Loader = Whole.id(In.File, Open.Callee);
      }
      if (!CallerSearch(Graph, In, Open, Entry->second).run())
        Effects.Graph.Limits.note(Budget::LoaderPaths, In.Id);
    }
  return All;
}

} // namespace firstuse
