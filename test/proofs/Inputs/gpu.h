// One spelling for CUDA and HIP, as portable libraries have.
#ifdef USE_CUDA
#include <cuda_runtime_api.h>
#define GPU(Name) cuda##Name
#else
#include <hip/hip_runtime_api.h>
#define GPU(Name) hip##Name
#endif
