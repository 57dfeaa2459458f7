//===- Heap.h - Memory at less cost -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_HEAP_H
#define FIRSTUSE_REFACTOR_PARSE_HEAP_H

namespace firstuse {

/// Keeps freed memory, and asks for huge pages for what is allocated next. Page
/// faults are otherwise a fifth of a parse. These do nothing outside glibc.
void prepareHeap();
/// Gives the freed memory back to the system.
void trimHeap();

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_HEAP_H
