//===- StepBuilder.cpp - Appends the steps of one function ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/StepBuilder.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace firstuse {

void append(Sources &To, const Sources &More) {
  // A long table is not worth a quadratic search for repeats.
  bool IsShort = To.size() < 16;
  for (Source Each : More)
    if (!IsShort || !llvm::is_contained(To, Each))
      To.push_back(Each);
}

void StepBuilder::addSwitch(std::uint32_t Parameter) {
  if (!llvm::is_contained(Body.Switches, Parameter))
    Body.Switches.push_back(Parameter);
}

Step &StepBuilder::add(Step::Kind Is, SourceLocation Where,
                       ArrayRef<Sources> Operands, SymbolIndex Target) {
  // A library's default argument shows at the code around it.
  LastPoint = Unit.Files.point(Where).value_or(LastPoint);
  Step &Added = Body.Steps.emplace_back();
  Added.Is = Is;
  Added.Failing = When.Failing;
  Added.Only = When.Only;
  Added.Target = Target;
  Added.Where = LastPoint;
  for (auto [Index, Operand] : llvm::enumerate(Operands))
    for (Source From : Operand)
      Added.Sources.push_back({From.Is, std::uint16_t(Index), From.Id});
  return Added;
}

Sources StepBuilder::resultOf(Step &Added) {
  Added.Result = newLocal();
  return {localSource(Added.Result)};
}

void StepBuilder::copy(std::uint32_t Local, const Sources &Value) {
  if (!Value.empty())
    add(Step::Kind::Copy, {}, Value).Result = Local;
}

void StepBuilder::touch(const Sources &Address, bool Writes,
                        SourceLocation Where) {
  Sources New;
  for (Source From : Address) {
    if (From.Is == Source::Kind::Address)
      New.push_back(From);
    if (From.Is != Source::Kind::Local ||
        TouchedLocals.contains({From.Id, Writes}))
      continue;
    New.push_back(From);
    // Locals don't change along a function, so one touch stands for all.
    if (!When.Failing && When.Only.Parameter == Absent)
      TouchedLocals.insert({From.Id, Writes});
  }
  if (!New.empty())
    add(Writes ? Step::Kind::Write : Step::Kind::Read, Where, New);
}

Sources StepBuilder::hold(const Sources &Value) {
  return Value.empty() ? Value : resultOf(add(Step::Kind::Hold, {}, Value));
}

Sources StepBuilder::unhold(const Sources &Holder) {
  return Holder.empty() ? Holder : resultOf(add(Step::Kind::Fetch, {}, Holder));
}

Sources StepBuilder::convert(const Sources &Value, const Shape &From,
                             const Shape &To) {
  if (!To)
    return {};
  if (To.Is == Shape::Kind::Bag || (To.holds() && !From.holds()))
    return hold(Value);
  return From.holds() && !To.holds() ? unhold(Value) : Value;
}

SymbolIndex StepBuilder::slotOf(const Place &Object) {
  return Object.Slot ? Unit.Symbols.storage(*Object.Slot)
                     : Unit.Symbols.memory(Object.Type);
}

Sources StepBuilder::contents(const Place &Object) {
  Shape Is = Unit.Types.of(Object.Type);
  if (!Is)
    return {};
  if (Object.Local != Absent)
    return {localSource(Object.Local)};
  Sources Fetched =
      resultOf(add(Is.holds() ? Step::Kind::FetchHolder : Step::Kind::Fetch,
                   Object.Where, Object.Address, slotOf(Object)));
  return Is.Is == Shape::Kind::Bag ? hold(Fetched) : Fetched;
}

Sources StepBuilder::address(const Place &Object) {
  Sources Result = Object.Address;
  // What was reached by pointer has its held values in that pointer already.
  if (Object.Local != Absent || Object.Slot)
    append(Result, hold(contents(Object)));
  return Result;
}

void StepBuilder::store(const Place &Object, const Sources &Value) {
  if (Value.empty() || !Unit.Types.of(Object.Type))
    return;
  if (Object.Local != Absent)
    copy(Object.Local, Value);
  else
    add(Step::Kind::Store, Object.Where, Value, slotOf(Object));
}

Sources StepBuilder::objectOf(QualType Type) {
  const CXXRecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition() || !Record->isPolymorphic() ||
      Unit.Symbols.isStandard(*Record))
    return {};
  return {{Source::Kind::Object, 0, Unit.Symbols.dynamicClass(*Record)}};
}

Sources StepBuilder::functionValue(const FunctionDecl &Function) {
  return {{Source::Kind::Function, 0, Unit.Symbols.function(Function)}};
}

} // namespace firstuse
