//===- Components.h - A graph, bottom-up ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_ANALYSIS_COMPONENTS_H
#define FIRSTUSE_CHECKS_ANALYSIS_COMPONENTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace firstuse {

using VertexVisitor = llvm::function_ref<void(std::uint32_t)>;

/// Visits the strongly connected components that \p Start leads to, each after
/// all that it leads to. \p Successors should leave out the vertices that need
/// no visit. The flag says whether the component has a cycle.
void forEachComponent(
    std::uint32_t Start,
    llvm::function_ref<void(std::uint32_t, VertexVisitor)> Successors,
    llvm::function_ref<void(llvm::ArrayRef<std::uint32_t>, bool)> Visit);

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_ANALYSIS_COMPONENTS_H
