//===- Progress.h - A counter for terminals ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TOOL_PROGRESS_H
#define FIRSTUSE_REFACTOR_TOOL_PROGRESS_H

#include <chrono>
#include <cstddef>

namespace firstuse {

/// Shows the files done and the time left, if standard error is a terminal, and
/// erases itself at the end.
class Progress {
public:
  explicit Progress(std::size_t Total);
  Progress(const Progress &) = delete;
  ~Progress();

  void advance();

private:
  void show() const;

  std::size_t Total, Done = 0;
  bool Visible;
  std::chrono::steady_clock::time_point Start;
};

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_TOOL_PROGRESS_H
