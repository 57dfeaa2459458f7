//===- Frames.h - From addresses to functions and lines ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TRACE_FRAMES_H
#define FIRSTUSE_REFACTOR_TRACE_FRAMES_H

#include "refactor/index/Diagnostic.h"
#include "refactor/trace/Events.h"
#include <memory>

namespace llvm::symbolize {
class LLVMSymbolizer;
} // namespace llvm::symbolize

namespace firstuse::trace {

struct Frame {
  /// Without its parameters. With no symbol, as in "libpool.so+0x1a2b".
  std::string Function;
  bool HasSymbol = false;
  /// A real path.
  std::string Binary;
  /// The call that it makes, and its own start. Both are the binary if there is
  /// no debug information.
  Position Call, Start;

  /// Whether it is in the loader or in the C library.
  bool isSystem() const;
  /// Whether the compiler wrote it, to construct or destroy variables.
  bool isGenerated() const;
};

class FrameFinder {
public:
  explicit FrameFinder(llvm::StringRef Root);
  ~FrameFinder();

  /// In the same order, with a frame for each inlined call too.
  std::vector<Frame> find(llvm::ArrayRef<Address> Addresses);

private:
  std::string Root;
  std::unique_ptr<llvm::symbolize::LLVMSymbolizer> Symbolizer;
};

} // namespace firstuse::trace

#endif // FIRSTUSE_REFACTOR_TRACE_FRAMES_H
