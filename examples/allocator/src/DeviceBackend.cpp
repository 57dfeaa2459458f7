//===- DeviceBackend.cpp - The CUDA or HIP back end -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceBackend.h"
#include "Kernels.h"
#include "Runtime.h"
#include <algorithm>
#include <dlfcn.h>
#include <mutex>
#include <vector>

namespace cachealloc {
namespace {

DeviceProperties currentProperties() {
  int Device = 0;
  check(GPU(GetDevice)(&Device), "find the current device");
  DeviceProperties Properties{};
  check(GPU(GetDeviceProperties)(&Properties, Device), "describe the device");
  return Properties;
}

/// Eight warps hide the latency of memory. A warp has 32 or 64 threads.
unsigned chooseBlockSize() {
  DeviceProperties Properties = currentProperties();
  return std::min(8 * Properties.warpSize, Properties.maxThreadsPerBlock);
}

const unsigned ThreadsPerBlock = chooseBlockSize();

/// Creating an event takes a lock in the driver, so events are reused.
class EventPool {
public:
  ~EventPool() {
    for (GPU(Event_t) Handle : Spare)
      (void)GPU(EventDestroy)(Handle);
  }

  GPU(Event_t) take() {
    std::lock_guard Guard(Lock);
    GPU(Event_t) Handle = nullptr;
    if (Spare.empty()) {
      check(GPU(EventCreateWithFlags)(&Handle, GPU(EventDisableTiming)),
            "create an event");
    } else {
      Handle = Spare.back();
      Spare.pop_back();
    }
    return Handle;
  }

  void giveBack(GPU(Event_t) Handle) {
    std::lock_guard Guard(Lock);
    Spare.push_back(Handle);
  }

private:
  std::mutex Lock;
  std::vector<GPU(Event_t)> Spare;
};

EventPool &eventPool() {
  static EventPool Events;
  return Events;
}

/// Frees what the runtime itself has cached for other libraries. Old runtimes
/// have no such pool, so its functions are looked up. Returns whether it did.
bool trimRuntimePool() {
  static void *const Library = dlopen(RuntimeLibrary, RTLD_NOW);
  if (!Library)
    return false;
  auto *GetPool = reinterpret_cast<GPU(Error_t) (*)(void **, int)>(
      dlsym(Library, GPU_NAME(DeviceGetDefaultMemPool)));
  auto *Trim = reinterpret_cast<GPU(Error_t) (*)(void *, std::size_t)>(
      dlsym(Library, GPU_NAME(MemPoolTrimTo)));
  int Device = 0;
  void *Pool = nullptr;
  return GetPool && Trim && GPU(GetDevice)(&Device) == GPU(Success) &&
         GetPool(&Pool, Device) == GPU(Success) &&
         Trim(Pool, 0) == GPU(Success);
}

class DeviceEvent final : public Event {
public:
  DeviceEvent() = default;
  DeviceEvent(const DeviceEvent &) = delete;
  ~DeviceEvent() override { eventPool().giveBack(Handle); }

  void recordOn(GPU(Stream_t) On) {
    check(GPU(EventRecord)(Handle, On), "record an event");
  }

  bool isDone() const override {
    GPU(Error_t) Status = GPU(EventQuery)(Handle);
    if (Status == GPU(ErrorNotReady)) {
      // Or the check after the next launch could take it for its own.
      (void)GPU(GetLastError)();
      return false;
    }
    check(Status, "query an event");
    return true;
  }

  void wait() const override {
    check(GPU(EventSynchronize)(Handle), "wait for an event");
  }

private:
  GPU(Event_t) Handle = eventPool().take();
};

class DeviceStream final : public Stream {
public:
  DeviceStream() {
    check(GPU(StreamCreateWithFlags)(&Handle, GPU(StreamNonBlocking)),
          "create a stream");
  }
  DeviceStream(const DeviceStream &) = delete;
  ~DeviceStream() override {
    (void)GPU(StreamSynchronize)(Handle);
    (void)GPU(StreamDestroy)(Handle);
  }

  std::unique_ptr<Event> record() override {
    auto Mark = std::make_unique<DeviceEvent>();
    Mark->recordOn(Handle);
    return Mark;
  }

  void upload(void *To, const void *From, std::size_t Bytes) override {
    copy(To, From, Bytes, GPU(MemcpyHostToDevice));
  }

  void download(void *To, const void *From, std::size_t Bytes) override {
    copy(To, From, Bytes, GPU(MemcpyDeviceToHost));
  }

  void sumBlocks(const float *Values, std::size_t Count, float *Sums,
                 unsigned Blocks) override {
    launchSumBlocks(Handle, Blocks, ThreadsPerBlock, Values, Count, Sums);
  }

  void multiply(const float *Left, const float *Right, float *Product,
                ProductShape Shape) override {
    launchMultiply(Handle, Left, Right, Product, Shape);
  }

private:
  void copy(void *To, const void *From, std::size_t Bytes,
            GPU(MemcpyKind) Direction) {
    check(GPU(MemcpyAsync)(To, From, Bytes, Direction, Handle), "start a copy");
    check(GPU(StreamSynchronize)(Handle), "finish a copy");
  }

  GPU(Stream_t) Handle = nullptr;
};

class DeviceBackend final : public Backend {
public:
  std::string name() const override { return Name; }

  void *allocate(std::size_t Bytes) override {
    void *Memory = nullptr;
    GPU(Error_t) Status = GPU(Malloc)(&Memory, Bytes);
    if (Status == GPU(ErrorMemoryAllocation)) {
      if (trimRuntimePool())
        Status = GPU(Malloc)(&Memory, Bytes);
      // The allocator recovers, so the error must not linger.
      (void)GPU(GetLastError)();
    }
    if (Status == GPU(ErrorMemoryAllocation))
      return nullptr;
    check(Status, "allocate memory");
    return Memory;
  }

  void release(void *Memory) noexcept override { (void)GPU(Free)(Memory); }

  std::unique_ptr<Stream> createStream() override {
    return std::make_unique<DeviceStream>();
  }

private:
  std::string Name =
      std::string(RuntimeName) + " on " + currentProperties().name;
};

} // namespace

bool hasDevice() {
  int Count = 0;
  return GPU(GetDeviceCount)(&Count) == GPU(Success) && Count > 0;
}

std::unique_ptr<Backend> createDeviceBackend() {
  return std::make_unique<DeviceBackend>();
}

} // namespace cachealloc
