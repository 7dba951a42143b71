#include "fakes/tools/smi_links.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "src/abi/parts.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

constexpr std::string_view kLegend = R"(
Legend:

  X    = Self
  SYS  = Connection traversing PCIe as well as the SMP interconnect between NUMA nodes (e.g., QPI/UPI)
  NODE = Connection traversing PCIe as well as the interconnect between PCIe Host Bridges within a NUMA node
  PHB  = Connection traversing PCIe as well as a PCIe Host Bridge (typically the CPU)
  PXB  = Connection traversing multiple PCIe bridges (without traversing the PCIe Host Bridge)
  PIX  = Connection traversing at most a single PCIe bridge
  NV#  = Connection traversing a bonded set of # NVLinks
)";

std::string Heading(const SmiDevice& gpu) {
  return Cat("GPU ", gpu.index(), ": ", gpu.Show("name").text,
             " (UUID: ", gpu.Show("uuid").text, ")\n");
}

// Nothing for a link that the GPU lacks.
std::optional<uint64_t> StateOf(const SmiDevice& gpu, int link) {
  return gpu.Number(Cat(fact::kNvlinkActive.name, ".", link));
}

// Counts the active links for which a fact has this value.
int CountLinks(const SmiDevice& gpu, std::string_view fact,
               const std::optional<std::string>& value) {
  int count = 0;
  for (int link = 0; value && link < abi::nvml::kMaxLinks; ++link) {
    if (StateOf(gpu, link) == 1 && gpu.Text(Cat(fact, ".", link)) == value)
      ++count;
  }
  return count;
}

std::string PathBetween(const SmiDevice& from, const SmiDevice& to) {
  if (from.index() == to.index()) return " X ";
  const auto to_switches = [](const SmiDevice& gpu) {
    return CountLinks(gpu, fact::kNvlinkEndType.name, "switch");
  };
  int links =
      CountLinks(from, fact::kNvlinkEnd.name, to.Text(fact::kPciAddress.name));
  if (links == 0) links = std::min(to_switches(from), to_switches(to));
  if (links > 0) return Cat("NV", links);
  return from.Text(Cat(fact::kPciPath.name, ".", to.index()), &to)
      .value_or("N/A");
}

// "26.562" or "25".
std::string Gigabytes(uint64_t megabytes) {
  std::string text =
      absl::StrFormat("%d.%03d", megabytes / 1000, megabytes % 1000);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string LinksOf(const SmiDevice& gpu) {
  if (gpu.Number("smi.mig") == 1)
    return "Nvlink queries are not supported for Devices in MIG mode\n";
  std::string text;
  bool is_linked = false;
  for (int link = 0; link < abi::nvml::kMaxLinks; ++link) {
    const std::optional<uint64_t> state = StateOf(gpu, link);
    if (!state) continue;
    is_linked |= *state != 0;
    const std::optional<uint64_t> speed = gpu.Number(fact::kNvlinkSpeed.name);
    Append(text, "\t Link ", link, ": ",
           *state == 0 ? "<inactive>"
           : speed     ? Gigabytes(*speed) + " GB/s"
                       : "N/A",
           "\n");
  }
  if (text.empty()) return "Device does not have or support Nvlink\n";
  return is_linked ? text
                   : "NVML: Unable to retrieve Nvlink information as all links "
                     "are inActive\n";
}

}  // namespace

std::string SmiList(std::span<const SmiDevice> gpus) {
  std::string text;
  for (const SmiDevice& gpu : gpus) {
    text += Heading(gpu);
    for (const SmiDevice& part : gpu.Instances()) {
      // An instance's name ends with its profile.
      const std::string name = part.Show("name").text;
      absl::StrAppendFormat(&text, "  MIG %-11s Device %2d: (UUID: %s)\n",
                            name.substr(name.rfind(' ') + 1), part.index(),
                            part.Show("uuid").text);
    }
  }
  return text;
}

std::string SmiNvlinks(std::span<const SmiDevice> gpus) {
  std::string text;
  for (const SmiDevice& gpu : gpus) Append(text, Heading(gpu), LinksOf(gpu));
  return text;
}

std::string SmiTopology(std::span<const SmiDevice> gpus) {
  // The original underlines its heading even in a pipe.
  std::string text = "\t\x1b[4m";
  for (const SmiDevice& gpu : gpus) Append(text, "GPU", gpu.index(), "\t");
  text += "CPU Affinity\tNUMA Affinity\tGPU NUMA ID\x1b[0m\n";
  for (const SmiDevice& gpu : gpus) {
    Append(text, "GPU", gpu.index(), "\t");
    for (const SmiDevice& peer : gpus)
      Append(text, PathBetween(gpu, peer), "\t");
    Append(text, gpu.Text(fact::kCpuAffinity.name).value_or(""), "\t",
           gpu.Text(fact::kNumaAffinity.name).value_or(""), "\t\t",
           gpu.Text("nvml.own_numa_node").value_or("N/A"), "\n");
  }
  return Cat(text, kLegend);
}

}  // namespace gputwin
