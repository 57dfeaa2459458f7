// What the tests need of a device runtime, without a toolkit.
#pragma once
#pragma GCC system_header
extern "C" {
enum cudaError_t { cudaSuccess, cudaErrorUnknown };
cudaError_t cudaGetDeviceCount(int *);
cudaError_t cudaSetDevice(int);
cudaError_t cudaMalloc(void **, unsigned long);
cudaError_t cudaFree(void *);
const char *cudaGetErrorString(cudaError_t);
int cublasCreate_v2(void **);
int cublasDestroy_v2(void *);
int ncclCommDestroy(void *);
}
struct dim3 {
  dim3(unsigned X) : x(X) {}
  unsigned x;
};
