// The statuses of nvml.h. The texts are modelled on NVIDIA's Python binding and
// on bug reports, not read from a driver. From 21 to 30 they repeat the names.

#ifndef GPUTWIN_SRC_ABI_STATUSES_NVML_H_
#define GPUTWIN_SRC_ABI_STATUSES_NVML_H_

#include "src/abi/status.h"

namespace gputwin::abi::nvml {

// clang-format off
inline constexpr Status kStatuses[] = {
    {0, "NVML_SUCCESS", "Success", kAlwaysCaptured},
    {1, "NVML_ERROR_UNINITIALIZED", "Uninitialized", kAlwaysCaptured},
    {2, "NVML_ERROR_INVALID_ARGUMENT", "Invalid Argument", kAlwaysCaptured},
    {3, "NVML_ERROR_NOT_SUPPORTED", "Not Supported", kAlwaysCaptured},
    {4, "NVML_ERROR_NO_PERMISSION", "Insufficient Permissions"},
    {5, "NVML_ERROR_ALREADY_INITIALIZED", "Already Initialized"},
    {6, "NVML_ERROR_NOT_FOUND", "Not Found"},
    {7, "NVML_ERROR_INSUFFICIENT_SIZE", "Insufficient Size", kAlwaysCaptured},
    {8, "NVML_ERROR_INSUFFICIENT_POWER", "Insufficient External Power"},
    {9, "NVML_ERROR_DRIVER_NOT_LOADED", "Driver Not Loaded", kAlwaysCaptured,
     {code::kRuntimeNoDevice, StartFailure::kExpected}},
    {10, "NVML_ERROR_TIMEOUT", "Timeout"},
    {11, "NVML_ERROR_IRQ_ISSUE", "Interrupt Request Issue"},
    {12, "NVML_ERROR_LIBRARY_NOT_FOUND", "NVML Shared Library Not Found"},
    {13, "NVML_ERROR_FUNCTION_NOT_FOUND", "Function Not Found"},
    {14, "NVML_ERROR_CORRUPTED_INFOROM", "Corrupted infoROM"},
    {15, "NVML_ERROR_GPU_IS_LOST", "GPU is lost"},
    {16, "NVML_ERROR_RESET_REQUIRED", "GPU requires reset"},
    {17, "NVML_ERROR_OPERATING_SYSTEM", "GPU access blocked by the operating system"},
    {18, "NVML_ERROR_LIB_RM_VERSION_MISMATCH", "Driver/library version mismatch", kAlwaysCaptured,
     {code::kDriverMismatch}},
    {19, "NVML_ERROR_IN_USE", "In use by another client"},
    {20, "NVML_ERROR_MEMORY", "Insufficient Memory"},
    {21, "NVML_ERROR_NO_DATA", "No Data"},
    {22, "NVML_ERROR_VGPU_ECC_NOT_SUPPORTED", "vGPU ECC Not Supported"},
    {23, "NVML_ERROR_INSUFFICIENT_RESOURCES", "Insufficient Resources"},
    {24, "NVML_ERROR_FREQ_NOT_SUPPORTED", "Frequency Not Supported"},
    {25, "NVML_ERROR_ARGUMENT_VERSION_MISMATCH", "Argument Version Mismatch"},
    {26, "NVML_ERROR_DEPRECATED", "Deprecated"},
    {27, "NVML_ERROR_NOT_READY", "Not Ready"},
    {28, "NVML_ERROR_GPU_NOT_FOUND", "GPU Not Found"},
    {29, "NVML_ERROR_INVALID_STATE", "Invalid State"},
    {30, "NVML_ERROR_RESET_TYPE_NOT_SUPPORTED", "Reset Type Not Supported"},
    {999, "NVML_ERROR_UNKNOWN", "Unknown Error", kAlwaysCaptured},
};
// clang-format on

}  // namespace gputwin::abi::nvml

#endif  // GPUTWIN_SRC_ABI_STATUSES_NVML_H_
