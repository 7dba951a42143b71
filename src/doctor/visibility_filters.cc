#include "src/doctor/visibility_filters.h"

#include <algorithm>
#include <numeric>

#include "src/host/version.h"

namespace gputwin::doctor {
namespace {

// Whether CUDA_VISIBLE_DEVICES is set, and is there for NVIDIA's GPUs or not.
bool HasCudaVariable(const Examination& exam, bool for_nvidia) {
  return FindVariable(exam, "CUDA_VISIBLE_DEVICES") != nullptr &&
         exam.GpusOf(Vendor::kNvidia).empty() != for_nvidia;
}

// What the filter lets through, or else all that reach it.
std::string IndexListOf(const Filter& filter) {
  std::vector<size_t> indices = filter.selection.indices;
  if (indices.empty()) {
    indices.resize(filter.choices);
    std::iota(indices.begin(), indices.end(), 0);
  }
  return Join(indices, ",");
}

}  // namespace

const Variable* FindVariable(const Examination& exam, std::string_view name) {
  return visibility::FindVariable(exam.inventory().variables, name);
}

visibility::Rocm RocmOf(const Examination& exam) {
  return visibility::RocmOfHip(MajorIn(
      exam.Source(source::kHip).system.Get(fact::kVersion).value_or("")));
}

std::vector<std::string> SelectableUuids(const Examination& exam,
                                         Vendor vendor) {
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

std::vector<Filter> VisibilityFilters(const Examination& exam) {
  std::vector<Filter> filters;
  if (std::vector<std::string> uuids = SelectableUuids(exam, Vendor::kAmd);
      !uuids.empty()) {
    if (const Variable* rocr = FindVariable(exam, "ROCR_VISIBLE_DEVICES")) {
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
  const std::vector<std::string> nvidia =
      SelectableUuids(exam, Vendor::kNvidia);
  if (const Variable* cuda = FindVariable(exam, "CUDA_VISIBLE_DEVICES");
      cuda != nullptr && !nvidia.empty()) {
    // Only the driver knows the UUIDs of all MIG instances.
    if (!Contains(cuda->second, "MIG-")) {
      filters.push_back({Vendor::kNvidia, cuda,
                         visibility::SelectForCuda(cuda->second, nvidia),
                         nvidia.size()});
    }
  }
  const size_t intel = SelectableUuids(exam, Vendor::kIntel).size();
  if (const Variable* mask = FindVariable(exam, "ZE_AFFINITY_MASK");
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

bool IsHipFilter(const Filter& filter) {
  return filter.vendor == Vendor::kAmd &&
         filter.variable->first != "ROCR_VISIBLE_DEVICES";
}

bool IsMeantForNvidia(const Examination& exam, const Filter& filter) {
  return filter.vendor == Vendor::kAmd &&
         filter.variable->first == "CUDA_VISIBLE_DEVICES" &&
         !exam.GpusOf(Vendor::kNvidia).empty();
}

std::string CommandsToChooseForHip(const Examination& exam,
                                   const std::string& list) {
  return Cat("export HIP_VISIBLE_DEVICES=", list,
             HasCudaVariable(exam, /*for_nvidia=*/false)
                 ? "; unset CUDA_VISIBLE_DEVICES"
                 : "");
}

std::string CommandsToRepair(const Examination& exam, const Filter& filter) {
  return IsHipFilter(filter)
             ? CommandsToChooseForHip(exam, IndexListOf(filter))
             : Cat("export ", filter.variable->first, "=", IndexListOf(filter));
}

std::string CommandsToUnhide(const Examination& exam, const Filter& filter) {
  const std::string& name = filter.variable->first;
  if (!IsHipFilter(filter)) return "unset " + name;
  if (HasCudaVariable(exam, /*for_nvidia=*/true))
    return CommandsToRepair(exam, filter);
  const bool has_both = FindVariable(exam, "HIP_VISIBLE_DEVICES") &&
                        FindVariable(exam, "CUDA_VISIBLE_DEVICES");
  return has_both ? "unset HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES"
                  : "unset " + name;
}

}  // namespace gputwin::doctor
