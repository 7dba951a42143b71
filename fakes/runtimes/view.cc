#include "fakes/runtimes/view.h"

#include <algorithm>
#include <map>

#include "fakes/runtimes/rename.h"
#include "src/abi/cuda.h"
#include "src/abi/hip.h"
#include "src/abi/hsa.h"
#include "src/abi/level_zero.h"
#include "src/abi/variables.h"
#include "src/base/text.h"
#include "src/base/uuid.h"
#include "src/visibility/visibility.h"

namespace gputwin::fake {
namespace {

using visibility::Variables;

Variables VisibilityVariables(std::string_view id, Variables variables) {
  std::erase_if(variables, [id](const auto& variable) {
    return !abi::IsVisibilityVariable(variable.first) ||
           (variable.first.starts_with("ZE_") && id != source::kLevelZero);
  });
  return variables;
}

// Makes a start-up call fail that would otherwise succeed, and lists no device.
void FailStart(View& view, std::initializer_list<const char*> functions,
               int status) {
  view.devices.clear();
  Answers& answers = view.Change(view.answers);
  for (const char* function : functions) {
    const auto found = answers.find(function);
    if (found != answers.end() && found->second.status == abi::kSuccess)
      found->second.status = status;
  }
}

void Keep(View& view, const std::vector<size_t>& indices) {
  std::vector<const Answers*> kept;
  kept.reserve(indices.size());
  for (const size_t index : indices) kept.push_back(view.devices[index]);
  view.devices = std::move(kept);
}

visibility::Rocm RocmOf(const StringMap<LibraryRecord>& libraries) {
  constexpr uint64_t kMajor = 10'000'000;
  const auto hip = libraries.find(source::kHip.name);
  if (hip == libraries.end()) return visibility::RocmOfHip(std::nullopt);
  const std::optional<uint64_t> version =
      NumberOf(hip->second.listing.answers, abi::hip::kRuntimeGetVersion.name);
  return visibility::RocmOfHip(version ? std::optional(*version / kMajor)
                                       : std::nullopt);
}

bool IsGpuAgent(const Answers& agent) {
  return NumberOf(agent, "hsa_agent_get_info:DEVICE") == abi::hsa::kGpu;
}

std::vector<visibility::AmdGpu> GpuAgents(
    const StringMap<LibraryRecord>& libraries) {
  const std::span<const Answers> agents = DevicesOf(libraries, source::kHsa);
  std::vector<visibility::AmdGpu> gpus;
  for (size_t i = 0; i < agents.size(); ++i) {
    const Answers& agent = agents[i];
    if (IsGpuAgent(agent)) {
      gpus.push_back({std::string(TextOf(agent, "hsa_agent_get_info:UUID")),
                      NumberOf(agent, "hsa_agent_get_info:NODE").value_or(i)});
    }
  }
  return gpus;
}

void ApplyToHsa(View& view, const StringMap<LibraryRecord>& libraries,
                const Variables& variables) {
  const auto visible = visibility::VisibleToHsa(GpuAgents(libraries), variables,
                                                RocmOf(libraries));
  if (!visible)
    return FailStart(view, {abi::hsa::kInit.name}, abi::hsa::kOutOfResources);
  const std::optional<bool> xnack = visibility::RequestedXnack(variables);
  // ROCr lists the CPUs, then the GPUs, then any others.
  const auto first_gpu = std::ranges::find_if(
      view.devices, [](const Answers* agent) { return IsGpuAgent(*agent); });
  std::vector<const Answers*> agents(view.devices.begin(), first_gpu);
  std::vector<const Answers*> gpus;
  std::vector<const Answers*> others;
  std::partition_copy(first_gpu, view.devices.end(), std::back_inserter(gpus),
                      std::back_inserter(others),
                      [](const Answers* agent) { return IsGpuAgent(*agent); });
  for (const auto& [index, renamed_to] : *visible) {
    agents.push_back(gpus[index]);
    if (xnack || !renamed_to.empty())
      RenameHsaAgent(view.Change(agents.back()), renamed_to, xnack);
  }
  agents.insert(agents.end(), others.begin(), others.end());
  view.devices = std::move(agents);
  if (xnack) {
    view.Change(view.answers)["hsa_system_get_info:XNACK_ENABLED"] =
        Answer::Number(*xnack);
  }
}

void ApplyToHip(View& view, const StringMap<LibraryRecord>& libraries,
                const Variables& variables) {
  std::vector<visibility::AmdGpu> gpus = GpuAgents(libraries);
  if (gpus.size() != view.devices.size()) {  // There is no ROCr, as on Windows.
    gpus.clear();
    for (const Answers* device : view.devices) {
      gpus.push_back({Cat("GPU-", TextOf(*device, abi::hip::kGetUuid.name)),
                      gpus.size() + 1});
    }
  }
  const std::vector<visibility::VisibleGpu> visible =
      visibility::VisibleToHip(gpus, variables, RocmOf(libraries));
  if (visible.empty()) {
    return FailStart(view,
                     {abi::hip::kInit.name, abi::hip::kGetDeviceCount.name},
                     abi::hip::kNoDevice);
  }
  const std::optional<bool> xnack = visibility::RequestedXnack(variables);
  std::vector<const Answers*> devices;
  for (const auto& [index, renamed_to] : visible) {
    devices.push_back(view.devices[index]);
    view.places.push_back(index);
    if (xnack || !renamed_to.empty())
      RenameHipDevice(view.Change(devices.back()), renamed_to, xnack);
  }
  view.devices = std::move(devices);
}

void ApplyToCuda(View& view, const Variables& variables) {
  namespace cuda = abi::cuda;
  if (const auto order = variables.find("CUDA_DEVICE_ORDER");
      order != variables.end()) {
    if (order->second == "PCI_BUS_ID") {
      std::ranges::stable_sort(view.devices, {}, [](const Answers* device) {
        return TextOf(*device, cuda::kGetPciBusId.name);
      });
    } else if (order->second != "FASTEST_FIRST") {
      return FailStart(view, {cuda::kInit.name}, cuda::kInvalidDevice);
    }
  }
  const auto wanted = variables.find("CUDA_VISIBLE_DEVICES");
  if (wanted == variables.end()) return;
  std::vector<std::string> uuids;
  for (const Answers* device : view.devices) {
    const std::string_view bytes = TextOf(*device, cuda::kGetUuidV2.name);
    uuids.push_back(
        "GPU-" + FormatUuid(bytes.empty() ? TextOf(*device, cuda::kGetUuid.name)
                                          : bytes));
  }
  const visibility::Selection selection =
      visibility::SelectForCuda(wanted->second, uuids);
  if (selection.indices.empty()) {
    return FailStart(view, {cuda::kInit.name},
                     selection.fatal ? cuda::kInvalidDevice : cuda::kNoDevice);
  }
  Keep(view, selection.indices);
}

bool IsPonteVecchio(const Answers& device) {
  const uint64_t version = NumberOf(device, abi::ze::kIpVersionKey).value_or(0);
  const uint64_t release = version >> 14 & 255;
  return version >> 22 == 12 && (release == 60 || release == 61);
}

// A recording may list a whole card as one device. Only Ponte Vecchio's can
// have a second tile, and its first has at most 64 Xe cores.
size_t TilesIn(const Answers& device) {
  abi::ze::DeviceProperties properties{};
  TextOf(device, abi::ze::kGetProperties.name)
      .copy(reinterpret_cast<char*>(&properties), sizeof properties);
  const uint64_t cores =
      uint64_t{properties.numSlices} * properties.numSubslicesPerSlice;
  return IsPonteVecchio(device) && cores > 64 ? 2 : 1;
}

// Keeps the first tile of each card to stand for the card. Returns the most
// tiles that a card has.
size_t KeepCards(View& view) {
  std::map<std::string_view, size_t> tiles_at_address;
  std::vector<size_t> firsts;
  size_t most = 0;
  for (size_t i = 0; i < view.devices.size(); ++i) {
    const Answers& device = *view.devices[i];
    const std::string_view address = TextOf(device, abi::ze::kGetPci.name);
    size_t& tiles = tiles_at_address[address];
    if (address.empty() || !IsPonteVecchio(device)) tiles = 0;
    if (tiles == 0) firsts.push_back(i);
    tiles += TilesIn(device);
    most = std::max(most, tiles);
  }
  Keep(view, firsts);
  return most;
}

void ApplyToLevelZero(View& view, const Variables& variables) {
  const bool lists_tiles = visibility::LevelZeroListsTiles(
      variables, IsPonteVecchio(*view.devices.front()));
  const auto mask = variables.find("ZE_AFFINITY_MASK");
  const bool has_mask = mask != variables.end();
  if (!has_mask && !variables.contains("ZE_FLAT_DEVICE_HIERARCHY")) return;
  const size_t tiles = lists_tiles ? 0 : KeepCards(view);
  if (!has_mask) return;
  Keep(view,
       visibility::SelectForLevelZero(mask->second, view.devices.size(), tiles)
           .indices);
  if (view.devices.empty()) {
    FailStart(view, {abi::ze::kInitDrivers.name, abi::ze::kInit.name},
              abi::ze::kUninitialized);
  }
}

}  // namespace

View ViewOf(const abi::VendorLibrary& library,
            const StringMap<LibraryRecord>& libraries,
            const Variables& variables) {
  const std::string_view id = library.id;
  const LibraryRecord& record = libraries.find(id)->second;
  const Variables visibility = VisibilityVariables(id, variables);
  const bool as_recorded =
      record.listing_as_set &&
      VisibilityVariables(id, record.listing_as_set->variables) == visibility;
  const Listing& listing =
      as_recorded ? *record.listing_as_set : record.listing;
  View view;
  view.answers = &listing.answers;
  for (const Answers& device : listing.devices) view.devices.push_back(&device);
  if (as_recorded || view.devices.empty() ||
      (visibility.empty() && !visibility::RequestedXnack(variables))) {
    return view;
  }

  if (id == source::kHip) ApplyToHip(view, libraries, variables);
  if (id == source::kHsa) ApplyToHsa(view, libraries, variables);
  if (id == source::kCuda) ApplyToCuda(view, variables);
  if (id == source::kLevelZero) ApplyToLevelZero(view, variables);
  return view;
}

}  // namespace gputwin::fake
