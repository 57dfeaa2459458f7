// Clang's stdatomic.h defers to the next one, and GCC's uses builtins that
// Clang rejects. So this goes back to Clang's, as if there were no other.
#include <stddef.h>
#include <stdint.h>
#pragma push_macro("__STDC_HOSTED__")
#undef __STDC_HOSTED__
#define __STDC_HOSTED__ 0
#undef __CLANG_STDATOMIC_H
#include <stdatomic.h>
#pragma pop_macro("__STDC_HOSTED__")
