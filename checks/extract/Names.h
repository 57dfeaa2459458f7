//===- Names.h - Symbols for declarations -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_NAMES_H
#define FIRSTUSE_CHECKS_EXTRACT_NAMES_H

#include "checks/extract/SourceFiles.h"
#include "checks/model/Catalogue.h"
#include "checks/model/Pool.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Type.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>
#include <set>

namespace clang {
class FunctionDecl;
class MangleContext;
class NamedDecl;
class VarDecl;
} // namespace clang

namespace firstuse {

/// Fills Pack::Symbols, and remembers what has been named, since that is
/// what the summary must define.
class Names {
public:
  Names(clang::ASTContext &Context, const SourceFiles &Files,
        const Catalogue &Known, Pack &Made);
  ~Names();

  Digest function(const clang::FunctionDecl &Function);
  /// A function of a device runtime that is looked up by this name.
  Digest deviceEntryPoint(llvm::StringRef Name);
  /// A pure function in a call that gives it a floating-point number to format.
  Digest numberFormatter(const clang::FunctionDecl &Function);
  /// Stands for how an object ends, where we cannot tell.
  Digest unknownDeleter();
  /// The class that goes beside all that comes from a library opened at run
  /// time.
  Digest plugin();
  /// A static. For DlopenWalker, also a field or a captured variable.
  Digest storage(const clang::ValueDecl &Variable);
  /// The hash that Source::Field is made from. It is never zero.
  std::uint32_t field(const clang::FieldDecl &Field);
  Digest dynamicClass(const clang::CXXRecordDecl &Record);
  /// The method that first declared this virtual function.
  Digest virtualSlot(const clang::CXXMethodDecl &Method);
  /// The next function, static or class that has been named, or null.
  const clang::NamedDecl *takeNamed();

  /// The name by which the catalogue knows a declaration.
  llvm::StringRef catalogueName(const clang::NamedDecl &Named);
  Category category(const clang::FunctionDecl &Function);
  /// Whether it belongs to a system header, and not to the project.
  bool isLibrary(const clang::NamedDecl &Named);
  bool isStandard(const clang::NamedDecl &Named);
  std::string spell(clang::QualType Type) const;
  std::string spell(const clang::NamedDecl &Named) const;
  /// The key of a function or a static.
  std::string mangle(const clang::NamedDecl &Named);

  /// See FileFacts::LibraryNames.
  std::set<llvm::StringRef> Modelled;

private:
  Digest add(Symbol New);
  /// For a declaration that has no symbol yet.
  Digest addDistinct(Symbol New);
  Category categoryOfBuiltin(llvm::StringRef Name, unsigned Builtin) const;
  std::string mangleClass(const clang::RecordDecl &Record);

  clang::ASTContext &Context;
  const SourceFiles &Files;
  const Catalogue &Known;
  Pack &Made;
  std::unique_ptr<clang::MangleContext> Mangler;
  /// By canonical declaration or type.
  llvm::DenseMap<const void *, Digest> Indexes;

  llvm::DenseMap<const clang::FieldDecl *, std::uint32_t> Fields;
  llvm::DenseSet<Digest> Added;
  llvm::DenseMap<const clang::NamedDecl *, llvm::StringRef> CatalogueNames;
  llvm::DenseMap<const clang::NamedDecl *, Category> Categories;
  llvm::BumpPtrAllocator Strings;
  std::deque<const clang::NamedDecl *> Pending;
};

/// Whether it is declared `__managed__`.
bool isManaged(const clang::VarDecl &Variable);
/// The static by which <iostream> builds the standard streams before GCC 13.
const clang::NamedDecl *streamBuilder(clang::ASTContext &Context);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_NAMES_H
