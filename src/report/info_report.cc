#include "src/report/info_report.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "src/base/printable.h"
#include "src/base/text.h"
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
    // The whole GPU's memory, as nvidia-smi gives it.
    const std::string_view memory = facts.Get(fact::kNvmlMemoryBytes)
                                        ? fact::kNvmlMemoryBytes.name
                                        : fact::kMemoryBytes.name;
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

// {1, 2, 3, 7} gives "1-3, 7".
std::string Ranges(std::vector<uint64_t> numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  std::vector<std::string> ranges;
  for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1)
      ++last;
    ranges.push_back(first == last ? Cat(numbers[first])
                                   : Cat(numbers[first], "-", numbers[last]));
  }
  return Join(ranges, ", ");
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
  // What each KFD node is called here, and its number under that name.
  std::map<uint64_t, std::pair<std::string_view, uint64_t>> nodes;
  for (size_t i = 0; i < inventory.devices.size(); ++i) {
    if (const auto node = inventory.devices[i].facts.Get(fact::kKfdNode))
      nodes[*node] = {"GPU", i};
  }
  for (const Facts& cpu : inventory.Source(source::kKfd)->other_agents) {
    const uint64_t node = cpu.Get(fact::kKfdNode).value_or(0);
    nodes[node] = {"CPU", node};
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
      const auto known = nodes.find(link.to_node);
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
      table.AddRow({start[0], start[1], type, Cat(kind, " ", Ranges(numbers)),
                    shown(weight), shown(bandwidth, " MB/s")});
      start = {"", ""};
    }
  }
  return table.Render(colour);
}

}  // namespace gputwin
