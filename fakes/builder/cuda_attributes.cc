#include "fakes/builder/cuda_attributes.h"

#include <algorithm>
#include <initializer_list>

#include "src/abi/cuda.h"
#include "src/base/text.h"
#include "src/target/pci_ids.h"

namespace gputwin::builder {
namespace {

namespace cuda = abi::cuda;

constexpr uint64_t kKib = 1024;

// A value, from a compute capability up to that of the next step.
struct Step {
  uint32_t sm;
  uint64_t value;
};

// Before its first step, the value is 0.
struct Limit {
  cuda::NumberKey key;
  std::initializer_list<Step> steps;
};

// The sizes are those of the CUDA Programming Guide's tables. What depends on
// the driver is as on Linux with a recent one.
// clang-format off
constexpr Limit kLimits[] = {
    {"shared_memory_bytes", {{0, 48 * kKib}}},
    {"wavefront_size", {{0, 32}}},
    {"cuda.max_threads_per_block", {{0, 1024}}},
    {"cuda.max_block_dim.0", {{0, 1024}}},
    {"cuda.max_block_dim.1", {{0, 1024}}},
    {"cuda.max_block_dim.2", {{0, 64}}},
    {"cuda.max_grid_dim.0", {{0, INT32_MAX}}},
    {"cuda.max_grid_dim.1", {{0, 65535}}},
    {"cuda.max_grid_dim.2", {{0, 65535}}},
    {"cuda.constant_memory_bytes", {{0, 65536}}},
    {"cuda.registers_per_block", {{0, 65536}, {53, 32768}, {60, 65536}, {62, 32768}, {70, 65536}}},
    {"cuda.registers_per_unit", {{0, 65536}, {37, 131072}, {50, 65536}}},
    {"cuda.threads_per_unit", {{0, 2048}, {75, 1024}, {80, 2048}, {86, 1536}, {90, 2048}, {110, 1536}}},
    {"cuda.max_blocks_per_multiprocessor", {{0, 16}, {50, 32}, {75, 16}, {80, 32}, {86, 16}, {89, 24}, {90, 32}, {110, 24}}},
    {"cuda.shared_bytes_per_unit",
     {{0, 48 * kKib}, {37, 112 * kKib}, {50, 64 * kKib}, {52, 96 * kKib}, {53, 64 * kKib}, {61, 96 * kKib}, {62, 64 * kKib},
      {70, 96 * kKib}, {75, 64 * kKib}, {80, 164 * kKib}, {86, 100 * kKib}, {87, 164 * kKib}, {88, 100 * kKib},
      {90, 228 * kKib}, {120, 100 * kKib}}},
    {"cuda.opt_in_shared_bytes",
     {{0, 48 * kKib}, {70, 96 * kKib}, {75, 64 * kKib}, {80, 163 * kKib}, {86, 99 * kKib}, {87, 163 * kKib}, {88, 99 * kKib},
      {90, 227 * kKib}, {120, 99 * kKib}}},
    {"cuda.reserved_shared_memory_per_block", {{80, kKib}}},
    {"cuda.single_to_double_precision_perf_ratio",
     {{0, 24}, {35, 3}, {50, 32}, {60, 2}, {61, 32}, {70, 2}, {72, 32}, {80, 2}, {86, 64}, {90, 2}, {103, 64}}},
    {"cuda.max_pitch_bytes", {{0, INT32_MAX}}},
    {"cuda.max_access_policy_window_size", {{80, 128 * kKib * kKib}}},
    {"cuda.copy_engines", {{0, 2}}},
    {"cuda.mem_sync_domain_count", {{0, 1}, {90, 4}}},
    {"cuda.gpu_direct_rdma_flush_writes_options", {{0, 1}}},

    {"cuda.texture_alignment", {{0, 512}}},
    {"cuda.texture_pitch_alignment", {{0, 32}}},
    {"cuda.max_texture1d_width", {{0, 65536}, {60, 131072}}},
    {"cuda.max_texture1d_linear_width", {{0, 1 << 27}, {60, 1 << 28}}},
    {"cuda.max_texture1d_mipmapped_width", {{0, 16384}, {70, 32768}}},
    {"cuda.max_texture1d_layered_width", {{0, 16384}, {60, 32768}}},
    {"cuda.max_texture1d_layered_layers", {{0, 2048}}},
    {"cuda.max_texture2d_width", {{0, 65536}, {60, 131072}}},
    {"cuda.max_texture2d_height", {{0, 65536}}},
    {"cuda.max_texture2d_linear_width", {{0, 65000}, {50, 65536}, {60, 131072}}},
    {"cuda.max_texture2d_linear_height", {{0, 65000}, {50, 65536}, {60, 65000}}},
    {"cuda.max_texture2d_linear_pitch", {{0, 1048544}, {60, 2097120}}},
    {"cuda.max_texture2d_mipmapped_width", {{0, 16384}, {60, 32768}}},
    {"cuda.max_texture2d_mipmapped_height", {{0, 16384}, {60, 32768}}},
    {"cuda.max_texture2d_gather_width", {{0, 16384}, {60, 32768}}},
    {"cuda.max_texture2d_gather_height", {{0, 16384}, {60, 32768}}},
    {"cuda.max_texture2d_layered_width", {{0, 16384}, {60, 32768}}},
    {"cuda.max_texture2d_layered_height", {{0, 16384}, {60, 32768}}},
    {"cuda.max_texture2d_layered_layers", {{0, 2048}}},
    {"cuda.max_texture3d_width", {{0, 4096}, {60, 16384}}},
    {"cuda.max_texture3d_height", {{0, 4096}, {60, 16384}}},
    {"cuda.max_texture3d_depth", {{0, 4096}, {60, 16384}}},
    {"cuda.max_texture3d_width_alternate", {{0, 2048}, {60, 8192}}},
    {"cuda.max_texture3d_height_alternate", {{0, 2048}, {60, 8192}}},
    {"cuda.max_texture3d_depth_alternate", {{0, 16384}, {60, 32768}}},
    {"cuda.max_texturecubemap_width", {{0, 16384}, {60, 32768}}},
    {"cuda.max_texturecubemap_layered_width", {{0, 16384}, {60, 32768}}},
    {"cuda.max_texturecubemap_layered_layers", {{0, 2046}}},

    {"cuda.surface_alignment", {{0, 512}}},
    {"cuda.max_surface1d_width", {{0, 65536}, {50, 16384}, {60, 32768}}},
    {"cuda.max_surface1d_layered_width", {{0, 65536}, {50, 16384}, {60, 32768}}},
    {"cuda.max_surface1d_layered_layers", {{0, 2048}}},
    {"cuda.max_surface2d_width", {{0, 65536}, {60, 131072}}},
    {"cuda.max_surface2d_height", {{0, 32768}, {50, 65536}}},
    {"cuda.max_surface2d_layered_width", {{0, 65536}, {50, 16384}, {60, 32768}}},
    {"cuda.max_surface2d_layered_height", {{0, 32768}, {50, 16384}, {60, 32768}}},
    {"cuda.max_surface2d_layered_layers", {{0, 2048}}},
    {"cuda.max_surface3d_width", {{0, 65536}, {50, 4096}, {60, 16384}}},
    {"cuda.max_surface3d_height", {{0, 32768}, {50, 4096}, {60, 16384}}},
    {"cuda.max_surface3d_depth", {{0, 2048}, {50, 4096}, {60, 16384}}},
    {"cuda.max_surfacecubemap_width", {{0, 32768}, {50, 16384}, {60, 32768}}},
    {"cuda.max_surfacecubemap_layered_width", {{0, 32768}, {50, 16384}, {60, 32768}}},
    {"cuda.max_surfacecubemap_layered_layers", {{0, 2046}}},
};

// What a GPU can do from a compute capability on.
constexpr struct {
  cuda::NumberKey key;
  uint32_t sm;
  bool needs_linux = false;  // Windows and WSL lack it.
} kAbilities[] = {
    {"cuda.maps_host_memory", 0}, {"cuda.concurrent_kernels", 0}, {"cuda.unified_addressing", 0},
    {"cuda.managed_memory", 0}, {"cuda.gpu_overlap", 0}, {"cuda.can_tex2d_gather", 0},
    {"cuda.local_l1_cache_supported", 0}, {"cuda.host_register_supported", 0}, {"cuda.ipc_event_supported", 0},
    {"cuda.stream_priorities_supported", 35}, {"cuda.global_l1_cache_supported", 52},
    {"cuda.virtual_memory_management_supported", 35}, {"cuda.memory_pools_supported", 50},
    {"cuda.timeline_semaphore_interop_supported", 50}, {"cuda.sparse_cuda_array_supported", 52},
    {"cuda.deferred_mapping_cuda_array_supported", 52}, {"cuda.can_use_64_bit_stream_mem_ops", 50},
    {"cuda.preemption", 60}, {"cuda.cooperative_launch", 60}, {"cuda.can_use_stream_wait_value_nor", 70},
    {"cuda.generic_compression_supported", 80}, {"cuda.cluster_launch", 90},
    {"cuda.tensor_map_access_supported", 90}, {"cuda.unified_function_pointers", 90},
    {"cuda.can_use_host_pointer_for_registered_mem", 0, true}, {"cuda.read_only_host_register_supported", 35, true},
    {"cuda.handle_type_posix_file_descriptor_supported", 35, true}, {"cuda.mempool_supported_handle_types", 50, true},
    {"cuda.concurrent_managed_access", 60, true}, {"cuda.cooperative_multi_device_launch", 60, true},
};
// clang-format on

}  // namespace

void AddCudaAttributes(const GpuModel& model, uint32_t sm, System system,
                       Facts& facts) {
  const auto add = [&facts](std::string_view name, uint64_t value) {
    if (facts.Find(name) == nullptr) facts.SetNumber(name, value);
  };
  const auto derive = [&add](cuda::NumberKey key, uint64_t value) {
    add(key.name, value);
  };
  const bool is_linux = system == System::kLinux;
  for (const auto& [key, steps] : kLimits) {
    const auto* next = std::ranges::upper_bound(steps, sm, {}, &Step::sm);
    add(key.name, next == steps.begin() ? 0 : next[-1].value);
  }
  for (const auto& [key, first, needs_linux] : kAbilities)
    add(key.name, sm >= first && (is_linux || !needs_linux) ? 1 : 0);

  const uint64_t cache = model.l2_kib * kKib;
  derive("cuda.l2_cache_bytes", cache);
  derive("cuda.max_persisting_l2_cache_size", sm >= 80 ? cache / 8 * 5 : 0);
  derive("cuda.memory_bus_width", model.bus_width);
  derive("cuda.gpu_pci_device_id",
         uint64_t{model.device_id} << 16 | PciIdOfVendor(Vendor::kNvidia));
  derive("cuda.gpu_pci_subsystem_id",
         facts.Get(fact::kPciSubsystemIds).value_or(0));
  derive("cuda.ecc", facts.Get(Key<bool>{"nvml.ecc"}) == true ? 1 : 0);
  derive("cuda.numa_id", UINT32_MAX);  // It has no node of its own: -1.
  // These are tied to a Grace processor by NVLink-C2C.
  const uint64_t is_coherent = model.product.starts_with("NVIDIA GH") ||
                                       model.product.starts_with("NVIDIA GB")
                                   ? 1
                                   : 0;
  derive("cuda.host_native_atomic_supported", is_coherent);
  derive("cuda.pageable_memory_access", is_coherent);
  derive("cuda.pageable_memory_access_uses_host_page_tables", is_coherent);
  const uint64_t has_rdma =
      is_linux && !model.integrated && !Contains(model.product, "GeForce") ? 1
                                                                           : 0;
  derive("cuda.gpu_direct_rdma_supported", has_rdma);
  derive("cuda.gpu_direct_rdma_with_cuda_vmm_supported", has_rdma);

  // All else is off or absent.
  for (const abi::Attribute& attribute : cuda::kAttributes) {
    const std::string_view name = attribute.value.fact.name;
    if (name.starts_with("cuda.")) add(name, 0);
  }
}

}  // namespace gputwin::builder
