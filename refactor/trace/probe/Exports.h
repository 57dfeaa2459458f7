//===- Exports.h - Redirecting a library's functions ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The loader finds a library's symbols through its dynamic section. Before the
// library is relocated, that can be pointed at a changed copy of the table. The
// change then holds for every way to bind: the PLT, -fno-plt, and dlsym.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_TRACE_PROBE_EXPORTS_H
#define FIRSTUSE_REFACTOR_TRACE_PROBE_EXPORTS_H

#include <cstddef>
#include <link.h>

namespace firstuse::trace {

/// The symbols of a library that is mapped, and not yet relocated.
class Exports {
public:
  explicit Exports(const link_map &Library);

  /// The SONAME, or "".
  const char *loaderName() const { return LoaderName; }
  /// Makes redirect() possible. Returns false if it cannot be.
  bool detach();

  std::size_t size() const { return Count; }
  /// Null unless the library defines a function at this index.
  const char *functionName(std::size_t Index) const;
  void *address(std::size_t Index) const;
  void redirect(std::size_t Index, const void *To);

private:
  const link_map &Library;
  ElfW(Dyn) *TableEntry = nullptr;
  ElfW(Sym) *Symbols = nullptr;
  std::size_t Count = 0;
  const char *Strings = nullptr, *LoaderName = "";
};

} // namespace firstuse::trace

#endif // FIRSTUSE_REFACTOR_TRACE_PROBE_EXPORTS_H
