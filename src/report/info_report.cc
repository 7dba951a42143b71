#include "src/report/info_report.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "src/abi/parts.h"
#include "src/base/number_list.h"
#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/inventory/usable_memory.h"
#include "src/report/table.h"

namespace gputwin {
namespace {

// To a tenth of a GiB, without floating point.
std::string Size(uint64_t bytes) {
  const uint64_t mib = bytes >> 20;
  if (mib < 1024) return Cat(mib, " MiB");
  const uint64_t tenths = (mib * 10 + 512) / 1024;
  return Cat(tenths / 10, tenths % 10 == 0 ? "" : Cat(".", tenths % 10),
             " GiB");
}

class RowMaker {
 public:
  Table::Row Row(size_t index, const Device& device) {
    const Facts& facts = device.facts;
    std::string product = Cell(facts, fact::kProduct.name);
    if (facts.Get(fact::kIntegrated) == true) product += " (integrated)";
    if (const auto partition = facts.Get(fact::kPartition))
      Append(product, " (partition ", *partition, ")");
    if (facts.Get(fact::kMig) == true) product += " (MIG)";
    std::string target = Cell(facts, fact::kTarget.name);
    if (const auto seen_as = facts.Get(fact::kVisibleTarget))
      Append(target, " as ", *seen_as);
    // A card that a program has to itself is shown as nvidia-smi shows it.
    const bool is_whole =
        facts.Get(fact::kMig) != true && facts.Get(fact::kIntegrated) != true;
    std::string_view memory = fact::kMemoryBytes.name;
    if (!is_whole && facts.Get(fact::kUsableMemoryBytes)) {
      memory = fact::kUsableMemoryBytes.name;
    } else if (facts.Get(fact::kNvmlMemoryBytes)) {
      memory = fact::kNvmlMemoryBytes.name;
    }
    return {Cat(index),
            product,
            target,
            Cell(facts, memory, true),
            Cell(facts, fact::kComputeUnits.name),
            Cell(facts, fact::kPciAddress.name),
            std::string(StateOf(device))};
  }

  bool any_inferred() const { return any_inferred_; }

 private:
  std::string Cell(const Facts& facts, std::string_view name,
                   bool is_size = false) {
    const Fact* fact = facts.Find(name);
    if (fact == nullptr) return "?";
    const bool inferred = fact->basis == Basis::kInferred;
    any_inferred_ |= inferred;
    return Cat(
        is_size ? Size(facts.Number(name).value_or(0)) : fact->ToString(),
        inferred ? "*" : "");
  }

  bool any_inferred_ = false;
};

std::string_view StyleOfState(std::string_view state) {
  if (state == "usable") return kGreen;
  if (state == "unusable") return kRed;
  return state == "hidden" ? kYellow : "";
}

// The shared facts come before the backends' own, which have a dot.
std::string FactSection(std::string_view title, const Facts& facts,
                        bool colour) {
  if (facts.all().empty()) return "";
  Table table;
  for (const bool own : {false, true}) {
    for (const auto& [name, fact] : facts.all()) {
      if (Contains(name, ".") != own) continue;
      table.AddRow({name, fact.ToString(),
                    Cat(fact.source, fact.basis == Basis::kRead
                                         ? ""
                                         : Cat(", ", BasisName(fact.basis)))});
    }
  }
  return Cat(Styled(Printable(title), kBold, colour), "\n",
             table.Render(colour, "  "));
}

// Explains a figure for memory that is not the card's own.
std::string MemoryNote(size_t index, const Device& device) {
  const Facts& facts = device.facts;
  std::vector<std::string> instances;
  for (const Facts& instance : InstancesOf(device)) {
    const std::optional<uint64_t> mib = instance.Get(fact::kInstanceMemoryMib);
    instances.push_back(mib ? Size(*mib << 20) : "?");
  }
  if (!instances.empty()) {
    return Cat("GPU ", index, " is cut into MIG instances (",
               Join(instances, ", "), "), and a program gets one of them.\n");
  }
  const std::optional<uint64_t> own = facts.Get(fact::kVramBytes);
  if (facts.Get(fact::kIntegrated) != true || !own ||
      facts.Get(fact::kUsableMemoryBytes) <= own) {
    return "";
  }
  return Cat("GPU ", index, " has ", Size(*own),
             " of its own, and its programs use the system's memory.\n");
}

}  // namespace

std::string DeviceTable(const Inventory& inventory, bool colour) {
  if (inventory.devices.empty()) return "";
  Table table(
      {"#", "product", "target", "memory", "units", "PCI address", "state"});
  RowMaker maker;
  for (size_t i = 0; i < inventory.devices.size(); ++i) {
    table.AddRow(maker.Row(i, inventory.devices[i]),
                 StyleOfState(StateOf(inventory.devices[i])));
  }
  std::string text = table.Render(colour);
  for (size_t i = 0; i < inventory.devices.size(); ++i)
    text += MemoryNote(i, inventory.devices[i]);
  if (maker.any_inferred()) text += "* inferred, not read from a driver\n";
  if (inventory.provenance.modelled)
    text += "This machine is modelled, not recorded.\n";
  return text;
}

std::string AllFacts(const Inventory& inventory, bool colour) {
  std::vector<std::string> sections = {
      FactSection("Machine", inventory.platform, colour)};
  for (const ProbeResult& source : inventory.sources) {
    sections.push_back(
        FactSection("Source " + source.source, source.system, colour));
  }
  for (size_t i = 0; i < inventory.devices.size(); ++i) {
    const Device& device = inventory.devices[i];
    sections.push_back(FactSection(
        Cat("GPU ", i, ": ", VendorName(device.vendor), ", ", StateOf(device)),
        device.facts, colour));
  }
  std::erase(sections, "");
  return Join(sections, "\n");
}

std::string Topology(const Inventory& inventory, bool colour) {
  // What each end of a link is called here, and its number under that name.
  std::map<std::pair<Vendor, uint64_t>, std::pair<std::string_view, uint64_t>>
      nodes;
  for (size_t i = 0; i < inventory.devices.size(); ++i) {
    const Device& device = inventory.devices[i];
    for (const Key<uint64_t> key : {fact::kKfdNode, fact::kNvmlIndex}) {
      if (const auto node = device.facts.Get(key))
        nodes[{device.vendor, *node}] = {"GPU", i};
    }
  }
  for (const Facts& cpu : inventory.Source(source::kKfd)->other_agents) {
    const uint64_t node = cpu.Get(fact::kKfdNode).value_or(0);
    nodes[{Vendor::kAmd, node}] = {"CPU", node};
  }

  Table table({"#", "NUMA node", "link", "to", "weight", "bandwidth"});
  const auto shown = [](std::optional<uint64_t> value,
                        std::string_view unit = "") {
    return value ? Cat(*value, unit) : "?";
  };
  for (size_t i = 0; i < inventory.devices.size(); ++i) {
    const Device& device = inventory.devices[i];
    std::map<std::tuple<std::optional<uint64_t>, std::string, std::string_view,
                        std::optional<uint64_t>>,
             std::vector<uint64_t>>
        groups;
    for (const Link& link : device.links) {
      const auto known = nodes.find({device.vendor, link.to_node});
      const auto [kind, number] =
          known == nodes.end()
              ? std::pair(std::string_view("node"), link.to_node)
              : known->second;
      groups[{link.weight, link.type, kind, link.bandwidth}].push_back(number);
    }
    Table::Row start = {Cat(i), shown(device.facts.Get(fact::kNumaNode))};
    if (groups.empty()) table.AddRow({start[0], start[1], "?"});
    for (const auto& [group, numbers] : groups) {
      const auto& [weight, type, kind, bandwidth] = group;
      table.AddRow({start[0], start[1], type,
                    Cat(kind, " ", FormatNumberList(numbers, ", ")),
                    shown(weight), shown(bandwidth, " MB/s")});
      start = {"", ""};
    }
  }
  return table.Render(colour);
}

}  // namespace gputwin
