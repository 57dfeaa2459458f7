#include <type_traits>

struct Cuda {};
struct Queue {};
template <typename T> constexpr bool IsDevice = std::is_same_v<T, Cuda>;
template <typename T> constexpr bool IsQueue = std::is_same_v<T, Queue>;

template <typename Device, typename Stream,
          typename = std::enable_if_t<IsDevice<Device> && IsQueue<Stream>>>
struct Allocator {
  int Blocks = 0;
};

template <typename Stream> inline Allocator<Cuda, Stream> &allocator() {
  static Allocator<Cuda, Stream> Instance;
  return Instance;
}

void allocate();
