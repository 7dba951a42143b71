// NVIDIA's CUDA driver API: cuda.h.

#ifndef GPUTWIN_SRC_ABI_CUDA_H_
#define GPUTWIN_SRC_ABI_CUDA_H_

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "src/abi/library.h"
#include "src/abi/parts.h"
#include "src/abi/statuses/cuda.h"

namespace gputwin::abi::cuda {

inline constexpr std::string_view kFiles[] = {"libcuda.so.1", "libcuda.so",
                                              "nvcuda.dll"};

// clang-format off
inline constexpr int kInvalidValue = 1;         // CUDA_ERROR_INVALID_VALUE
inline constexpr int kNotInitialized = 3;       // CUDA_ERROR_NOT_INITIALIZED
inline constexpr int kStubLibrary = 34;         // CUDA_ERROR_STUB_LIBRARY
inline constexpr int kNoDevice = 100;           // CUDA_ERROR_NO_DEVICE
inline constexpr int kInvalidDevice = 101;      // CUDA_ERROR_INVALID_DEVICE
inline constexpr int kNotSupported = 801;       // CUDA_ERROR_NOT_SUPPORTED
inline constexpr int kSystemNotReady = 802;     // CUDA_ERROR_SYSTEM_NOT_READY
inline constexpr int kDriverMismatch = 803;     // CUDA_ERROR_SYSTEM_DRIVER_MISMATCH
inline constexpr int kCompatNotSupported = 804; // CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE
inline constexpr int kUnknown = 999;            // CUDA_ERROR_UNKNOWN

inline constexpr int kCapabilityMajor = 75;     // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
inline constexpr int kCapabilityMinor = 76;     // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
inline constexpr size_t kUuidSize = 16;         // sizeof(CUuuid)

inline constexpr Attribute kAttributes[] = {
    {"COMPUTE_CAPABILITY_MAJOR", kCapabilityMajor, {.fact = fact::kCapabilityMajor, .form = Form::kSigned}, Need::kTarget},
    {"COMPUTE_CAPABILITY_MINOR", kCapabilityMinor, {.fact = fact::kCapabilityMinor, .form = Form::kSigned}, Need::kTarget},
    {"INTEGRATED", 18, {.fact = fact::kIntegrated, .form = Form::kFlag}, Need::kIdentity},
    {"MULTIPROCESSOR_COUNT", 16, {.fact = fact::kComputeUnits}},
    {"CLOCK_RATE", 13, {.fact = fact::kClockMhz, .divisor = 1000}},
    {"MEMORY_CLOCK_RATE", 36, {.fact = fact::kMemoryClockMhz, .divisor = 1000}},
    {"MAX_SHARED_MEMORY_PER_BLOCK", 8, {.fact = fact::kSharedMemoryBytes}},
    {"WARP_SIZE", 10, {.fact = fact::kWavefrontSize}},
    {"L2_CACHE_SIZE", 38, {.fact = "cuda.l2_cache_bytes"}},
    {"GLOBAL_MEMORY_BUS_WIDTH", 37, {.fact = "cuda.memory_bus_width"}},
    {"MAX_THREADS_PER_BLOCK", 1, {.fact = "cuda.max_threads_per_block"}},
    {"MAX_BLOCK_DIM_X", 2, {.fact = "cuda.max_block_dim.0"}},
    {"MAX_BLOCK_DIM_Y", 3, {.fact = "cuda.max_block_dim.1"}},
    {"MAX_BLOCK_DIM_Z", 4, {.fact = "cuda.max_block_dim.2"}},
    {"MAX_GRID_DIM_X", 5, {.fact = "cuda.max_grid_dim.0"}},
    {"MAX_GRID_DIM_Y", 6, {.fact = "cuda.max_grid_dim.1"}},
    {"MAX_GRID_DIM_Z", 7, {.fact = "cuda.max_grid_dim.2"}},
    {"PCI_DOMAIN_ID", 50, {.fact = fact::kPciDomain}, Need::kNever},
    {"PCI_BUS_ID", 33, {.fact = fact::kPciBus}, Need::kNever},
    {"PCI_DEVICE_ID", 34, {.fact = fact::kPciSlot}, Need::kNever},
    {"TOTAL_CONSTANT_MEMORY", 9, {.fact = "cuda.constant_memory_bytes"}},
    {"MAX_REGISTERS_PER_BLOCK", 12, {.fact = "cuda.registers_per_block"}},
    {"MAX_REGISTERS_PER_MULTIPROCESSOR", 82, {.fact = "cuda.registers_per_unit"}},
    {"MAX_THREADS_PER_MULTIPROCESSOR", 39, {.fact = "cuda.threads_per_unit"}},
    {"MAX_SHARED_MEMORY_PER_MULTIPROCESSOR", 81, {.fact = "cuda.shared_bytes_per_unit"}},
    {"MAX_SHARED_MEMORY_PER_BLOCK_OPTIN", 97, {.fact = "cuda.opt_in_shared_bytes"}},
    {"CAN_MAP_HOST_MEMORY", 19, {.fact = "cuda.maps_host_memory"}},
    {"COMPUTE_MODE", 20, {.fact = "cuda.compute_mode"}},
    {"CONCURRENT_KERNELS", 31, {.fact = "cuda.concurrent_kernels"}},
    {"UNIFIED_ADDRESSING", 41, {.fact = "cuda.unified_addressing"}},
    {"MANAGED_MEMORY", 83, {.fact = "cuda.managed_memory"}},
    {"MAX_PITCH", 11, {.fact = "cuda.max_pitch_bytes"}},
    {"TEXTURE_ALIGNMENT", 14, {.fact = "cuda.texture_alignment"}},
    {"KERNEL_EXEC_TIMEOUT", 17, {.fact = "cuda.kernel_timeout"}},
    {"ECC_ENABLED", 32, {.fact = "cuda.ecc"}},
    {"ASYNC_ENGINE_COUNT", 40, {.fact = "cuda.copy_engines"}},
    {"COMPUTE_PREEMPTION_SUPPORTED", 90, {.fact = "cuda.preemption"}},
    {"COOPERATIVE_LAUNCH", 95, {.fact = "cuda.cooperative_launch"}},
};
inline constexpr Range kCapturedAttributes[] = {{1, 160}};

using Gpu = HandleOf<int>;

inline constexpr Query<Flags<0>> kInit({
    .name = "cuInit", .privacy = Privacy::kNone, .use = Row::Use::kStart});
inline constexpr Query<Out<int>> kGetCount({
    .name = "cuDeviceGetCount", .privacy = Privacy::kNone, .use = Row::Use::kCount});
inline constexpr Query<Out<int>, Index<int>> kDeviceGet({
    .name = "cuDeviceGet", .privacy = Privacy::kNone, .use = Row::Use::kHandle});
inline constexpr Query<Out<int>> kDriverGetVersion({
    .name = "cuDriverGetVersion", .privacy = Privacy::kNone,
    .fact = fact::kCudaVersion, .form = Form::kNonZero, .need = Need::kIdentity, .works_before_start = true});
inline constexpr Query<TextOut, TextSize<int>, Gpu> kGetName({
    .name = "cuDeviceGetName", .privacy = Privacy::kNone,
    .fact = fact::kProduct, .need = Need::kIdentity});
inline constexpr Query<TextOut, TextSize<int>, Gpu> kGetPciBusId({
    .name = "cuDeviceGetPCIBusId", .privacy = Privacy::kNone,
    .fact = fact::kPciAddress, .form = Form::kPciText, .need = Need::kIdentity});
// The second version tells MIG instances apart; drivers before 11.4 lack it.
inline constexpr Query<BytesOut<kUuidSize>, Gpu> kGetUuidV2({
    .name = "cuDeviceGetUuid_v2", .privacy = Privacy::kUuid,
    .fact = fact::kUuid, .form = Form::kNvidiaUuid, .need = Need::kIdentity, .has_fallback = true});
inline constexpr Query<BytesOut<kUuidSize>, Gpu> kGetUuid({
    .name = "cuDeviceGetUuid", .privacy = Privacy::kUuid,
    .fact = fact::kUuid, .form = Form::kNvidiaUuid, .need = Need::kIdentity});
inline constexpr Query<Out<size_t>, Gpu> kTotalMem({
    .name = "cuDeviceTotalMem_v2", .privacy = Privacy::kNone,
    .fact = fact::kMemoryBytes, .need = Need::kDetail});
inline constexpr Query<Out<int>, AttributeId, Gpu> kGetAttribute({
    .name = "cuDeviceGetAttribute", .privacy = Privacy::kNone,
    .attributes = kAttributes, .captured_attributes = kCapturedAttributes, .need = Need::kDetail});
inline constexpr Entry<int(int, const char**)> kGetErrorName{"cuGetErrorName"};
inline constexpr Entry<int(int, const char**)> kGetErrorString{"cuGetErrorString"};

inline constexpr Row kRows[] = {
    kInit, kGetCount, kDeviceGet, kDriverGetVersion,
    kGetName, kGetPciBusId, kGetUuidV2, kGetUuid, kTotalMem, kGetAttribute,
    RowOf(kGetErrorString, Row::Use::kStatusText),
    RowOf(kGetErrorName, Row::Use::kStatusName),
};
// clang-format on

// The key of an attribute's fact, which is checked as the program compiles.
struct NumberKey : Key<uint64_t> {
  consteval NumberKey(const char* text) : Key{text} {
    if (std::ranges::none_of(kAttributes, [this](const Attribute& row) {
          return row.value.fact.name == name;
        })) {
      NoRowHasThisName();
    }
  }
};

inline constexpr VendorLibrary kLibrary{
    .id = source::kCuda,
    .files = kFiles,
    .vendor = Vendor::kNvidia,
    .role = VendorLibrary::Role::kCompute,
    .rows = kRows,
    .statuses = kStatuses,
    .refusals = {.invalid_device = kInvalidDevice,
                 .invalid_argument = kInvalidValue,
                 .not_supported = kNotSupported,
                 .not_started = kNotInitialized}};

}  // namespace gputwin::abi::cuda

#endif  // GPUTWIN_SRC_ABI_CUDA_H_
