// The quick answer: one source for each vendor.

#include <algorithm>

#include "src/base/text.h"
#include "src/inventory/backend_scheduler.h"
#include "src/inventory/inventory.h"
#include "src/inventory/merge.h"
#include "src/inventory/visible_gpus.h"
#include "src/target/amd.h"

namespace gputwin {
namespace {

// NVML speaks for CUDA only if both belong to one driver, and so lie together.
bool NvmlLiesBesideCuda(BackendScheduler& scheduler) {
  const auto& cuda = scheduler.LibraryFiles(source::kCuda);
  if (!cuda.ok() || cuda->empty()) return false;
  const auto& nvml = scheduler.LibraryFiles(source::kNvml);
  return nvml.ok() && !nvml->empty() &&
         DirName(nvml->front()) == DirName(cuda->front());
}

Chain NvidiaChain(const Host& host, const DetectOptions& options,
                  BackendScheduler& scheduler) {
  if (options.visible || !NvmlLiesBesideCuda(scheduler))
    return {.backends = {source::kCuda}};
  return {.backends = {source::kNvml, source::kCuda},
          .settles =
              [&host](ProbeResult& result) {
                if (result.source != source::kNvml) return true;
                std::optional<std::vector<Device>> devices =
                    CudaListFromNvml(result, host.environment());
                if (devices) result.devices = *devices;
                // NVML was only a short cut, so its faults are no problem.
                for (Finding& finding : result.findings)
                  finding.severity = Severity::kNote;
                return devices.has_value();
              },
          .starts_with_short_cut = true};
}

std::vector<Chain> PlanChains(const Host& host, const DetectOptions& options,
                              BackendScheduler& scheduler) {
  if (options.source != nullptr)
    return {{.backends = {SourceId(options.source->name)}}};
  const auto wanted = [&](Vendor vendor) {
    return options.only.value_or(vendor) == vendor;
  };
  std::vector<Chain> chains;
  if (wanted(Vendor::kAmd))
    chains.push_back({.backends = {source::kKfd, source::kHip, source::kHsa}});
  if (wanted(Vendor::kNvidia))
    chains.push_back(NvidiaChain(host, options, scheduler));
  if (wanted(Vendor::kIntel))
    chains.push_back({.backends = {source::kLevelZero}});
  return chains;
}

// The result that settled a chain. If none did, KFD's may have unnamed GPUs.
ProbeResult& BestOf(std::vector<ProbeResult>& results) {
  const bool kfd_has_more =
      results.front().source == source::kKfd && results.back().devices.empty();
  return kfd_has_more ? results.front() : results.back();
}

// Takes the xnack mode from a runtime's answer for the same GPUs.
void AddXnack(const ProbeResult& runtime, std::vector<Device>& gpus) {
  const std::vector<std::optional<size_t>> matches =
      MatchDevices(gpus, runtime.devices);
  for (size_t i = 0; i < matches.size(); ++i) {
    const Fact* xnack = runtime.devices[i].facts.Find(fact::kXnack.name);
    if (matches[i] && xnack != nullptr)
      gpus[*matches[i]].facts.Put(fact::kXnack.name, *xnack);
  }
}

}  // namespace

const ProbeResult* Inventory::Source(std::string_view name) const {
  const auto found = std::ranges::find(sources, name, &ProbeResult::source);
  return found == sources.end() ? nullptr : &*found;
}

Inventory Detect(const Host& host, const DetectOptions& options) {
  BackendScheduler scheduler(host, options.backend, options.timeout);
  std::vector<Chain> chains = PlanChains(host, options, scheduler);
  const size_t listing_chains = chains.size();
  const bool asks_xnack = options.features && options.source == nullptr &&
                          chains[0].backends[0] == source::kKfd;
  if (asks_xnack) {
    chains.push_back(
        {.backends = {source::kHsa, source::kHip}, .clear_variables = true});
  }
  std::vector<std::vector<ProbeResult>> results = scheduler.RunChains(chains);

  std::vector<Device> devices;
  bool all_named = true;
  bool any_named = false;
  for (size_t i = 0; i < listing_chains; ++i) {
    ProbeResult& best = BestOf(results[i]);
    const bool from_kfd = best.source == source::kKfd;
    if (from_kfd && asks_xnack) AddXnack(results.back().back(), best.devices);
    std::vector<Device> gpus =
        from_kfd && options.visible
            ? VisibleDevices(host, best, AmdRuntime::kHip, scheduler)
            : best.devices;
    std::erase_if(gpus, [&](const Device& gpu) {
      return options.only.value_or(gpu.vendor) != gpu.vendor;
    });
    all_named &= best.NamesGpu();
    any_named |= best.NamesGpu();
    std::ranges::move(gpus, std::back_inserter(devices));
  }
  // Where KFD did not settle AMD's chain, that chain has asked the same
  // runtimes.
  if (asks_xnack && results[0].size() > 1) results.pop_back();
  const bool asked_pci = results[0][0].source == source::kPci;
  if (!asked_pci && (!any_named || (options.explain && !all_named)))
    results.push_back({scheduler.RunBackend(source::kPci)});

  Inventory inventory = scheduler.MakeInventory(std::move(results));
  inventory.devices = std::move(devices);
  CorrectBases(inventory);
  return inventory;
}

}  // namespace gputwin
