// NVIDIA's CUDA runtime API, versions 12 and 13: cuda_runtime_api.h.

#ifndef GPUTWIN_SRC_ABI_CUDART_H_
#define GPUTWIN_SRC_ABI_CUDART_H_

#include <cstddef>
#include <string_view>

#include "src/abi/status.h"

namespace gputwin::abi::cudart {

// clang-format off
inline constexpr int kInvalidValue = 1;          // cudaErrorInvalidValue
inline constexpr int kInsufficientDriver = 35;   // cudaErrorInsufficientDriver
inline constexpr int kNotSupported = 801;        // cudaErrorNotSupported

inline constexpr size_t kNameSize = 256;         // sizeof(cudaDeviceProp::name)
inline constexpr size_t kUuidAt = 256;           // offsetof(cudaDeviceProp, uuid)
inline constexpr size_t kTotalMemoryAt = 288;    // offsetof(cudaDeviceProp, totalGlobalMem)

// The runtime has the driver's statuses, with the same texts and with their
// names in its own spelling. These are the exceptions.
inline constexpr Status kOwnStatuses[] = {
    {35, "cudaErrorInsufficientDriver", "CUDA driver version is insufficient for CUDA runtime version"},
    {2, "cudaErrorMemoryAllocation"},
    {3, "cudaErrorInitializationError"},
    {4, "cudaErrorCudartUnloading"},
    {46, "cudaErrorDevicesUnavailable"},
    {200, "cudaErrorInvalidKernelImage"},
    {201, "cudaErrorDeviceUninitialized"},
    {205, "cudaErrorMapBufferObjectFailed"},
    {206, "cudaErrorUnmapBufferObjectFailed"},
    {209, "cudaErrorNoKernelImageForDevice"},
    {214, "cudaErrorECCUncorrectable"},
    {216, "cudaErrorDeviceAlreadyInUse"},
    {225, "cudaErrorUnsupportedDevSideSync"},
    {400, "cudaErrorInvalidResourceHandle"},
    {500, "cudaErrorSymbolNotFound"},
    {708, "cudaErrorSetOnActiveProcess"},
    {719, "cudaErrorLaunchFailure"},
};
inline constexpr int kDriverOnlyStatuses[] = {202, 916};
// clang-format on

inline constexpr size_t kAbsent = 0;

struct ByVersion {
  size_t v12;
  size_t v13;

  constexpr size_t in(int major) const { return major == 12 ? v12 : v13; }
};

inline constexpr ByVersion kPropertiesSize{1032, 1008};

// A member of cudaDeviceProp that repeats a device attribute, whose number is
// the same in the driver API. An array repeats three consecutive attributes.
struct Member {
  std::string_view name;
  size_t size;
  ByVersion offset;
  std::string_view attribute_name;  // Without "cudaDevAttr".
  int attribute;
};

// clang-format off
inline constexpr Member kMembers[] = {
    {"sharedMemPerBlock", 8, {296, 296}, "MaxSharedMemoryPerBlock", 8},
    {"regsPerBlock", 4, {304, 304}, "MaxRegistersPerBlock", 12},
    {"warpSize", 4, {308, 308}, "WarpSize", 10},
    {"memPitch", 8, {312, 312}, "MaxPitch", 11},
    {"maxThreadsPerBlock", 4, {320, 320}, "MaxThreadsPerBlock", 1},
    {"maxThreadsDim", 12, {324, 324}, "MaxBlockDimX", 2},
    {"maxGridSize", 12, {336, 336}, "MaxGridDimX", 5},
    {"totalConstMem", 8, {352, 352}, "TotalConstantMemory", 9},
    {"major", 4, {360, 360}, "ComputeCapabilityMajor", 75},
    {"minor", 4, {364, 364}, "ComputeCapabilityMinor", 76},
    {"multiProcessorCount", 4, {388, 384}, "MultiProcessorCount", 16},
    {"integrated", 4, {396, 388}, "Integrated", 18},
    {"canMapHostMemory", 4, {400, 392}, "CanMapHostMemory", 19},
    {"concurrentKernels", 4, {576, 560}, "ConcurrentKernels", 31},
    {"ECCEnabled", 4, {580, 564}, "EccEnabled", 32},
    {"pciBusID", 4, {584, 568}, "PciBusId", 33},
    {"pciDeviceID", 4, {588, 572}, "PciDeviceId", 34},
    {"pciDomainID", 4, {592, 576}, "PciDomainId", 50},
    {"asyncEngineCount", 4, {600, 584}, "AsyncEngineCount", 40},
    {"unifiedAddressing", 4, {604, 588}, "UnifiedAddressing", 41},
    {"memoryBusWidth", 4, {612, 592}, "GlobalMemoryBusWidth", 37},
    {"l2CacheSize", 4, {616, 596}, "L2CacheSize", 38},
    {"maxThreadsPerMultiProcessor", 4, {624, 604}, "MaxThreadsPerMultiProcessor", 39},
    {"sharedMemPerMultiprocessor", 8, {640, 624}, "MaxSharedMemoryPerMultiprocessor", 81},
    {"regsPerMultiprocessor", 4, {648, 632}, "MaxRegistersPerMultiprocessor", 82},
    {"managedMemory", 4, {652, 636}, "ManagedMemory", 83},
    {"cooperativeLaunch", 4, {688, 668}, "CooperativeLaunch", 95},
    {"sharedMemPerBlockOptin", 8, {696, 672}, "MaxSharedMemoryPerBlockOptin", 97},
    {"maxBlocksPerMultiProcessor", 4, {712, 688}, "MaxBlocksPerMultiprocessor", 106},
    {"clockRate", 4, {348, kAbsent}, "ClockRate", 13},
    {"memoryClockRate", 4, {608, kAbsent}, "MemoryClockRate", 36},
    {"computeMode", 4, {404, kAbsent}, "ComputeMode", 20},
};
// clang-format on

}  // namespace gputwin::abi::cudart

#endif  // GPUTWIN_SRC_ABI_CUDART_H_
