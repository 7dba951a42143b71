// libnvidia-ml's view of MIG as GPU instances, compute instances and profiles.
// Each GPU instance has one compute instance, and both have the handle of their
// MIG device. Only the profiles that are in use are known.

#include <algorithm>

#include "fakes/shared/nvml_calls.h"
#include "src/base/text.h"

namespace gputwin::fake {
namespace {

// A GPU has 7 slices of multiprocessors, and 8 of memory.
constexpr unsigned kMemorySlices = 8;

struct Profile {
  unsigned slices;
  unsigned memory_slices;
  unsigned kind;  // What a caller asks for.
  unsigned compute_kind;
  unsigned id;  // As the MIG User Guide lists it.
};

// clang-format off
constexpr Profile kProfiles[] = {
    {1, 1, nvml::kOneSlice, nvml::kOneSlice, 19},
    {1, 2, nvml::kOneLargeSlice, nvml::kOneSlice, 15},
    {2, 2, nvml::kTwoSlices, nvml::kTwoSlices, 14},
    {3, 4, nvml::kThreeSlices, nvml::kThreeSlices, 9},
    {4, 4, nvml::kFourSlices, nvml::kFourSlices, 5},
    {7, 8, nvml::kSevenSlices, nvml::kSevenSlices, 0}};
// clang-format on

struct Part {
  nvml::Device handle;
  const Profile* profile;
  unsigned id = 0;
  nvml::InstanceSize size = {};
  unsigned start = 0;  // Its first slice of memory.
};

// The slices are in the instance's name, as in "NVIDIA H100 MIG 3g.40gb".
const Profile* ProfileOf(nvml::Device instance, uint64_t mib) {
  const std::string name = AskText(nvml::kGetName.name, instance);
  std::string_view last = std::string_view(name).substr(name.rfind(' ') + 1);
  const uint64_t slices = TakeNumber(last).value_or(0);
  nvml::Memory whole{};
  Discover(nvml::kGetMemory, GpuOf(instance), &whole);
  const bool is_large = (mib << 20) * kMemorySlices > whole.total;
  for (const Profile& profile : kProfiles) {
    if (profile.slices == slices &&
        (slices > 1 || is_large == (profile.memory_slices > 1))) {
      return &profile;
    }
  }
  return nullptr;
}

// The places are modelled: the largest instance comes first.
std::vector<Part> PartsOf(nvml::Device device) {
  std::vector<Part> parts;
  for (nvml::Device instance : InstancesOf(GpuOf(device))) {
    Part part{instance};
    Ask("nvmlDeviceGetGpuInstanceId", instance, &part.id);
    Ask("nvmlDeviceGetAttributes_v2", instance, &part.size);
    part.profile = ProfileOf(instance, part.size.memorySizeMB);
    if (part.profile != nullptr) parts.push_back(part);
  }
  std::ranges::stable_sort(parts, std::greater(), [](const Part& part) {
    return std::pair(part.profile->memory_slices, part.profile->slices);
  });
  for (size_t i = 1; i < parts.size(); ++i)
    parts[i].start = parts[i - 1].start + parts[i - 1].profile->memory_slices;
  return parts;
}

// Writes what `describe` makes of the first part that matches.
template <typename Result, typename Matches, typename Describe>
int GiveFirst(nvml::Device device, Result* out, int otherwise, Matches matches,
              Describe describe) {
  const int status = CheckHandle(device);
  if (status != abi::kSuccess) return status;
  for (const Part& part : PartsOf(device)) {
    if (matches(part)) return Give(status, out, describe(part));
  }
  return otherwise;
}

// The same for the part with that handle.
template <typename Result, typename Describe>
int GiveOwn(nvml::Device instance, Result* out, Describe describe) {
  return GiveFirst(
      instance, out, nvml::kInvalidArgument,
      [=](const Part& part) { return part.handle == instance; }, describe);
}

int GetById(nvml::Device gpu, unsigned id, nvml::Device* instance) {
  return GiveFirst(
      gpu, instance, nvml::kNotFound,
      [=](const Part& part) { return part.id == id; },
      [](const Part& part) { return part.handle; });
}

int GetWithProfile(nvml::Device gpu, unsigned profile, nvml::Device* instances,
                   unsigned* count) {
  const int status = Give(CheckHandle(gpu), count, 0);
  if (status != abi::kSuccess) return status;
  if (instances == nullptr) return nvml::kInvalidArgument;
  for (const Part& part : PartsOf(gpu)) {
    if (part.profile->id == profile) instances[(*count)++] = part.handle;
  }
  return status;
}

int GetProfile(nvml::Device gpu, unsigned kind, nvml::ProfileInfo* info) {
  return GiveFirst(
      gpu, info, nvml::kNotSupported,
      [=](const Part& part) { return part.profile->kind == kind; },
      [](const Part& part) {
        const Profile& profile = *part.profile;
        return nvml::ProfileInfo{
            .id = profile.id,
            .sliceCount = profile.slices,
            .instanceCount = std::min(7 / profile.slices,
                                      kMemorySlices / profile.memory_slices),
            .multiprocessorCount = part.size.multiprocessorCount,
            .copyEngineCount = part.size.sharedCopyEngineCount,
            .decoderCount = part.size.sharedDecoderCount,
            .encoderCount = part.size.sharedEncoderCount,
            .jpegCount = part.size.sharedJpegCount,
            .ofaCount = part.size.sharedOfaCount,
            .memorySizeMB = part.size.memorySizeMB};
      });
}

int GetInfo(nvml::Device instance, nvml::GpuInstanceInfo* info) {
  return GiveOwn(instance, info, [](const Part& part) {
    return nvml::GpuInstanceInfo{GpuOf(part.handle),
                                 part.id,
                                 part.profile->id,
                                 {part.start, part.profile->memory_slices}};
  });
}

int GetComputeById(nvml::Device instance, unsigned id, nvml::Device* compute) {
  return id == 0 ? Give(CheckHandle(instance), compute, instance)
                 : nvml::kNotFound;
}

int GetComputeInfo(nvml::Device instance, nvml::ComputeInstanceInfo* info) {
  return GiveOwn(instance, info, [](const Part& part) {
    return nvml::ComputeInstanceInfo{GpuOf(part.handle),
                                     part.handle,
                                     0,
                                     part.profile->compute_kind,
                                     {0, part.profile->slices}};
  });
}

int GetComputeProfile(nvml::Device instance, unsigned kind, unsigned,
                      nvml::ComputeProfileInfo* info) {
  return GiveFirst(
      instance, info, nvml::kNotSupported,
      [=](const Part& part) {
        return part.handle == instance && part.profile->compute_kind == kind;
      },
      [=](const Part& part) {
        const nvml::InstanceSize& size = part.size;
        return nvml::ComputeProfileInfo{kind,
                                        part.profile->slices,
                                        1,
                                        size.multiprocessorCount,
                                        size.sharedCopyEngineCount,
                                        size.sharedDecoderCount,
                                        size.sharedEncoderCount,
                                        size.sharedJpegCount,
                                        size.sharedOfaCount};
      });
}

}  // namespace

Interface::Functions InstanceFunctions() {
  return {
      {"nvmlComputeInstanceGetInfo_v2", GetComputeInfo},
      {"nvmlDeviceGetGpuInstanceById", GetById},
      {"nvmlDeviceGetGpuInstanceProfileInfo", GetProfile},
      {"nvmlDeviceGetGpuInstances", GetWithProfile},
      {"nvmlGpuInstanceGetComputeInstanceById", GetComputeById},
      {"nvmlGpuInstanceGetComputeInstanceProfileInfo", GetComputeProfile},
      {"nvmlGpuInstanceGetInfo", GetInfo},
  };
}

}  // namespace gputwin::fake
