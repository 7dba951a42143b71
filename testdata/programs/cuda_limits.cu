// Compares each device with the limits that NVIDIA's own header gives its
// compute capability, and prints its target.

#include <cuda/devices>

#include "expect.h"

int main() {
  int count = 0;
  OK(cudaGetDeviceCount(&count));
  for (int i = 0; i < count; ++i) {
    cudaDeviceProp gpu;
    OK(cudaGetDeviceProperties(&gpu, i));
    const cuda::arch_traits_t limits =
        cuda::arch_traits_for(cuda::compute_capability(gpu.major, gpu.minor));
    printf("sm_%d%d\n", gpu.major, gpu.minor);
    EXPECT(gpu.maxThreadsPerBlock == limits.max_threads_per_block);
    EXPECT(gpu.maxThreadsDim[2] == limits.max_block_dim_z);
    EXPECT(gpu.maxGridSize[0] == limits.max_grid_dim_x);
    EXPECT(gpu.totalConstMem == limits.total_constant_memory);
    EXPECT(gpu.regsPerBlock == limits.max_registers_per_block);
    EXPECT(gpu.regsPerMultiprocessor == limits.max_registers_per_multiprocessor);
    EXPECT(gpu.sharedMemPerBlock == limits.max_shared_memory_per_block);
    EXPECT(gpu.sharedMemPerBlockOptin == limits.max_shared_memory_per_block_optin);
    EXPECT(gpu.sharedMemPerMultiprocessor == limits.max_shared_memory_per_multiprocessor);
    EXPECT(gpu.reservedSharedMemPerBlock == limits.reserved_shared_memory_per_block);
    EXPECT(gpu.maxBlocksPerMultiProcessor == limits.max_blocks_per_multiprocessor);
    EXPECT(gpu.maxThreadsPerMultiProcessor == limits.max_threads_per_multiprocessor);
    EXPECT(gpu.clusterLaunch == limits.cluster_supported);
  }
}
