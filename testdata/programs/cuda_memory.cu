// Works on the second of two H100 through the runtime, the driver and NVML.

#include <cuda.h>
#include <nvml.h>
#include <string.h>
#include <unistd.h>

#include "expect.h"

constexpr size_t kGib = 1 << 30;

size_t FreeBytes() {
  size_t free = 0, total = 0;
  OK(cudaMemGetInfo(&free, &total));
  return free;
}

void ShareOneState() {
  CUdevice device = -1;
  unsigned flags = 0;
  int active = -1;
  OK(cudaSetDevice(1));
  OK(cuCtxGetDevice(&device));  // The runtime has started the driver.
  EXPECT(device == 1);
  OK(cuDevicePrimaryCtxGetState(0, &flags, &active));
  EXPECT(active == 0);
  CUcontext first = nullptr;
  OK(cuDevicePrimaryCtxRetain(&first, 0));
  OK(cuCtxPushCurrent(first));
  OK(cudaGetDevice(&device));
  EXPECT(device == 0);
  OK(cuCtxPopCurrent(&first));
}

void Allocate() {
  const size_t before = FreeBytes();
  char* block = nullptr;
  CUdeviceptr more = 0;
  OK(cudaMalloc(&block, 70 * kGib));
  OK(cudaMemset(block, 0, 70 * kGib));
  EXPECT(FreeBytes() == before - 70 * kGib);
  EXPECT(cuMemAlloc(&more, 10 * kGib) == CUDA_ERROR_OUT_OF_MEMORY);

  nvmlDevice_t gpu;
  nvmlMemory_v2_t memory = {nvmlMemory_v2};
  nvmlProcessInfo_t process;
  unsigned count = 0;
  OK(nvmlInit());
  OK(nvmlDeviceGetHandleByIndex(1, &gpu));
  OK(nvmlDeviceGetMemoryInfo_v2(gpu, &memory));
  EXPECT(memory.used == 70 * kGib);
  // NVML's figures were recorded in whole MiB.
  EXPECT(llabs(memory.free - FreeBytes()) < 1 << 20);
  EXPECT(nvmlDeviceGetComputeRunningProcesses(gpu, &count, nullptr) ==
         NVML_ERROR_INSUFFICIENT_SIZE);
  OK(nvmlDeviceGetComputeRunningProcesses(gpu, &count, &process));
  EXPECT(process.pid == getpid() && process.usedGpuMemory == 70 * kGib);

  OK(cudaDeviceReset());
  EXPECT(FreeBytes() == before);
  EXPECT(cudaFree(block) == cudaErrorInvalidValue);
}

void Copy() {
  char *block = nullptr, *pinned = nullptr;
  size_t pitch = 0;
  OK(cudaMallocPitch(&block, &pitch, 3, 2));
  OK(cudaMallocHost(&pinned, 7));
  OK(cudaMemcpy2D(block, pitch, "abcdef", 3, 3, 2, cudaMemcpyHostToDevice));
  OK(cudaMemsetAsync(block + pitch + 1, '-', 1));
  OK(cuMemcpyDtoH(pinned, (CUdeviceptr)block, 3));
  OK(cudaMemcpyAsync(pinned + 3, block + pitch, 3, cudaMemcpyDefault));
  EXPECT(strcmp(pinned, "abcd-f") == 0);
  EXPECT(cudaMemcpy(pinned, block, 8, cudaMemcpyDeviceToHost) ==
         cudaErrorInvalidValue);
  EXPECT(cudaMemcpy(&pitch, block, 1, cudaMemcpyHostToDevice) ==
         cudaErrorInvalidValue);

  cudaPointerAttributes kind;
  OK(cudaPointerGetAttributes(&kind, block + 1));
  EXPECT(kind.type == cudaMemoryTypeDevice && kind.device == 1);
  OK(cudaPointerGetAttributes(&kind, pinned));
  EXPECT(kind.type == cudaMemoryTypeHost && kind.hostPointer == pinned);
  OK(cudaPointerGetAttributes(&kind, &pitch));
  EXPECT(kind.type == cudaMemoryTypeUnregistered);
}

void MapVirtualMemory() {
  CUmemAllocationProp where = {CU_MEM_ALLOCATION_TYPE_PINNED};
  where.location = {CU_MEM_LOCATION_TYPE_DEVICE, 1};
  CUmemGenericAllocationHandle handle;
  CUdeviceptr range = 0;
  size_t page = 0;
  const size_t before = FreeBytes();
  OK(cuMemGetAllocationGranularity(&page, &where,
                                   CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  OK(cuMemAddressReserve(&range, 32 * kGib, 0, 0, 0));
  OK(cuMemCreate(&handle, page, &where, 0));
  OK(cuMemMap(range, page, 0, handle, 0));
  OK(cuMemRelease(handle));
  OK(cuMemsetD32(range, 1, page / 4));
  EXPECT(range % page == 0 && FreeBytes() == before - page);
  OK(cuMemUnmap(range, page));
  OK(cuMemAddressFree(range, 32 * kGib));
  EXPECT(FreeBytes() == before);
}

void AskTheRest() {
  int lowest = 1, highest = 1, value = 0;
  size_t limit = 0;
  cudaStream_t stream;
  OK(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
  OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
  OK(cudaStreamGetPriority(stream, &value));
  EXPECT(lowest == 0 && highest < 0 && value == highest);
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 512));
  OK(cuCtxGetLimit(&limit, CU_LIMIT_STACK_SIZE));
  EXPECT(limit == 512);
  cudaMemPool_t pool;
  OK(cudaDeviceGetDefaultMemPool(&pool, 1));
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &limit));
  EXPECT(limit == 0);
  OK(cudaDeviceEnablePeerAccess(0, 0));
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrHostNumaId, 1));
  EXPECT(cudaCreateChannelDesc(1, 2, 3, 4, cudaChannelFormatKindFloat).w == 4);
}

int main() {
  ShareOneState();
  Allocate();
  Copy();
  MapVirtualMemory();
  AskTheRest();
  puts("done");
}
