#include "gpu.h"
#include <stdexcept>

static int currentDevice() {
  int Count = 0;
  if (GPU(GetDeviceCount)(&Count) != GPU(Success) || Count == 0)
    throw std::runtime_error("there is no GPU");
  return Count - 1;
}
static const int Device = currentDevice();

int deviceNumber() { return Device; }
int hostSum(int A, int B) { return A + B; }
