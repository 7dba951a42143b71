#ifndef GPUTWIN_FAKES_BUILDER_GPU_MODELS_H_
#define GPUTWIN_FAKES_BUILDER_GPU_MODELS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "src/base/vendor.h"

namespace gputwin::builder {

// A product, by its published specifications.
struct GpuModel {
  std::string name;
  Vendor vendor;
  std::string product;
  std::string target;
  uint16_t device_id;
  uint64_t memory_mib;
  uint32_t units;  // Compute units, multiprocessors or Xe cores.
  uint32_t clock_mhz;
  uint32_t memory_clock_mhz;
  uint32_t bus_width;
  uint32_t l2_kib;
  bool integrated = false;
  uint32_t ip_version = 0;  // Intel's.

  bool operator==(const GpuModel&) const = default;
};

// Finds a product by name, or the first with that target. An AMD or NVIDIA
// target that no product has gets a plain GPU with an id that no table lists.
std::optional<GpuModel> FindModel(std::string_view name);

}  // namespace gputwin::builder

#endif  // GPUTWIN_FAKES_BUILDER_GPU_MODELS_H_
