// AMD GPUs from the topology that the amdkfd driver publishes in sysfs. Reading
// it needs no ROCm and no access to /dev/kfd, and wakes no GPU.

#include <map>

#include "src/backends/backend.h"
#include "src/backends/kfd_details.h"
#include "src/backends/sysfs.h"
#include "src/base/text.h"
#include "src/host/errors.h"
#include "src/target/amd.h"
#include "src/target/pci_ids.h"

namespace gputwin {
namespace {

constexpr uint64_t kCapabilitySramecc = 1 << 26;

// Sets the target, or says why there is none.
absl::Status NameGpu(uint64_t version, std::optional<uint64_t> device_id,
                     Facts& facts) {
  if (version != 0) {
    const absl::StatusOr<std::string> processor =
        AmdProcessorFromVersion(version);
    if (processor.ok()) facts.Set(fact::kTarget, *processor);
    return processor.status();
  }
  // Linux before 5.15 gives no version.
  const auto known =
      FindPciGpu(PciIdOfVendor(Vendor::kAmd), device_id.value_or(0));
  if (!known || known->target.empty()) {
    return absl::NotFoundError(
        "it has no gfx_target_version and no known device_id");
  }
  facts.Set(fact::kTarget, std::string(known->target), Basis::kInferred);
  return absl::OkStatus();
}

void Identify(const KfdProperties& properties, Device& gpu) {
  Facts& facts = gpu.facts;
  if (const auto location = properties.Get("location_id")) {
    facts.Set(fact::kPciAddress,
              FormatPciLocation(properties.Get("domain"), *location));
  }
  if (const uint64_t id = properties.Get("unique_id").value_or(0); id != 0) {
    facts.Set(fact::kUuid, Cat("GPU-", HexDigits(id, 16)));
  }
  facts.Set(fact::kRenderMinor, properties.Get("drm_render_minor"));

  const AmdProcessor* processor = FindAmdProcessor(gpu.target());
  if (processor == nullptr) return;
  const uint64_t device_id = facts.Get(fact::kPciDeviceId).value_or(0);
  facts.Set(fact::kIntegrated, IsAmdApu(processor->name, device_id),
            Basis::kInferred);
  if (const auto capability = properties.Get("capability");
      capability && processor->sramecc) {
    facts.Set(fact::kSramecc, (*capability & kCapabilitySramecc) != 0);
  }
}

// Removes a last line that has no end and tells which GPU this is. The kernel
// writes none of those last, so the file was cut, perhaps inside the number.
bool DropCutIdentity(std::string& text) {
  const size_t start = text.find_last_of("\r\n") + 1;
  const std::string_view line = std::string_view(text).substr(start);
  for (const std::string_view key : {"device_id ", "location_id ", "domain ",
                                     "drm_render_minor ", "unique_id "}) {
    if (!line.starts_with(key)) continue;
    text.resize(start);
    return true;
  }
  return false;
}

void ReadNode(const FileSystem& files, const std::string& nodes,
              uint64_t number, const BackendOptions& options,
              ProbeResult& result) {
  const std::string node = Cat(nodes, "/", number);
  const std::string path = node + "/properties";
  const auto report = [&](FindingCode code, const absl::Status& error,
                          Severity severity) {
    result.findings.push_back(
        {code, path, std::string(error.message()), severity});
  };
  absl::StatusOr<std::string> text = files.Read(path);
  if (!text.ok()) {
    const std::string_view error = OsErrorName(text.status());
    if (error == "ENOTDIR") return;  // A stray file with a number for a name.
    if (error.empty()) {
      return report(
          code::kNotRecorded,
          absl::DataLossError("not recorded, so a GPU may be missing"),
          Severity::kWarning);
    }
    // EPERM is how a scheduler or a container keeps other jobs' GPUs away.
    return report(code::kKfdNodeUnreadable, text.status(),
                  error == "EPERM" ? Severity::kNote : Severity::kWarning);
  }

  if (DropCutIdentity(*text)) {
    report(code::kPropertyUnreadable,
           absl::DataLossError("it ends inside a line"), Severity::kNote);
  }
  const KfdProperties properties(*text);
  const std::optional<uint64_t> version = properties.Get("gfx_target_version");
  const std::optional<uint64_t> simds = properties.Get("simd_count");
  if (!version && !simds) {
    return report(
        code::kKfdNodeMalformed,
        absl::DataLossError("it has neither gfx_target_version nor simd_count"),
        Severity::kWarning);
  }
  // Old APUs share a node with their CPU, so having CPU cores rules out
  // nothing.
  const bool is_gpu = version.value_or(0) != 0 || simds.value_or(0) != 0;
  Device device;
  device.facts.Set(fact::kKfdNode, number);
  if (is_gpu) {
    const std::optional<uint64_t> device_id = properties.Get("device_id");
    device.facts.Set(fact::kPciDeviceId, device_id);
    if (const absl::Status named =
            NameGpu(version.value_or(0), device_id, device.facts);
        !named.ok()) {
      report(code::kKfdNodeUnnamed, named, Severity::kWarning);
    }
    Identify(properties, device);
  }
  if (options.all_facts)
    ReadKfdDetails(files, node, properties, device, result);
  if (options.trace) {
    result.steps.push_back(
        Cat(path, ": ", is_gpu ? device.Describe() : "a CPU"));
  }
  if (is_gpu) {
    result.devices.push_back(std::move(device));
  } else {
    result.other_agents.push_back(std::move(device.facts));
  }
}

// The kernel numbers the nodes without holes, so a recording that has one has
// lost nodes. Node 0 is a CPU's, and is often left out.
void ReportMissingNodes(const std::string& nodes,
                        const std::vector<uint64_t>& numbers,
                        ProbeResult& result) {
  std::vector<std::string> holes;
  uint64_t next = 1;
  for (const uint64_t number : numbers) {
    if (number > next) {
      holes.push_back(number == next + 1 ? Cat(next)
                                         : Cat(next, "-", number - 1));
    }
    next = number + 1;
  }
  if (holes.empty()) return;
  result.findings.push_back(
      {code::kNotRecorded, nodes,
       Cat("the recording has no node ", Join(holes, ", "),
           ", so GPUs may be missing")});
}

// The partitions of a card are nodes with its address, into whose function the
// kernel ORs their number. Only some processors can be partitioned.
void MarkPartitions(std::vector<Device>& gpus) {
  std::map<std::string, std::vector<Device*>> cards;
  for (Device& gpu : gpus) {
    const std::string target = gpu.target();
    if (!target.starts_with("gfx94") && !target.starts_with("gfx95") &&
        !target.starts_with("gfx125")) {
      continue;
    }
    if (std::optional<std::string> address = gpu.facts.Get(fact::kPciAddress)) {
      address->back() = '0';
      cards[Cat(*address, " ", target)].push_back(&gpu);
    }
  }
  for (const auto& [card, nodes] : cards) {
    for (size_t i = 0; nodes.size() > 1 && i < nodes.size(); ++i) {
      nodes[i]->facts.Set(fact::kPciAddress, card.substr(0, card.find(' ')));
      nodes[i]->facts.Set(fact::kPartition, i);
    }
  }
}

}  // namespace

ProbeResult ReadKfd(const Host& host, const BackendOptions& options) {
  // The first is a link to the second; a dump or a container may have only one.
  std::string nodes = "/sys/class/kfd/kfd/topology/nodes";
  absl::StatusOr<std::vector<uint64_t>> numbers =
      ListNumbered(host.files(), nodes);
  if (!numbers.ok()) {
    const std::string canonical = "/sys/devices/virtual/kfd/kfd/topology/nodes";
    auto other = ListNumbered(host.files(), canonical);
    if (!other.ok()) return UnlistedFolder("kfd", nodes, numbers.status());
    nodes = canonical;
    numbers = std::move(other);
  }

  ProbeResult result;
  result.devices.reserve(numbers->size());
  for (const uint64_t number : *numbers)
    ReadNode(host.files(), nodes, number, options, result);
  if (host.provenance().partial) ReportMissingNodes(nodes, *numbers, result);
  MarkPartitions(result.devices);
  return result;
}

}  // namespace gputwin
