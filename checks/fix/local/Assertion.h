//===- Assertion.h - A parameter's test as a static_assert ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_LOCAL_ASSERTION_H
#define FIRSTUSE_CHECKS_FIX_LOCAL_ASSERTION_H

#include "checks/extract/SfinaeParameter.h"
#include "checks/fix/local/ParsedText.h"
#include "checks/fix/local/TemplateUses.h"

namespace firstuse {

/// Inserts the tests of \p Parameters at the top of a function or a class.
/// \p Arguments are what it calls each parameter of the template.
std::variant<Edit, Refusal>
assertAtTop(ParsedText &Text, const clang::NamedDecl &Definition,
            llvm::ArrayRef<std::string> Arguments,
            llvm::ArrayRef<SfinaeParameter> Parameters);

/// The text from the first token to the last, on one line.
std::string spell(llvm::ArrayRef<accessor::Token> Tokens);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_FIX_LOCAL_ASSERTION_H
