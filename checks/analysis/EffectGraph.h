//===- EffectGraph.h - What each function does ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An effect is a plain fact, such as "writes the static x". A function's node
// has an edge to each effect of its own and to each callee's node, so what it
// does is what its node reaches.
//
// What a function does to its parameters is a list of latent operations. Each
// caller redoes them with its arguments, and so turns them into effects, or
// into latent operations of its own. An operation that waits for what some
// static holds is deferred: it gets a node, whose edges each Phase works out.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_EFFECTGRAPH_H
#define FIRSTUSE_CHECKS_ANALYSIS_EFFECTGRAPH_H

#include "checks/analysis/Budgets.h"
#include "checks/analysis/EffectSets.h"
#include "checks/analysis/Term.h"
#include "checks/analysis/Traces.h"

namespace firstuse {

enum class EffectKind : std::uint8_t {
  // Of the static Id, or of memory behind it.
  Read,
  Write,
  /// Hands its address to code that we don't see.
  Escape,
  /// Returns its address to a library's client.
  Expose,
  /// Names the static or takes the address of the function Id.
  Name,
  /// Initializes the local static or thread_local Id, if need be.
  Build,
  /// Calls Id, whose body we don't have.
  Call,
  /// Calls Id, which has a role in a runtime, whether or not we have its body.
  /// Or calls into a library that was opened at run time: see Program::plugin.
  Enter,
  /// Makes a virtual call of Id on an object that a static holds.
  Dispatch,
  /// Registers the deferred operation Id to run later.
  Register,
  /// Calls we don't know what. Id is the virtual method, or Absent.
  UnknownCall,
  /// Destroys a callable or an erased object whose contents we don't know.
  UnknownDisposal,
  /// Uses memory through a pointer that we have lost track of.
  UnknownRead,
  UnknownWrite,
};

struct Effect {
  EffectKind Kind;
  std::uint32_t Id = Absent;
  bool Behind = false;

  bool isAccess() const { return Kind <= EffectKind::Expose; }
  /// Whether it reads or writes the static itself.
  bool isUse() const { return Kind <= EffectKind::Write && !Behind; }
};

/// How surely a step runs when its function does. The weakest comes last.
enum class Likelihood : std::uint8_t {
  Always,
  Sometimes,
  /// On the way to an error that is only returned or logged. That lowers a
  /// finding's level, but a working program may well come there.
  OnFailure,
  OnError,
};

/// A comparison of a parameter with a constant.
struct Test {
  std::uint32_t Constant = 0;
  std::uint16_t Parameter = 0;
  Relation Compares = Relation::Any;

  std::uint64_t key() const {
    return std::uint64_t(Constant) << 32 | Parameter << 8 | unsigned(Compares);
  }
};

using Guard = std::array<Test, 2>;

/// A step runs only if the tests hold, and then as surely as When says.
struct Condition {
  Likelihood When = Likelihood::Always;
  Guard Tests;

  bool isGuarded() const { return Tests[0].Compares != Relation::Any; }
  std::pair<std::uint64_t, std::uint64_t> guard() const {
    return {Tests[0].key(), Tests[1].key()};
  }
  void weaken(Likelihood To = Likelihood::Sometimes) {
    When = std::max(When, To);
  }
  void add(Test More);
};

using NodeId = std::uint32_t;

enum class OperationKind : std::uint8_t {
  // Of the memory at Subject. A store has its values in operand 0.
  Store,
  Read,
  Write,
  Escape,
  // Subject is what is called, and operand 0 the cell that takes a scalar
  // result.
  Call,
  VirtualCall,
  Dispose,
  // These have the code and its arguments together in operand 0.
  Join,
  AtExit,
  AtThreadExit,
  OnSignal,
  Spawn,
  Detach,
  Return,
  /// The effects of the node Target, which are under a guard.
  Include,
};

struct Operation {
  OperationKind Kind;
  bool Optional = false;
  /// The method of a virtual call, or a node.
  std::uint32_t Target = Absent;
  TermId Subject = TermTable::Unknown;
  llvm::SmallVector<ValueSet, 0> Operands;
};

/// The parts of a latent operation that many have in common.
struct LatentDetails {
  Guard Tests;
  llvm::SmallVector<ValueSet, 0> Operands;
};

/// An Operation and its Condition. A large program has ten million.
struct Latent {
  OperationKind Kind;
  bool Optional;
  Likelihood When;
  /// How many calls lie between the function and the step.
  std::uint8_t Age;
  std::uint32_t Target;
  TermId Subject;
  TraceId Path;
  /// Equal ones have one address.
  const LatentDetails *Details;

  const ValueSet &values() const { return Details->Operands.front(); }
};

/// What a caller needs to know of a function, besides its node.
struct FunctionEffects {
  llvm::SmallVector<Latent, 0> Operations;
  /// For each Fresh term, the allocation that it is an instance of.
  llvm::SmallVector<std::uint64_t, 0> Origins;
  /// Every call of it aborts or reports an error.
  bool Fails = false;
};

struct Edge {
  /// A node, or an effect.
  std::uint32_t Target : 28;
  bool ToEffect : 1;
  Likelihood When : 2;
  /// It is taken whenever the step runs.
  bool FollowsStep : 1;
  TraceId Path = 0;
  const Step *From = nullptr;
};
using EdgeList = llvm::SmallVector<Edge, 0>;

struct Node {
  /// The function whose effects these are, or that first deferred the
  /// operation.
  const Routine *Code = nullptr;
  EdgeList Edges;
  /// The function's other nodes: one for each guard.
  llvm::SmallVector<NodeId, 0> Guarded;
  std::unique_ptr<Operation> Deferred;
  /// How many deferred operations were resolved on the way to this one.
  std::uint8_t Generation = 0;
};

class EffectGraph {
public:
  /// A routine's node has its index as the id. The graph of a Draft continues
  /// \p Shared, and adds nothing to that.
  explicit EffectGraph(const Program &Whole, EffectGraph *Shared = nullptr);

  const Program &Whole;
  TermTable Terms;
  EffectSets Sets;
  TraceTable Traces;
  Budgets Limits;

  size_t size() const { return FirstNode + Nodes.size(); }
  Node &operator[](NodeId Id) {
    return Id < FirstNode ? Shared->Nodes[Id] : Nodes[Id - FirstNode];
  }
  NodeId addNode(const Routine &Code);
  NodeId guardedNode(NodeId Parent, const Condition &If);
  /// Equal operations have one node.
  NodeId defer(Operation Does, const Routine &Code, unsigned Generation);
  const LatentDetails *intern(const Guard &Tests,
                              llvm::ArrayRef<ValueSet> Operands);

  /// So many operations wait for what these statics hold that we give it up.
  llvm::ArrayRef<SymbolId> opaqueStatics() const { return Opaque; }
  bool isInOpaqueStatic(TermId Address) const {
    SymbolId Holder = Terms.holderOf(Address);
    return Holder != Absent &&
           (Shared ? Shared : this)->Waiting[Holder] >= MaxWaiting;
  }

  /// The node that an edge leads to, or whose operation it registers.
  std::optional<NodeId> nodeBehind(const Edge &Each) const;

  EffectId idOf(Effect Wanted);
  Effect effect(EffectId Id) const {
    return Id < FirstEffect ? Shared->Effects[Id] : Effects[Id - FirstEffect];
  }
  size_t effectCount() const { return FirstEffect + Effects.size(); }

private:
  friend class Draft;

  /// A null object that every handle may point to, or the hub of a framework,
  /// would otherwise tie all the program's memory together.
  static constexpr unsigned MaxWaiting = 2000;

  using GuardedKey = std::tuple<NodeId, std::uint64_t, std::uint64_t>;

  EffectGraph *Shared;
  /// The ids of the first of Nodes and of Effects.
  NodeId FirstNode;
  EffectId FirstEffect;
  std::deque<Node> Nodes;
  std::vector<Effect> Effects;
  llvm::DenseMap<std::uint64_t, EffectId> EffectIds;
  llvm::DenseMap<GuardedKey, NodeId> GuardedNodes;
  /// These two are by the digest of the content.
  llvm::DenseMap<Digest, NodeId> DeferredNodes;
  llvm::DenseMap<Digest, const LatentDetails *> DetailsByDigest;
  /// Except in a draft, the first has no test and no operand.
  std::deque<LatentDetails> Details;
  /// By static, how many operations wait for what it holds.
  std::vector<unsigned> Waiting;
  std::vector<SymbolId> Opaque;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_EFFECTGRAPH_H
