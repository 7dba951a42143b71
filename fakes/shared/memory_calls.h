// The functions for memory that CUDA's driver and HIP have in common. The two
// also give their statuses the same numbers.

#ifndef GPUTWIN_FAKES_SHARED_MEMORY_CALLS_H_
#define GPUTWIN_FAKES_SHARED_MEMORY_CALLS_H_

#include <cstddef>

#include "fakes/shared/memory.h"
#include "src/abi/row.h"

namespace gputwin::fake {

// Each of the two libraries defines these: the calling thread's GPU, and the
// rows that tell of a GPU.
int GetCurrentGpu(int* device);
struct GpuRows {
  const char* total;
  const char* address;
  const char* uuid = nullptr;  // If it tells the parts of a card apart.
};
GpuRows RowsOfGpu();

Memory& ThisMemory();
// `device` must be one of the library's.
Gpu DescribeGpu(int device);

int GetMemoryInfo(size_t* free, size_t* total);

int AllocateOnDevice(void** start, size_t size);
int AllocateManaged(void** start, size_t size);
int AllocateOnHost(void** start, size_t size);
int AllocateRows(void** start, size_t* pitch, size_t width, size_t height);
int FreeOnDevice(void* start);
int FreeOnHost(void* start);
int RegisterOnHost(char* start, size_t size);
int UnregisterOnHost(void* start);
// The host and the GPUs share one range of addresses.
int GetDevicePointer(void** on_device, void* on_host);
int GetAddressRange(void** start, size_t* size, const void* address);

// A side that is said to be on the GPU must lie in one block.
int CopyAnywhere(void* to, const void* from, size_t size);
int CopyToDevice(void* to, const void* from, size_t size);
int CopyToHost(void* to, const void* from, size_t size);
int CopyOnDevice(void* to, const void* from, size_t size);
// The second and fourth arguments name the GPUs, which the addresses also do.
int CopyToPeer(void* to, abi::Word, const void* from, abi::Word, size_t size);

int Fill8(void* start, unsigned value, size_t count);
int Fill16(void* start, unsigned value, size_t count);
int Fill32(void* start, unsigned value, size_t count);
int FillRows(char* start, size_t pitch, unsigned value, size_t width,
             size_t height);

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_SHARED_MEMORY_CALLS_H_
