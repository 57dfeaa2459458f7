#include "gpu.h"

namespace {
struct Workspace {
  void *Memory = nullptr;
  Workspace() { (void)GPU(Malloc)(&Memory, 1024); }
  ~Workspace() { (void)GPU(Free)(Memory); }
};
} // namespace

void *workspace() {
  static Workspace Shared;
  return Shared.Memory;
}
