#ifndef GPUTWIN_SRC_BASE_FACT_KEYS_H_
#define GPUTWIN_SRC_BASE_FACT_KEYS_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace gputwin {

// Names a fact and its type.
template <typename T>
struct Key {
  std::string_view name;
};

// The facts that several parts of the program read. A fact of one backend
// starts with its name, and one that is only shown is named in its query's row.
namespace fact {

// What to compile for: "gfx90a", "sm_90", "bmg_g21". For an Intel GPU of
// unknown architecture it is the product name.
inline constexpr Key<std::string> kTarget{"target"};
inline constexpr Key<std::string> kProduct{"product"};
inline constexpr Key<std::string> kUuid{"uuid"};  // In the vendor's spelling.
inline constexpr Key<std::string> kUid{"uid"};    // In OpenMP's sense.
// "0000:03:00.0", or "03:00.0" where the domain is unknown. For a partition it
// is the card's.
inline constexpr Key<std::string> kPciAddress{"pci_address"};
inline constexpr Key<uint64_t> kPciDeviceId{"pci_device_id"};
inline constexpr Key<uint64_t> kMemoryBytes{"memory_bytes"};
// What one program can get: an instance's share under MIG, and on an integrated
// GPU also what it may take of the system's memory.
inline constexpr Key<uint64_t> kUsableMemoryBytes{"usable_memory_bytes"};
// AMD's compute units, NVIDIA's multiprocessors, Intel's Xe cores.
inline constexpr Key<uint64_t> kComputeUnits{"compute_units"};
inline constexpr Key<uint64_t> kClockMhz{"clock_mhz"};
inline constexpr Key<uint64_t> kMemoryClockMhz{"memory_clock_mhz"};
inline constexpr Key<uint64_t> kSharedMemoryBytes{"shared_memory_bytes"};
inline constexpr Key<uint64_t> kWavefrontSize{"wavefront_size"};
inline constexpr Key<uint64_t> kNumaNode{"numa_node"};
// The processors that are nearest to it: "0-47,96-143".
inline constexpr Key<std::string> kCpuAffinity{"cpu_affinity"};
inline constexpr Key<uint64_t> kPartition{"partition"};  // From 0 on its card.
inline constexpr Key<bool> kIntegrated{"integrated"};
inline constexpr Key<bool> kSramecc{"sramecc"};
inline constexpr Key<bool> kXnack{"xnack"};
inline constexpr Key<bool> kMig{"mig"};

// Readings, which differ from one moment to the next.
inline constexpr Key<uint64_t> kUsedMemoryBytes{"used_memory_bytes"};
inline constexpr Key<uint64_t> kTemperature{"temperature_c"};

// Whether a compute runtime initialises it, and whether the environment lets a
// program see it.
inline constexpr Key<bool> kUsable{"usable"};
inline constexpr Key<bool> kVisible{"visible"};
// The number under which a program gets it, and the name if that is overridden.
inline constexpr Key<uint64_t> kVisibleIndex{"visible_index"};
inline constexpr Key<std::string> kVisibleTarget{"visible_target"};

inline constexpr Key<uint64_t> kKfdNode{"kfd.node"};
inline constexpr Key<uint64_t> kRenderMinor{"kfd.drm_render_minor"};
// The bound kernel driver; "" if none is.
inline constexpr Key<std::string> kKernelDriver{"pci.driver"};
inline constexpr Key<uint64_t> kPciRenderMinor{"pci.render_minor"};
inline constexpr Key<uint64_t> kPciRevision{"pci.revision"};
inline constexpr Key<std::string> kPciChip{"pci.chip"};
inline constexpr Key<std::string> kVbiosVersion{"pci.vbios_version"};
// An AMD GPU's own memory, and how much of the system's it may map.
inline constexpr Key<uint64_t> kVramBytes{"pci.vram_bytes"};
inline constexpr Key<uint64_t> kGttBytes{"pci.gtt_bytes"};
inline constexpr Key<uint64_t> kKfdFirmware{"kfd.fw_version"};
// An agent's place in ROCr's list, and its node there.
inline constexpr Key<uint64_t> kHsaIndex{"hsa.index"};
inline constexpr Key<uint64_t> kHsaNode{"hsa.node"};
// The card's whole memory, of which CUDA tells only the usable part.
inline constexpr Key<uint64_t> kNvmlMemoryBytes{"nvml.memory_bytes"};

// Of a runtime. The version is dotted; for CUDA it is the newest CUDA that the
// driver supports.
inline constexpr Key<std::string> kLibraryPath{"library"};
inline constexpr Key<std::string> kVersion{"version"};
inline constexpr Key<uint64_t> kCudaVersion{"cuda_version"};  // 13000 is 13.0.
// Of the PCI bus: how many NVSwitches are on it.
inline constexpr Key<uint64_t> kNvswitches{"nvswitches"};

}  // namespace fact
}  // namespace gputwin

#endif  // GPUTWIN_SRC_BASE_FACT_KEYS_H_
