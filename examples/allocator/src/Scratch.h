//===- Scratch.h - Working memory for host kernels --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_SRC_SCRATCH_H
#define CACHEALLOC_SRC_SCRATCH_H

#include <mutex>
#include <type_traits>
#include <vector>

namespace cachealloc {

struct HostSpace {
  template <class T> using Buffer = std::vector<T>;
};

template <class Space> inline constexpr bool IsMemorySpace = false;
template <> inline constexpr bool IsMemorySpace<HostSpace> = true;

/// Keeps buffers between launches, as a device keeps its shared memory.
template <class Space, class T,
          class =
              std::enable_if_t<IsMemorySpace<Space> && std::is_trivial_v<T>>>
class ScratchPool {
public:
  using Buffer = typename Space::template Buffer<T>;

  /// Its contents are left over from the last user.
  Buffer take(std::size_t Count) {
    std::lock_guard Guard(Lock);
    if (Spare.empty())
      return Buffer(Count);
    Buffer Taken = std::move(Spare.back());
    Spare.pop_back();
    Taken.resize(Count);
    return Taken;
  }

  void giveBack(Buffer Used) {
    std::lock_guard Guard(Lock);
    Spare.push_back(std::move(Used));
  }

private:
  std::mutex Lock;
  std::vector<Buffer> Spare;
};

template <class T> ScratchPool<HostSpace, T> &hostScratch() {
  static ScratchPool<HostSpace, T> Pool;
  return Pool;
}

} // namespace cachealloc

#endif // CACHEALLOC_SRC_SCRATCH_H
