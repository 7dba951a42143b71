// How each runtime applies its variables to a list of devices.
//
// The AMD rules follow ROCr and HIP 5.2 and 6.3.3, and a test compares them
// with those. The CUDA rules follow driver 580 on a machine with one GPU. The
// Level Zero rules follow the source of Intel's driver.

#ifndef GPUTWIN_SRC_VISIBILITY_VISIBILITY_H_
#define GPUTWIN_SRC_VISIBILITY_VISIBILITY_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gputwin::visibility {

using Variables = std::map<std::string, std::string, std::less<>>;

// Where ROCm versions differ. kRocm6 stands for every later one too.
enum class Rocm { kRocm5, kRocm6 };

// From HIP's major version. Where that is unknown, the newest rules apply.
constexpr Rocm RocmOfHip(std::optional<uint64_t> major) {
  return major.value_or(6) < 6 ? Rocm::kRocm5 : Rocm::kRocm6;
}

// Null if it is not set.
const Variables::value_type* FindVariable(const Variables& variables,
                                          std::string_view name);

// What one variable selects.
struct Selection {
  // Positions in the runtime's full list, in the order that a program sees.
  std::vector<size_t> indices;
  // The first entry that the runtime could not use, and at which it stopped.
  std::optional<std::string> bad_entry;
  // Whether that entry makes the runtime fail to start.
  bool fatal = false;
};

// Each takes the variable's value and each device's UUID as the runtime spells
// it ("GPU-a000000000000001"; "GPU-XX" for an AMD GPU without one).
Selection SelectForRocr(std::string_view value,
                        std::span<const std::string> uuids);
Selection SelectForHip(std::string_view value,
                       std::span<const std::string> uuids, Rocm version);
Selection SelectForCuda(std::string_view value,
                        std::span<const std::string> uuids);
// An entry such as "0.1" selects device 0 if 1 is below `tiles`, the number of
// tiles in a device. That is 0 where the tiles themselves are the devices.
Selection SelectForLevelZero(std::string_view value, size_t device_count,
                             size_t tiles = SIZE_MAX);

// Whether Intel's driver lists each tile as a device, and not each card.
// ZE_FLAT_DEVICE_HIERARCHY decides, or else the first GPU: only for Ponte
// Vecchio is it the default.
bool LevelZeroListsTiles(const Variables& variables, bool first_is_pvc);

// The variable that HIP obeys, HIP_VISIBLE_DEVICES or CUDA_VISIBLE_DEVICES, or
// null.
const Variables::value_type* HipVariable(const Variables& variables,
                                         Rocm version);

// Reads a value of HSA_OVERRIDE_GFX_VERSION as a processor: "9.0.10" gives
// "gfx90a". Gives nothing for a value on which ROCr fails, and "" for one that
// it ignores.
std::optional<std::string> ParseOverride(std::string_view value);

// The override variable that applies to a runtime's node, or null.
const Variables::value_type* OverrideVariable(const Variables& variables,
                                              uint64_t node, Rocm version);

struct AmdGpu {
  std::string uuid;
  uint64_t node = 0;  // The runtime's number, in which CPU nodes count too.
};

struct VisibleGpu {
  size_t index;
  std::string renamed_to;  // The processor that an override names, or "".

  bool operator==(const VisibleGpu&) const = default;
};

// The GPUs that an HSA program gets, or nothing if the runtime fails to start.
std::optional<std::vector<VisibleGpu>> VisibleToHsa(
    std::span<const AmdGpu> gpus, const Variables& variables, Rocm version);

// The GPUs that a HIP program gets: ROCr filters, and HIP indexes the rest.
std::vector<VisibleGpu> VisibleToHip(std::span<const AmdGpu> gpus,
                                     const Variables& variables, Rocm version);

// The xnack mode that HSA_XNACK asks for, if it asks for one.
std::optional<bool> RequestedXnack(const Variables& variables);

}  // namespace gputwin::visibility

#endif  // GPUTWIN_SRC_VISIBILITY_VISIBILITY_H_
