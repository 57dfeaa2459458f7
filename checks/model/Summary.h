//===- Summary.h - The facts of one compile command -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A Summary says what a file defines and what each of its functions does. It
// draws no conclusions, and needs no other file.
//
// A function is a list of Steps over numbered locals. The only values that we
// follow are those that decide what a later step touches or calls: addresses of
// statics, functions, and the classes of objects. Memory is a set of slots, one
// for each static, each field, and each type that is reached by pointer.
//
// A static's initializer and destructor are functions too, so that one
// traversal serves every rule.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_SUMMARY_H
#define FIRSTUSE_CHECKS_MODEL_SUMMARY_H

#include "checks/model/DlopenTerms.h"
#include "checks/model/Point.h"
#include "checks/model/SfinaeKey.h"
#include "checks/model/Sharing.h"
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace firstuse {

/// The priority of an initializer that asks for none. Lower runs first.
constexpr unsigned DefaultPriority = 65535;

/// Names a function, a static, a class or a slot across files.
struct Symbol {
  /// What the catalogue knows about a function.
  enum class Category : std::uint8_t {
    Other,
    /// Part of a device runtime, unless the program defines it itself.
    DeviceApi,
    /// The configuration says that it calls a device runtime.
    DeviceWrapper,
    Kernel,
    /// Touches only its arguments and the heap.
    Pure,
    ReadsEnvironment,
    WritesEnvironment,
    ReadsLocale,
    WritesLocale,
    /// Gives back what the system takes back at exit anyway.
    Releases,
  };

  /// The mangled name.
  std::string Key;
  /// As a message shows it.
  std::string Name;
  /// Another file means something else by the same key.
  bool Internal = false;
  Category Is = Category::Other;

  auto fields() { return std::tie(Key, Name, Internal, Is); }
};

/// Where a step takes a value from.
struct Source {
  enum class Kind : std::uint8_t {
    Local,
    /// The address of the static Id, or of a part of it.
    Address,
    Function,
    /// The address of some object whose dynamic class is Id.
    Object,
    /// The integer Id, or AnyNumber.
    Constant,
  };

  Kind Is = Kind::Local;
  /// The operand that it is a source of. One operand may have several.
  std::uint16_t Operand = 0;
  std::uint32_t Id = 0;

  auto fields() { return std::tie(Is, Operand, Id); }
  bool operator==(const Source &Other) const {
    return Is == Other.Is && Operand == Other.Operand && Id == Other.Id;
  }
};

/// The first locals of every function. Operand N of a call goes to the callee's
/// local ThisLocal + N.
enum : std::uint32_t { ResultLocal, ThisLocal, FirstParameterLocal };

/// In place of a constant: the value is not known.
constexpr std::uint32_t AnyNumber = 1U << 31;

/// A step runs only if a parameter can equal a constant, or can differ from it.
struct Guard {
  /// A local, or Absent if the step always runs.
  std::uint32_t Parameter = Absent;
  std::uint32_t Constant = 0;
  bool Equals = false;

  auto fields() { return std::tie(Parameter, Constant, Equals); }
};

struct Step {
  enum class Kind : std::uint8_t {
    /// Result takes operand 0.
    Copy,
    /// Result points to memory that holds operand 0. Touching that memory does
    /// not touch what the held value points to.
    Hold,
    /// Result takes what is in the slot Target, at the address in operand 0.
    Fetch,
    /// The same, for a value that itself points to held values.
    FetchHolder,
    /// The slot Target takes operand 0.
    Store,
    /// Touch the memory that operand 0 points to.
    Read,
    Write,
    /// Operand 0 is the object, and the arguments follow.
    Call,
    /// Target is the method that first declared the virtual function.
    VirtualCall,
    /// Operand 0 is the function.
    IndirectCall,
    /// Initializes Target, a local static or a thread_local, if need be.
    Initialize,
    /// Registers operand 0 to be called at exit.
    AtExit,
  };

  Kind Is = Kind::Copy;
  /// It runs only on the way to an exception, an abort or an error message.
  bool Failing = false;
  /// A call that may have nothing to call: an indirect one of a deleter, or a
  /// virtual one that disposes of what a callable holds.
  bool Optional = false;
  Guard Only;
  std::uint32_t Result = Absent;
  SymbolIndex Target = Absent;
  Point Where;
  std::vector<Source> Sources;

  bool isDisposal() const { return Is == Kind::VirtualCall && Optional; }
  bool isCall() const {
    return Is == Kind::Call || Is == Kind::VirtualCall ||
           Is == Kind::IndirectCall;
  }
  auto fields() {
    return std::tie(Is, Failing, Optional, Only, Result, Target, Where,
                    Sources);
  }
};

struct Function {
  enum class Role : std::uint8_t {
    Ordinary,
    /// It has the `constructor` or the `destructor` attribute.
    RunsAtLoad,
    RunsAtExit,
    /// Made up for the static Name. A destructor's object is in ThisLocal.
    Initializer,
    Destructor,
  };

  SymbolIndex Name = Absent;
  Point Where;
  Role Is = Role::Ordinary;
  unsigned Priority = DefaultPriority;
  /// Every file that uses it has the same definition.
  bool Inline = false;
  /// Its caller may write through its result.
  bool ReturnsMutable = false;
  /// It is a private member.
  bool Private = false;
  bool Virtual = false;
  /// Other shared objects can't bind to it.
  bool Hidden = false;
  std::uint32_t Locals = FirstParameterLocal;
  /// The locals that are integer parameters, which steps may be guarded by.
  std::vector<std::uint32_t> Switches;
  /// In the order of evaluation.
  std::vector<Step> Steps;

  auto fields() {
    return std::tie(Name, Where, Is, Priority, Inline, ReturnsMutable, Private,
                    Virtual, Hidden, Locals, Switches, Steps);
  }
};

/// The definition of a variable with static or thread storage.
struct Static {
  enum class Scope : std::uint8_t { Namespace, Member, Function };
  enum class Definition : std::uint8_t {
    Single,
    /// Each file that sees it defines it, and the linker keeps one.
    Inline,
    /// The same, and its initialization has no place in any file's order.
    Instantiated,
  };

  SymbolIndex Name = Absent;
  /// The unqualified name, at Where. For a template, that is in the pattern.
  std::string Spelling;
  Point Where;
  /// As it is written, and as the catalogue would name its class.
  std::string Type, ClassName;
  /// The macros whose expansion defines it.
  std::vector<std::string> Macros;
  Scope In = Scope::Namespace;
  Definition Defined = Definition::Single;
  bool ThreadLocal = false;
  /// Its initializer runs as code. If not, it is only a source of values.
  bool Dynamic = false;
  bool DefaultConstructed = false;
  /// No part of it is mutable.
  bool Const = false;
  bool Container = false;
  /// It is a boolean, atomic or not.
  bool Flag = false;
  /// It is a mutex that its holder must not lock again.
  bool Lock = false;
  /// Other shared objects can't bind to it.
  bool Hidden = false;
  /// It is a private member.
  bool Private = false;
  unsigned Priority = DefaultPriority;
  /// Positions in Summary::Functions.
  std::uint32_t Initializer = Absent, Destructor = Absent;
  Sharing Shared;
  std::vector<SfinaeKey> SfinaeKeys;

  /// It is initialized when control first needs it, and not at load.
  bool isLazy() const { return In == Scope::Function || ThreadLocal; }
  auto fields() {
    return std::tie(Name, Spelling, Where, Type, ClassName, Macros, In, Defined,
                    ThreadLocal, Dynamic, DefaultConstructed, Const, Container,
                    Flag, Lock, Hidden, Private, Priority, Initializer,
                    Destructor, Shared, SfinaeKeys);
  }
};

/// The virtual table of a class that has objects.
struct Class {
  struct Entry {
    SymbolIndex Method = Absent, Overrider = Absent;

    auto fields() { return std::tie(Method, Overrider); }
  };

  SymbolIndex Name = Absent;
  std::vector<Entry> Table;

  auto fields() { return std::tie(Name, Table); }
};

struct Summary {
  /// Real paths: the source, then its headers apart from libraries'.
  std::vector<std::string> Files;
  bool MicrosoftAbi = false;
  /// Two threads may safely race to initialize a local static.
  bool GuardsStatics = true;
  std::vector<Symbol> Symbols;
  /// Those outside functions are in the order of their definitions.
  std::vector<Static> Statics;
  std::vector<Function> Functions;
  std::vector<Class> Classes;
  DlopenFacts Loads;

  auto fields() {
    return std::tie(Files, MicrosoftAbi, GuardsStatics, Symbols, Statics,
                    Functions, Classes, Loads);
  }
};

/// Prints the text that `firstuse check --dump-summaries` shows.
void print(const Summary &Facts, llvm::raw_ostream &OS);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_SUMMARY_H
