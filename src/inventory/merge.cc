#include "src/inventory/merge.h"

#include <algorithm>
#include <deque>
#include <map>

#include "src/base/text.h"
#include "src/target/amd.h"

namespace gputwin {
namespace {

std::string Address(const Device& device) { return device.pci_address(); }
std::string Uuid(const Device& device) {
  return device.facts.Get(fact::kUuid).value_or("");
}

// "0000:03:00.1" gives "0000:03:00". Runtimes disagree on a partition's
// function.
std::string Card(const Device& device) {
  const std::string address = Address(device);
  return address.substr(0, address.find('.'));
}

bool LacksDomain(const Device& device) {
  return std::ranges::count(Address(device), ':') == 1;
}

// Each call of MatchBy pairs those of the remaining devices that have the same
// key. An empty key pairs nothing.
class Matcher {
 public:
  Matcher(std::span<const Device> known, std::span<const Device> seen)
      : known_(known),
        seen_(seen),
        taken_(known.size()),
        matches_(seen.size()) {}

  using Fits = bool (*)(const Device&, const Device&);

  void MatchBy(std::string (*key)(const Device&), Fits fits = nullptr) {
    std::map<std::pair<Vendor, std::string>, std::deque<size_t>> free;
    for (size_t i = 0; i < known_.size(); ++i) {
      if (!taken_[i]) free[{known_[i].vendor, key(known_[i])}].push_back(i);
    }
    for (size_t i = 0; i < seen_.size(); ++i) {
      if (matches_[i]) continue;
      const auto bucket = free.find({seen_[i].vendor, key(seen_[i])});
      if (bucket == free.end() || bucket->first.second.empty()) continue;
      const auto match = std::ranges::find_if(bucket->second, [&](size_t k) {
        return fits == nullptr || fits(known_[k], seen_[i]);
      });
      if (match == bucket->second.end()) continue;
      matches_[i] = *match;
      taken_[*match] = true;
      bucket->second.erase(match);
    }
  }

  std::vector<std::optional<size_t>> Take() { return std::move(matches_); }

 private:
  std::span<const Device> known_;
  std::span<const Device> seen_;
  std::vector<bool> taken_;
  std::vector<std::optional<size_t>> matches_;
};

// Whether nothing that both have tells them apart.
bool CouldBeSame(const Device& a, const Device& b) {
  const auto unknown = [](const std::string& x, const std::string& y) {
    return x.empty() || y.empty();
  };
  // Under MIG, CUDA has the instance's UUID and NVML the GPU's.
  const bool mig =
      a.facts.Get(fact::kMig) == true || b.facts.Get(fact::kMig) == true;
  return unknown(Address(a), Address(b)) &&
         (mig || unknown(Uuid(a), Uuid(b))) &&
         (unknown(a.target(), b.target()) ||
          AmdBaseProcessor(a.target()) == AmdBaseProcessor(b.target()));
}

void ReportDisagreements(const Device& known, const Device& seen,
                         std::vector<Finding>& findings) {
  for (const std::string_view name :
       {fact::kTarget.name, fact::kUuid.name, fact::kPciDeviceId.name,
        fact::kSramecc.name, fact::kXnack.name}) {
    const Fact* old = known.facts.Find(name);
    const Fact* other = seen.facts.Find(name);
    if (old == nullptr || other == nullptr || old->value == other->value)
      continue;
    // Under MIG, CUDA has the instance's UUID and NVML the GPU's.
    if (name == fact::kUuid.name && seen.facts.Get(fact::kMig) == true)
      continue;
    // A product name stands in for an unknown architecture, and contradicts
    // none.
    if (name == fact::kTarget.name &&
        (known.facts.Get(fact::kProduct) == known.target() ||
         AmdBaseProcessor(known.target()) == seen.target())) {
      continue;
    }
    const bool inferred =
        old->basis == Basis::kInferred || other->basis == Basis::kInferred;
    findings.push_back(
        {.code = code::kSourcesDisagree,
         .subject = known.Describe(),
         .message = Cat(name, " is ", old->ToString(), " by ", old->source,
                        " and ", other->ToString(), " by ", other->source),
         .severity = inferred ? Severity::kNote : Severity::kWarning,
         .source = other->source});
  }
}

void MergeDevice(Device& known, const Device& seen,
                 std::vector<Finding>& findings) {
  // Only a runtime tells gfx1250-strict from gfx1250, and it loads the code.
  const std::string base(AmdBaseProcessor(seen.target()));
  if (base != seen.target() && base == known.target())
    known.facts.Put(fact::kTarget.name, *seen.facts.Find(fact::kTarget.name));
  ReportDisagreements(known, seen, findings);
  const bool gains_domain = LacksDomain(known) && !LacksDomain(seen);
  for (const auto& [name, fact] : seen.facts.all()) {
    // The bus knows the whole card's memory, of which a partition has a share.
    if (name == fact::kMemoryBytes.name && fact.source == source::kPci &&
        known.facts.Get(fact::kPartition)) {
      continue;
    }
    const Fact* old = known.facts.Find(name);
    if (old == nullptr ||
        (old->basis == Basis::kInferred && fact.basis != Basis::kInferred) ||
        (name == fact::kPciAddress.name && gains_domain)) {
      known.facts.Put(name, fact);
    }
  }
}

std::string_view PluginName(Vendor vendor) {
  switch (vendor) {
    case Vendor::kAmd:
      return "AMDGPU";
    case Vendor::kNvidia:
      return "CUDA";
    case Vendor::kIntel:
      break;
  }
  return "LEVEL_ZERO";
}

}  // namespace

std::vector<std::optional<size_t>> MatchDevices(std::span<const Device> known,
                                                std::span<const Device> seen) {
  Matcher matcher(known, seen);
  matcher.MatchBy(
      [](const Device& d) { return Uuid(d).empty() ? "" : Uuid(d) + Card(d); });
  matcher.MatchBy(Uuid);
  matcher.MatchBy(Address);
  matcher.MatchBy(Card);
  matcher.MatchBy(
      [](const Device& d) {
        return LacksDomain(d) ? Card(d) : Card(d).substr(Card(d).find(':') + 1);
      },
      [](const Device& a, const Device& b) {
        return LacksDomain(a) || LacksDomain(b);
      });
  matcher.MatchBy([](const Device&) { return std::string("any"); },
                  CouldBeSame);
  return matcher.Take();
}

void MergeInto(std::vector<Device>& devices, const ProbeResult& result,
               std::vector<Finding>& findings) {
  const std::vector<std::optional<size_t>> matches =
      MatchDevices(devices, result.devices);
  // The bus lists cards, and each speaks for all its partitions.
  std::multimap<std::string, size_t> partitions;
  for (size_t i = 0; result.source == source::kPci && i < devices.size(); ++i) {
    if (devices[i].facts.Get(fact::kPartition))
      partitions.emplace(Address(devices[i]), i);
  }
  for (size_t i = 0; i < matches.size(); ++i) {
    const Device& seen = result.devices[i];
    if (!matches[i]) {
      devices.push_back(seen);
      continue;
    }
    MergeDevice(devices[*matches[i]], seen, findings);
    for (auto [next, end] = partitions.equal_range(Address(seen)); next != end;
         ++next) {
      if (next->second != *matches[i])
        MergeDevice(devices[next->second], seen, findings);
    }
  }
  std::ranges::stable_sort(devices, {}, &Device::vendor);
}

void AssignUids(std::span<Device> devices) {
  std::map<Vendor, size_t> numbers;
  std::map<std::string, std::vector<Device*>> holders;
  for (Device& device : devices) {
    std::string id = Uuid(device);
    if (device.vendor != Vendor::kAmd) {
      if (id.starts_with("GPU-")) id.erase(0, 4);
      std::erase(id, '-');
    }
    const size_t number = numbers[device.vendor]++;
    holders[Cat(PluginName(device.vendor), "-", id.empty() ? Cat(number) : id)]
        .push_back(&device);
  }
  for (const auto& [uid, sharing] : holders) {
    for (size_t i = 0; i < sharing.size(); ++i) {
      sharing[i]->facts.Set(fact::kUid,
                            sharing.size() == 1 ? uid : Cat(uid, "-", i),
                            Basis::kInferred, "inventory");
    }
  }
}

}  // namespace gputwin
