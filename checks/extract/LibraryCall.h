//===- LibraryCall.h - Steps for a call into a library ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_LIBRARYCALL_H
#define FIRSTUSE_CHECKS_EXTRACT_LIBRARYCALL_H

#include "checks/extract/StepBuilder.h"

namespace firstuse {

/// Stands in for the body of a library function: it touches the arguments as
/// their types suggest, calls what the body would call, and passes on the
/// values that go in.
class LibraryCall {
public:
  LibraryCall(Extraction &Unit, StepBuilder &Steps,
              const clang::FunctionDecl &Callee, clang::SourceLocation Where);

  void setObject(const Place &Given);
  void addByReference(const Place &Given);
  void addByValue(clang::QualType Type, const Sources &Value);
  /// \p Result is a reference type if the call is a glvalue.
  Sources finish(clang::QualType Result);

private:
  struct Argument {
    clang::QualType Type;
    Shape Is;
    Sources Value;
    /// Set if it is passed by reference.
    std::optional<Place> Object;
  };

  Argument byReference(const Place &Given);
  Sources passed(const Argument &Given);
  Sources asCallable(const Argument &Given);
  Sources gather(const Shape &Into);
  Sources elements(const Shape &As);
  Sources argumentFor(clang::QualType Parameter);

  void touchObject();
  bool isPassedOn(const Argument &Given);
  void touchArgument(const Argument &Given, unsigned Index);
  void callBack(const clang::FunctionDecl &Function, bool Virtually);
  Sources callPointers(bool Named);
  void dropShared();
  void dropCallables();
  Sources methodResult(clang::QualType Result);
  Sources functionResult(clang::QualType Result);

  Extraction &Unit;
  StepBuilder &Steps;
  const clang::FunctionDecl &Callee;
  llvm::StringRef Name;
  clang::SourceLocation Where;
  std::optional<Argument> Self;
  llvm::SmallVector<Argument, 3> Arguments;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_LIBRARYCALL_H
