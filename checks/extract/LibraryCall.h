//===- LibraryCall.h - A library's function, from outside -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_LIBRARYCALL_H
#define FIRSTUSE_CHECKS_EXTRACT_LIBRARYCALL_H

#include "checks/extract/StepBuilder.h"

namespace firstuse {

/// Stands in for the body of a library function. It touches the arguments as
/// their types suggest (LibraryTouches.cpp), calls what the body would call
/// (LibraryCall.cpp), passes on the values that go in (LibraryValues.cpp), and
/// gives up those that it cannot follow (LibraryLosses.cpp).
class LibraryCall {
public:
  LibraryCall(Extraction &Unit, StepBuilder &Steps,
              const clang::FunctionDecl &Callee, clang::SourceLocation Where);

  void setObject(const Place &Given);
  void addObject(const Place &Given, bool ByReference);
  void addScalar(clang::QualType Type, const Sources &Value);
  void addScalar(const clang::Expr &Given, const Sources &Value);
  /// \p Result is a reference type if the call is a glvalue. If it is a class,
  /// the result is built at \p Into.
  Sources finish(clang::QualType Result, const Sources &Into);

private:
  struct Argument {
    clang::QualType Type;
    Shape Form;
    /// Set unless it is a scalar that is passed by value.
    std::optional<Place> Object;
    bool ByReference = false;
    /// The pointer that it is or holds. valueOf() fills it in.
    std::optional<Sources> Value;
  };

  Argument describe(const Place &Given, bool ByReference);
  bool formatsByLocale() const;
  bool changesObject() const;
  /// Whether it leaves a container or a pointer with nothing in it.
  bool emptiesObject() const;
  /// Whether it assigns to a tuple of references, or to an inserter.
  bool assignsThrough() const;
  void touchObject();
  bool copiesTarget(const Argument &Given);
  void touchText(Argument &Range);
  bool isPassedOn(const Argument &Given);
  void touchArgument(Argument &Given, unsigned Index);
  bool callHandlers();
  void callBack(const clang::FunctionDecl &Function, bool Virtually);
  bool maySkipCallbacks() const;
  bool callsMethod(const Argument &Given) const;
  void callPointers(bool Named);
  void dispose();

  void loseArguments();
  llvm::SmallVector<clang::QualType, 2> outputs() const;
  bool converts(clang::QualType Output) const;
  bool changesOwner() const;
  void loseMutableArguments(const Argument &Holder);
  bool leadsOn(clang::QualType Type) const;
  bool delegates();
  void noteLosses();

  const Sources &valueOf(Argument &Given);
  Sources addressOf(Argument &Given);
  /// The function that an argument stands for, and the object to call it on.
  Sources asCallable(Argument &Given, bool IsKept);
  /// A copy of the argument, as a class that erases its type keeps it.
  Sources box(Argument &Given);
  /// The addresses of the objects of this type in or behind an argument.
  Sources find(Argument &Given, clang::QualType Wanted);
  Sources findInArguments(clang::QualType Wanted);
  /// In the object, or else in the arguments.
  Sources findAnywhere(clang::QualType Wanted);
  Sources search(const Sources &Address, clang::QualType Type,
                 clang::QualType Wanted, unsigned Depth);
  Sources argumentFor(clang::QualType Parameter);
  /// Makes the argument a part of the object at \p Address.
  void put(const Sources &Address, clang::QualType Type, Argument &Given);
  void putInFields(const Sources &Address, clang::QualType Type,
                   Argument &Given);
  void putInPointer(const Sources &Address, const Shape &Form, Argument &Given);
  bool accepts(const Shape &Form, const Argument &Given);
  /// Whether `emplace` may pass it on to a smart pointer, beside the object.
  bool mayBeDeleter(const Argument &Given, clang::QualType Owner) const;
  /// What an owner that erases the type must remember, to end such an object.
  Sources disposersOf(clang::QualType Type);
  void moveValues();
  /// The object whose state the call sets or returns, or null.
  Argument *flag();
  /// The state before the call, if that is its result.
  Sources readFlag();
  /// Stores the state that a later test sees.
  void setFlag();
  void writeArguments();
  void allocate();
  void allocateInAny();
  void buildResult();
  Sources scalarResult();
  /// The object in the one argument, if that is or points to an std::any.
  std::optional<Sources> unbox();
  /// Whether it is given a deleter that does nothing.
  bool borrows() const;

  Extraction &Unit;
  StepBuilder &Steps;
  const clang::FunctionDecl &Callee;
  llvm::StringRef Name;
  clang::SourceLocation Where;
  std::optional<Argument> Self;
  llvm::SmallVector<Argument, 3> Arguments;
  clang::QualType ResultType;
  /// The result, if it is of class type.
  std::optional<Argument> Built;
  /// The object that it builds in an std::any.
  std::optional<Argument> Boxed;
  /// What the functions that it calls have returned.
  Sources Returned;
  /// The same, for an algorithm that stores their results.
  Sources Produced;
  /// Those results that are of class type.
  llvm::SmallVector<Argument, 0> Yielded;
};

/// Whether an object of one type can be, or be a part of, one of the other.
bool areRelated(clang::QualType A, clang::QualType B);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_LIBRARYCALL_H
