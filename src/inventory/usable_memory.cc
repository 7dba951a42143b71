#include "src/inventory/usable_memory.h"

#include "src/abi/nvml.h"
#include "src/abi/question.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

// What a program gets, where the figure at hand is the whole card's.
std::optional<uint64_t> InferredMemory(const Device& device,
                                       const Fact& memory) {
  const Facts& facts = device.facts;
  const std::optional<uint64_t> bytes = facts.Get(fact::kMemoryBytes);
  // From Linux 6.10 on, an APU's programs get the larger of the two.
  if (memory.source == source::kPci && facts.Get(fact::kIntegrated) == true &&
      facts.Get(fact::kGttBytes) > bytes) {
    return facts.Get(fact::kGttBytes);
  }
  if (bytes != facts.Get(fact::kNvmlMemoryBytes)) return std::nullopt;
  if (const std::vector<Facts> instances = InstancesOf(device);
      !instances.empty())
    return instances[0].Get(fact::kInstanceMemoryMib).value_or(0) << 20;
  if (facts.Get(fact::kMig) == true) return 0;
  const std::optional<uint64_t> reserved = facts.Get(fact::kReservedBytes);
  if (reserved && reserved < bytes) return *bytes - *reserved;
  return std::nullopt;
}

}  // namespace

std::vector<Facts> InstancesOf(const Device& device) {
  std::vector<Facts> instances;
  if (device.facts.Get(fact::kMig) != true) return instances;
  for (const abi::Question& get : abi::InstanceQuestions(abi::nvml::kLibrary)) {
    const std::string prefix =
        abi::InstancePrefix(abi::nvml::kLibrary, *get.selector);
    Facts own;
    for (const auto& [name, fact] : device.facts.all()) {
      if (name.starts_with(prefix)) own.Put(name.substr(prefix.size()), fact);
    }
    if (!own.all().empty()) instances.push_back(std::move(own));
  }
  return instances;
}

void SetUsableMemory(Device& device) {
  const Fact* memory = device.facts.Find(fact::kMemoryBytes.name);
  if (memory == nullptr) return;
  const std::optional<uint64_t> inferred = InferredMemory(device, *memory);
  if (inferred == 0) return;  // That of an instance, whose size is unknown.
  device.facts.Put(
      fact::kUsableMemoryBytes.name,
      inferred ? Fact{*inferred, Basis::kInferred, "inventory"} : *memory);
}

}  // namespace gputwin
