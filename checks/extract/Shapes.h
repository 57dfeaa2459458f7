//===- Shapes.h - What kind of thing a type is ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_SHAPES_H
#define FIRSTUSE_CHECKS_EXTRACT_SHAPES_H

#include "checks/extract/Names.h"

namespace firstuse {

/// How an object of some type carries the values that we follow. A library's
/// class is seen from outside: a smart pointer is a pointer, std::function is a
/// function pointer, and a container holds all that was ever put in it.
struct Shape {
  enum class Kind : std::uint8_t {
    /// It carries none. A project's class is this too: its fields are slots.
    Plain,
    Pointer,
    /// It points to things that carry values.
    Holder,
    /// It contains things that carry values.
    Bag,
  };

  Kind Is = Kind::Plain;
  bool Callable = false;
  bool SharedPointer = false;
  /// What it points to or contains, if that is one type.
  clang::QualType Element;

  explicit operator bool() const { return Is != Kind::Plain; }
  bool points() const { return Is == Kind::Pointer || Is == Kind::Holder; }
  bool holds() const { return Is == Kind::Holder || Is == Kind::Bag; }
};

class Shapes {
public:
  Shapes(Names &Symbols, const Catalogue &Known)
      : Symbols(Symbols), Known(Known) {}

  /// An array has the shape of its elements, and a reference of a pointer.
  Shape of(clang::QualType Type);
  /// Whether it, or any field in it, carries values.
  bool hasValues(clang::QualType Type);
  /// As the page of firstuse-global-container defines it.
  bool isContainer(clang::QualType Type);

private:
  Shape ofLibraryClass(const clang::CXXRecordDecl &Record);
  Shape pointerTo(clang::QualType Pointee);

  Names &Symbols;
  const Catalogue &Known;
  llvm::DenseMap<const clang::CXXRecordDecl *, Shape> ClassShapes;
};

/// The declaration of this name in a class or its bases, or null.
const clang::NamedDecl *findMember(const clang::CXXRecordDecl &Record,
                                   llvm::StringRef Name);
/// The types among a class's template arguments, with packs expanded.
llvm::SmallVector<clang::QualType, 2>
typeArguments(const clang::CXXRecordDecl &Record);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_SHAPES_H
