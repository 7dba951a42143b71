#include "src/report/target_list.h"

#include <algorithm>

#include "src/base/text.h"
#include "src/target/amd.h"
#include "src/target/compatibility.h"

namespace gputwin {
namespace {

template <typename T>
void AddOnce(std::vector<T>& list, T item) {
  if (std::ranges::count(list, item) == 0) list.push_back(std::move(item));
}

std::string NameOf(const Device& device, const TargetStyle& style) {
  if (device.vendor != Vendor::kAmd) return device.target();
  AmdTargetId id{device.target()};
  if (style.features) {
    id = {id.processor, device.facts.Get(fact::kSramecc),
          device.facts.Get(fact::kXnack)};
  }
  const AmdProcessor* own =
      style.generic ? FindAmdProcessor(id.processor) : nullptr;
  if (const AmdProcessor* family =
          own == nullptr ? nullptr : FindAmdProcessor(own->generic_family)) {
    id.processor = family->name;
    if (!family->sramecc) id.sramecc.reset();
    if (!family->xnack) id.xnack.reset();
  }
  return id.ToString();
}

// "sm_90a" gives "9.0a".
std::string DottedCapability(std::string number) {
  return number.insert(number.find_last_of("0123456789"), ".");
}

// Empty if the tool has no spelling for the target.
std::string Spell(const ListedTarget& target, ListFormat format) {
  const std::string& name = target.name;
  if (format == ListFormat::kClang) {
    // Not so an Intel product name, which stands in for an unknown
    // architecture.
    const bool is_target =
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_:+-") ==
        std::string::npos;
    return is_target ? "--offload-arch=" + name : "";
  }
  if (target.vendor == Vendor::kAmd)
    return format == ListFormat::kNvcc ? "" : name;
  if (target.vendor != Vendor::kNvidia) return "";
  std::string number = name.substr(name.find('_') + 1);
  if (format == ListFormat::kNvcc)
    return Cat("-gencode=arch=compute_", number, ",code=", name);
  return format == ListFormat::kTorch ? DottedCapability(number) : number;
}

}  // namespace

std::vector<ListedTarget> ListTargets(std::span<const Device> devices,
                                      const TargetStyle& style) {
  std::vector<ListedTarget> targets;
  for (const Device& device : devices) {
    if (device.target().empty() ||
        (style.discrete && device.facts.Get(fact::kIntegrated) == true)) {
      continue;
    }
    ListedTarget target{device.vendor, NameOf(device, style)};
    if (!style.unique || std::ranges::count(targets, target) == 0)
      targets.push_back(std::move(target));
  }
  return targets;
}

absl::StatusOr<std::vector<ListedTarget>> ParseTargets(std::string_view text) {
  std::vector<ListedTarget> targets;
  for (const std::string_view word : Split(text, ",; \t\r\n")) {
    const absl::StatusOr<GpuTarget> target = ParseGpuTarget(word);
    if (!target.ok()) return target.status();
    targets.push_back(
        {target->vendor,
         std::string(word.starts_with("sm_") ? word : target->target)});
  }
  if (targets.empty())
    return absl::InvalidArgumentError("expected targets such as gfx90a,sm_90");
  return targets;
}

absl::StatusOr<std::string> FormatTargets(std::span<const ListedTarget> targets,
                                          ListFormat format) {
  std::string text;
  if (format == ListFormat::kLines) {
    for (const ListedTarget& target : targets) Append(text, target.name, "\n");
    return text;
  }
  const auto has = [&](Vendor vendor) {
    return std::ranges::count(targets, vendor, &ListedTarget::vendor) > 0;
  };
  const bool is_variable =
      format == ListFormat::kCmake || format == ListFormat::kTorch;
  if (is_variable && has(Vendor::kAmd) && has(Vendor::kNvidia)) {
    return absl::InvalidArgumentError(
        "this list is for one vendor, and there are two; add --only=amdgpu or "
        "--only=nvptx");
  }
  std::vector<std::string> words;
  for (const ListedTarget& target : targets) {
    if (std::string word = Spell(target, format); !word.empty())
      AddOnce(words, std::move(word));
  }
  return words.empty() ? "" : Join(words, is_variable ? ";" : " ") + "\n";
}

std::vector<std::string> InferenceNotes(const Inventory& inventory) {
  std::vector<std::string> notes;
  for (const Device& device : inventory.devices) {
    const Fact* target = device.facts.Find(fact::kTarget.name);
    if (target == nullptr || target->basis != Basis::kInferred) continue;
    const auto reason =
        inventory.provenance.inferred.find(Cat(target->source, ".target"));
    AddOnce(notes, Cat("note: ", device.target(), " is inferred from ",
                       reason == inventory.provenance.inferred.end()
                           ? "the PCI device's id"
                           : reason->second));
  }
  notes.insert(notes.end(), inventory.provenance.gaps.begin(),
               inventory.provenance.gaps.end());
  return notes;
}

}  // namespace gputwin
