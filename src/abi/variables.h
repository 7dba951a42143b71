#ifndef GPUTWIN_SRC_ABI_VARIABLES_H_
#define GPUTWIN_SRC_ABI_VARIABLES_H_

#include <algorithm>
#include <string_view>

namespace gputwin::abi {

// The variables with which the runtimes hide, reorder, group or rename GPUs.
// ROCr also reads HSA_OVERRIDE_GFX_VERSION_<node>, so match names by prefix.
inline constexpr std::string_view kVisibilityVariables[] = {
    "CUDA_DEVICE_ORDER",        "CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
    "HSA_OVERRIDE_GFX_VERSION", "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK",
    "ZE_FLAT_DEVICE_HIERARCHY"};

constexpr bool IsVisibilityVariable(std::string_view name) {
  return std::ranges::any_of(
      kVisibilityVariables,
      [name](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace gputwin::abi

#endif  // GPUTWIN_SRC_ABI_VARIABLES_H_
