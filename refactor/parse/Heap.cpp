//===- Heap.cpp - Memory at less cost -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/parse/Heap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Alignment.h"
#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace firstuse {

void prepareHeap() {
#ifdef __GLIBC__
  constexpr size_t Megabyte = 1 << 20, Block = 16 * Megabyte, Blocks = 32;
  mallopt(M_TOP_PAD, 64 * Megabyte);
  mallopt(M_MMAP_THRESHOLD, 2 * Block);
  mallopt(M_TRIM_THRESHOLD, 2047 * Megabyte);
  // The advice covers only what is mapped, so the heap must grow first.
  auto *Start = static_cast<char *>(sbrk(0));
  llvm::SmallVector<void *, Blocks> Reserved;
  while (Reserved.size() < Blocks)
    Reserved.push_back(std::malloc(Block));
  llvm::for_each(llvm::reverse(Reserved), std::free);
  Start += llvm::offsetToAlignedAddr(Start, llvm::Align(2 * Megabyte));
  if (auto *End = static_cast<char *>(sbrk(0)); End > Start)
    madvise(Start, End - Start, MADV_HUGEPAGE);
#endif
}

void trimHeap() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

} // namespace firstuse
