// What the nodes in /dev/dri answer.

#include "fakes/kernel/driver.h"
#include "fakes/kernel/requests.h"

namespace gputwin::kernel {
namespace {

// Writes as much of a text as fits, without a NUL, and gives its whole length.
bool CopyText(Caller& caller, std::string_view text, uint64_t address,
              uint64_t& length) {
  text = text.substr(0, text.find('\0'));
  const size_t size = std::min<uint64_t>(length, text.size());
  length = text.size();
  return address == 0 || size == 0 || caller.Write(address, text.data(), size);
}

int GetDrmVersion(Call& call, drm::Version& version) {
  const auto driver = Load<DrmDriver>(call.driver);
  version.version_major = driver.major_version;
  version.version_minor = driver.minor_version;
  version.version_patchlevel = 0;
  return CopyText(call.caller, {driver.name, sizeof driver.name}, version.name,
                  version.name_len) &&
                 CopyText(call.caller, "0", version.date, version.date_len) &&
                 CopyText(call.caller,
                          {driver.description, sizeof driver.description},
                          version.desc, version.desc_len)
             ? 0
             : EFAULT;
}

// Client 0 is the caller, which libdrm asks whether it is authenticated.
int GetClient(Call& call, drm::Client& client) {
  if (Load<DrmDriver>(call.driver).is_render_node) return EACCES;
  if (client.idx != 0) return EINVAL;
  client = {.auth = 1};
  return 0;
}

// No buffers or fences are shared, and there is no display to ask about.
int GetCapability(Call&, drm::Capability& cap) {
  constexpr uint64_t kKnown[] = {drm::kCapPrime, drm::kCapTimestampMonotonic,
                                 drm::kCapSyncobj, drm::kCapSyncobjTimeline};
  cap.value = cap.capability == drm::kCapTimestampMonotonic ? 1 : 0;
  return std::ranges::count(kKnown, cap.capability) > 0 ? 0 : EOPNOTSUPP;
}

// One query of DRM_IOCTL_AMDGPU_INFO.
struct Asked {
  template <typename T>
  int Give(const T& value, size_t size = sizeof(T)) const {
    return caller.Write(info.return_pointer, &value,
                        std::min<size_t>(size, info.return_size))
               ? 0
               : EFAULT;
  }

  const AmdgpuDriver& gpu;
  const amdgpu::Info& info;
  uint32_t which;  // The first selector.
  Caller& caller;
};

int GiveEngine(const Asked& asked) {
  if (asked.which >= amdgpu::kEngines) return EINVAL;
  const amdgpu::HwIp engine = asked.which < std::size(asked.gpu.engines)
                                  ? asked.gpu.engines[asked.which]
                                  : amdgpu::HwIp{};
  return asked.info.query == amdgpu::kHwIpInfo
             ? asked.Give(engine)
             : asked.Give(engine.available_rings == 0 ? 0 : 1);
}

// A version of 0 stands for firmware that is not loaded.
int GiveFirmware(const Asked& asked) {
  if (asked.which == 0 || asked.which > amdgpu::kLastFw) return EINVAL;
  const uint32_t version_and_feature[2] = {
      asked.which == amdgpu::kFwMec    ? asked.gpu.mec_firmware
      : asked.which == amdgpu::kFwSdma ? asked.gpu.sdma_firmware
                                       : 0};
  return asked.Give(version_and_feature);
}

// libdrm does not start without the tiling registers, which nothing records.
int GiveRegisters(const Asked& asked) {
  const uint32_t zeros[128] = {};
  const size_t count = asked.info.selectors[1];
  return count > std::size(zeros) ? EINVAL
                                  : asked.Give(zeros, count * sizeof zeros[0]);
}

int GiveSizes(const Asked& asked) {
  const amdgpu::Memory& memory = asked.gpu.memory;
  return asked.Give(amdgpu::VramGtt{memory.vram.total_heap_size,
                                    memory.cpu_accessible_vram.total_heap_size,
                                    memory.gtt.total_heap_size});
}

int GiveVbios(const Asked& asked) {
  return asked.which == amdgpu::kVbiosInfo ? asked.Give(asked.gpu.vbios)
                                           : EINVAL;
}

int GiveSensor(const Asked& asked) {
  return asked.which > 0 && asked.which < std::size(asked.gpu.sensors)
             ? asked.Give(asked.gpu.sensors[asked.which])
             : EINVAL;
}

template <amdgpu::Heap amdgpu::Memory::* kHeap>
int GiveUsage(const Asked& asked) {
  return asked.Give((asked.gpu.memory.*kHeap).heap_usage);
}

constexpr struct {
  uint32_t query;
  std::string_view name;
  int (*answer)(const Asked&);
} kQueries[] = {
    {amdgpu::kAccelWorking, "AMDGPU_INFO_ACCEL_WORKING",
     [](const Asked& asked) { return asked.Give(1); }},
    {amdgpu::kHwIpInfo, "AMDGPU_INFO_HW_IP_INFO", GiveEngine},
    {amdgpu::kHwIpCount, "AMDGPU_INFO_HW_IP_COUNT", GiveEngine},
    {amdgpu::kFwVersion, "AMDGPU_INFO_FW_VERSION", GiveFirmware},
    {amdgpu::kVramUsage, "AMDGPU_INFO_VRAM_USAGE",
     GiveUsage<&amdgpu::Memory::vram>},
    {amdgpu::kGttUsage, "AMDGPU_INFO_GTT_USAGE",
     GiveUsage<&amdgpu::Memory::gtt>},
    {amdgpu::kVisVramUsage, "AMDGPU_INFO_VIS_VRAM_USAGE",
     GiveUsage<&amdgpu::Memory::cpu_accessible_vram>},
    {amdgpu::kVramGtt, "AMDGPU_INFO_VRAM_GTT", GiveSizes},
    {amdgpu::kReadMmrReg, "AMDGPU_INFO_READ_MMR_REG", GiveRegisters},
    {amdgpu::kDevInfo, "AMDGPU_INFO_DEV_INFO",
     [](const Asked& asked) { return asked.Give(asked.gpu.device); }},
    {amdgpu::kMemory, "AMDGPU_INFO_MEMORY",
     [](const Asked& asked) { return asked.Give(asked.gpu.memory); }},
    {amdgpu::kVbios, "AMDGPU_INFO_VBIOS", GiveVbios},
    {amdgpu::kSensor, "AMDGPU_INFO_SENSOR", GiveSensor},
};

int GetAmdgpuInfo(Call& call, amdgpu::Info& info) {
  // To another driver, this number means something else.
  const bool is_amdgpu = call.driver.size() > sizeof(DrmDriver);
  if (!is_amdgpu) call.outcome.name = "";
  if (!is_amdgpu || info.return_pointer == 0 || info.return_size == 0)
    return EINVAL;
  for (const auto& [query, name, answer] : kQueries) {
    if (query != info.query) continue;
    call.outcome.name = name;
    return answer({Load<AmdgpuDriver>(call.driver, sizeof(DrmDriver)), info,
                   info.selectors[0], call.caller});
  }
  return EINVAL;
}

constexpr Request kDrmRequests[] = {
    {0x00, "DRM_IOCTL_VERSION", WithArguments<GetDrmVersion>},
    {0x05, "DRM_IOCTL_GET_CLIENT", WithArguments<GetClient>},
    {0x0c, "DRM_IOCTL_GET_CAP", WithArguments<GetCapability>},
    {0x45, "DRM_IOCTL_AMDGPU_INFO", WithArguments<GetAmdgpuInfo>},
};

}  // namespace

std::span<const Request> DrmRequests() { return kDrmRequests; }

}  // namespace gputwin::kernel
