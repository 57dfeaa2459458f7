//===- Scratch.cpp - A project in a temporary folder ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "test/unit/project/Scratch.h"
#include "refactor/parse/Workers.h"
#include "clang/Frontend/FrontendActions.h"

using namespace llvm;

namespace firstuse {

std::string Scratch::errorsOf(const CompileJob &Job, const Overlay &Edited) {
  std::string Errors;
  runWorkers(
      "testing", {0}, 1,
      [&](FileIndex) -> Expected<std::string> {
        if (Error Failure =
                parse(Job, Edited, std::make_unique<clang::SyntaxOnlyAction>()))
          return Failure;
        return "";
      },
      [&](FileIndex, Expected<std::string> Result) {
        Errors = toString(Result.takeError());
      });
  return Errors;
}

} // namespace firstuse
