//===- Shapes.cpp - What kind of thing a type is --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/extract/Shapes.h"
#include "checks/extract/Compat.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeOrdering.h"
#include "llvm/ADT/SetVector.h"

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

static Shape pointerTo(QualType Pointee) {
  return {ShapeKind::Pointer, {Pointee}, Pointee->isFunctionType()};
}

Shape Shapes::of(QualType Type) {
  if (Type.isNull())
    return {};
  const clang::Type *Element =
      Type.getAtomicUnqualifiedType()->getBaseElementTypeUnsafe();
  if (Element->isIntegerType()) {
    for (const auto *Alias = Element->getAs<TypedefType>(); Alias;
         Alias = Alias->desugar()->getAs<TypedefType>())
      if (Known.AddressIntegers.contains(Alias->getDecl()->getName()))
        return {ShapeKind::Pointer};
    return {};
  }
  if (Element->isPointerType() || Element->isReferenceType() ||
      Element->isMemberFunctionPointerType()) {
    Shape Form = pointerTo(Element->getPointeeType());
    Form.Refers = Element->isReferenceType();
    return Form;
  }
  const CXXRecordDecl *Record = Element->getAsCXXRecordDecl();
  if (!Record)
    return {};
  auto [Entry, IsNew] = ClassShapes.try_emplace(Record);
  if (IsNew && Symbols.isLibrary(*Record))
    Entry->second = ofLibraryClass(*Record);
  return Entry->second;
}

Shape Shapes::ofLibraryClass(const CXXRecordDecl &Record) {
  StringRef Name = Symbols.catalogueName(Record);
  if (Known.Callables.contains(Name))
    return {ShapeKind::Pointer, {}, /*Callable=*/true, /*Erases=*/true};
  SmallVector<QualType, 2> Arguments = typeArguments(Record);
  if (Known.Tuples.contains(Name))
    return {ShapeKind::Collection, Arguments};
  QualType Pointee = memberType(Record, "element_type");
  QualType Element = memberType(Record, "value_type");
  if (Pointee.isNull() && findMember(Record, "iterator_category"))
    Pointee = Element;
  bool Refers = Known.Views.contains(Name);
  // An inserter stands for its container.
  if (QualType Target = memberType(Record, "container_type");
      !Target.isNull() && !Pointee.isNull() && Pointee->isVoidType())
    std::tie(Pointee, Refers) = std::pair(Target, true);
  if (Pointee.isNull() && Refers)
    Pointee = Arguments.empty() ? Record.getASTContext().CharTy : Arguments[0];
  bool Erases = Known.ErasingOwners.contains(Name);
  if (!Pointee.isNull())
    return {ShapeKind::Pointer, {Pointee}, false, Erases, Refers};
  if (Erases)
    return {ShapeKind::Pointer, {}, false, Erases};
  // An allocator or a trait has a value_type too.
  if (Element.isNull() || (Record.hasDefinition() && Record.isEmpty()))
    return {};
  return {ShapeKind::Collection, {Element}};
}

SmallVector<QualType, 2> Shapes::leavesOf(QualType Type) {
  SmallVector<QualType, 2> Leaves;
  // A library's class may name itself as its element.
  llvm::SmallSetVector<QualType, 4> Pending;
  Pending.insert(Type);
  for (size_t Next = 0; Next < Pending.size(); ++Next) {
    QualType Each = Pending[Next];
    if (Shape Form = of(Each); Form.isCollection())
      Pending.insert(Form.Elements.begin(), Form.Elements.end());
    else
      Leaves.emplace_back(Each->getBaseElementTypeUnsafe(), 0);
  }
  return Leaves;
}

bool Shapes::holdsPointer(QualType Type) {
  return llvm::any_of(leavesOf(Type),
                      [&](QualType Leaf) { return of(Leaf).isPointer(); });
}

SmallVector<QualType, 2> Shapes::partsOf(const RecordDecl &Record,
                                         const Shape &Form) {
  SmallVector<QualType, 2> Parts = Form.Elements;
  if (Form || Symbols.isStandard(Record) || !Record.isCompleteDefinition())
    return Parts;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      Parts.push_back(Base.getType());
  for (const FieldDecl *Field : Record.fields())
    Parts.push_back(Field->getType());
  return Parts;
}

/// The class, or that of an array's elements. It may have no definition, as a
/// map's pair has none until some code needs one.
static const RecordDecl *recordOf(QualType Type) {
  const RecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return Record && Record->getDefinition() ? Record->getDefinition() : Record;
}

bool Shapes::hasValues(QualType Type) {
  const RecordDecl *Record = recordOf(Type);
  Shape Form = of(Type);
  if (!Record || Form.isPointer())
    return Form.isPointer();
  if (auto [Entry, IsNew] = ValueHolders.try_emplace(Record); !IsNew)
    return Entry->second;
  // A class that holds its own kind is taken to have values while we look.
  ValueHolders[Record] = true;
  bool Has = llvm::any_of(partsOf(*Record, Form),
                          [&](QualType Part) { return hasValues(Part); });
  return ValueHolders[Record] = Has;
}

bool Shapes::borrows(QualType Type) {
  const RecordDecl *Record = recordOf(Type);
  Shape Form = of(Type);
  if (!Record || Form.isPointer())
    return Form.isPointer() &&
           (!Record || Form.Refers || Form.Callable ||
            (!Form.Erases && Form.Elements.front()->isVoidType()));
  if (auto [Entry, IsNew] = Borrowers.try_emplace(Record); !IsNew)
    return Entry->second;
  bool Has = hidesPointers(Type) ||
             llvm::any_of(partsOf(*Record, Form),
                          [&](QualType Part) { return borrows(Part); });
  return Borrowers[Record] = Has;
}

static bool isFunctor(QualType Type) {
  const RecordDecl *Record = recordOf(Type);
  return Record &&
         !Record
              ->lookup(
                  Record->getASTContext().DeclarationNames.getCXXOperatorName(
                      OO_Call))
              .empty();
}

bool Shapes::hidesPointers(QualType Type) {
  const CXXRecordDecl *Record = classOf(Type);
  if (!Record || !Record->hasDefinition() || !Symbols.isStandard(*Record))
    return false;
  StringRef Name = Symbols.catalogueName(*Record);
  if (Name.starts_with("std::ranges::") || Name == "std::match_results" ||
      Name == "std::sub_match")
    return !Record->isEmpty();
  // A shape leaves out the state of a deleter or a comparator.
  if (Shape Form = of(Type))
    return !Known.Tuples.contains(Name) &&
           llvm::any_of(typeArguments(*Record), [&](QualType Each) {
             return isFunctor(Each) && !of(Each) &&
                    !llvm::is_contained(Form.Elements, Each) && borrows(Each);
           });
  // What has a destructor owns its memory.
  return Record->hasTrivialDestructor() &&
         llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
           return borrows(Field->getType());
         });
}

bool Shapes::hasElements(QualType Type) {
  if (Type->isArrayType())
    return true;
  // An optional is a collection too, but of one.
  if (Shape Form = of(Type))
    return Form.isCollection() && isContainer(Type);
  const CXXRecordDecl *Record = classOf(Type);
  return Record && Record->hasDefinition() &&
         llvm::any_of(Record->bases(), [&](const CXXBaseSpecifier &Base) {
           return hasElements(Base.getType());
         });
}

bool Shapes::isModelled(const FunctionDecl &Function) {
  if (!Symbols.isLibrary(Function))
    return false;
  if (Symbols.isStandard(Function) ||
      Symbols.category(Function) != Category::Other ||
      (!Function.isDefined() && !Function.isDefaulted()))
    return true;
  // The inside of a class with a shape would not match its outside.
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function))
    return bool(of(typeOf(*Method->getParent())));
  StringRef Name = Symbols.catalogueName(Function);
  return Known.Makers.contains(Name) || Known.Invokers.contains(Name);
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

bool Shapes::isContainer(QualType Type, std::vector<std::string> *Asked) {
  const CXXRecordDecl *Record = classOf(Type);
  Record = Record ? Record->getDefinition() : nullptr;
  if (!Record)
    return false;
  StringRef Name = Symbols.catalogueName(*Record);
  if (Known.Containers.contains(Name))
    return true;
  if (Asked && !llvm::is_contained(*Asked, Name))
    Asked->emplace_back(Name);
  auto Is = [&](QualType Part) { return isContainer(Part, Asked); };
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
