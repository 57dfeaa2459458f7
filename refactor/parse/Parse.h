//===- Parse.h - Run Clang on one compile command ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_PARSE_H
#define FIRSTUSE_REFACTOR_PARSE_PARSE_H

#include "refactor/project/Project.h"
#include "llvm/Support/Error.h"
#include <map>
#include <memory>
#include <string>

namespace clang {
class FrontendAction;
} // namespace clang

namespace firstuse {

struct Input;

/// Contents that stand in for the files at these real paths, however the
/// sources spell them.
using Overlay = std::map<std::string, std::string>;

/// The failure of a job that includes a header which does not exist.
class MissingHeaderError
    : public llvm::ErrorInfo<MissingHeaderError, llvm::StringError> {
public:
  using ErrorInfo::ErrorInfo;
  static inline char ID;
};

/// Runs \p Action on the job, in the job's folder. The error holds Clang's
/// first messages if the file does not parse. Meant for a worker: it changes
/// the current folder and does not free the AST, and the process dies if the
/// job's time runs out. \p Inputs receives what the result depends on.
llvm::Error parse(const CompileJob &Job, const Overlay &Edited,
                  std::unique_ptr<clang::FrontendAction> Action,
                  std::vector<Input> *Inputs = nullptr);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_PARSE_H
