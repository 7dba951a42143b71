// Lists the CUDA driver's devices, then tries to work with the last.

#include <cuda.h>
#include <stdio.h>

static void Show(CUresult status) {
  const char* name = "?";
  cuGetErrorName(status, &name);
  printf("%s\n", name);
}

int main(void) {
  int count = 0;
  CUresult status = cuInit(0);
  if (status == CUDA_SUCCESS) status = cuDeviceGetCount(&count);
  if (status != CUDA_SUCCESS) return Show(status), 1;
  CUdevice device = 0;
  size_t bytes = 0;
  for (int i = 0; i < count; ++i) {
    char name[256];
    int major = 0, minor = 0;
    if (cuDeviceGet(&device, i) || cuDeviceGetName(name, sizeof name, device) ||
        cuDeviceTotalMem(&bytes, device) ||
        cuDeviceGetAttribute(
            &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device) ||
        cuDeviceGetAttribute(
            &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device)) {
      return 2;
    }
    printf("%s, %zu GiB, sm_%d%d\n", name, bytes >> 30, major, minor);
  }

  CUcontext context = NULL;
  CUdevice current = -1, by_address = -1;
  CUstream stream = NULL;
  size_t free = 0, total = 0;
  char address[32];
  void* function = NULL;
  if (cuCtxGetDevice(&current) != CUDA_ERROR_INVALID_CONTEXT ||
      cuCtxCreate(&context, NULL, 0, device) || cuCtxGetDevice(&current) ||
      current != device || cuMemGetInfo(&free, &total) || total != bytes ||
      cuStreamCreate(&stream, 0) || !stream ||
      cuDeviceGetPCIBusId(address, sizeof address, device) ||
      cuDeviceGetByPCIBusId(&by_address, address) || by_address != device ||
      cuGetProcAddress("cuDeviceTotalMem", &function, CUDA_VERSION, 0, NULL) ||
      function != (void*)cuDeviceTotalMem) {
    return 3;
  }
  CUdeviceptr memory = 0;
  Show(cuMemAlloc(&memory, 1));
  return cuCtxDestroy(context);
}
