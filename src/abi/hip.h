// AMD's HIP runtime: hip/hip_runtime_api.h.

#ifndef GPUTWIN_SRC_ABI_HIP_H_
#define GPUTWIN_SRC_ABI_HIP_H_

#include <cstddef>
#include <string_view>

#include "src/abi/abi.h"

namespace gputwin::abi::hip {

inline constexpr std::string_view kFiles[] = {
    "libamdhip64.so.8", "libamdhip64.so.7", "libamdhip64.so.6",
    "libamdhip64.so.5", "libamdhip64.so.4", "libamdhip64.so",
    "amdhip64_7.dll",   "amdhip64_6.dll",   "amdhip64.dll"};
inline constexpr LibraryNames kLibrary{"hip", kFiles, true};

inline constexpr int kInvalidValue = 1;         // hipErrorInvalidValue
inline constexpr int kInsufficientDriver = 35;  // hipErrorInsufficientDriver
inline constexpr int kNoDevice = 100;           // hipErrorNoDevice
inline constexpr int kInvalidDevice = 101;      // hipErrorInvalidDevice
inline constexpr int kNotSupported = 801;       // hipErrorNotSupported
inline constexpr int kUnknown = 999;            // hipErrorUnknown

inline constexpr size_t kUuidSize = 16;  // sizeof(hipUUID)

// HIP 6 rearranged hipDeviceProp_t and gave it a new entry point.
enum class Layout { kR0000, kR0600 };
inline constexpr size_t kR0000Size = 792;   // sizeof(hipDeviceProp_tR0000)
inline constexpr size_t kR0600Size = 1472;  // sizeof(hipDeviceProp_tR0600)

// A member of hipDeviceProp_t, with its offset in each layout.
struct Field {
  std::string_view name;
  size_t size;
  size_t r0000;
  size_t r0600;

  constexpr size_t offset(Layout layout) const {
    return layout == Layout::kR0000 ? r0000 : r0600;
  }
};

inline constexpr Field kName{"name", 256, 0, 0};
inline constexpr Field kTotalGlobalMem{"totalGlobalMem", 8, 256, 288};
inline constexpr Field kSharedMemPerBlock{"sharedMemPerBlock", 8, 264, 296};
inline constexpr Field kWarpSize{"warpSize", 4, 276, 308};
inline constexpr Field kMaxThreadsPerBlock{"maxThreadsPerBlock", 4, 280, 320};
inline constexpr Field kMaxThreadsDim{"maxThreadsDim", 12, 284, 324};
inline constexpr Field kMaxGridSize{"maxGridSize", 12, 296, 336};
inline constexpr Field kClockRate{"clockRate", 4, 308, 348};
inline constexpr Field kMemoryClockRate{"memoryClockRate", 4, 312, 608};
inline constexpr Field kMemoryBusWidth{"memoryBusWidth", 4, 316, 612};
inline constexpr Field kMajor{"major", 4, 328, 360};
inline constexpr Field kMinor{"minor", 4, 332, 364};
inline constexpr Field kMultiProcessorCount{"multiProcessorCount", 4, 336, 388};
inline constexpr Field kL2CacheSize{"l2CacheSize", 4, 340, 616};
inline constexpr Field kPciDomainId{"pciDomainID", 4, 364, 592};
inline constexpr Field kPciBusId{"pciBusID", 4, 368, 584};
inline constexpr Field kPciDeviceId{"pciDeviceID", 4, 372, 588};
inline constexpr Field kGcnArchName{"gcnArchName", 256, 396, 1160};
inline constexpr Field kIntegrated{"integrated", 4, 652, 396};
// Only in R0600.
inline constexpr size_t kUuidAt = 256;  // offsetof(hipDeviceProp_tR0600, uuid)

// A device attribute that repeats a member.
struct Attribute {
  std::string_view name;
  int id;
  Field field;
};

inline constexpr Attribute kAttributes[] = {
    {"hipDeviceAttributeClockRate", 5, kClockRate},
    {"hipDeviceAttributeIntegrated", 16, kIntegrated},
    {"hipDeviceAttributeL2CacheSize", 19, kL2CacheSize},
    {"hipDeviceAttributeComputeCapabilityMajor", 23, kMajor},
    {"hipDeviceAttributeMaxThreadsPerBlock", 56, kMaxThreadsPerBlock},
    {"hipDeviceAttributeMemoryBusWidth", 59, kMemoryBusWidth},
    {"hipDeviceAttributeMemoryClockRate", 60, kMemoryClockRate},
    {"hipDeviceAttributeComputeCapabilityMinor", 61, kMinor},
    {"hipDeviceAttributeMultiprocessorCount", 63, kMultiProcessorCount},
    {"hipDeviceAttributePciBusId", 67, kPciBusId},
    {"hipDeviceAttributePciDeviceId", 68, kPciDeviceId},
    {"hipDeviceAttributePciDomainID", 69, kPciDomainId},
    {"hipDeviceAttributeMaxSharedMemoryPerBlock", 74, kSharedMemPerBlock},
    {"hipDeviceAttributeWarpSize", 87, kWarpSize},
};

using GetProperties = Entry<int(void*, int)>;
inline constexpr GetProperties kPropertiesR0600{"hipGetDevicePropertiesR0600"};
inline constexpr GetProperties kPropertiesR0000{"hipGetDevicePropertiesR0000"};
// Fills the R0000 layout, in HIP 5 and 6 alike.
inline constexpr GetProperties kProperties{"hipGetDeviceProperties"};

inline constexpr Entry<int(unsigned)> kInit{"hipInit"};
inline constexpr Entry<int(int*)> kGetDeviceCount{"hipGetDeviceCount"};
inline constexpr Entry<int(int*)> kRuntimeGetVersion{"hipRuntimeGetVersion"};
inline constexpr Entry<int(int*)> kDriverGetVersion{"hipDriverGetVersion"};
inline constexpr Entry<int(int*, int)> kDeviceGet{"hipDeviceGet"};
inline constexpr Entry<int(int*, int, int)> kGetAttribute{
    "hipDeviceGetAttribute"};
inline constexpr Entry<int(char*, int, int)> kGetName{"hipDeviceGetName"};
inline constexpr Entry<int(char*, int, int)> kGetPciBusId{
    "hipDeviceGetPCIBusId"};
inline constexpr Entry<int(void*, int)> kGetUuid{"hipDeviceGetUuid"};
inline constexpr Entry<int(size_t*, int)> kTotalMem{"hipDeviceTotalMem"};
inline constexpr Entry<const char*(int)> kGetErrorString{"hipGetErrorString"};
inline constexpr Entry<const char*(int)> kGetErrorName{"hipGetErrorName"};

}  // namespace gputwin::abi::hip

#endif  // GPUTWIN_SRC_ABI_HIP_H_
