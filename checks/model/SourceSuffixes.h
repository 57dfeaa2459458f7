//===- SourceSuffixes.h - The names of source files -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_SOURCESUFFIXES_H
#define FIRSTUSE_CHECKS_MODEL_SOURCESUFFIXES_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace firstuse {

/// Whether the name is that of a C, C++, CUDA or HIP source, and not a header.
inline bool hasSourceSuffix(llvm::StringRef Path) {
  return llvm::is_contained<llvm::StringRef>(
      {".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".cppm", ".ixx", ".cu",
       ".hip"},
      llvm::sys::path::extension(Path).lower());
}

/// Whether the name is that of a C, C++, CUDA or HIP header.
inline bool isHeaderName(llvm::StringRef Path) {
  return llvm::is_contained<llvm::StringRef>(
      {".h", ".hh", ".hp", ".hpp", ".hxx", ".h++", ".cuh", ".inc", ".inl",
       ".ipp", ".tcc", ".tpp", ".txx", ".icc", ".def", ""},
      llvm::sys::path::extension(Path).lower());
}

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_SOURCESUFFIXES_H
