//===- Function.h - What a function does ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A body is a control-flow graph, and a list of steps over numbered locals.
// Steps keep only the values that decide what is touched, called or skipped:
// addresses, functions, the classes of objects, and small integers.
//
//   void Log::add() { if (Sink) Sink->put(); }
//
//   B0: read %2;  %3 = load %2.Sink;  to B1 if %3 != 0, to B2 if %3 == 0
//   B1: virtual-call put, this = %3
//
// A body names everything by digest, so it means the same in every summary.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_FUNCTION_H
#define FIRSTUSE_CHECKS_MODEL_FUNCTION_H

#include "checks/model/DlopenTerms.h"
#include "checks/model/Source.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <memory>

namespace firstuse {

/// The priority of an initializer that asks for none. Lower runs first.
constexpr unsigned DefaultPriority = 65535;

/// The operands of a call. Operand N becomes the callee's local N.
enum : std::uint16_t {
  /// The function, for a call that is not direct.
  CalleeOperand,
  /// Where a result of class type is built.
  ResultOperand,
  ThisOperand,
  FirstArgumentOperand,
  /// What a container or a pointer holds. If that is zero, there is no call.
  OwnerOperand = 0xffff,
};

enum class StepKind : std::uint8_t {
  /// The result takes operand 0.
  Copy,
  /// The result takes what is stored at the address in operand 0.
  Load,
  /// The address in operand 0 takes operand 1.
  Store,
  /// Use the memory that operand 0 points to. Load and Store only move values.
  Read,
  Write,
  /// The object at operand 0 has been reset, and owns nothing. If it took the
  /// value of a default-constructed object, Target may be that one's
  /// constructor.
  /// The step is Optional if the object is one element of many.
  Empty,
  Return,
  Call,
  /// Target is the method that first declared the virtual function.
  VirtualCall,
  IndirectCall,
  /// Calls the disposers in operand 0.
  Dispose,
  /// Waits for the thread that runs operand 0.
  Join,
  /// Initializes Target, a local static or a thread_local, if need be.
  Initialize,
  /// These register operand 0, to be called as by IndirectCall.
  AtExit,
  AtThreadExit,
  OnSignal,
  /// A new thread runs operand 0. The step is Optional if something waits for
  /// the thread as a matter of course.
  Spawn,
  /// No one will wait for the thread that runs operand 0.
  Detach,
};

struct Step {
  StepKind Kind = StepKind::Copy;
  /// A library makes this call if it needs to, and may have nothing to call.
  bool Optional = false;
  /// A library's algorithm makes this call for each element, or only once ever.
  bool MayBeSkipped = false;
  /// It is another thread that makes this call.
  bool IsConcurrent = false;
  std::uint32_t Block = 0;
  Digest Target = 0;
  [[no_unique_address]] Point Where;
  /// A local. It fits in the padding of Where.
  std::uint32_t Result = Absent;
  SourceList Sources;

  bool isCall() const {
    return Kind >= StepKind::Call && Kind <= StepKind::Join;
  }
  auto operand(unsigned Index) const {
    return llvm::make_filter_range(
        Sources, [Index](const Source &S) { return S.Operand == Index; });
  }
  auto fields() {
    return std::tie(Kind, Optional, Block, Result, Target, Where, Sources,
                    MayBeSkipped, IsConcurrent);
  }
};

/// The hashes of what the source gives to a call, and may pick an entry of a
/// table. Each is zero if there is none.
struct CallKeys {
  /// A literal without spaces or an enumerator, and a typeid.
  std::uint32_t Name = 0, Type = 0;
  /// A second name, such as a base class's, and its argument.
  std::uint32_t Other = 0;
  std::uint8_t OtherArgument = 0;
  /// A position in Function::Steps.
  std::uint32_t Step = 0;

  auto fields() { return std::tie(Name, Type, Other, OtherArgument, Step); }
};

enum class Relation : std::uint8_t { Any, Equal, NotEqual, Less, NotLess };

/// Constants are signed.
inline bool holds(std::int32_t Value, Relation Compares,
                  std::int32_t Constant) {
  if (Compares >= Relation::Less)
    return (Value < Constant) == (Compares == Relation::Less);
  return Compares == Relation::Any ||
         (Value == Constant) == (Compares == Relation::Equal);
}

/// A basic block. Blocks are numbered in reverse postorder, so an edge to a
/// number that is not higher closes a loop.
struct Block {
  struct Edge {
    std::uint32_t To = 0;
    /// How the block's tested value compares with Constant on this edge.
    Relation Test = Relation::Any;
    std::uint32_t Constant = 0;
    /// It leads to a handler, or is taken when a device call has failed.
    bool OnError = false;

    auto fields() { return std::tie(To, Test, Constant, OnError); }
  };

  llvm::SmallVector<Edge, 1> Successors;
  /// The local that the edges test.
  std::uint32_t Tested = Absent;
  /// It throws, or calls a function that does not return.
  bool Aborts = false;
  /// It returns an error code, or logs an error.
  bool ReportsError = false;
  /// What does not return is no error, as with exit(0).
  bool Quits = false;

  auto fields() {
    return std::tie(Successors, Tested, Aborts, ReportsError, Quits);
  }
};

enum class FunctionRole : std::uint8_t {
  Ordinary,
  /// It has the `constructor` or the `destructor` attribute.
  RunsAtLoad,
  RunsAtExit,
  /// Made up for the static Name.
  Initializer,
  Destructor,
};

/// What a client that has the declaration needs in order to call a function.
enum class CallerNeeds : std::uint8_t {
  /// It can't: the function is private or local.
  Access,
  Nothing,
  Object,
  /// Defining an object calls it.
  Construction,
  Destruction,
};

/// The files of a name's first declaration and of its definition. Both are zero
/// if it is local to a function.
struct ArgumentHome {
  Digest Declared = 0, Defined = 0;

  auto fields() { return std::tie(Declared, Defined); }
  bool operator==(const ArgumentHome &Other) const {
    return Declared == Other.Declared && Defined == Other.Defined;
  }
};

/// What a compiler may use a processor's optional instructions for.
enum class WideCode : std::uint8_t {
  None,
  /// Floating-point numbers, vectors, or objects of 16 bytes or more.
  Data,
  /// An intrinsic that not every processor has.
  Explicit,
};

struct Function {
  Digest Id = 0;
  /// A symbol.
  Digest Name = 0;
  Point Where;
  FunctionRole Role = FunctionRole::Ordinary;
  unsigned Priority = DefaultPriority;
  /// Only if it runs at load or at exit.
  llvm::SmallVector<MacroPlace, 0> MacroPlaces;
  /// Its other declarations in headers, unless it is inline.
  llvm::SmallVector<Point, 0> Declarations;
  /// For each of the project's names among its template arguments.
  llvm::SmallVector<ArgumentHome, 0> ArgumentHomes;
  CallerNeeds ClientNeeds = CallerNeeds::Access;
  /// It is protected, or in a namespace of details. A client's code calls it
  /// only from a subclass, or through a header's macro or template.
  bool IsDetail = false;
  /// It is a constructor, and its class has one that runs no code.
  bool HasConstantSibling = false;
  /// It is a copy or move constructor.
  bool Copies = false;
  /// Every file that uses it has the same definition.
  bool Inline = false;
  /// Its caller may write through its result.
  bool ReturnsMutable = false;
  /// It is a private member.
  bool Private = false;
  bool Virtual = false;
  /// It is a constructor.
  bool Constructs = false;
  /// Another file's definition takes its place.
  bool Weak = false;
  /// Whoever has its handle may run a part of it.
  bool Coroutine = false;
  /// Other shared objects can't bind to it.
  bool Hidden = false;
  /// It computes with floating-point numbers, and so reads the rounding mode.
  bool Rounds = false;
  /// It calls a pure function that sets errno, or throws, on some inputs.
  bool SetsErrno = false, Throws = false;
  /// It prints the text for errno, as perror does.
  bool PrintsErrno = false;
  /// A local of it is too large for a thread's small stack.
  bool HasLargeFrame = false;
  /// It has no branch, and aborts or reports an error.
  bool Fails = false;
  /// It has no branch, and goes round a loop for ever.
  bool IsEndless = false;
  /// It has a handler for exceptions.
  bool Catches = false;
  /// A library may make a pointer or a view for it in a way that we don't
  /// follow.
  bool LosesPointers = false;
  /// It uses a pointer, a view or a callable that was kept in memory.
  bool UsesBorrowed = false;
  /// It gives a library a function or a reference, and we may miss some of what
  /// the library does with that.
  bool Delegates = false;
  /// It is the initializer of a local static, and depends on the first caller.
  bool UsesLocals = false;
  /// It opens a library so that it is never unloaded.
  bool PinsLibrary = false;
  /// It asks which features the processor has.
  bool TestsCpu = false;
  WideCode Wide = WideCode::None;
  /// The first Inputs locals take the operands of a call.
  std::uint32_t Inputs = FirstArgumentOperand, Locals = FirstArgumentOperand;
  /// A bit for each of its first parameters by which it searches a table.
  std::uint32_t SearchesBy = 0;
  /// The statics to which it makes a mutable pointer or reference.
  llvm::SmallVector<Digest, 0> Lent;
  /// The flags and the functions that it gives to call_once or the like.
  llvm::SmallVector<Digest, 0> Once;
  /// Empty if there is no branch. The last block is the exit.
  std::vector<Block> Blocks;
  /// In the order of evaluation within each block.
  llvm::SmallVector<Step, 0> Steps;
  /// For the few steps that have any, in their order.
  llvm::SmallVector<CallKeys, 0> Keys;
  /// What it does with text that may name a library.
  std::shared_ptr<const DlopenRoutine> Dlopen;

  CallKeys keysOf(const Step &Action) const {
    std::uint32_t Position = &Action - Steps.data();
    const auto *Found = llvm::partition_point(
        Keys, [&](const CallKeys &Each) { return Each.Step < Position; });
    return Found != Keys.end() && Found->Step == Position ? *Found : CallKeys();
  }
  /// Visits each symbol that a step names.
  template <typename Visitor> void forEachReference(Visitor Visit) const {
    for (const Step &Each : Steps) {
      if (Each.Target && Each.Kind != StepKind::VirtualCall)
        Visit(Each.Target, Each);
      for (const Source &From : Each.Sources)
        if (From.namesSymbol())
          Visit(From.Id, Each);
    }
  }
  auto fields() {
    return std::tie(Id, Name, Where, Declarations, ArgumentHomes, ClientNeeds,
                    IsDetail, HasConstantSibling, Copies, Fails, Role, Priority,
                    Inline, ReturnsMutable, Private, Virtual, Constructs, Weak,
                    Coroutine, PrintsErrno, Hidden, Rounds, SetsErrno, Throws,
                    HasLargeFrame, Catches, LosesPointers, UsesBorrowed,
                    Delegates, UsesLocals, PinsLibrary, IsEndless, TestsCpu,
                    Wide, Inputs, Locals, SearchesBy, Lent, Once, Blocks, Steps,
                    Keys, Dlopen, MacroPlaces);
  }
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_FUNCTION_H
