#include "src/snapshot/symbols.h"

#include <algorithm>

namespace gputwin {
namespace {

// What release 0.1.0 looked for. Its captures do not say so themselves, so this
// list must never change.
// clang-format off
constexpr std::string_view kAskedByFirstRelease[] = {
    "cuDeviceGet", "cuDeviceGetAttribute", "cuDeviceGetCount", "cuDeviceGetName",
    "cuDeviceGetPCIBusId", "cuDeviceGetUuid", "cuDeviceGetUuid_v2", "cuDeviceTotalMem_v2",
    "cuDriverGetVersion", "cuGetErrorName", "cuGetErrorString", "cuInit",

    "hipDeviceGet", "hipDeviceGetAttribute", "hipDeviceGetName", "hipDeviceGetPCIBusId",
    "hipDeviceGetUuid", "hipDeviceTotalMem", "hipDriverGetVersion", "hipGetDeviceCount",
    "hipGetDeviceProperties", "hipGetDevicePropertiesR0000", "hipGetDevicePropertiesR0600",
    "hipGetErrorName", "hipGetErrorString", "hipInit", "hipRuntimeGetVersion",

    "hsa_agent_get_info", "hsa_agent_iterate_isas", "hsa_amd_agent_iterate_memory_pools",
    "hsa_amd_memory_pool_get_info", "hsa_init", "hsa_isa_get_info_alt", "hsa_iterate_agents",
    "hsa_shut_down", "hsa_status_string", "hsa_system_get_info",

    "nvmlDeviceGetCount_v2", "nvmlDeviceGetCudaComputeCapability",
    "nvmlDeviceGetHandleByIndex_v2", "nvmlDeviceGetMemoryInfo", "nvmlDeviceGetMigMode",
    "nvmlDeviceGetName", "nvmlDeviceGetPciInfo_v3", "nvmlDeviceGetUUID", "nvmlErrorString",
    "nvmlInitWithFlags", "nvmlInit_v2", "nvmlShutdown", "nvmlSystemGetCudaDriverVersion",
    "nvmlSystemGetDriverVersion",

    "zeDeviceGet", "zeDeviceGetMemoryProperties", "zeDeviceGetProperties",
    "zeDevicePciGetPropertiesExt", "zeDriverGet", "zeInit", "zeInitDrivers"};
// clang-format on

}  // namespace

bool LacksSymbol(const LibraryRecord& library, std::string_view function) {
  if (!library.symbols || library.symbols->contains(function)) return false;
  return library.asked_symbols
             ? library.asked_symbols->contains(function)
             : std::ranges::count(kAskedByFirstRelease, function) > 0;
}

}  // namespace gputwin
