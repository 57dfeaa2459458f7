//===- DlopenEvaluator.cpp - The values of load terms ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/DlopenEvaluator.h"
#include "checks/analysis/ProgramEffects.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace firstuse {

using Kind = DlopenTermKind;
using Text = DlopenEvaluator::Text;
using Sequence = DlopenEvaluator::Sequence;
using Texts = DlopenEvaluator::Texts;

/// The most alternatives that we keep, and the most texts in each.
constexpr size_t MaxTexts = 128;
constexpr size_t MaxPathLength = 4096;

static SmallVector<SymbolId, 2> targetsOf(ProgramEffects &Effects,
                                          const Routine &Caller,
                                          const DlopenCall &Call) {
  SmallVector<SymbolId, 2> Targets;
  if (Call.Kind != DlopenCallKind::Ordinary)
    return Targets;
  if (!Call.Callee) {
    for (const Step &Action : Caller.Body->Steps)
      if (Action.Kind == StepKind::IndirectCall &&
          Action.Where.File == Call.Where.File &&
          Action.Where.Offset == Call.Where.Offset)
        append_range(Targets, Effects.targetsOf({&Caller, &Action}));
    return Targets;
  }
  Targets.push_back(Effects.Whole.id(Caller.File, Call.Callee));
  for (SymbolId Overrider : Effects.Whole.overriders(Targets.front()))
    if (Overrider != Targets.front())
      Targets.push_back(Overrider);
  return Targets;
}

DlopenGraph::DlopenGraph(ProgramEffects &Effects) : Whole(Effects.Whole) {
  MapVector<const Routine *, size_t> Positions;
  for (const Routine &Each : Whole.routines())
    if (Each.Body->Dlopen) {
      Positions[&Each] = Nodes.size();
      Nodes.push_back({&*Each.Body->Dlopen, Each.File, Each.Id, {}});
    }
  for (auto [Code, Position] : Positions) {
    const Node &Own = Nodes[Position];
    for (const DlopenRoutine::Store &Store : Own.Code->Stores)
      Stores[Whole.id(Own.File, Store.Slot)].emplace_back(&Own, Store.Value);
    for (const DlopenCall &Call : Own.Code->Calls)
      for (SymbolId Target : targetsOf(Effects, *Code, Call))
        for (const Routine *Body : Whole.callees(Target, Own.File))
          if (Body->Body->Dlopen) {
            Node &Callee = Nodes[Positions.lookup(Body)];
            Callee.Callers.emplace_back(&Own, &Call);
            Callees[{&Own, &Call}].push_back(&Callee);
          }
  }
}

ArrayRef<std::pair<const DlopenGraph::Node *, TermIndex>>
DlopenGraph::stores(SymbolId Slot) const {
  return listAt(Stores, Slot);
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
  if (count(Active, &Term) > (Term.Kind == Kind::Stored ? 0 : 3))
    return;
  Active.push_back(&Term);
  if (Term.Kind == Kind::Result) {
    const DlopenCall &Call = Frame.Function->Code->Calls[Term.Id];
    for (const DlopenGraph::Node *Callee : Graph.callees(*Frame.Function, Call))
      Visit(at(Callee->Code->Outputs, Term.Position), {Callee, &Frame, &Call});
  } else if (Term.Kind == Kind::Stored) {
    OpenEnded = true;
    for (auto [Writer, Value] :
         Graph.stores(Graph.Whole.id(Frame.Function->File, Term.Id)))
      if (Graph.Whole.layout().shareProcess(Writer->File, Frame.Function->File))
        Visit(Value, {Writer});
  } else if (Frame.Caller) {
    OpenEnded |= &Frame == &Innermost;
    Visit(at(Frame.Call->Arguments, Term.Position), *Frame.Caller);
  } else if (&Frame == Outermost) {
    NeedsCaller = OpenEnded = true;
  } else {
    for (auto [Caller, Call] : Frame.Function->Callers)
      Visit(at(Call->Arguments, Term.Position), {Caller});
  }
  Active.pop_back();
}

Texts DlopenEvaluator::texts(TermIndex Index, const DlopenFrame &Frame,
                             Projection Fields) {
  if (Index == Absent || isExhausted())
    return unknown();
  return textsOf(Frame.Function->Code->Terms[Index], Frame, Fields);
}

Texts DlopenEvaluator::textsOf(const DlopenTerm &Term, const DlopenFrame &Frame,
                               Projection Fields) {
  Texts All;
  switch (Term.Kind) {
  case Kind::Text:
    return {{{Term.Text, {}, Graph.Whole.locate(Term.Where)}}};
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
    All = {Term.Kind == Kind::Join ? Sequence(1) : Sequence()};
    for (TermIndex Part : Term.Parts)
      if (Texts Next = texts(Part, Frame, Fields); !Next.empty())
        All = combine(All, Next, Term.Kind);
    return All;
  case Kind::Format:
    for (const Sequence &Patterns : texts(Term.Parts[0], Frame, Fields)) {
      Texts InTurn{Sequence()};
      for (const Text &Pattern : Patterns)
        InTurn = combine(InTurn, format(Pattern, Term, Frame), Kind::List);
      addAll(All, std::move(InTurn));
    }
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

Texts DlopenEvaluator::format(const Text &Pattern, const DlopenTerm &Term,
                              const DlopenFrame &Frame) {
  Texts All{Sequence(1)};
  auto Append = [&](const Texts &Next) {
    if (!Next.empty())
      All = combine(All, Next, Kind::Join);
  };
  size_t Argument = 1;
  for (StringRef Rest = Pattern.Value; !Rest.empty();) {
    StringRef Plain = Rest.take_front(Rest.find(static_cast<char>(Term.Id)));
    Append({{{Plain.str(), {}, Pattern.Written}}});
    Rest = Rest.drop_front(Plain.size());
    if (Rest.empty())
      break;
    size_t End = Rest.find_first_of(Term.Id == '%' ? "sScdiuxXpfg%" : "}", 1);
    if (End == StringRef::npos)
      return unknown();
    StringRef Field = Rest.take_front(End + 1);
    Rest = Rest.drop_front(End + 1);
    Argument += Field.count('*');
    bool IsWhole = is_contained({"%s", "%ls", "%c", "{}"}, Field);
    Append(texts(IsWhole ? at(Term.Parts, Argument) : Absent, Frame));
    Argument += Field != "%%";
  }
  return All;
}

bool DlopenEvaluator::hasNoLoad(TermIndex Index, const DlopenFrame &Frame) {
  if (Index == Absent || isExhausted())
    return false;
  const DlopenTerm &Term = Frame.Function->Code->Terms[Index];
  bool Has = Term.Kind == Kind::NoLoad;
  if (Term.Kind == Kind::Join)
    for (TermIndex Part : Term.Parts)
      Has |= hasNoLoad(Part, Frame);
  else if (Term.Kind == Kind::Parameter)
    follow(Term, Frame, [&](TermIndex Value, const DlopenFrame &Caller) {
      Has |= hasNoLoad(Value, Caller);
    });
  return Has;
}

void DlopenEvaluator::assume(TermIndex Index, const DlopenFrame &Frame,
                             bool Outcome) {
  if (Index == Absent || isExhausted())
    return;
  const DlopenTerm &Term = Frame.Function->Code->Terms[Index];
  if (Term.Kind == Kind::Choice || Term.Kind == Kind::Field ||
      Term.Kind == Kind::List || (Term.Kind == Kind::IfFalse && !Outcome)) {
    for (TermIndex Part : Term.Parts)
      assume(Part, Frame, Outcome);
  } else if (Term.Kind == Kind::Not) {
    assume(Term.Parts[0], Frame, !Outcome);
  } else if (Term.Kind == Kind::Search && !Outcome) {
    addSearch(Term, Frame);
  } else if (Term.Kind == Kind::Stored) {
    assumeStored(Term, Frame, Outcome);
  } else if (Term.Kind == Kind::Result &&
             Frame.Function->Code->Calls[Term.Id].Kind !=
                 DlopenCallKind::Ordinary) {
    if (!Outcome)
      addFailedTry(Frame.Function->Code->Calls[Term.Id], Frame);
  } else if (Term.Kind == Kind::Result || Term.Kind == Kind::Parameter) {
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
      IsOnPath |= At->Function == Writer.Function;
      for (const DlopenCall *Earlier = At->Function->Code->Calls.data();
           Earlier != Current; ++Earlier)
        if (is_contained(Graph.callees(*At->Function, *Earlier),
                         Writer.Function))
          assume(Value, {Writer.Function, At, Earlier}, Outcome);
      Current = At->Call;
    }
    if (!IsOnPath)
      assume(Value, Writer, Outcome);
  });
}

void DlopenEvaluator::addFailedTry(const DlopenCall &Try,
                                   const DlopenFrame &Frame) {
  bool IsProbe = Try.Kind == DlopenCallKind::Probe;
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
