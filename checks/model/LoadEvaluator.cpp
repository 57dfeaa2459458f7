//===- LoadEvaluator.cpp - The values of load terms -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/LoadEvaluator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace firstuse {

using Kind = LoadTerm::Kind;
using Text = LoadEvaluator::Text;
using Sequence = LoadEvaluator::Sequence;
using Texts = LoadEvaluator::Texts;

/// The most alternatives that we keep, and the most texts in each.
constexpr size_t MaxTexts = 128;
constexpr size_t MaxPathLength = 4096;

LoadGraph::LoadGraph(const Program &Whole) : Whole(Whole) {
  for (FileIndex File = 0; File < Whole.fileCount(); ++File)
    for (const LoadRoutine &Code : Whole.summary(File).Loads.Routines)
      Nodes.push_back({&Code, File, {}});
  for (Node &Next : Nodes) {
    Definitions[Whole.id(Next.File, Next.Code->Name)].push_back(&Next);
    for (const LoadRoutine::Store &Store : Next.Code->Stores)
      Stores[Whole.id(Next.File, Store.Slot)].emplace_back(&Next, Store.Value);
  }
  for (const Node &Caller : Nodes)
    for (const LoadCall &Call : Caller.Code->Calls)
      for (const Node *Callee : callees(Caller, Call))
        Nodes[Callee - Nodes.data()].Callers.emplace_back(&Caller, &Call);
}

const LoadGraph::Node *LoadGraph::definition(SymbolId Function,
                                             FileIndex From) const {
  auto Found = Definitions.find(Function);
  if (Found == Definitions.end())
    return nullptr;
  ArrayRef<Node *> All = Found->second;
  const auto *Own =
      partition_point(All, [&](const Node *Next) { return Next->File < From; });
  if (Own == All.end() || (*Own)->File != From)
    Own = find_if(All, [&](const Node *Next) {
      return Whole.layout().shareProcess(Next->File, From);
    });
  return Own == All.end() ? nullptr : *Own;
}

SmallVector<const LoadGraph::Node *, 1>
LoadGraph::callees(const Node &Caller, const LoadCall &Call) const {
  SmallVector<const Node *, 1> All;
  if (Call.Is != LoadCall::Kind::Ordinary)
    return All;
  SmallVector<SymbolId> Targets{Whole.id(Caller.File, Call.Callee)};
  append_range(Targets, Whole.overriders(Targets.front()));
  for (SymbolId Target : Targets)
    if (const Node *Next = definition(Target, Caller.File);
        Next && !is_contained(All, Next))
      All.push_back(Next);
  return All;
}

ArrayRef<std::pair<const LoadGraph::Node *, TermIndex>>
LoadGraph::stores(SymbolId Slot) const {
  auto Found = Stores.find(Slot);
  if (Found == Stores.end())
    return {};
  return Found->second;
}

static Texts unknown() { return {{{std::string(1, UnknownText), {}, {}}}}; }

template <typename T> static void addOnce(std::vector<T> &Items, T Item) {
  if (Items.size() < MaxTexts && !is_contained(Items, Item))
    Items.push_back(std::move(Item));
}

static void addAll(Texts &Into, Texts More) {
  for (Sequence &Next : More)
    addOnce(Into, std::move(Next));
}

static Text concatenate(const Text &Left, const Text &Right) {
  if (Left.Value.empty() || Right.Value.empty())
    return Left.Value.empty() ? Right : Left;
  bool RightNames = StringRef(Right.Value).contains("lib") ||
                    StringRef(Right.Value).contains('/') || !Left.Written ||
                    Left.Value.back() == '/' ||
                    StringRef(Left.Value).ends_with("lib");
  return {StringRef(Left.Value + Right.Value).take_back(MaxPathLength).str(),
          std::nullopt,
          RightNames && Right.Written ? Right.Written : Left.Written};
}

/// Each alternative of \p Left, joined to or followed by each of \p Right.
static Texts combine(const Texts &Left, const Texts &Right, Kind How) {
  Texts All;
  for (const Sequence &First : Left)
    for (const Sequence &Second : Right) {
      if (All.size() == MaxTexts)
        return All;
      Sequence Both = How == Kind::List ? First : Sequence();
      if (How == Kind::List)
        for (const Text &Next : Second)
          addOnce(Both, Next);
      else
        for (const Text &Head : First)
          for (const Text &Tail : Second)
            addOnce(Both, concatenate(Head, Tail));
      addOnce(All, std::move(Both));
    }
  return All;
}

static TermIndex at(ArrayRef<TermIndex> Terms, size_t Position) {
  return Position < Terms.size() ? Terms[Position] : Absent;
}

LoadEvaluator::LoadEvaluator(const LoadGraph &Graph, const LoadFrame &Innermost,
                             const LoadCall &Open)
    : Graph(Graph), Innermost(Innermost), Outermost(&Innermost), Open(Open) {
  while (Outermost->Caller)
    Outermost = Outermost->Caller;
  Names = texts(Open.Arguments[0], Innermost);
  SaveAndRestore OnlyTheName(OpenEnded);
  NeverLoads = hasNoLoad(Open.Arguments[1], Innermost);
  SaveAndRestore OnlyTheArguments(NeedsCaller);
  assume(Open.Guard, Innermost, false);
  for (const LoadFrame *Frame = &Innermost; Frame->Caller;
       Frame = Frame->Caller)
    assume(Frame->Call->Guard, *Frame->Caller, false);
}

bool LoadEvaluator::isFallback(StringRef Stem) const {
  return TriedAll || Tried.count(Stem.str()) ||
         any_of(Hints, [&](StringRef Hint) {
           return Hint.contains_insensitive(Stem);
         });
}

bool LoadEvaluator::isExhausted() {
  if (Budget == 0)
    return true;
  --Budget;
  return false;
}

void LoadEvaluator::follow(const LoadTerm &Term, const LoadFrame &Frame,
                           TermVisitor Visit) {
  // One helper may be active twice, as in join(join(a, b), c).
  if (count(Active, &Term) > (Term.Is == Kind::Stored ? 0 : 3))
    return;
  Active.push_back(&Term);
  if (Term.Is == Kind::Result) {
    const LoadCall &Call = Frame.In->Code->Calls[Term.Id];
    for (const LoadGraph::Node *Callee : Graph.callees(*Frame.In, Call))
      Visit(at(Callee->Code->Outputs, Term.Position), {Callee, &Frame, &Call});
  } else if (Term.Is == Kind::Stored) {
    OpenEnded = true;
    for (auto [Writer, Value] :
         Graph.stores(Graph.Whole.id(Frame.In->File, Term.Id)))
      if (Graph.Whole.layout().shareProcess(Writer->File, Frame.In->File))
        Visit(Value, {Writer});
  } else if (Frame.Caller) {
    OpenEnded |= &Frame == &Innermost;
    Visit(at(Frame.Call->Arguments, Term.Position), *Frame.Caller);
  } else if (&Frame == Outermost) {
    NeedsCaller = OpenEnded = true;
  } else {
    for (auto [Caller, Call] : Frame.In->Callers)
      Visit(at(Call->Arguments, Term.Position), {Caller});
  }
  Active.pop_back();
}

Texts LoadEvaluator::texts(TermIndex Index, const LoadFrame &Frame,
                           Projection Fields) {
  if (Index == Absent || isExhausted())
    return unknown();
  return textsOf(Frame.In->Code->Terms[Index], Frame, Fields);
}

Texts LoadEvaluator::textsOf(const LoadTerm &Term, const LoadFrame &Frame,
                             Projection Fields) {
  Texts All;
  switch (Term.Is) {
  case Kind::Text:
    return {{{Term.Text, {}, Graph.Whole.locate(Frame.In->File, Term.Where)}}};
  case Kind::Environment:
    for (const Sequence &Variables : texts(Term.Parts[0], Frame))
      for (const Text &Name : Variables) {
        bool IsKnown = !StringRef(Name.Value).contains(UnknownText);
        addOnce(All,
                {{std::string(1, UnknownText), IsKnown ? Name.Value : "", {}}});
      }
    return All;
  case Kind::Search:
    addSearch(Term, Frame);
    return unknown();
  case Kind::Parameter:
  case Kind::Stored:
  case Kind::Result:
    follow(Term, Frame, [&](TermIndex Value, const LoadFrame &Other) {
      addAll(All, texts(Value, Other, Fields));
    });
    return All.empty() ? unknown() : All;
  case Kind::Join:
  case Kind::List:
    All = {Term.Is == Kind::Join ? Sequence(1) : Sequence()};
    for (TermIndex Part : Term.Parts)
      if (Texts Next = texts(Part, Frame, Fields); !Next.empty())
        All = combine(All, Next, Term.Is);
    return All;
  case Kind::Choice:
    for (TermIndex Part : Term.Parts)
      addAll(All, texts(Part, Frame, Fields));
    return All;
  case Kind::Record:
    if (!Fields.empty())
      return texts(at(Term.Parts, Fields.back()), Frame, Fields.drop_back());
    for (TermIndex Part : Term.Parts)
      if (Part != Absent)
        addAll(All, texts(Part, Frame));
    return All;
  case Kind::Field: {
    SmallVector<std::uint32_t> Deeper(Fields);
    Deeper.push_back(Term.Position);
    All = texts(Term.Parts[0], Frame, Deeper);
    bool IsUnknown = All == unknown() && !NeedsCaller;
    return IsUnknown ? texts(Term.Parts[1], Frame, Fields) : All;
  }
  case Kind::IfFalse:
    // The name was chosen because something failed.
    assume(Term.Parts[0], Frame, false);
    return {};
  case Kind::Not:
  case Kind::NoLoad:
    return {};
  }
  llvm_unreachable("unknown term");
}

bool LoadEvaluator::hasNoLoad(TermIndex Index, const LoadFrame &Frame) {
  if (Index == Absent || isExhausted())
    return false;
  const LoadTerm &Term = Frame.In->Code->Terms[Index];
  bool Has = Term.Is == Kind::NoLoad;
  if (Term.Is == Kind::Join)
    for (TermIndex Part : Term.Parts)
      Has |= hasNoLoad(Part, Frame);
  else if (Term.Is == Kind::Parameter)
    follow(Term, Frame, [&](TermIndex Value, const LoadFrame &Caller) {
      Has |= hasNoLoad(Value, Caller);
    });
  return Has;
}

void LoadEvaluator::assume(TermIndex Index, const LoadFrame &Frame,
                           bool Outcome) {
  if (Index == Absent || isExhausted())
    return;
  const LoadTerm &Term = Frame.In->Code->Terms[Index];
  if (Term.Is == Kind::Choice || Term.Is == Kind::Field ||
      Term.Is == Kind::List || (Term.Is == Kind::IfFalse && !Outcome)) {
    for (TermIndex Part : Term.Parts)
      assume(Part, Frame, Outcome);
  } else if (Term.Is == Kind::Not) {
    assume(Term.Parts[0], Frame, !Outcome);
  } else if (Term.Is == Kind::Search && !Outcome) {
    addSearch(Term, Frame);
  } else if (Term.Is == Kind::Stored) {
    assumeStored(Term, Frame, Outcome);
  } else if (Term.Is == Kind::Result &&
             Frame.In->Code->Calls[Term.Id].Is != LoadCall::Kind::Ordinary) {
    if (!Outcome)
      addFailedTry(Frame.In->Code->Calls[Term.Id], Frame);
  } else if (Term.Is == Kind::Result || Term.Is == Kind::Parameter) {
    follow(Term, Frame, [&](TermIndex Value, const LoadFrame &Other) {
      assume(Value, Other, Outcome);
    });
  }
}

/// What the routines on our path store may come after the call, as when they
/// cache its result. So it counts only where they were called before.
void LoadEvaluator::assumeStored(const LoadTerm &Term, const LoadFrame &Frame,
                                 bool Outcome) {
  follow(Term, Frame, [&](TermIndex Value, const LoadFrame &Writer) {
    bool IsOnPath = false;
    const LoadCall *Current = &Open;
    for (const LoadFrame *At = &Innermost; At; At = At->Caller) {
      IsOnPath |= At->In->Code->Name == Writer.In->Code->Name &&
                  At->In->File == Writer.In->File;
      for (const LoadCall *Earlier = At->In->Code->Calls.data();
           Earlier != Current; ++Earlier)
        if (is_contained(Graph.callees(*At->In, *Earlier), Writer.In))
          assume(Value, {Writer.In, At, Earlier}, Outcome);
      Current = At->Call;
    }
    if (!IsOnPath)
      assume(Value, Writer, Outcome);
  });
}

void LoadEvaluator::addFailedTry(const LoadCall &Try, const LoadFrame &Frame) {
  bool IsProbe = Try.Is == LoadCall::Kind::Probe;
  Texts Asked = texts(Try.Arguments[0], Frame);
  for (const Sequence &Tries : Asked)
    for (const Text &Path : Tries) {
      std::optional<LibraryName> Name = LibraryName::parse(Path.Value);
      // Windows adds the suffix itself.
      if (!Name && IsProbe)
        Name = LibraryName::parse(Path.Value + ".dll");
      if (Name && Name->MatchesLoadedCopy)
        Tried.insert(Name->Stem);
    }
  // A question that we can't read gets the benefit of the doubt.
  if (IsProbe || hasNoLoad(Try.Arguments[1], Frame))
    TriedAll |= is_contained(Asked, unknown().front());
}

void LoadEvaluator::addSearch(const LoadTerm &Search, const LoadFrame &Frame) {
  bool IsSpecific = false;
  for (TermIndex Part : Search.Parts)
    for (const Sequence &Words : texts(Part, Frame))
      for (const Text &Word : Words) {
        Hints.push_back(Word.Value);
        StringRef File(Word.Value);
        File = File.substr(File.rfind('/') + 1);
        IsSpecific |= File.consume_front("lib") && !File.empty() &&
                      File[0] != UnknownText;
      }
  TriedAll |= !IsSpecific;
}

} // namespace firstuse
