//===- RunList.h - A list that is mostly consecutive ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_RUNLIST_H
#define FIRSTUSE_CHECKS_MODEL_RUNLIST_H

#include "llvm/ADT/iterator.h"
#include <cstdint>
#include <vector>

namespace firstuse {

/// Pointers or indices, stored as runs of consecutive values. Each file lists
/// thousands of a header's functions, in much the order of the file before it.
template <typename T> class RunList {
  struct Run {
    T First;
    std::uint32_t Count;
  };

public:
  class Iterator
      : public llvm::iterator_facade_base<Iterator, std::forward_iterator_tag,
                                          T, std::ptrdiff_t, const T *, T> {
  public:
    explicit Iterator(const Run *Current = nullptr) : Current(Current) {}

    T operator*() const { return Current->First + Offset; }
    Iterator &operator++() {
      if (++Offset == Current->Count) {
        ++Current;
        Offset = 0;
      }
      return *this;
    }
    bool operator==(const Iterator &Other) const {
      return Current == Other.Current && Offset == Other.Offset;
    }

  private:
    const Run *Current;
    std::uint32_t Offset = 0;
  };

  RunList() = default;
  template <typename Range> explicit RunList(const Range &Values) {
    for (T Value : Values) {
      if (Runs.empty() || Runs.back().First + Runs.back().Count != Value)
        Runs.push_back({Value, 0});
      ++Runs.back().Count;
      ++Size;
    }
    Runs.shrink_to_fit();
  }

  Iterator begin() const { return Iterator(Runs.data()); }
  Iterator end() const { return Iterator(Runs.data() + Runs.size()); }
  std::size_t size() const { return Size; }

private:
  std::vector<Run> Runs;
  std::size_t Size = 0;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_RUNLIST_H
