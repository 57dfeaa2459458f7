//===- Names.h - Symbols for declarations -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_NAMES_H
#define FIRSTUSE_CHECKS_EXTRACT_NAMES_H

#include "checks/extract/SourceFiles.h"
#include "checks/model/Catalogue.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Type.h"
#include <deque>

namespace clang {
class FunctionDecl;
class MangleContext;
class NamedDecl;
class VarDecl;
} // namespace clang

namespace firstuse {

/// Fills Summary::Symbols, and remembers what has been named, since that is
/// what the summary must define.
class Names {
public:
  Names(clang::ASTContext &Context, const SourceFiles &Files,
        const Catalogue &Known, Summary &Facts);
  ~Names();

  SymbolIndex function(const clang::FunctionDecl &Function);
  /// A function of a device runtime that is looked up by this name.
  SymbolIndex deviceEntryPoint(llvm::StringRef Name);
  /// A static or a field. It names the slot too.
  SymbolIndex storage(const clang::ValueDecl &Variable);
  /// The slot for all objects of a type that are reached by pointer.
  SymbolIndex memory(clang::QualType Type);
  SymbolIndex dynamicClass(const clang::CXXRecordDecl &Record);
  /// The method that first declared this virtual function.
  SymbolIndex virtualSlot(const clang::CXXMethodDecl &Method);
  /// Stands for the virtual function by which a std::function, or its like,
  /// destroys the object that it holds.
  SymbolIndex disposalSlot();

  /// The next function, static or class that has been named, or null.
  const clang::NamedDecl *takeNamed();

  /// The name by which the catalogue knows a declaration.
  llvm::StringRef catalogueName(const clang::NamedDecl &Named);
  Symbol::Category category(const clang::FunctionDecl &Function);
  /// Whether we model it from outside, instead of summarising it.
  bool isLibrary(const clang::NamedDecl &Named);
  bool isStandard(const clang::NamedDecl &Named);
  std::string spell(clang::QualType Type) const;
  /// The key of a function or a static.
  std::string mangle(const clang::NamedDecl &Named);

private:
  SymbolIndex add(Symbol New);
  std::string mangle(clang::QualType Type);
  std::string spell(const clang::NamedDecl &Named) const;

  clang::ASTContext &Context;
  const SourceFiles &Files;
  const Catalogue &Known;
  Summary &Facts;
  std::unique_ptr<clang::MangleContext> Mangler;
  /// By canonical declaration or type.
  llvm::DenseMap<const void *, SymbolIndex> Indexes;
  llvm::StringMap<SymbolIndex> EntryPoints;
  SymbolIndex Disposal = Absent;
  llvm::DenseMap<const clang::NamedDecl *, llvm::StringRef> CatalogueNames;
  llvm::DenseMap<const clang::NamedDecl *, Symbol::Category> Categories;
  llvm::BumpPtrAllocator Strings;
  std::deque<const clang::NamedDecl *> Pending;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_NAMES_H
