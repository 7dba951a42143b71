// What /dev/kfd answers.

#include <chrono>
#include <optional>

#include "fakes/kernel/driver.h"
#include "fakes/kernel/requests.h"

namespace gputwin::kernel {
namespace {

size_t CountGpus(const Call& call) {
  return (call.driver.size() -
          std::min(call.driver.size(), sizeof(KfdDriver))) /
         sizeof(KfdGpu);
}

KfdGpu GpuAt(const Call& call, size_t index) {
  return Load<KfdGpu>(call.driver, sizeof(KfdDriver) + index * sizeof(KfdGpu));
}

std::optional<KfdGpu> FindGpu(const Call& call, uint32_t id) {
  for (size_t i = 0; i < CountGpus(call); ++i) {
    if (GpuAt(call, i).id == id) return GpuAt(call, i);
  }
  return std::nullopt;
}

int Succeed(Call&) { return 0; }

// LLVM's offload runtime does not list a GPU until it has a queue there. But
// nothing takes packets from one, so their sender would wait for ever. The
// doorbell therefore lies past the node's end, where ringing it raises SIGBUS.
int CreateQueue(Call& call, kfd::CreateQueue& queue) {
  if (!FindGpu(call, queue.gpu_id)) return EINVAL;
  queue.queue_id = call.caller.NextNumber();
  queue.doorbell_offset = kNodeSize;
  return 0;
}

int GetKfdVersion(Call&, kfd::Version& version) {
  version = {1, 17};
  return 0;
}

int GetClocks(Call&, kfd::ClockCounters& clocks) {
  const std::chrono::nanoseconds now =
      std::chrono::steady_clock::now().time_since_epoch();
  clocks.system_clock_freq = std::nano::den;
  clocks.system_clock_counter = clocks.cpu_clock_counter = now.count();
  clocks.gpu_clock_counter = now.count() / 10;  // It counts at 100 MHz.
  return 0;
}

kfd::Apertures AperturesOf(const KfdGpu& gpu) {
  const bool is_wide = gpu.gfx_version >= 90000;
  const uint64_t lds = uint64_t{1} << (is_wide ? 48 : 61);
  const uint64_t scratch = is_wide ? 2 * lds : lds + (uint64_t{1} << 32);
  return {.lds_base = lds,
          .lds_limit = lds + UINT32_MAX,
          .scratch_base = scratch,
          .scratch_limit = scratch + UINT32_MAX,
          .gpuvm_base = 1 << 24,
          .gpuvm_limit = (uint64_t{1} << (is_wide ? 47 : 40)) - 1,
          .gpu_id = gpu.id};
}

int GetApertures(Call& call, kfd::ApertureList& list) {
  const size_t count = std::min<size_t>(CountGpus(call), list.num_of_nodes);
  for (size_t i = 0; i < count; ++i) {
    const kfd::Apertures own = AperturesOf(GpuAt(call, i));
    if (!call.caller.Write(
            list.kfd_process_device_apertures_ptr + i * sizeof own, &own,
            sizeof own)) {
      return EFAULT;
    }
  }
  // A list without room asks for the count.
  list.num_of_nodes = list.num_of_nodes == 0 ? CountGpus(call) : count;
  return 0;
}

int AcquireVm(Call& call, kfd::AcquireVm& vm) {
  return FindGpu(call, vm.gpu_id) ? 0 : EINVAL;
}

int CreateEvent(Call& call, kfd::CreateEvent& event) {
  // Slot 0 is the kernel's own. No slot is ever written, so two may share one.
  event.event_id = event.event_slot_index = event.event_trigger_data =
      1 + call.caller.NextNumber() % (kfd::kEventLimit - 1);
  // The page of slots lies where no allocation can.
  event.event_page_offset = 1 << 16;
  return 0;
}

// Events keep no state, so each wait soon times out. The runtimes then look at
// their signals in memory, and wait again.
int WaitEvents(Call& call, kfd::WaitEvents& wait) {
  constexpr uint32_t kLongestWaitMs = 5;
  call.outcome.wait_ms =
      static_cast<int>(std::min(wait.timeout, kLongestWaitMs));
  wait.wait_result = kfd::kWaitTimedOut;
  return 0;
}

int Allocate(Call& call, kfd::Allocate& memory) {
  const std::optional<KfdGpu> gpu = FindGpu(call, memory.gpu_id);
  if (!gpu || memory.size == 0) return EINVAL;
  // Allocations have distinct addresses, and so get distinct parts of a node.
  const uint64_t offset = memory.va_addr % kNodeSize;
  if (memory.size > kNodeSize - offset ||
      ((memory.flags & kfd::kAllocateVram) != 0 &&
       memory.size > gpu->free_bytes)) {
    return ENOMEM;
  }
  memory.handle = uint64_t{gpu->id} << 32 | call.caller.NextNumber();
  memory.mmap_offset = offset;
  return 0;
}

int Map(Call&, kfd::Map& map) {
  if (map.n_devices == 0 || map.n_success > map.n_devices) return EINVAL;
  map.n_success = map.n_devices;
  return 0;
}

int GetAvailableMemory(Call& call, kfd::AvailableMemory& memory) {
  const std::optional<KfdGpu> gpu = FindGpu(call, memory.gpu_id);
  if (!gpu) return EINVAL;
  memory.available = gpu->free_bytes;
  return 0;
}

int GetTileConfig(Call& call, kfd::TileConfig& tiles) {
  tiles = {tiles.tile_config_ptr, tiles.macro_tile_config_ptr, 0, 0,
           tiles.gpu_id};
  return FindGpu(call, tiles.gpu_id) ? 0 : EINVAL;
}

// Attributes are not kept, so they cannot be read back.
int Svm(Call&, kfd::Svm& range) {
  return range.op == kfd::kSvmSetAttributes ? 0 : ENOSYS;
}

int SetXnackMode(Call& call, kfd::XnackMode& mode) {
  const auto driver = Load<KfdDriver>(call.driver);
  if (mode.xnack_enabled > 0 && !driver.xnack_can_be_on) return EPERM;
  if (mode.xnack_enabled < 0) mode.xnack_enabled = driver.xnack_is_on ? 1 : 0;
  return 0;
}

constexpr Request kKfdRequests[] = {
    {0x01, "AMDKFD_IOC_GET_VERSION", WithArguments<GetKfdVersion>},
    {0x02, "AMDKFD_IOC_CREATE_QUEUE", WithArguments<CreateQueue>},
    {0x03, "AMDKFD_IOC_DESTROY_QUEUE", Succeed},
    {0x04, "AMDKFD_IOC_SET_MEMORY_POLICY", Succeed},
    {0x05, "AMDKFD_IOC_GET_CLOCK_COUNTERS", WithArguments<GetClocks>},
    {0x07, "AMDKFD_IOC_UPDATE_QUEUE", Succeed},
    {0x08, "AMDKFD_IOC_CREATE_EVENT", WithArguments<CreateEvent>},
    {0x09, "AMDKFD_IOC_DESTROY_EVENT", Succeed},
    {0x0a, "AMDKFD_IOC_SET_EVENT", Succeed},
    {0x0b, "AMDKFD_IOC_RESET_EVENT", Succeed},
    {0x0c, "AMDKFD_IOC_WAIT_EVENTS", WithArguments<WaitEvents>},
    {0x11, "AMDKFD_IOC_SET_SCRATCH_BACKING_VA", Succeed},
    {0x12, "AMDKFD_IOC_GET_TILE_CONFIG", WithArguments<GetTileConfig>},
    {0x13, "AMDKFD_IOC_SET_TRAP_HANDLER", Succeed},
    {0x14, "AMDKFD_IOC_GET_PROCESS_APERTURES_NEW", WithArguments<GetApertures>},
    {0x15, "AMDKFD_IOC_ACQUIRE_VM", WithArguments<AcquireVm>},
    {0x16, "AMDKFD_IOC_ALLOC_MEMORY_OF_GPU", WithArguments<Allocate>},
    {0x17, "AMDKFD_IOC_FREE_MEMORY_OF_GPU", Succeed},
    {0x18, "AMDKFD_IOC_MAP_MEMORY_TO_GPU", WithArguments<Map>},
    {0x19, "AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU", WithArguments<Map>},
    {0x1a, "AMDKFD_IOC_SET_CU_MASK", Succeed},
    {0x20, "AMDKFD_IOC_SVM", WithArguments<Svm>},
    {0x21, "AMDKFD_IOC_SET_XNACK_MODE", WithArguments<SetXnackMode>},
    {0x23, "AMDKFD_IOC_AVAILABLE_MEMORY", WithArguments<GetAvailableMemory>},
    {0x25, "AMDKFD_IOC_RUNTIME_ENABLE", Succeed},
};

}  // namespace

std::span<const Request> KfdRequests() { return kKfdRequests; }

}  // namespace gputwin::kernel
