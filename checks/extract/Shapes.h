//===- Shapes.h - How a type holds values -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_SHAPES_H
#define FIRSTUSE_CHECKS_EXTRACT_SHAPES_H

#include "checks/extract/Names.h"

namespace firstuse {

enum class ShapeKind : std::uint8_t {
  /// A number, or a class whose fields we follow one by one.
  Plain,
  /// It holds an address, or a function.
  Pointer,
  /// Its elements all lie at its own address, as if there were only one.
  Collection,
};

/// A library's class is seen from outside: a smart pointer or an iterator is a
/// pointer, std::function is a function pointer, and a container is an array.
struct Shape {
  ShapeKind Kind = ShapeKind::Plain;
  /// What it points to, or the types of its elements.
  llvm::SmallVector<clang::QualType, 2> Elements;
  bool Callable = false;
  /// It owns an object, and remembers how to destroy it.
  bool Erases = false;
  /// It is made from an object, and points to that: a reference or a view.
  bool Refers = false;

  explicit operator bool() const { return Kind != ShapeKind::Plain; }
  bool isPointer() const { return Kind == ShapeKind::Pointer; }
  /// It owns an object of any type, as std::any does.
  bool isAny() const { return Erases && !Callable && Elements.empty(); }
  bool isCollection() const { return Kind == ShapeKind::Collection; }
};

class Shapes {
public:
  Shapes(Names &Symbols, const Catalogue &Known)
      : Symbols(Symbols), Known(Known) {}

  /// An array has the shape of its elements.
  Shape of(clang::QualType Type);
  /// The types that lie at an object's own address: itself, or for a collection
  /// those of its elements.
  llvm::SmallVector<clang::QualType, 2> leavesOf(clang::QualType Type);
  /// Whether a pointer lies at its own address.
  bool holdsPointer(clang::QualType Type);
  /// Whether there is a pointer anywhere in it.
  bool hasValues(clang::QualType Type);
  /// Whether it has a raw pointer, a view or a callable anywhere in it.
  bool borrows(clang::QualType Type);
  /// Whether it is a standard class with no shape that points to what it is
  /// made from, as a range adaptor does.
  bool hidesPointers(clang::QualType Type);
  /// Whether many objects lie at its own address, as in an array or a vector.
  bool hasElements(clang::QualType Type);
  /// As the page of firstuse-global-container defines it.
  /// \p Asked gets the classes that it would be one for, were they containers.
  bool isContainer(clang::QualType Type,
                   std::vector<std::string> *Asked = nullptr);

  /// Whether a call is described from outside, by LibraryCall. Other functions
  /// are summarised, even those of a library's header.
  bool isModelled(const clang::FunctionDecl &Function);

private:
  Shape ofLibraryClass(const clang::CXXRecordDecl &Record);
  /// Its elements, or else the bases and fields that we follow.
  llvm::SmallVector<clang::QualType, 2> partsOf(const clang::RecordDecl &Record,
                                                const Shape &Form);

  Names &Symbols;
  const Catalogue &Known;
  llvm::DenseMap<const clang::CXXRecordDecl *, Shape> ClassShapes;
  llvm::DenseMap<const clang::RecordDecl *, bool> ValueHolders, Borrowers;
};

/// The declaration of this name in a class or its bases, or null.
const clang::NamedDecl *findMember(const clang::CXXRecordDecl &Record,
                                   llvm::StringRef Name);
/// The types among a class's template arguments, with packs expanded.
llvm::SmallVector<clang::QualType, 2>
typeArguments(const clang::CXXRecordDecl &Record);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_SHAPES_H
