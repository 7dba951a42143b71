#include "src/capture/text/nvidia_gpus.h"

#include <algorithm>

#include "src/abi/cuda.h"
#include "src/abi/nvml.h"
#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/capture/libraries/from_facts.h"
#include "src/capture/text/lines.h"
#include "src/snapshot/answers.h"
#include "src/target/nvidia.h"
#include "src/target/pci_ids.h"

namespace gputwin {
namespace {

namespace cuda = abi::cuda;
namespace nvml = abi::nvml;

std::optional<uint64_t> CapabilityOfTarget(std::string_view target) {
  const absl::StatusOr<NvidiaTarget> parsed = ParseNvidiaTarget(target);
  if (!parsed.ok()) return std::nullopt;
  return parsed->sm / 10 * 100 + parsed->sm % 10;
}

// The GPU's compute capability. One that is worked out is noted as that.
std::optional<uint64_t> CapabilityOf(const NvidiaGpu& gpu, SourceId source,
                                     Snapshot& snapshot) {
  if (gpu.capability) return gpu.capability;
  const char* basis = "the product name";
  std::optional<uint64_t> capability = CapabilityOfName(gpu.name);
  if (!capability && gpu.pci_ids) {
    basis = "the PCI id";
    const auto known = FindPciGpu(*gpu.pci_ids & 0xffff, *gpu.pci_ids >> 16);
    if (known) capability = CapabilityOfTarget(known->target);
  }
  if (capability) MarkInferred(source, fact::kTarget.name, basis, snapshot);
  return capability;
}

// Adds what one view of nvidia-smi leaves out because it follows from the rest.
void AddImplied(Facts& facts) {
  const auto add_sum = [&facts](const std::string& sum, const std::string& a,
                                const std::string& b) {
    if (facts.Find(sum) == nullptr && facts.Number(a) && facts.Number(b))
      facts.SetNumber(sum, *facts.Number(a) + *facts.Number(b));
  };
  for (const std::string_view period : {"nvml.", "nvml.lifetime_"}) {
    add_sum(Cat(period, "uncorrected_sram_errors"),
            Cat(period, "sram_parity_errors"),
            Cat(period, "sram_secded_errors"));
    for (const std::string_view kind : {"corrected", "uncorrected"}) {
      add_sum(Cat(period, kind, "_errors"), Cat(period, kind, "_sram_errors"),
              Cat(period, kind, "_dram_errors"));
    }
  }
  if (const std::optional<std::string> firmware =
          facts.Text("nvml.gsp_version")) {
    // Windows does not tell whether the GSP is on.
    const bool is_windows =
        facts.Text("nvml.driver_model").value_or(kNotSupportedValue) !=
        kNotSupportedValue;
    facts.all().emplace("nvml.gsp",
                        is_windows ? Fact{kNotSupportedValue}
                                   : Fact{*firmware != kNotSupportedValue});
    if (facts.Get(Key<bool>{"nvml.gsp"}) == true)
      facts.all().emplace("nvml.default_gsp", Fact{true});
  }
  const Fact* power = facts.Find(facts.Number("nvml.average_power_mw")
                                     ? "nvml.average_power_mw"
                                     : "nvml.instant_power_mw");
  if (power != nullptr) facts.all().emplace("nvml.power_mw", *power);
}

Facts FactsOf(const NvidiaGpu& gpu, SourceId source, Snapshot& snapshot) {
  Facts facts = source == source::kNvml ? gpu.nvml_facts : gpu.cuda_facts;
  if (const auto capability = CapabilityOf(gpu, source, snapshot))
    SetCapability(facts, *capability / 100, *capability % 100);
  if (!gpu.name.empty()) facts.Set(fact::kProduct, gpu.name);
  if (!gpu.uuid.empty()) facts.Set(fact::kUuid, gpu.uuid);
  if (gpu.location) SetPciAddress(facts, *gpu.location);
  if (gpu.pci_ids) {
    facts.Set(fact::kPciDeviceId, *gpu.pci_ids >> 16);
    facts.Set(fact::kPciVendorId, *gpu.pci_ids & 0xffff);
  }
  facts.Set(fact::kPciSubsystemIds, gpu.subsystem_ids);
  if (gpu.memory_mib) facts.Set(fact::kMemoryBytes, *gpu.memory_mib << 20);
  facts.Set(fact::kMig, gpu.mig);
  AddImplied(facts);
  return facts;
}

}  // namespace

std::optional<uint64_t> ParseCapability(std::string_view text) {
  const auto major = DigitsValue<uint8_t>(TakeField(text, '.'));
  const auto minor = DigitsValue<uint8_t>(text);
  if (!major || !minor || *minor > 9) return std::nullopt;
  return *major * 100 + *minor;
}

std::optional<uint64_t> CapabilityOfName(std::string_view name) {
  return CapabilityOfTarget(NvidiaTargetFromProductName(name).value_or(""));
}

void WriteCuda(const std::vector<NvidiaGpu>& gpus, Snapshot& snapshot) {
  std::vector<Facts> facts;
  for (const NvidiaGpu& gpu : gpus) {
    facts.push_back(FactsOf(gpu, source::kCuda, snapshot));
    if (facts.back().Get(fact::kCapabilityMajor)) continue;
    snapshot.gaps.push_back(Cat(
        "the text does not settle the target of NVIDIA GPU ", facts.size() - 1,
        gpu.name.empty() ? "" : Cat(" (", Printable(gpu.name), ")"),
        "; `nvidia-smi --query-gpu=name,compute_cap --format=csv` would"));
  }
  ListFromFacts(cuda::kLibrary, {}, facts,
                AddLibrary(snapshot, cuda::kLibrary));
}

void InferCuda(const std::vector<NvidiaGpu>& gpus, Snapshot& snapshot) {
  if (DevicesOf(snapshot.libraries, source::kCuda).size() >= gpus.size())
    return;
  AddLibrary(snapshot, cuda::kLibrary).devices.clear();
  WriteCuda(gpus, snapshot);
  for (const Key<bool> state : {fact::kUsable, fact::kVisible}) {
    MarkInferred(source::kCuda, state.name,
                 "nvidia-smi, which does not ask CUDA", snapshot);
  }
}

void WriteNvml(const std::vector<NvidiaGpu>& gpus, Snapshot& snapshot) {
  std::vector<Facts> facts;
  facts.reserve(gpus.size());
  for (const NvidiaGpu& gpu : gpus) {
    facts.push_back(gpu.handle_status == abi::kSuccess
                        ? FactsOf(gpu, source::kNvml, snapshot)
                        : Facts());
  }
  Listing& listing = AddLibrary(snapshot, nvml::kLibrary);
  ListFromFacts(nvml::kLibrary, {}, facts, listing);
  for (size_t i = 0; i < gpus.size(); ++i) {
    if (gpus[i].handle_status == abi::kSuccess) continue;
    listing.devices[i][nvml::kGetHandle.name] =
        Answer::Status(gpus[i].handle_status);
  }
}

}  // namespace gputwin
