#include "fakes/builder/gpu_models.h"

#include "fakes/builder/machine_file.h"
#include "src/abi/parts.h"
#include "src/base/text.h"
#include "src/target/amd.h"
#include "src/target/nvidia.h"

namespace gputwin::builder {
namespace {

constexpr uint16_t kUnlistedId = 0xfff0;

std::optional<GpuModel> ModelIn(std::optional<MachineFile> file) {
  if (!file || !file->facts.Get(fact::kTarget)) return std::nullopt;
  return GpuModel::Of(file->name, std::move(file->facts));
}

std::optional<GpuModel> PlainModel(std::string_view target) {
  const bool amd = AmdVersionOfProcessor(target).has_value();
  if (!amd && !(target.starts_with("sm_") && ParseNvidiaTarget(target).ok()))
    return std::nullopt;
  Facts facts;
  facts.Set(fact::kTarget, std::string(target));
  facts.Set(fact::kPciDeviceId, kUnlistedId);
  facts.Set(fact::kIntegrated, amd && IsAmdApu(target, 0));
  return GpuModel::Of(target, std::move(facts));
}

}  // namespace

GpuModel GpuModel::Of(std::string_view name, Facts facts) {
  // The first of these that is known, or else a plain GPU's figure.
  const auto figure = [&facts](std::initializer_list<std::string_view> keys,
                               uint32_t plain) {
    for (const std::string_view key : keys) {
      if (const auto number = facts.Number(key))
        return static_cast<uint32_t>(*number);
    }
    return plain;
  };
  const std::string target = facts.Get(fact::kTarget).value_or("");
  const uint64_t whole =
      facts.Get(fact::kNvmlMemoryBytes).value_or(uint64_t{16} << 30);
  GpuModel model{
      .name = std::string(name),
      .vendor = target.starts_with("gfx")   ? Vendor::kAmd
                : target.starts_with("sm_") ? Vendor::kNvidia
                                            : Vendor::kIntel,
      .product = facts.Get(fact::kProduct).value_or("Modelled " + target),
      .target = target,
      .device_id = static_cast<uint16_t>(figure({fact::kPciDeviceId.name}, 0)),
      .memory_bytes =
          facts.Get(fact::kMemoryBytes)
              .value_or(whole - facts.Get(fact::kReservedBytes).value_or(0)),
      .units = figure({fact::kComputeUnits.name}, 64),
      .clock_mhz =
          figure({fact::kClockMhz.name, "nvml.max_sm_clock_mhz"}, 2000),
      .memory_clock_mhz = figure(
          {fact::kMemoryClockMhz.name, "nvml.max_memory_clock_mhz"}, 1000),
      .bus_width = figure(
          {"cuda.memory_bus_width", "kfd.memory_width", "memory_bus_width"},
          256),
      .l2_kib = figure({"kfd.l2_cache_kib", "l2_cache_kib"},
                       figure({"cuda.l2_cache_bytes"}, 4 << 20) >> 10),
      .integrated = facts.Get(fact::kIntegrated).value_or(false),
      .ip_version = figure({"ip_version"}, 0)};
  model.facts = std::move(facts);
  return model;
}

std::optional<GpuModel> FindModel(std::string_view name) {
  if (auto model = ModelIn(FindMachineFile(name))) return model;
  if (auto model = ModelIn(FindMachineFileWith("stands_for", name)))
    return model;
  return PlainModel(name);
}

std::optional<GpuModel> FindModelLike(const Facts& gpu) {
  const std::string target = gpu.Get(fact::kTarget).value_or("");
  const std::string id =
      "0x" + HexDigits(gpu.Get(fact::kPciDeviceId).value_or(0), 4);
  for (const auto& [key, value] :
       {std::pair(fact::kProduct.name, gpu.Get(fact::kProduct).value_or("")),
        {fact::kPciDeviceId.name, id}}) {
    std::optional<GpuModel> model = ModelIn(FindMachineFileWith(key, value));
    if (model && model->target == target) return model;
  }
  return FindModel(target);
}

}  // namespace gputwin::builder
