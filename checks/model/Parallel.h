//===- Parallel.h - A loop on several threads -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_PARALLEL_H
#define FIRSTUSE_CHECKS_MODEL_PARALLEL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/ThreadPool.h"

namespace firstuse {

/// Unlike with llvm::parallelFor, no thread outlives the call, so the process
/// may fork afterwards. Threads are numbered from zero.
inline void forEachOnThreads(
    unsigned Count, unsigned Threads,
    llvm::function_ref<void(unsigned Index, unsigned Thread)> Work) {
  std::atomic<unsigned> Next = 0;
  auto Serve = [&](unsigned Thread) {
    for (unsigned Index; (Index = Next++) < Count;)
      Work(Index, Thread);
  };
  llvm::DefaultThreadPool Others(llvm::hardware_concurrency(Threads));
  for (unsigned Number = 1; Number < std::min(Threads, Count); ++Number)
    Others.async(Serve, Number);
  Serve(0);
  Others.wait();
}

inline void forEachInParallel(unsigned Count, unsigned Threads,
                              llvm::function_ref<void(unsigned)> Work) {
  forEachOnThreads(Count, Threads,
                   [&](unsigned Index, unsigned) { Work(Index); });
}

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_PARALLEL_H
