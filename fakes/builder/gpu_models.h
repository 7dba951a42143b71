#ifndef GPUTWIN_FAKES_BUILDER_GPU_MODELS_H_
#define GPUTWIN_FAKES_BUILDER_GPU_MODELS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/base/vendor.h"
#include "src/device/facts.h"

namespace gputwin::builder {

struct MigInstance {
  std::string profile;  // "3g.40gb"
  uint64_t units;
  uint64_t memory_mib;
};

// A product, with the figures that every view of it needs.
struct GpuModel {
  // From facts under the names that `gputwin info --all` shows. They must have
  // a target.
  static GpuModel Of(std::string_view name, Facts facts);

  bool is_on_pci() const { return device_id != 0; }

  std::string name;
  Vendor vendor;
  std::string product;
  std::string target;
  uint16_t device_id;
  uint64_t memory_bytes;  // What a program can use.
  uint32_t units;         // Compute units, multiprocessors or Xe cores.
  uint32_t clock_mhz;
  uint32_t memory_clock_mhz;
  uint32_t bus_width;
  uint32_t l2_kib;
  bool integrated;
  uint32_t ip_version;  // Intel's.
  Facts facts;          // These and all others.
  std::vector<MigInstance> instances;
};

// Finds a product by name, or the one that stands for a target. Any other AMD
// or NVIDIA target gets a plain GPU with an id that no table lists.
std::optional<GpuModel> FindModel(std::string_view name);

// The product with a GPU's name or PCI id, or else the one for its target.
std::optional<GpuModel> FindModelLike(const Facts& gpu);

}  // namespace gputwin::builder

#endif  // GPUTWIN_FAKES_BUILDER_GPU_MODELS_H_
