//===- StepBuilder.cpp - Appends steps to a function ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/StepBuilder.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;

namespace firstuse {

void append(Sources &To, const Sources &More) {
  for (Source Each : More)
    if (!llvm::is_contained(To, Each))
      To.push_back(Each);
}

static bool mayBeAddress(const Source &From) {
  return From.Kind == SourceKind::Local || From.Kind == SourceKind::Static ||
         From.Kind == SourceKind::Object || From.Kind == SourceKind::Unknown;
}

static Sources addressesIn(const Sources &Value) {
  return Sources(llvm::make_filter_range(Value, mayBeAddress));
}

Place StepBuilder::newObject(QualType Type, SourceLocation Where) {
  Sources Address = classOf(Type);
  Address.push_back({SourceKind::Object, Objects++});
  return {Address, Type, Where};
}

Step &StepBuilder::add(StepKind Kind, SourceLocation Where,
                       ArrayRef<Sources> Operands, Digest Target) {
  // A library's default argument shows at the code around it.
  if (Body.Where.File)
    LastPoint = Unit.Files.point(Where).value_or(LastPoint);
  Step &Added = Body.Steps.emplace_back();
  Added.Kind = Kind;
  Added.Block = Block;
  Added.Target = Target;
  Added.Where = LastPoint;
  for (auto [Index, Operand] : llvm::enumerate(Operands))
    for (Source From : Operand) {
      From.Operand = Index;
      Added.Sources.append(From);
    }
  return Added;
}

Sources StepBuilder::resultOf(Step &Added) {
  Added.Result = newLocal();
  return {localSource(Added.Result)};
}

void StepBuilder::copy(std::uint32_t Local, const Sources &Value) {
  add(StepKind::Copy, {},
      Value.empty() ? Sources{constantSource(AnyNumber)} : Value)
      .Result = Local;
}

void StepBuilder::touch(const Sources &Address, bool Writes,
                        SourceLocation Where) {
  Sources New;
  for (Source From : Address) {
    // A read is of a whole object, so one stands for all in its block.
    if (!Writes)
      From.Field = 0;
    if (From.Kind == SourceKind::Static || From.Kind == SourceKind::Unknown ||
        (From.Kind == SourceKind::Local &&
         (Writes || Reads.insert({Block, From.Id}).second)))
      New.push_back(From);
  }
  if (!New.empty())
    add(Writes ? StepKind::Write : StepKind::Read, Where, New);
}

void StepBuilder::touchVariadic(const FunctionDecl &Callee, QualType Type,
                                const Sources &Value, SourceLocation Where) {
  QualType Pointee = Type->getPointeeType();
  if (Pointee.isNull())
    return;
  const auto *Format = Callee.getAttr<FormatAttr>();
  bool Scans = Format && Format->getType()->getName().contains("scanf");
  if (Pointee->isAnyCharacterType())
    touch(Value, Scans, Where);
  else if (Scans || !Format)
    touch(Value, !Pointee.isConstQualified(), Where);
}

Sources StepBuilder::load(const Sources &Address) {
  Sources From = addressesIn(Address);
  return From.empty() ? From : resultOf(add(StepKind::Load, {}, From));
}

Sources StepBuilder::load(const Place &Object) {
  return Object.Local != Absent ? Sources{localSource(Object.Local)}
                                : load(Object.Address);
}

void StepBuilder::store(const Sources &Address, const Sources &Value) {
  Sources To = addressesIn(Address);
  if (!To.empty() && !Value.empty())
    add(StepKind::Store, {}, {To, Value});
}

void StepBuilder::store(const Place &Object, const Sources &Value) {
  if (Object.Local != Absent)
    copy(Object.Local, Value);
  else
    store(Object.Address, Value);
}

void StepBuilder::copyObject(const Sources &To, const Sources &From,
                             QualType Type) {
  if (To.empty() || From.empty() || !Unit.Types.hasValues(Type))
    return;
  if (Unit.Types.holdsPointer(Type))
    store(To, load(From));
  for (QualType Leaf : Unit.Types.leavesOf(Type)) {
    const RecordDecl *Record = Leaf->getAsRecordDecl();
    Record = Record ? Record->getDefinition() : nullptr;
    // A class may have a container of its own kind as a member.
    if (!Record || Unit.Types.of(Leaf) || !Unit.Copying.insert(Record).second)
      continue;
    if (const auto *Derived = dyn_cast<CXXRecordDecl>(Record))
      for (const CXXBaseSpecifier &Base : Derived->bases())
        copyObject(To, From, Base.getType());
    for (const FieldDecl *Field : Record->fields())
      if (Unit.Types.hasValues(Field->getType()))
        copyObject(field(To, *Field, {}).Address,
                   field(From, *Field, {}).Address, Field->getType());
    Unit.Copying.erase(Record);
  }
}

Sources StepBuilder::address(const Place &Object) {
  if (Object.Local == Absent)
    return Object.Address;
  bool IsPointer = Unit.Types.of(Object.Type).isPointer();
  Sources &Spill = Spills[Object.Local];
  if (Spill.empty() && IsPointer) {
    Spill = newObject(Object.Type, {}).Address;
    store(Spill, load(Object));
  }
  // Whoever gets the address may change the variable.
  if (!Object.Type.isConstQualified())
    copy(Object.Local, load(Spill));
  return Spill;
}

Place StepBuilder::field(const Sources &Object, const FieldDecl &Field,
                         SourceLocation Where) {
  Sources Address = classOf(Field.getType());
  // The members of a union overlap, as the elements of a collection do.
  std::uint32_t Key =
      Field.getParent()->isUnion() ? 0 : Unit.Symbols.field(Field);
  if (Key && Unit.Types.hasElements(Field.getType()))
    Key |= FieldHasElements;
  for (Source From : addressesIn(Object)) {
    if (From.Field && Key)
      From = resultOf(add(StepKind::Copy, {}, Sources{From})).front();
    if (Key)
      From.Field = Key;
    Address.push_back(From);
  }
  return {Address, Field.getType(), Where};
}

Sources StepBuilder::classOf(QualType Type) {
  const CXXRecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Record || !Record->hasDefinition() || !Record->isPolymorphic() ||
      Unit.Symbols.isStandard(*Record))
    return {};
  return {{SourceKind::Class, Unit.Symbols.dynamicClass(*Record)}};
}

Sources StepBuilder::functionValue(const FunctionDecl &Function) {
  return {{SourceKind::Function, Unit.Symbols.function(Function)}};
}

Sources StepBuilder::callOperators(const CXXRecordDecl &Functor) {
  Sources Operators;
  for (const NamedDecl *Found : Functor.getDefinition()->lookup(
           Unit.Context.DeclarationNames.getCXXOperatorName(OO_Call))) {
    if (const auto *Generic = dyn_cast<FunctionTemplateDecl>(Found))
      for (const FunctionDecl *Instance : Generic->specializations())
        append(Operators, functionValue(*Instance));
    else if (const auto *Operator = dyn_cast<FunctionDecl>(Found))
      append(Operators, functionValue(*Operator));
  }
  // The order in which Clang made instances depends on the parse's shortcuts.
  llvm::sort(Operators, [](Source A, Source B) { return A.Id < B.Id; });
  return Operators;
}

void StepBuilder::requireOwner(size_t First, const Sources &Owned) {
  if (Owned.size() != 1 || Owned.front().Kind != SourceKind::Local)
    return;
  for (Step &Each : llvm::drop_begin(Body.Steps, First))
    if (Each.isCall())
      Each.Sources.append({SourceKind::Local, Owned[0].Id, 0, OwnerOperand});
}

void StepBuilder::setKeys(size_t Position, CallKeys Given) {
  Given.Step = Position;
  auto *Slot = llvm::partition_point(
      Body.Keys, [&](const CallKeys &Each) { return Each.Step < Position; });
  if (Slot != Body.Keys.end() && Slot->Step == Position)
    *Slot = Given;
  else
    Body.Keys.insert(Slot, Given);
}

void StepBuilder::removeDeadSteps() {
  llvm::BitVector Needed(Body.Locals);
  for (const firstuse::Block &Each : Body.Blocks)
    if (Each.Tested != Absent)
      Needed.set(Each.Tested);
  // A step that names a symbol stays: that makes the compiler emit the symbol.
  auto IsDead = [&](const Step &Each) {
    return Each.Kind <= StepKind::Load && !Needed[Each.Result] &&
           (Each.Kind == StepKind::Load ||
            llvm::none_of(Each.Sources, std::mem_fn(&Source::namesSymbol)));
  };
  for (size_t Before = Absent; Before != Needed.count();) {
    Before = Needed.count();
    for (const Step &Each : llvm::reverse(Body.Steps))
      if (!IsDead(Each))
        for (const Source &From : Each.Sources)
          if (From.Kind == SourceKind::Local)
            Needed.set(From.Id);
  }
  std::uint32_t Passed = 0, Dead = 0;
  for (CallKeys &Each : Body.Keys) {
    for (; Passed < Each.Step; ++Passed)
      Dead += IsDead(Body.Steps[Passed]);
    Each.Step -= Dead;
  }
  llvm::erase_if(Body.Steps, IsDead);
  for (Step &Each : Body.Steps)
    if (Each.isCall() && Each.Result != Absent && !Needed[Each.Result])
      Each.Result = Absent;
}

} // namespace firstuse
