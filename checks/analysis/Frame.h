//===- Frame.h - Symbolic evaluation of one function ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Frame.cpp runs the steps, FrameMemory.cpp follows loads and stores,
// FrameCalls.cpp applies a callee's latent operations, and FrameSummary.cpp
// keeps what a caller needs.
//
// Values ignore the order of steps: a local or a cell holds all that it is ever
// given. Control flow decides the condition under which each step runs.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_FRAME_H
#define FIRSTUSE_CHECKS_ANALYSIS_FRAME_H

#include "checks/analysis/ControlFlow.h"
#include "checks/analysis/Summarizer.h"
#include "llvm/ADT/DenseSet.h"

namespace firstuse {

/// A call through a static waits for its arguments only this many callers up.
constexpr unsigned MaxAge = 3;

enum class Outcome : std::uint8_t { False, True, Either };

class Frame {
public:
  /// \p Generation is not zero if the frame resolves a deferred operation.
  Frame(Summarizer &Callees, const Routine &Code, unsigned Generation = 0);

  /// A parameter that \p Arguments lack stands for itself.
  void evaluateBody(llvm::ArrayRef<ValueSet> Arguments);
  /// Writes the function's nodes, and returns the rest of its effects.
  FunctionEffects summarize();
  /// After evaluateBody().
  ValueSet operand(const Step &Action, unsigned Index);
  /// Those of a call, as its callee gets them.
  llvm::SmallVector<ValueSet, 6> operands(const Step &Action);
  const ValueSet &local(std::uint32_t Index) const {
    return Locals[Index].Values;
  }

  /// What a term of a callee, which starts at a parameter, is in this frame.
  ValueSet substitute(TermId Formal, llvm::ArrayRef<ValueSet> Given);
  /// All that the Fresh objects which \p Values reach hold, apart from those.
  ValueSet contentsOf(const ValueSet &Values);

  /// The edges of a call of the function by code that we don't see.
  EdgeList evaluateEntry();
  /// The edges of an operation whose subject has turned out to be \p Subjects.
  EdgeList evaluateDeferred(const Operation &Does, const ValueSet &Subjects);

  Outcome decide(const ValueSet &Tested, Relation Compares,
                 std::uint32_t Constant) const;
  /// The functions that a call of one of \p Subjects is known to run.
  llvm::SmallVector<SymbolId, 2> targetsOf(OperationKind Kind, SymbolId Method,
                                           const ValueSet &Subjects) const;

private:
  /// Where and when something happens. It lives on the stack, and becomes a
  /// Trace only if it is recorded.
  struct Occasion {
    Condition If;
    /// It happens whenever the current step runs.
    bool FollowsStep = true;
    std::uint8_t Age = 0;
    const Occasion *Caller = nullptr;
    TraceId Within = 0;
    mutable TraceId Whole = 0;
    bool IsPathless = false;

    Occasion weakened() const;
  };
  struct Slot {
    ValueSet Values;
    /// In this pass. If it then grows, there must be another.
    bool WasRead = false;
  };
  /// A Fresh object.
  struct Object {
    std::pair<std::uint64_t, std::uint64_t> Key;
    llvm::SmallVector<TermId, 2> Cells;
    bool WasRead = false;
    /// A latent call may fill it, or unknown code may.
    bool IsShared = false, HasEscaped = false;
    /// In this pass.
    bool EscapeRecorded = false;
  };
  /// A latent operation that may still grow.
  struct Pending {
    Operation Does;
    Condition If;
    std::uint8_t Age;
    TraceId Path;
  };
  class Substitution;
  using Operands = llvm::SmallVector<ValueSet, 6>;

  // Steps.
  /// Repeats \p Pass until no value grows.
  void solve(llvm::function_ref<void()> Pass);
  /// Moves the objects that statics have come to reach onto the heap.
  void publish();
  void run(const Step &Action);
  const std::optional<Condition> &conditionOf(std::uint32_t Wanted);
  bool require(Condition &If, const ValueSet &Tested, Relation Compares,
               std::uint32_t Constant) const;
  const ValueSet &read(Slot &From);
  void write(Slot &To, const ValueSet &Values);
  void bound(ValueSet &Values);

  // Memory.
  /// The object that \p Step makes from the allocation \p Origin.
  TermId object(std::uint64_t Origin, std::uint64_t Step);
  /// Null unless the address is in a Fresh object.
  Object *freshObject(TermId Address);
  std::uint64_t stepNumber() const {
    return Current ? Current - Code.Body->Steps.data() : 0;
  }
  ValueSet fields(const ValueSet &Wholes, std::uint32_t Outer,
                  std::uint32_t Inner);
  ValueSet load(const ValueSet &Addresses);
  void store(const ValueSet &Addresses, const ValueSet &Given,
             const Occasion &At);
  void storeInStatic(TermId Address, const ValueSet &Values,
                     const Occasion &At);
  void escapeObject(Object &First, const Occasion &At);
  void access(OperationKind Kind, const ValueSet &Addresses,
              const Occasion &At);
  void escape(const ValueSet &Values, const Occasion &At) {
    access(OperationKind::Escape, Values, At);
  }
  /// Visits the Fresh objects that can be reached from \p Values, as long as
  /// \p Visit returns true.
  void forEachReachable(const ValueSet &Values,
                        llvm::function_ref<bool(Object &)> Visit);
  void share(const ValueSet &Values);
  /// Whether we no longer know which object the term is.
  bool isLost(TermId Object) const;
  bool hasOneTarget(const ValueSet &Addresses) const;
  bool mayLend() const;
  /// The values without their latent terms. A Fresh object becomes a Heap one
  /// of \p Holder, from the next pass on, and the rest escape.
  ValueSet ground(const ValueSet &Values, SymbolId Holder, const Occasion &At);

  // Calls.
  ValueSet call(SymbolId Callee, llvm::ArrayRef<ValueSet> Given,
                const Occasion &At);
  void callDevice(const ModelledCall &Model, const Occasion &At);
  ValueSet instantiate(const Routine &Callee, llvm::ArrayRef<ValueSet> Given,
                       const Occasion &At);
  void perform(const Operation &Does, const ValueSet &Subjects,
               llvm::ArrayRef<ValueSet> Given, const Occasion &At);
  void dispatch(const Operation &Does, const ValueSet &Subjects,
                llvm::ArrayRef<ValueSet> Given, const Occasion &At);
  void callTarget(const Operation &Does, SymbolId Target,
                  const ValueSet &Subjects, llvm::ArrayRef<ValueSet> Given,
                  const Occasion &At);
  void enterPlugin(const ValueSet &Subjects, llvm::ArrayRef<ValueSet> Given,
                   const Occasion &At);
  void postpone(Operation Does, const Occasion &At);
  void keepCode(const Operation &Does, const ValueSet &Values,
                const Occasion &At);

  // Results.
  /// False once it is clear that another pass will replace this one's results.
  bool isRecording() const {
    return IsSolved || (!NeedsPass && Publishing.empty());
  }
  TraceId traceOf(const Occasion &At);
  void addEdge(std::uint32_t Target, bool ToEffect, const Occasion &At);
  void addEffect(Effect Made, const Occasion &At) {
    if (isRecording())
      addEdge(Graph.idOf(Made), /*ToEffect=*/true, At);
  }
  NodeId defer(Operation Does) {
    return Graph.defer(std::move(Does), Code, Generation + 1);
  }
  void addDeferred(Operation Does, const Occasion &At) {
    if (isRecording())
      addEdge(defer(std::move(Does)), /*ToEffect=*/false, At);
  }
  void addLatent(Operation Does, const Occasion &At);
  size_t addObjectContents();
  void widen();
  EdgeList takeEdges();

  Summarizer &Callees;
  EffectGraph &Graph;
  TermTable &Terms;
  const Program &Whole;
  const Routine &Code;
  const Bounds &Max;
  unsigned Generation;
  /// The static that is being initialized. Building it is no use of it.
  SymbolId Building = Absent;

  std::optional<ControlFlow> Flow;
  /// For the blocks that this pass has come to. Null if a block never runs.
  std::vector<std::optional<Condition>> Conditions;
  const Step *Current = nullptr;
  TraceId CurrentTrace = 0;

  std::vector<Slot> Locals;
  llvm::DenseMap<TermId, Slot> Cells;
  std::deque<Object> Objects;
  /// By step and origin, the term of each object.
  WordPairMap<TermId> ObjectTerms, Published;
  /// The objects that a static has come to reach in this pass, and that static.
  llvm::SmallVector<std::pair<ValueSet, SymbolId>, 0> Publishing;
  /// How many of them no static holds: a deferred call is given them.
  unsigned Lent = 0;
  bool MayPublish = true, NeedsPass = false, IsSolved = false,
       IsWidening = false;
  /// The callees whose operations are being applied.
  llvm::SmallVector<const Routine *> Active;
  /// How many callbacks the outermost of those has led to.
  unsigned Callbacks = 0;

  std::vector<std::pair<NodeId, Edge>> Edges;
  std::vector<Pending> Latents;
  /// Positions in those two.
  WordPairMap<unsigned> EdgeIndex, LatentIndex;
  /// A number for each guard, from 1.
  WordPairMap<unsigned> Guards;
};

/// The operation of a step that calls or registers code that a value names.
std::optional<OperationKind> operationOf(StepKind Kind);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_FRAME_H
