//===- LibraryBodies.h - What a library function calls ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// We don't summarise the functions of system headers: they are many, and all
// the project's calls would meet in them. Instead we find what comes out at the
// other end, and put that in the caller.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_LIBRARYBODIES_H
#define FIRSTUSE_CHECKS_EXTRACT_LIBRARYBODIES_H

#include "checks/extract/Shapes.h"
#include "llvm/ADT/SetVector.h"
#include <map>

namespace firstuse {

struct LibraryCallees {
  /// The project's functions, and those whose effect we can't see.
  llvm::SmallSetVector<const clang::FunctionDecl *, 2> Functions;
  llvm::SmallSetVector<const clang::CXXMethodDecl *, 1> VirtualMethods;
  /// The project's statics, and the library's own mutable ones.
  llvm::SmallSetVector<const clang::VarDecl *, 1> Statics;
  bool CallsPointer = false;
  /// It ends an object through a standard class's virtual destructor, whose
  /// overriders we don't follow.
  bool EndsUnknown = false;
};

class LibraryBodies {
public:
  LibraryBodies(Names &Symbols, Shapes &Types, const Catalogue &Known)
      : Symbols(Symbols), Types(Types), Known(Known) {}

  /// Includes \p Entry itself if we can't see into it.
  const LibraryCallees &calleesOf(const clang::FunctionDecl &Entry);

  /// False for standard code whose body we never look at.
  bool mayReachProject(const clang::FunctionDecl &Function);

private:
  class Scanner;

  /// What one body names, libraries' functions too.
  const LibraryCallees &scan(const clang::FunctionDecl &Function);
  bool isOpaque(const clang::FunctionDecl &Function);
  bool hasOwnEffect(const clang::FunctionDecl &Function, bool IsEntry);
  bool isHarmless(const clang::CXXRecordDecl &Record);
  bool argumentsLeaveStandard(const clang::CXXRecordDecl &Record);
  bool mayLeaveStandard(const clang::FunctionDecl &Function);
  bool mayLeaveStandard(clang::QualType Type);
  bool mayLeaveStandard(llvm::ArrayRef<clang::TemplateArgument> Arguments);

  Names &Symbols;
  Shapes &Types;
  const Catalogue &Known;
  std::map<const clang::FunctionDecl *, LibraryCallees> Direct, Transitive;
  llvm::DenseMap<const clang::CXXRecordDecl *, bool> LeavingClasses,
      HarmlessClasses;
};

/// The destructor that ends an object or an array, if it has to run.
const clang::CXXDestructorDecl *destructorOf(clang::QualType Type);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_LIBRARYBODIES_H
