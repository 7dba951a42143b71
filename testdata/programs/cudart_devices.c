// Lists the CUDA runtime's devices.

#include <cuda_runtime_api.h>
#include <stdio.h>

int ListDevices(void) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) return printf("%s\n", cudaGetErrorName(status)), 1;
  for (int i = 0; i < count; ++i) {
    struct cudaDeviceProp gpu;
    if (cudaGetDeviceProperties(&gpu, i) != cudaSuccess) return 2;
    printf("%s, %zu GiB, sm_%d%d, %d units, grid %d\n", gpu.name,
           gpu.totalGlobalMem >> 30, gpu.major, gpu.minor,
           gpu.multiProcessorCount, gpu.maxGridSize[2]);
  }
  return 0;
}

#ifndef __CUDACC__
int main(void) { return ListDevices(); }
#endif
