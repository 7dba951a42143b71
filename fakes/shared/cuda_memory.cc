// libcuda's memory: the common functions, pointers' attributes and virtual
// memory.

#include <sys/mman.h>

#include "fakes/shared/cuda_calls.h"
#include "fakes/shared/memory_calls.h"
#include "src/abi/cuda.h"
#include "src/abi/cuda_extras.h"

namespace gputwin::fake {
namespace {

namespace cuda = abi::cuda;
using Kind = Memory::Kind;

// Unlike the runtime, the driver refuses an empty block.
int Allocate(void** start, size_t size) {
  const int status = AllocateOnDevice(start, size);
  return status == abi::kSuccess && size == 0 ? cuda::kInvalidValue : status;
}

// `block` is null for an address that CUDA does not know.
int WriteAttribute(void* out, int attribute, const Memory::Block* block,
                   char* address) {
  const auto give = [&]<typename T>(T value) {
    return Give(abi::kSuccess, static_cast<T*>(out), block ? value : T{});
  };
  const Memory::Block known = block ? *block : Memory::Block{};
  const bool on_host =
      known.kind == Kind::kHost || known.kind == Kind::kRegistered;
  const bool is_managed = known.kind == Kind::kManaged;
  switch (attribute) {
    case cuda::kPointerContext:
      return give(ContextOf(known.device));
    case cuda::kPointerType:
      return give(on_host ? cuda::kHostMemory : cuda::kDeviceMemory);
    case cuda::kPointerOnDevice:
      return give(address);
    case cuda::kPointerOnHost:
      return give(on_host || is_managed ? address : nullptr);
    case cuda::kPointerIsManaged:
      return give(is_managed ? 1 : 0);
    case cuda::kPointerDevice:
      return give(known.device);
    case cuda::kPointerStart:
      return give(known.start);
    case cuda::kPointerSize:
      return give(known.size);
    default:
      return cuda::kNotSupported;
  }
}

int GetPointerAttribute(void* out, int attribute, char* address) {
  if (const int status = Started(); status != abi::kSuccess) return status;
  const auto block = ThisMemory().Find(address);
  return block ? WriteAttribute(out, attribute, &*block, address)
               : cuda::kInvalidValue;
}

int GetPointerAttributes(unsigned count, const int* attributes, void** out,
                         char* address) {
  if (attributes == nullptr || out == nullptr) return cuda::kInvalidValue;
  const auto block = ThisMemory().Find(address);
  int status = Started();
  for (unsigned i = 0; i < count && status == abi::kSuccess; ++i) {
    status = WriteAttribute(out[i], attributes[i], block ? &*block : nullptr,
                            address);
  }
  return status;
}

int Valid(bool is_valid) {
  return is_valid ? abi::kSuccess : cuda::kInvalidValue;
}

bool IsWholePages(size_t size) {
  return size > 0 && size % Memory::kGranularity == 0;
}

int GetGranularity(size_t* size, const cuda::AllocationProperties* properties) {
  return properties == nullptr ? cuda::kInvalidValue
                               : Give(Started(), size, Memory::kGranularity);
}

int CreateAllocation(char** handle, size_t size,
                     const cuda::AllocationProperties* properties) {
  if (handle == nullptr || properties == nullptr || !IsWholePages(size))
    return cuda::kInvalidValue;
  if (properties->location.type != cuda::kOnDevice) return cuda::kNotSupported;
  const int device = properties->location.id;
  if (const int status = CheckDevice(device); status != abi::kSuccess)
    return status;
  *handle = ThisMemory().Allocate(DescribeGpu(device), Kind::kPhysical, size);
  return *handle == nullptr ? cuda::kOutOfMemory : abi::kSuccess;
}

int Reserve(char** start, size_t size, size_t alignment) {
  alignment = std::max(alignment, Memory::kGranularity);
  if (start == nullptr || !IsWholePages(size) || size > SIZE_MAX - alignment)
    return cuda::kInvalidValue;
  void* room = mmap(nullptr, size + alignment, PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) return cuda::kOutOfMemory;
  const size_t before = -reinterpret_cast<Word>(room) % alignment;
  *start = static_cast<char*>(room) + before;
  munmap(room, before);
  munmap(*start + size, alignment - before);
  return abi::kSuccess;
}

int Unreserve(char* start, size_t size) {
  return Valid(!ThisMemory().Find(start) && munmap(start, size) == 0);
}

int Map(char* start, size_t size, size_t offset, char* handle) {
  return Valid(IsWholePages(size) &&
               ThisMemory().Map(start, size, handle, offset));
}

int Unmap(char* start, size_t size) {
  return Valid(ThisMemory().Unmap(start, size));
}

int ReleaseAllocation(char* handle) {
  return Valid(ThisMemory().Free(handle, {Kind::kPhysical}));
}

int SetAccess(char* start, size_t size) {
  return Valid(ThisMemory().Covers(start, size));
}

// Each device has one pool, which holds nothing back.
int GetPool(Word* pool, int device) {
  return Give(CheckDevice(device), pool, ContextOf(device));
}

// A pool may reuse memory in every way, and its sizes are all 0.
int GetPoolAttribute(Word, int attribute, void* value) {
  return attribute < cuda::kPoolThreshold
             ? Give(Started(), static_cast<int*>(value), 1)
             : Give(Started(), static_cast<uint64_t*>(value), 0);
}

}  // namespace

GpuRows RowsOfGpu() {
  return {cuda::kTotalMem.name, cuda::kGetPciBusId.name, cuda::kGetUuidV2.name};
}

// A stream does its work at once, so the last argument of "Async" is ignored.
Interface::Functions MemoryFunctions() {
  return {
      {"cuDeviceGetDefaultMemPool", GetPool},
      {"cuDeviceGetMemPool", GetPool},
      {"cuMemAddressFree", Unreserve},
      {"cuMemAddressReserve", Reserve},
      {"cuMemAlloc_v2", Allocate},
      {"cuMemAllocAsync", AllocateOnDevice},
      {"cuMemAllocFromPoolAsync", AllocateOnDevice},
      {"cuMemAllocHost_v2", AllocateOnHost},
      {"cuMemAllocManaged", AllocateManaged},
      {"cuMemAllocPitch_v2", AllocateRows},
      {"cuMemCreate", CreateAllocation},
      {"cuMemFree_v2", FreeOnDevice},
      {"cuMemFreeAsync", FreeOnDevice},
      {"cuMemFreeHost", FreeOnHost},
      {"cuMemGetAddressRange_v2", GetAddressRange},
      {"cuMemGetAllocationGranularity", GetGranularity},
      {"cuMemGetInfo_v2", GetMemoryInfo},
      {"cuMemHostAlloc", AllocateOnHost},
      {"cuMemHostGetDevicePointer_v2", GetDevicePointer},
      {"cuMemHostRegister_v2", RegisterOnHost},
      {"cuMemHostUnregister", UnregisterOnHost},
      {"cuMemMap", Map},
      {"cuMemPoolGetAttribute", GetPoolAttribute},
      {"cuMemRelease", ReleaseAllocation},
      {"cuMemSetAccess", SetAccess},
      {"cuMemUnmap", Unmap},
      {"cuMemcpy", CopyAnywhere},
      {"cuMemcpyAsync", CopyAnywhere},
      {"cuMemcpyDtoD_v2", CopyOnDevice},
      {"cuMemcpyDtoDAsync_v2", CopyOnDevice},
      {"cuMemcpyDtoH_v2", CopyToHost},
      {"cuMemcpyDtoHAsync_v2", CopyToHost},
      {"cuMemcpyHtoD_v2", CopyToDevice},
      {"cuMemcpyHtoDAsync_v2", CopyToDevice},
      {"cuMemcpyPeer", CopyToPeer},
      {"cuMemcpyPeerAsync", CopyToPeer},
      {"cuMemsetD16_v2", Fill16},
      {"cuMemsetD16Async", Fill16},
      {"cuMemsetD2D8_v2", FillRows},
      {"cuMemsetD2D8Async", FillRows},
      {"cuMemsetD32_v2", Fill32},
      {"cuMemsetD32Async", Fill32},
      {"cuMemsetD8_v2", Fill8},
      {"cuMemsetD8Async", Fill8},
      {"cuPointerGetAttribute", GetPointerAttribute},
      {"cuPointerGetAttributes", GetPointerAttributes},
  };
}

}  // namespace gputwin::fake
