#include "src/inventory/nvidia_links.h"

#include <algorithm>
#include <map>
#include <vector>

#include "src/abi/nvml.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

struct Nvlinks {
  uint64_t active = 0;
  uint64_t to_switches = 0;
  std::map<std::string, uint64_t> by_end;  // The others, by PCI address.
};

Nvlinks NvlinksOf(const Facts& facts) {
  Nvlinks links;
  for (int link = 0; link < abi::nvml::kMaxLinks; ++link) {
    if (facts.Get(Key<bool>{Cat(fact::kNvlinkActive.name, ".", link)}) != true)
      continue;
    ++links.active;
    if (facts.Text(Cat(fact::kNvlinkEndType.name, ".", link)) == "switch") {
      ++links.to_switches;
    } else if (const auto end =
                   facts.Text(Cat(fact::kNvlinkEnd.name, ".", link))) {
      ++links.by_end[*end];
    }
  }
  return links;
}

std::optional<Link> LinkBetween(const Device& from, const Nvlinks& own,
                                const Device& to, const Nvlinks& other) {
  const uint64_t peer = *to.facts.Get(fact::kNvmlIndex);
  const auto direct = own.by_end.find(to.pci_address());
  const uint64_t count = direct != own.by_end.end()
                             ? direct->second
                             : std::min(own.to_switches, other.to_switches);
  if (count == 0) {
    const auto path = from.facts.Text(Cat(fact::kPciPath.name, ".", peer));
    return path ? std::optional(Link{*path, peer}) : std::nullopt;
  }
  Link link{Cat("NV", count), peer};
  if (const auto speed = from.facts.Get(fact::kNvlinkSpeed))
    link.bandwidth = *speed * count;
  return link;
}

void Summarise(const Nvlinks& links, Facts& facts) {
  if (links.active > 0)
    facts.Set(fact::kNvlinks, links.active, Basis::kRead, source::kNvml);
  if (!facts.Get(fact::kNumaNode)) {
    facts.Set(fact::kNumaNode,
              ParseNumber(facts.Get(fact::kNumaAffinity).value_or("")),
              Basis::kRead, source::kNvml);
  }
  std::erase_if(facts.all(), [](const auto& entry) {
    const std::string_view name =
        std::string_view(entry.first).substr(0, entry.first.rfind('.'));
    return name == fact::kNvlinkActive.name ||
           name == fact::kNvlinkEndType.name || name == fact::kNvlinkEnd.name ||
           name == fact::kPciPath.name;
  });
}

}  // namespace

void LinkNvidiaGpus(std::span<Device> devices) {
  constexpr uint64_t kLinked = abi::nvml::EachPeer::kArgument.constant;
  std::vector<std::pair<Device*, Nvlinks>> gpus;
  for (Device& device : devices) {
    if (device.facts.Get(fact::kNvmlIndex))
      gpus.emplace_back(&device, NvlinksOf(device.facts));
  }
  for (const auto& [from, own] : gpus) {
    for (const auto& [to, other] : gpus) {
      if (to == from || to->facts.Get(fact::kNvmlIndex) >= kLinked) continue;
      if (const std::optional<Link> link = LinkBetween(*from, own, *to, other))
        from->links.push_back(*link);
    }
    Summarise(own, from->facts);
  }
}

}  // namespace gputwin
