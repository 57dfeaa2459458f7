#include "allocator.h"
int main() {
  allocate();
  return allocator<Queue>().Blocks != 1;
}
