// Stands in for a device runtime. Like the real ones, it calls itself as it
// loads and at exit.
#include <cstdlib>

extern "C" {
int hipFree(void *) { return 0; }
int hipGetDeviceCount(int *Count) { return *Count = 0; }
const char *hipGetErrorString(int) { return "no device"; }
double hipSum(int A, int B, int C, int D, int E, int F, int G, double X,
              double Y) {
  return A + 2 * B + 3 * C + 4 * D + 5 * E + 6 * F + 7 * G + X * Y;
}
}

static const int AtLoad = hipFree(nullptr) + std::atexit([] { hipFree(nullptr); });
