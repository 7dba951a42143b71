// Parts of nvml.h that only the simulation uses.

#ifndef GPUTWIN_SRC_ABI_NVML_EXTRAS_H_
#define GPUTWIN_SRC_ABI_NVML_EXTRAS_H_

#include <cstdint>

#include "src/abi/nvml.h"

namespace gputwin::abi::nvml {

struct ProcessInfo {  // nvmlProcessInfo_t
  unsigned pid;
  uint64_t usedGpuMemory;
  unsigned gpuInstanceId;
  unsigned computeInstanceId;
};

struct ProcessInfoV1 {  // nvmlProcessInfo_v1_t
  unsigned pid;
  uint64_t usedGpuMemory;
};

struct SensorReading {  // nvmlTemperature_t
  unsigned version;
  unsigned sensorType;
  unsigned temperature;
};

struct Placement {  // nvmlGpuInstancePlacement_t
  unsigned start;
  unsigned size;
};

struct GpuInstanceInfo {  // nvmlGpuInstanceInfo_t
  Device device;
  unsigned id;
  unsigned profileId;
  Placement placement;
};

struct ComputeInstanceInfo {  // nvmlComputeInstanceInfo_t
  Device device;
  Device gpuInstance;
  unsigned id;
  unsigned profileId;
  Placement placement;
};

struct ProfileInfo {  // nvmlGpuInstanceProfileInfo_t
  unsigned id;
  unsigned isP2pSupported;
  unsigned sliceCount;
  unsigned instanceCount;
  unsigned multiprocessorCount;
  unsigned copyEngineCount;
  unsigned decoderCount;
  unsigned encoderCount;
  unsigned jpegCount;
  unsigned ofaCount;
  uint64_t memorySizeMB;
};

struct ComputeProfileInfo {  // nvmlComputeInstanceProfileInfo_t
  unsigned id;
  unsigned sliceCount;
  unsigned instanceCount;
  unsigned multiprocessorCount;
  unsigned sharedCopyEngineCount;
  unsigned sharedDecoderCount;
  unsigned sharedEncoderCount;
  unsigned sharedJpegCount;
  unsigned sharedOfaCount;
};

// clang-format off
// A compute instance's profiles have the same numbers, but for the last.
inline constexpr unsigned kOneSlice = 0;           // NVML_GPU_INSTANCE_PROFILE_1_SLICE
inline constexpr unsigned kTwoSlices = 1;          // NVML_GPU_INSTANCE_PROFILE_2_SLICE
inline constexpr unsigned kThreeSlices = 2;        // NVML_GPU_INSTANCE_PROFILE_3_SLICE
inline constexpr unsigned kFourSlices = 3;         // NVML_GPU_INSTANCE_PROFILE_4_SLICE
inline constexpr unsigned kSevenSlices = 4;        // NVML_GPU_INSTANCE_PROFILE_7_SLICE
inline constexpr unsigned kOneLargeSlice = 9;      // NVML_GPU_INSTANCE_PROFILE_1_SLICE_REV2

inline constexpr int kWaitTimedOut = 10;           // NVML_ERROR_TIMEOUT
inline constexpr int kCurrentClock = 0;            // NVML_CLOCK_ID_CURRENT
inline constexpr int kTargetClock = 1;             // NVML_CLOCK_ID_APP_CLOCK_TARGET
inline constexpr int kDefaultClock = 2;            // NVML_CLOCK_ID_APP_CLOCK_DEFAULT
inline constexpr int kBoostClock = 3;              // NVML_CLOCK_ID_CUSTOMER_BOOST_MAX
inline constexpr uint64_t kXidEvent = 8;           // nvmlEventTypeXidCriticalError
inline constexpr uint64_t kSingleBitEccEvent = 1;  // nvmlEventTypeSingleBitEccError
inline constexpr uint64_t kDoubleBitEccEvent = 2;  // nvmlEventTypeDoubleBitEccError
inline constexpr size_t kLongestText = 96;         // NVML_DEVICE_UUID_V2_BUFFER_SIZE

inline constexpr Entry<int(Device, unsigned*, ProcessInfo*)> kGetComputeProcesses{"nvmlDeviceGetComputeRunningProcesses_v3"};
inline constexpr Entry<int(unsigned, char*, unsigned)> kGetProcessName{"nvmlSystemGetProcessName"};
inline constexpr Entry<int(char*, unsigned)> kSystemGetNvmlVersion{"nvmlSystemGetNVMLVersion"};
// clang-format on

}  // namespace gputwin::abi::nvml

#endif  // GPUTWIN_SRC_ABI_NVML_EXTRAS_H_
