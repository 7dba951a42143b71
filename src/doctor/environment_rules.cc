// The GPUs work, but a variable keeps programs from them.

#include <algorithm>
#include <numeric>

#include "src/doctor/rules.h"
#include "src/host/version.h"
#include "src/visibility/visibility.h"

namespace gputwin::doctor {
namespace {

using Variable = Variables::value_type;
using visibility::Selection;

std::string Shown(const Variable& variable) {
  return Cat(variable.first, "=", ShellWord(variable.second));
}

const Variable* Find(const Examination& exam, std::string_view name) {
  return visibility::FindVariable(exam.inventory().variables, name);
}

// The UUIDs of the GPUs that a vendor's variables choose from.
std::vector<std::string> Uuids(const Examination& exam, Vendor vendor) {
  std::vector<const Device*> gpus = exam.GpusOf(vendor);
  const auto is_listed = [](const Device* gpu) {
    return gpu->facts.Get(fact::kVisible).has_value();
  };
  if (std::ranges::any_of(gpus, is_listed))
    std::erase_if(gpus, std::not_fn(is_listed));
  std::vector<std::string> uuids;
  uuids.reserve(gpus.size());
  for (const Device* gpu : gpus)
    uuids.push_back(gpu->facts.Get(fact::kUuid).value_or("GPU-XX"));
  return uuids;
}

// One variable, and what it makes of the GPUs that reach it.
struct Filter {
  Vendor vendor;
  const Variable* variable;
  Selection selection;
  size_t choices;
};

// In the order in which they apply.
std::vector<Filter> Filters(const Examination& exam) {
  std::vector<Filter> filters;
  if (std::vector<std::string> uuids = Uuids(exam, Vendor::kAmd);
      !uuids.empty()) {
    if (const Variable* rocr = Find(exam, "ROCR_VISIBLE_DEVICES")) {
      filters.push_back({Vendor::kAmd, rocr,
                         visibility::SelectForRocr(rocr->second, uuids),
                         uuids.size()});
      std::vector<std::string> rest;
      for (const size_t index : filters.back().selection.indices)
        rest.push_back(uuids[index]);
      uuids = std::move(rest);
    }
    const Variable* hip =
        visibility::HipVariable(exam.inventory().variables, RocmOf(exam));
    if (hip != nullptr && !uuids.empty()) {
      filters.push_back(
          {Vendor::kAmd, hip,
           visibility::SelectForHip(hip->second, uuids, RocmOf(exam)),
           uuids.size()});
    }
  }
  const std::vector<std::string> nvidia = Uuids(exam, Vendor::kNvidia);
  if (const Variable* cuda = Find(exam, "CUDA_VISIBLE_DEVICES");
      cuda != nullptr && !nvidia.empty()) {
    // Only the driver knows the UUIDs of all MIG instances.
    if (!Contains(cuda->second, "MIG-")) {
      filters.push_back({Vendor::kNvidia, cuda,
                         visibility::SelectForCuda(cuda->second, nvidia),
                         nvidia.size()});
    }
  }
  const size_t intel = Uuids(exam, Vendor::kIntel).size();
  if (const Variable* mask = Find(exam, "ZE_AFFINITY_MASK");
      mask != nullptr && intel > 0) {
    const std::vector<const Device*> gpus = exam.GpusOf(Vendor::kIntel);
    const bool is_pvc = gpus.front()->target().starts_with("pvc");
    // Only Ponte Vecchio's cards can have a second tile.
    size_t tiles = is_pvc ? 2 : 1;
    if (visibility::LevelZeroListsTiles(exam.inventory().variables, is_pvc))
      tiles = 0;
    filters.push_back(
        {Vendor::kIntel, mask,
         visibility::SelectForLevelZero(mask->second, intel, tiles), intel});
  }
  return filters;
}

// HIP obeys CUDA's variable too, though it was set for the NVIDIA GPUs.
bool IsMeantForNvidia(const Examination& exam, const Filter& filter) {
  return filter.vendor == Vendor::kAmd &&
         filter.variable->first == "CUDA_VISIBLE_DEVICES" &&
         !exam.GpusOf(Vendor::kNvidia).empty();
}

// Whether CUDA_VISIBLE_DEVICES is set, and is there for NVIDIA's GPUs or not.
bool HasCudaVariable(const Examination& exam, bool for_nvidia) {
  return Find(exam, "CUDA_VISIBLE_DEVICES") != nullptr &&
         exam.GpusOf(Vendor::kNvidia).empty() != for_nvidia;
}

bool IsHipFilter(const Filter& filter) {
  return filter.vendor == Vendor::kAmd &&
         filter.variable->first != "ROCR_VISIBLE_DEVICES";
}

// The commands that give HIP programs these GPUs. They leave no second variable
// that disagrees, and change nothing for NVIDIA's GPUs.
std::string ChooseForHip(const Examination& exam, const std::string& list) {
  return Cat("export HIP_VISIBLE_DEVICES=", list,
             HasCudaVariable(exam, /*for_nvidia=*/false)
                 ? "; unset CUDA_VISIBLE_DEVICES"
                 : "");
}

// What the filter lets through, or else all that reach it.
std::string ListOf(const Filter& filter) {
  std::vector<size_t> indices = filter.selection.indices;
  if (indices.empty()) {
    indices.resize(filter.choices);
    std::iota(indices.begin(), indices.end(), 0);
  }
  return Join(indices, ",");
}

// The commands that make a filter's value well formed.
std::string Mend(const Examination& exam, const Filter& filter) {
  return IsHipFilter(filter)
             ? ChooseForHip(exam, ListOf(filter))
             : Cat("export ", filter.variable->first, "=", ListOf(filter));
}

// The commands that let all GPUs pass a filter that hides them. Without its own
// variable, HIP obeys CUDA's.
std::string Lift(const Examination& exam, const Filter& filter) {
  const std::string& name = filter.variable->first;
  if (!IsHipFilter(filter)) return "unset " + name;
  if (HasCudaVariable(exam, /*for_nvidia=*/true)) return Mend(exam, filter);
  const bool has_both =
      Find(exam, "HIP_VISIBLE_DEVICES") && Find(exam, "CUDA_VISIBLE_DEVICES");
  return has_both ? "unset HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES"
                  : "unset " + name;
}

}  // namespace

visibility::Rocm RocmOf(const Examination& exam) {
  return visibility::RocmOfHip(MajorIn(
      exam.Source(source::kHip).system.Get(fact::kVersion).value_or("")));
}

Reports VisibilityConflict(const Examination& exam) {
  const std::vector<Filter> filters = Filters(exam);
  const std::vector<std::string> uuids = Uuids(exam, Vendor::kAmd);
  if (filters.size() >= 2 && filters[1].vendor == Vendor::kAmd &&
      filters[1].selection.bad_entry &&
      !visibility::SelectForHip(filters[1].variable->second, uuids,
                                RocmOf(exam))
           .bad_entry) {
    const Filter& hip = filters[1];
    return {{Vendor::kAmd,
             Cat(hip.variable->first,
                 " counts from 0 among the GPUs that ROCR_VISIBLE_DEVICES "
                 "leaves, which are ",
                 hip.choices),
             {Shown(*filters[0].variable), Shown(*hip.variable)},
             hip.selection.indices.empty() ? Lift(exam, hip) : Mend(exam, hip),
             hip.selection.indices.empty() ? Severity::kError
                                           : Severity::kWarning}};
  }
  const Variable* hip = Find(exam, "HIP_VISIBLE_DEVICES");
  const Variable* cuda = Find(exam, "CUDA_VISIBLE_DEVICES");
  if (uuids.empty() || hip == nullptr || cuda == nullptr ||
      hip->second == cuda->second || !exam.GpusOf(Vendor::kNvidia).empty()) {
    return {};
  }
  return {
      {Vendor::kAmd,
       "two variables name different GPUs, and HIP obeys only one",
       {Shown(*hip), Shown(*cuda)},
       visibility::HipVariable(exam.inventory().variables, RocmOf(exam)) == hip
           ? "unset CUDA_VISIBLE_DEVICES"
           : "unset HIP_VISIBLE_DEVICES",
       Severity::kWarning}};
}

Reports VisibilityMalformed(const Examination& exam) {
  Reports reports;
  for (const Filter& filter : Filters(exam)) {
    const auto& [indices, bad_entry, fatal] = filter.selection;
    // These are the usual ways to end a list or to ask for no GPU.
    const bool on_purpose = bad_entry == "-1" || bad_entry == "NoDevFiles" ||
                            (bad_entry == "" && !fatal && !indices.empty());
    if (!bad_entry || on_purpose || IsMeantForNvidia(exam, filter)) continue;
    reports.push_back(
        {filter.vendor,
         Cat("the runtime ", fatal ? "fails on" : "drops", " the entry \"",
             *bad_entry, "\" of ", filter.variable->first,
             ", which is repeated, or is no index below ", filter.choices,
             " and no GPU's UUID"),
         {Shown(*filter.variable)},
         Mend(exam, filter),
         indices.empty() ? Severity::kError : Severity::kWarning});
  }
  const Variable* order = Find(exam, "CUDA_DEVICE_ORDER");
  if (order != nullptr && order->second != "PCI_BUS_ID" &&
      order->second != "FASTEST_FIRST" &&
      !exam.GpusOf(Vendor::kNvidia).empty()) {
    reports.push_back(
        {Vendor::kNvidia,
         "CUDA fails on an order other than PCI_BUS_ID or FASTEST_FIRST",
         {Shown(*order)},
         "export CUDA_DEVICE_ORDER=PCI_BUS_ID"});
  }
  return reports;
}

Reports AllHidden(const Examination& exam) {
  Reports reports;
  for (const Filter& filter : Filters(exam)) {
    const bool some_visible =
        std::ranges::any_of(exam.GpusOf(filter.vendor), [](const Device* gpu) {
          return gpu->facts.Get(fact::kVisible) == true;
        });
    if (!filter.selection.indices.empty() || some_visible) continue;
    const std::string& name = filter.variable->first;
    reports.push_back(
        {filter.vendor,
         Cat(name, " hides every ", VendorName(filter.vendor), " GPU"),
         {Shown(*filter.variable)},
         exam.UnderScheduler()
             ? "ask the scheduler for a GPU, as with 'srun --gpus=1'"
             : Lift(exam, filter),
         exam.UnderScheduler() || IsMeantForNvidia(exam, filter)
             ? Severity::kNote
             : Severity::kError});
  }
  return reports;
}

Reports IntegratedFirst(const Examination& exam) {
  Reports reports;
  for (const Vendor vendor : {Vendor::kAmd, Vendor::kIntel}) {
    const std::vector<const Device*> gpus = exam.GpusOf(vendor);
    const auto first = std::ranges::find_if(gpus, [](const Device* gpu) {
      return gpu->facts.Get(fact::kVisibleIndex) == 0;
    });
    const auto discrete = std::ranges::find_if(gpus, [](const Device* gpu) {
      return gpu->facts.Get(fact::kVisibleIndex) > 0 &&
             gpu->facts.Get(fact::kIntegrated) == false;
    });
    if (first == gpus.end() || discrete == gpus.end() ||
        (*first)->facts.Get(fact::kIntegrated) != true) {
      continue;
    }
    // The variable counts the GPUs that reach it, not those that it leaves.
    uint64_t index = *(*discrete)->facts.Get(fact::kVisibleIndex);
    for (const Filter& filter : Filters(exam)) {
      if (filter.vendor == vendor && index < filter.selection.indices.size() &&
          (vendor == Vendor::kIntel || IsHipFilter(filter))) {
        index = filter.selection.indices[index];
      }
    }
    reports.push_back(
        {**first,
         "programs get this integrated GPU as device 0, before a discrete one",
         {Cat((*discrete)->Describe(), " is device ",
              *(*discrete)->facts.Get(fact::kVisibleIndex))},
         vendor == Vendor::kAmd ? ChooseForHip(exam, Cat(index))
                                : Cat("export ZE_AFFINITY_MASK=", index),
         Severity::kNote});
  }
  return reports;
}

}  // namespace gputwin::doctor
