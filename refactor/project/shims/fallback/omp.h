// Reached if Clang has no omp.h. GCC's gives the malloc attribute an argument.
#pragma push_macro("__malloc__")
#define __malloc__(...)
#include_next <omp.h>
#pragma pop_macro("__malloc__")
