//===- Progress.h - A counter for terminals ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_PROGRESS_H
#define FIRSTUSE_CHECKS_MODEL_PROGRESS_H

#include "llvm/ADT/Twine.h"
#include <chrono>

namespace firstuse {

/// Shows a phase, the work done and the time left, and erases itself at the
/// end. A phase within another takes the line for as long as it lasts.
class Progress {
public:
  /// Nothing is shown unless this is true, as it is not in the plugin.
  static void setVisible(bool Visible);

  /// Clears the line for a message.
  static void erase();

  /// \p Total is zero if the work can't be counted.
  explicit Progress(const llvm::Twine &Phase, std::size_t Total = 0);
  Progress(const Progress &) = delete;
  ~Progress();

  void advance();

private:
  void show();

  Progress *Outer;
  std::string Phase;
  std::size_t Total, Done = 0;
  std::chrono::steady_clock::time_point Start, Shown;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_PROGRESS_H
