// How ROCr's and HIP's variables work together.

#include <cstdlib>

#include "src/base/text.h"
#include "src/visibility/visibility.h"

namespace gputwin::visibility {
namespace {

std::vector<VisibleGpu> Pick(const std::vector<VisibleGpu>& gpus,
                             const Selection& selection) {
  std::vector<VisibleGpu> picked;
  picked.reserve(selection.indices.size());
  for (const size_t index : selection.indices) picked.push_back(gpus[index]);
  return picked;
}

std::vector<std::string> Uuids(const std::vector<VisibleGpu>& visible,
                               std::span<const AmdGpu> gpus) {
  std::vector<std::string> uuids;
  uuids.reserve(visible.size());
  for (const VisibleGpu& gpu : visible) uuids.push_back(gpus[gpu.index].uuid);
  return uuids;
}

}  // namespace

const Variables::value_type* FindVariable(const Variables& variables,
                                          std::string_view name) {
  const auto found = variables.find(name);
  return found == variables.end() ? nullptr : &*found;
}

const Variables::value_type* HipVariable(const Variables& variables,
                                         Rocm version) {
  for (const std::string_view name :
       {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    const auto* variable = FindVariable(variables, name);
    if (variable != nullptr &&
        (version == Rocm::kRocm6 || !variable->second.empty())) {
      return variable;
    }
  }
  return nullptr;
}

std::optional<std::string> ParseOverride(std::string_view value) {
  const std::string text(value);
  const char* next = text.c_str();
  unsigned parts[3];
  for (size_t i = 0; i < 3; ++i) {
    char* end = nullptr;
    const uint64_t part = std::strtoull(next, &end, 10);
    if (end == next || *end != (i < 2 ? '.' : '\0') ||
        part > (i == 0 ? 63 : 255)) {
      return std::nullopt;
    }
    parts[i] = static_cast<unsigned>(part);
    next = end + 1;
  }
  if (parts[0] + parts[1] + parts[2] == 0) return "";
  return Cat("gfx", parts[0], HexDigits(parts[1]), HexDigits(parts[2]));
}

const Variables::value_type* OverrideVariable(const Variables& variables,
                                              uint64_t node, Rocm version) {
  const std::string name = "HSA_OVERRIDE_GFX_VERSION";
  const auto* own = FindVariable(variables, Cat(name, "_", node));
  return own != nullptr && version == Rocm::kRocm6
             ? own
             : FindVariable(variables, name);
}

std::optional<std::vector<VisibleGpu>> VisibleToHsa(
    std::span<const AmdGpu> gpus, const Variables& variables, Rocm version) {
  std::vector<VisibleGpu> visible;
  for (size_t i = 0; i < gpus.size(); ++i) {
    std::optional<std::string> name = "";
    if (const auto* variable =
            OverrideVariable(variables, gpus[i].node, version)) {
      name = ParseOverride(variable->second);
      if (!name || (name->empty() && version == Rocm::kRocm5))
        return std::nullopt;
    }
    visible.push_back({i, *name});
  }
  const auto* variable = FindVariable(variables, "ROCR_VISIBLE_DEVICES");
  if (variable == nullptr) return visible;
  const Selection selection =
      SelectForRocr(variable->second, Uuids(visible, gpus));
  if (selection.fatal) return std::nullopt;
  return Pick(visible, selection);
}

std::vector<VisibleGpu> VisibleToHip(std::span<const AmdGpu> gpus,
                                     const Variables& variables, Rocm version) {
  auto visible = VisibleToHsa(gpus, variables, version)
                     .value_or(std::vector<VisibleGpu>());
  const auto* variable = HipVariable(variables, version);
  if (variable == nullptr) return visible;
  return Pick(visible,
              SelectForHip(variable->second, Uuids(visible, gpus), version));
}

std::optional<bool> RequestedXnack(const Variables& variables) {
  const auto* variable = FindVariable(variables, "HSA_XNACK");
  if (variable == nullptr ||
      (variable->second != "0" && variable->second != "1")) {
    return std::nullopt;
  }
  return variable->second == "1";
}

}  // namespace gputwin::visibility
