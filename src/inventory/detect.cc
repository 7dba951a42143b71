// The quick answer: one source for each vendor.

#include <algorithm>

#include "src/base/text.h"
#include "src/inventory/asker.h"
#include "src/inventory/environment.h"
#include "src/inventory/inventory.h"
#include "src/inventory/merge.h"
#include "src/target/amd.h"

namespace gputwin {
namespace {

// NVML speaks for CUDA only if both belong to one driver, and so lie together.
bool NvmlLiesBesideCuda(Asker& asker) {
  const auto& cuda = asker.Candidates(source::kCuda);
  if (!cuda.ok() || cuda->empty()) return false;
  const auto& nvml = asker.Candidates(source::kNvml);
  return nvml.ok() && !nvml->empty() &&
         DirName(nvml->front()) == DirName(cuda->front());
}

Chain NvidiaChain(const Host& host, const DetectOptions& options,
                  Asker& asker) {
  if (options.visible || !NvmlLiesBesideCuda(asker)) return {{"cuda"}};
  return {.backends = {"nvml", "cuda"},
          .settles =
              [&host](ProbeResult& result) {
                if (result.source != source::kNvml) return true;
                std::optional<std::vector<Device>> devices =
                    CudaListFromNvml(result, host.environment());
                if (devices) result.devices = *devices;
                // It was only a short cut, and CUDA now speaks for itself.
                for (Finding& finding : result.findings)
                  finding.severity = Severity::kNote;
                return devices.has_value();
              },
          .starts_with_short_cut = true};
}

std::vector<Chain> Plan(const Host& host, const DetectOptions& options,
                        Asker& asker) {
  if (options.source != nullptr) return {{{options.source->name}}};
  const auto wanted = [&](Vendor vendor) {
    return options.only.value_or(vendor) == vendor;
  };
  std::vector<Chain> chains;
  if (wanted(Vendor::kAmd)) chains.push_back({{"kfd", "hip", "hsa"}});
  if (wanted(Vendor::kNvidia))
    chains.push_back(NvidiaChain(host, options, asker));
  if (wanted(Vendor::kIntel)) chains.push_back({{"level_zero"}});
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
  Asker asker(host, options.backend, options.timeout);
  std::vector<Chain> chains = Plan(host, options, asker);
  const size_t listing_chains = chains.size();
  const bool asks_xnack = options.features && options.source == nullptr &&
                          chains[0].backends[0] == "kfd";
  if (asks_xnack)
    chains.push_back({.backends = {"hsa", "hip"}, .clear_variables = true});
  std::vector<std::vector<ProbeResult>> results = asker.Ask(chains);

  std::vector<Device> devices;
  bool all_named = true;
  bool any_named = false;
  for (size_t i = 0; i < listing_chains; ++i) {
    ProbeResult& best = BestOf(results[i]);
    const bool from_kfd = best.source == source::kKfd;
    if (from_kfd && asks_xnack) AddXnack(results.back().back(), best.devices);
    std::vector<Device> gpus =
        from_kfd && options.visible
            ? VisibleDevices(host, best, AmdRuntime::kHip, asker)
            : best.devices;
    std::erase_if(gpus, [&](const Device& gpu) {
      return options.only.value_or(gpu.vendor) != gpu.vendor;
    });
    all_named &= best.NamesGpu();
    any_named |= best.NamesGpu();
    std::ranges::move(gpus, std::back_inserter(devices));
  }
  // The first chain has heard the same runtimes already.
  if (asks_xnack && results[0].size() > 1) results.pop_back();
  const bool asked_pci = results[0][0].source == source::kPci;
  if (!asked_pci && (!any_named || (options.explain && !all_named)))
    results.push_back({asker.Ask(source::kPci)});

  Inventory inventory = asker.Gather(std::move(results));
  inventory.devices = std::move(devices);
  MarkBases(inventory);
  return inventory;
}

}  // namespace gputwin
