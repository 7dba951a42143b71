#include "src/inventory/program_view.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "src/inventory/backend_scheduler.h"
#include "src/inventory/kfd_as_hsa.h"
#include "src/inventory/merge.h"
#include "src/inventory/visible_gpus.h"

namespace gputwin {
namespace {

bool IsInstalled(const ProbeResult& runtime) {
  return runtime.state == ProbeResult::State::kAnswered ||
         runtime.state == ProbeResult::State::kFailed;
}

// `chains` starts with HSA's.
Inventory ViewThroughHsa(const Host& host, std::span<const Chain> chains,
                         std::chrono::milliseconds timeout,
                         bool packed = false) {
  BackendScheduler scheduler(host, {.all_facts = true, .pack_agents = packed},
                             timeout);
  std::vector<std::vector<ProbeResult>> results = scheduler.RunChains(chains);
  if (results[0][0].state != ProbeResult::State::kAnswered) {
    ProbeResult kfd = scheduler.RunBackend(source::kKfd);
    if (!IsInstalled(results[0][0]) &&
        kfd.state == ProbeResult::State::kAnswered) {
      ProbeResult seen = kfd;
      seen.devices = VisibleDevices(host, kfd, AmdRuntime::kHsa, scheduler);
      results[0][0] = KfdAsHsa(std::move(seen), host.files());
    }
    results[0].push_back(std::move(kfd));
  }
  std::vector<Device> devices;
  for (std::vector<ProbeResult>& chain : results) {
    std::ranges::move(std::exchange(chain[0].devices, {}),
                      std::back_inserter(devices));
  }
  Inventory inventory = scheduler.MakeInventory(std::move(results));
  inventory.devices = std::move(devices);
  CorrectBases(inventory);
  return inventory;
}

// The original applies the plain override to KFD's list, and no other variable.
void ApplyOverride(const Host& host, Inventory& inventory) {
  const std::optional<std::string> value =
      host.environment().Get("HSA_OVERRIDE_GFX_VERSION");
  if (!value) return;
  const std::optional<std::string> processor =
      visibility::ParseOverride(*value);
  if (!processor) {
    inventory.findings.push_back(
        {code::kOverrideMalformed, "HSA_OVERRIDE_GFX_VERSION",
         "\"" + *value + "\" is not like 10.3.0, and is ignored"});
  }
  for (Device& gpu : inventory.devices) {
    if (processor && !processor->empty()) {
      gpu.facts.Set(fact::kTarget, processor, Basis::kRead,
                    "HSA_OVERRIDE_GFX_VERSION");
    }
  }
}

}  // namespace

Inventory HsaView(const Host& host, std::chrono::milliseconds timeout,
                  bool packed) {
  const Chain chains[] = {{.backends = {source::kHsa}}};
  return ViewThroughHsa(host, chains, timeout, packed);
}

Inventory OffloadView(const Host& host, std::chrono::milliseconds timeout) {
  const Chain chains[] = {{.backends = {source::kHsa}},
                          {.backends = {source::kCuda}}};
  Inventory inventory = ViewThroughHsa(host, chains, timeout);
  AssignUids(inventory.devices);
  return inventory;
}

Inventory EnumeratorView(const Host& host, std::chrono::milliseconds timeout) {
  const auto names_all = [](ProbeResult& result) {
    std::erase_if(result.devices,
                  [](const Device& gpu) { return gpu.vendor != Vendor::kAmd; });
    const bool some_unnamed = std::ranges::any_of(
        result.devices, [](const Device& gpu) { return gpu.target().empty(); });
    return result.NamesGpu() &&
           (result.source != source::kPci || !some_unnamed);
  };
  BackendScheduler scheduler(host, {}, timeout);
  const Chain chains[] = {
      {.backends = {source::kKfd, source::kPci, source::kHsa, source::kHip},
       .settles = names_all}};
  Inventory inventory = scheduler.MakeInventory(scheduler.RunChains(chains));
  // If no runtime answers either, the ids that are known are better than none.
  const ProbeResult& last = inventory.sources.back();
  inventory.devices =
      (last.NamesGpu() ? last : *inventory.Source(source::kPci)).devices;
  if (last.source == source::kKfd) ApplyOverride(host, inventory);
  CorrectBases(inventory);
  for (const Device& gpu : inventory.devices) {
    if (gpu.target().empty() && !last.NamesGpu()) {
      inventory.findings.push_back(
          {code::kPciGpuUnnamed, gpu.Describe(),
           "its id is not known, and no runtime names it"});
    }
  }
  return inventory;
}

}  // namespace gputwin
