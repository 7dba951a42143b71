// Lists HIP's devices, then tries to work with the last.

#include <hip/hip_runtime_api.h>
#include <stdio.h>

#define SHOW(call) printf("%s\n", hipGetErrorName(call))

int main(void) {
  int count = 0;
  const hipError_t status = hipGetDeviceCount(&count);
  if (status != hipSuccess) return SHOW(status), 1;
  for (int i = 0; i < count; ++i) {
    // Leaves room for a runtime that writes a larger struct than the header's.
    static hipDeviceProp_t gpu[4];
    if (hipGetDeviceProperties(gpu, i) != hipSuccess) return 2;
    printf("%s, %zu GiB, '%s'\n", gpu->name, gpu->totalGlobalMem >> 30,
           gpu->gcnArchName);
  }

  int device = -1;
  hipStream_t stream = NULL;
  hipEvent_t event = NULL;
  if (hipSetDevice(count) != hipErrorInvalidDevice || hipSetDevice(count - 1) ||
      hipGetDevice(&device) || device != count - 1 ||
      hipStreamCreate(&stream) || hipEventCreate(&event) || !stream || !event ||
      hipEventRecord(event, stream) || hipStreamSynchronize(stream)) {
    return 3;
  }
  void* memory = NULL;
  SHOW(hipMalloc(&memory, (size_t)1 << 40));
  SHOW(hipGetLastError());
  SHOW(hipGetLastError());
  return 0;
}
