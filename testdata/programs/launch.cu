// Lists the devices, then tries to launch a kernel.

#include "cudart_devices.c"

__global__ void Fill(int* out) { *out = 1; }

int main() {
  if (const int status = ListDevices()) return status;
  int* memory = nullptr;
  printf("%s\n", cudaGetErrorName(cudaMalloc(&memory, sizeof *memory)));
  cudaGetLastError();
  Fill<<<1, 1>>>(memory);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
