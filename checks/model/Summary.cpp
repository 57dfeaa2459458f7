//===- Summary.cpp - A summary as text ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/Summary.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace firstuse {
namespace {

StringRef spell(Step::Kind Kind) {
  switch (Kind) {
  case Step::Kind::Copy:
    return "copy";
  case Step::Kind::Hold:
    return "hold";
  case Step::Kind::Fetch:
    return "fetch";
  case Step::Kind::FetchHolder:
    return "fetch-holder";
  case Step::Kind::Store:
    return "store";
  case Step::Kind::Read:
    return "read";
  case Step::Kind::Write:
    return "write";
  case Step::Kind::Call:
    return "call";
  case Step::Kind::VirtualCall:
    return "virtual-call";
  case Step::Kind::IndirectCall:
    return "indirect-call";
  case Step::Kind::Initialize:
    return "initialize";
  case Step::Kind::AtExit:
    return "at-exit";
  }
  llvm_unreachable("unknown step");
}

StringRef spell(Function::Role Role) {
  switch (Role) {
  case Function::Role::Ordinary:
    return "function";
  case Function::Role::RunsAtLoad:
    return "load-time function";
  case Function::Role::RunsAtExit:
    return "exit-time function";
  case Function::Role::Initializer:
    return "initializer of";
  case Function::Role::Destructor:
    return "destructor of";
  }
  llvm_unreachable("unknown role");
}

class Printer {
public:
  Printer(const Summary &Facts, raw_ostream &OS) : Facts(Facts), OS(OS) {}

  void print(const Static &Variable) {
    OS << "static " << name(Variable.Name) << ": " << Variable.Type;
    flag(Facts.Symbols[Variable.Name].Internal, "internal");
    flag(Variable.In == Static::Scope::Function, "local");
    flag(Variable.Defined == Static::Definition::Inline, "inline");
    flag(Variable.Defined == Static::Definition::Instantiated, "instantiated");
    flag(Variable.ThreadLocal, "thread-local");
    flag(Variable.Dynamic, "dynamic");
    flag(Variable.Destructor != Absent, "destroyed");
    flag(Variable.Container, "container");
    if (Variable.Priority != DefaultPriority)
      OS << ", priority " << Variable.Priority;
    OS << '\n';
  }

  void print(const Function &Body) {
    OS << spell(Body.Is) << ' ' << name(Body.Name) << '\n';
    for (const Step &Each : Body.Steps)
      print(Each);
  }

  void print(const Class &Record) {
    OS << "class " << name(Record.Name) << '\n';
    for (const Class::Entry &Entry : Record.Table)
      OS << "  " << name(Entry.Method) << " is " << name(Entry.Overrider)
         << '\n';
  }

private:
  void print(const Step &Action) {
    OS << "  ";
    if (Action.Result != Absent)
      OS << '%' << Action.Result << " = ";
    OS << spell(Action.Is);
    if (Action.Target != Absent)
      OS << ' ' << name(Action.Target);
    for (const Source &From : Action.Sources)
      print(From);
    if (Action.Only.Parameter != Absent)
      OS << ", if %" << Action.Only.Parameter
         << (Action.Only.Equals ? " == " : " != ")
         << std::int32_t(Action.Only.Constant);
    flag(Action.Failing, "failing");
    OS << '\n';
  }

  void print(const Source &From) {
    OS << ' ' << From.Operand << ':';
    switch (From.Is) {
    case Source::Kind::Local:
      OS << '%' << From.Id;
      return;
    case Source::Kind::Address:
    case Source::Kind::Function:
      OS << '&' << name(From.Id);
      return;
    case Source::Kind::Object:
      OS << "object(" << name(From.Id) << ')';
      return;
    case Source::Kind::Constant:
      if (From.Id == AnyNumber)
        OS << "any";
      else
        OS << std::int32_t(From.Id);
      return;
    }
  }

  void flag(bool Set, StringRef Text) {
    if (Set)
      OS << ", " << Text;
  }
  StringRef name(SymbolIndex Index) const { return Facts.Symbols[Index].Name; }

  const Summary &Facts;
  raw_ostream &OS;
};

} // namespace

void print(const Summary &Facts, raw_ostream &OS) {
  Printer Out(Facts, OS);
  for (const Static &Variable : Facts.Statics)
    Out.print(Variable);
  for (const Function &Body : Facts.Functions)
    Out.print(Body);
  for (const Class &Record : Facts.Classes)
    Out.print(Record);
}

} // namespace firstuse
