//===- Shapes.cpp - What kind of thing a type is --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Shapes.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace firstuse {

static const CXXRecordDecl *classOf(QualType Type) {
  return Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
}

const NamedDecl *findMember(const CXXRecordDecl &Record, StringRef Name) {
  if (!Record.hasDefinition())
    return nullptr;
  auto Own =
      Record.getDefinition()->lookup(&Record.getASTContext().Idents.get(Name));
  if (!Own.empty())
    return Own.front()->getUnderlyingDecl();
  for (const CXXBaseSpecifier &Base : Record.bases())
    if (const CXXRecordDecl *Class = classOf(Base.getType()))
      if (const NamedDecl *Found = findMember(*Class, Name))
        return Found;
  return nullptr;
}

static QualType memberType(const CXXRecordDecl &Record, StringRef Name) {
  const auto *Alias =
      dyn_cast_or_null<TypedefNameDecl>(findMember(Record, Name));
  return Alias ? Alias->getUnderlyingType() : QualType();
}

SmallVector<QualType, 2> typeArguments(const CXXRecordDecl &Record) {
  SmallVector<QualType, 2> Types;
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Record);
  if (!Instance)
    return Types;
  for (const TemplateArgument &Given : Instance->getTemplateArgs().asArray())
    for (const TemplateArgument &Each :
         Given.getKind() == TemplateArgument::Pack ? Given.getPackAsArray()
                                                   : ArrayRef(Given))
      if (Each.getKind() == TemplateArgument::Type)
        Types.push_back(Each.getAsType());
  return Types;
}

Shape Shapes::pointerTo(QualType Pointee) {
  return {of(Pointee) ? Shape::Kind::Holder : Shape::Kind::Pointer,
          Pointee->isFunctionType(), false, Pointee};
}

Shape Shapes::of(QualType Type) {
  if (Type.isNull())
    return {};
  const clang::Type *Element = Type.getAtomicUnqualifiedType()
                                   .getCanonicalType()
                                   ->getBaseElementTypeUnsafe();
  if (Element->isPointerType() || Element->isReferenceType() ||
      Element->isMemberFunctionPointerType())
    return pointerTo(Element->getPointeeType());
  const CXXRecordDecl *Record = Element->getAsCXXRecordDecl();
  if (!Record)
    return {};
  // The entry stands in for the class while we look into it.
  auto [Entry, IsNew] = ClassShapes.try_emplace(Record);
  if (!IsNew || !Symbols.isLibrary(*Record))
    return Entry->second;
  Shape Found = ofLibraryClass(*Record);
  return ClassShapes[Record] = Found;
}

Shape Shapes::ofLibraryClass(const CXXRecordDecl &Record) {
  StringRef Name = Symbols.catalogueName(Record);
  if (Known.Callables.contains(Name))
    return {Shape::Kind::Pointer, /*Callable=*/true, false, {}};
  SmallVector<QualType, 2> Arguments = typeArguments(Record);
  if (Known.Tuples.contains(Name))
    return {llvm::any_of(Arguments, [&](QualType T) { return bool(of(T)); })
                ? Shape::Kind::Bag
                : Shape::Kind::Plain,
            false,
            false,
            {}};

  QualType Pointee = memberType(Record, "element_type");
  QualType Element = memberType(Record, "value_type");
  if (Pointee.isNull() && findMember(Record, "iterator_category"))
    Pointee = Element;
  if (Pointee.isNull() && Known.Views.contains(Name))
    Pointee = Arguments.empty() ? Record.getASTContext().CharTy : Arguments[0];
  if (!Pointee.isNull()) {
    Shape Handle = pointerTo(Pointee);
    Handle.SharedPointer = Known.SharedPointers.contains(Name);
    return Handle;
  }
  if (Record.hasDefinition() && Record.isEmpty()) // An allocator, or a trait.
    return {};
  return {of(Element) ? Shape::Kind::Bag : Shape::Kind::Plain, false, false,
          Element};
}

bool Shapes::hasValues(QualType Type) {
  if (of(Type))
    return true;
  const RecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  Record = Record ? Record->getDefinition() : nullptr;
  if (!Record)
    return false;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (hasValues(Base.getType()))
        return true;
  return llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
    return hasValues(Field->getType());
  });
}

/// It can be iterated over, knows its size or can grow, and owns its elements.
static bool behavesAsContainer(const CXXRecordDecl &Record) {
  auto Has = [&](StringRef Name) { return findMember(Record, Name); };
  return Has("begin") && Has("end") &&
         (Has("size") || Has("empty") || Has("push_back") || Has("insert")) &&
         !Record.hasTrivialDestructor();
}

/// By the rules of C++17, so that the answer does not depend on the standard.
static bool isAggregate(const CXXRecordDecl &Record) {
  return !Record.isPolymorphic() && !Record.isLambda() &&
         !Record.hasPrivateFields() && !Record.hasProtectedFields() &&
         !Record.hasInheritedConstructor() &&
         llvm::none_of(Record.ctors(),
                       [](const CXXConstructorDecl *Constructor) {
                         return Constructor->isUserProvided();
                       }) &&
         (Record.isAggregate() || !Record.hasUserDeclaredConstructor());
}

bool Shapes::isContainer(QualType Type) {
  const CXXRecordDecl *Record = classOf(Type);
  Record = Record ? Record->getDefinition() : nullptr;
  if (!Record)
    return false;
  StringRef Name = Symbols.catalogueName(*Record);
  if (Known.isContainer(Name))
    return true;
  auto Is = [&](QualType Part) { return isContainer(Part); };
  if (Known.Tuples.contains(Name))
    return llvm::any_of(typeArguments(*Record), Is);
  if (!Known.Views.contains(Name) && behavesAsContainer(*Record))
    return true;
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (Is(Base.getType()))
      return true;
  return isAggregate(*Record) &&
         llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
           return Is(Field->getType());
         });
}

} // namespace firstuse
