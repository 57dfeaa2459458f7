//===- HostBackend.cpp - A device made of host threads --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "cachealloc/HostBackend.h"
#include "HostKernels.h"
#include "SizeClasses.h"
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <future>
#include <mutex>
#include <queue>
#include <set>
#include <thread>

namespace cachealloc {
namespace {

/// Runs tasks in order on a thread of its own, and finishes them before it
/// dies.
class Worker {
public:
  ~Worker() {
    {
      std::lock_guard Guard(Lock);
      IsClosed = true;
    }
    Changed.notify_one();
    Thread.join();
  }

  std::future<void> enqueue(std::function<void()> Task) {
    std::lock_guard Guard(Lock);
    Tasks.emplace(std::move(Task));
    Changed.notify_one();
    return Tasks.back().get_future();
  }

private:
  void run() {
    std::unique_lock Guard(Lock);
    while (true) {
      Changed.wait(Guard, [this] { return IsClosed || !Tasks.empty(); });
      if (Tasks.empty())
        return;
      std::packaged_task<void()> Task = std::move(Tasks.front());
      Tasks.pop();
      Guard.unlock();
      Task();
      Guard.lock();
    }
  }

  std::mutex Lock;
  std::condition_variable Changed;
  std::queue<std::packaged_task<void()>> Tasks;
  bool IsClosed = false;
  /// Last, since it starts at once and uses the others.
  std::thread Thread{[this] { run(); }};
};

class HostEvent final : public Event {
public:
  explicit HostEvent(std::future<void> Reached) : Reached(std::move(Reached)) {}

  bool isDone() const override {
    return Reached.wait_for(std::chrono::seconds(0)) ==
           std::future_status::ready;
  }
  void wait() const override { Reached.wait(); }

private:
  std::future<void> Reached;
};

/// The workers of one back end's streams.
struct WorkerSet {
  std::mutex Lock;
  std::set<Worker *> Members;
};

class HostStream final : public Stream {
public:
  explicit HostStream(WorkerSet &Workers) : Workers(Workers) {
    std::lock_guard Guard(Workers.Lock);
    Workers.Members.insert(&Queue);
  }

  ~HostStream() override {
    // Stay in the set while there is work that release() must wait for.
    synchronize();
    std::lock_guard Guard(Workers.Lock);
    Workers.Members.erase(&Queue);
  }

  void enqueue(std::function<void()> Task) { Queue.enqueue(std::move(Task)); }

  std::unique_ptr<Event> record() override {
    return std::make_unique<HostEvent>(Queue.enqueue([] {}));
  }

  void upload(void *To, const void *From, std::size_t Bytes) override {
    Queue.enqueue([=] { std::memcpy(To, From, Bytes); }).wait();
  }

  void download(void *To, const void *From, std::size_t Bytes) override {
    upload(To, From, Bytes);
  }

  void sumBlocks(const float *Values, std::size_t Count, float *Sums,
                 unsigned Blocks) override {
    enqueue([=] { sumBlocksOnHost(Values, Count, Sums, Blocks); });
  }

  void multiply(const float *Left, const float *Right, float *Product,
                ProductShape Shape) override {
    enqueue([=] { multiplyOnHost(Left, Right, Product, Shape); });
  }

private:
  WorkerSet &Workers;
  Worker Queue;
};

class ThreadBackend final : public HostBackend {
public:
  std::string name() const override { return "host"; }

  void *allocate(std::size_t Bytes) override {
    return std::aligned_alloc(Alignment, roundUp(Bytes, Alignment));
  }

  void release(void *Memory) noexcept override {
    std::lock_guard Guard(Workers.Lock);
    for (Worker *Each : Workers.Members)
      Each->enqueue([] {}).wait();
    std::free(Memory);
  }

  std::unique_ptr<Stream> createStream() override {
    return std::make_unique<HostStream>(Workers);
  }

  void enqueue(Stream &On, std::function<void()> Task) override {
    dynamic_cast<HostStream &>(On).enqueue(std::move(Task));
  }

private:
  WorkerSet Workers;
};

} // namespace

std::unique_ptr<HostBackend> createHostBackend() {
  return std::make_unique<ThreadBackend>();
}

} // namespace cachealloc
