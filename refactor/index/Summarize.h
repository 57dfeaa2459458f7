//===- Summarize.h - From jobs to summaries ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_INDEX_SUMMARIZE_H
#define FIRSTUSE_REFACTOR_INDEX_SUMMARIZE_H

#include "checks/model/Pool.h"
#include "refactor/parse/Parse.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace firstuse {

class Configuration;

/// A file that could not be analysed.
struct ParseFailure {
  FileIndex File;
  std::string Message;
};

/// What is known of a project's jobs.
struct Summaries {
  explicit Summaries(const Project &Build) : ByJob(Build.Jobs.size()) {}

  /// The jobs that have neither a summary nor a failure.
  std::vector<FileIndex> missing() const;

  std::shared_ptr<Pool> Definitions = std::make_shared<Pool>();
  /// Null for a job that has not been parsed, or did not parse.
  std::vector<std::shared_ptr<const Summary>> ByJob;
  /// Sorted by job.
  std::vector<ParseFailure> Failures;
};

/// Each job with a guess at the cost of parsing it.
std::vector<std::pair<FileIndex, std::uint64_t>>
dearestFirst(const Project &Build, llvm::ArrayRef<FileIndex> Jobs);

enum class ParseMode : std::uint8_t { Exact, Fast };

/// Parses \p Jobs in workers, and adds the results to \p Known. \p Done is
/// called after each, with what its parse depended on. Edits are always parsed
/// exactly.
void summarize(
    const Project &Build, Configuration &Config, llvm::ArrayRef<FileIndex> Jobs,
    unsigned Parallel, const Overlay &Edited, Summaries &Known,
    llvm::function_ref<void(FileIndex, llvm::ArrayRef<Input>)> Done = {},
    ParseMode Mode = ParseMode::Exact);

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_INDEX_SUMMARIZE_H
