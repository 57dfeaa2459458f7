//===- DlopenEvaluator.cpp - The values of load terms ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/DlopenEvaluator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace firstuse {

using Kind = DlopenTerm::Kind;
using Text = DlopenEvaluator::Text;
using Sequence = DlopenEvaluator::Sequence;
using Texts = DlopenEvaluator::Texts;

/// The most alternatives that we keep, and the most texts in each.
constexpr size_t MaxTexts = 128;
constexpr size_t MaxPathLength = 4096;

DlopenGraph::DlopenGraph(const Program &Whole) : Whole(Whole) {
  for (FileIndex File = 0; File < Whole.fileCount(); ++File)
    for (const DlopenRoutine &Code : Whole.summary(File).Loads.Routines)
      Nodes.push_back({&Code, File, {}});
  for (Node &Next : Nodes) {
    Definitions[Whole.id(Next.File, Next.Code->Name)].push_back(&Next);
    for (const DlopenRoutine::Store &Store : Next.Code->Stores)
      Stores[Whole.id(Next.File, Store.Slot)].emplace_back(&Next, Store.Value);
  }
  for (const Node &Caller : Nodes)
    for (const DlopenCall &Call : Caller.Code->Calls)
      for (const Node *Callee : callees(Caller, Call))
        Nodes[Callee - Nodes.data()].Callers.emplace_back(&Caller, &Call);
}

const DlopenGraph::Node *DlopenGraph::definition(SymbolId Function,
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

SmallVector<const DlopenGraph::Node *, 1>
DlopenGraph::callees(const Node &Caller, const DlopenCall &Call) const {
  SmallVector<const Node *, 1> All;
  if (Call.Is != DlopenCall::Kind::Ordinary)
    return All;
  SmallVector<SymbolId> Targets{Whole.id(Caller.File, Call.Callee)};
  append_range(Targets, Whole.overriders(Targets.front()));
  for (SymbolId Target : Targets)
    if (const Node *Next = definition(Target, Caller.File);
        Next && !is_contained(All, Next))
      All.push_back(Next);
  return All;
}

ArrayRef<std::pair<const DlopenGraph::Node *, TermIndex>>
DlopenGraph::stores(SymbolId Slot) const {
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

DlopenEvaluator::DlopenEvaluator(const DlopenGraph &Graph,
                                 const DlopenFrame &Innermost,
                                 const DlopenCall &Open)
    : Graph(Graph), Innermost(Innermost), Outermost(&Innermost), Open(Open) {
  while (Outermost->Caller)
    Outermost = Outermost->Caller;
  Names = texts(Open.Arguments[0], Innermost);
  SaveAndRestore OnlyTheName(OpenEnded);
  NeverLoads = hasNoLoad(Open.Arguments[1], Innermost);
  SaveAndRestore OnlyTheArguments(NeedsCaller);
  assume(Open.Guard, Innermost, false);
  for (const DlopenFrame *Frame = &Innermost; Frame->Caller;
       Frame = Frame->Caller)
    assume(Frame->Call->Guard, *Frame->Caller, false);
}

bool DlopenEvaluator::isFallback(StringRef Stem) const {
  return TriedAll || Tried.count(Stem.str()) ||
         any_of(Hints, [&](StringRef Hint) {
           return Hint.contains_insensitive(Stem);
         });
}

bool DlopenEvaluator::isExhausted() {
  if (Budget == 0)
    return true;
  --Budget;
  return false;
}

void DlopenEvaluator::follow(const DlopenTerm &Term, const DlopenFrame &Frame,
                             TermVisitor Visit) {
  // One helper may be active twice, as in join(join(a, b), c).
  if (count(Active, &Term) > (Term.Is == Kind::Stored ? 0 : 3))
    return;
  Active.push_back(&Term);
  if (Term.Is == Kind::Result) {
    const DlopenCall &Call = Frame.In->Code->Calls[Term.Id];
    for (const DlopenGraph::Node *Callee : Graph.callees(*Frame.In, Call))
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

Texts DlopenEvaluator::texts(TermIndex Index, const DlopenFrame &Frame,
                             Projection Fields) {
  if (Index == Absent || isExhausted())
    return unknown();
  return textsOf(Frame.In->Code->Terms[Index], Frame, Fields);
}

Texts DlopenEvaluator::textsOf(const DlopenTerm &Term, const DlopenFrame &Frame,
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
    follow(Term, Frame, [&](TermIndex Value, const DlopenFrame &Other) {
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

bool DlopenEvaluator::hasNoLoad(TermIndex Index, const DlopenFrame &Frame) {
  if (Index == Absent || isExhausted())
    return false;
  const DlopenTerm &Term = Frame.In->Code->Terms[Index];
  bool Has = Term.Is == Kind::NoLoad;
  if (Term.Is == Kind::Join)
    for (TermIndex Part : Term.Parts)
      Has |= hasNoLoad(Part, Frame);
  else if (Term.Is == Kind::Parameter)
    follow(Term, Frame, [&](TermIndex Value, const DlopenFrame &Caller) {
      Has |= hasNoLoad(Value, Caller);
    });
  return Has;
}

void DlopenEvaluator::assume(TermIndex Index, const DlopenFrame &Frame,
                             bool Outcome) {
  if (Index == Absent || isExhausted())
    return;
  const DlopenTerm &Term = Frame.In->Code->Terms[Index];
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
             Frame.In->Code->Calls[Term.Id].Is != DlopenCall::Kind::Ordinary) {
    if (!Outcome)
      addFailedTry(Frame.In->Code->Calls[Term.Id], Frame);
  } else if (Term.Is == Kind::Result || Term.Is == Kind::Parameter) {
    follow(Term, Frame, [&](TermIndex Value, const DlopenFrame &Other) {
      assume(Value, Other, Outcome);
    });
  }
}

/// What the routines on our path store may come after the call, as when they
/// cache its result. So it counts only where they were called before.
void DlopenEvaluator::assumeStored(const DlopenTerm &Term,
                                   const DlopenFrame &Frame, bool Outcome) {
  follow(Term, Frame, [&](TermIndex Value, const DlopenFrame &Writer) {
    bool IsOnPath = false;
    const DlopenCall *Current = &Open;
    for (const DlopenFrame *At = &Innermost; At; At = At->Caller) {
      IsOnPath |= At->In->Code->Name == Writer.In->Code->Name &&
                  At->In->File == Writer.In->File;
      for (const DlopenCall *Earlier = At->In->Code->Calls.data();
           Earlier != Current; ++Earlier)
        if (is_contained(Graph.callees(*At->In, *Earlier), Writer.In))
          assume(Value, {Writer.In, At, Earlier}, Outcome);
      Current = At->Call;
    }
    if (!IsOnPath)
      assume(Value, Writer, Outcome);
  });
}

void DlopenEvaluator::addFailedTry(const DlopenCall &Try,
                                   const DlopenFrame &Frame) {
  bool IsProbe = Try.Is == DlopenCall::Kind::Probe;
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

void DlopenEvaluator::addSearch(const DlopenTerm &Search,
                                const DlopenFrame &Frame) {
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
