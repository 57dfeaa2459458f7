//===- Profile.h - The sizes that a run asks for ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_SRC_PROFILE_H
#define CACHEALLOC_SRC_PROFILE_H

#include <cstddef>

namespace cachealloc {

/// If CACHEALLOC_PROFILE is set, counts a request, for a table at exit.
void profileRequest(std::size_t ClassSize);

} // namespace cachealloc

#endif // CACHEALLOC_SRC_PROFILE_H
