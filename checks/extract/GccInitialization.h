//===- GccInitialization.h - Constants that g++ fills at load ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The standard makes both of these constants, and so does Clang:
//
//   std::string_view Colours[] = {"red", "green"};
//   std::string_view Title{"palette"};
//
// For such forms g++ only tries to fold the constructor calls, as it would in
// ordinary code. It gives up at std::is_constant_evaluated(), which
// char_traits::length calls, and runs the constructors at load instead.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_EXTRACT_GCCINITIALIZATION_H
#define FIRSTUSE_CHECKS_EXTRACT_GCCINITIALIZATION_H

namespace clang {
class VarDecl;
} // namespace clang

namespace firstuse {

/// Whether the build's compiler is a g++ that initializes \p Variable at run
/// time, given that Clang makes it a constant. In doubt, the answer is no.
bool isDynamicUnderGcc(const clang::VarDecl &Variable);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_EXTRACT_GCCINITIALIZATION_H
