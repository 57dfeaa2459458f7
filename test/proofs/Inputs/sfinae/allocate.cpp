#include "allocator.h"
void allocate() { ++allocator<Queue>().Blocks; }
