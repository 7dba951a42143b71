#include "fakes/shared/memory_calls.h"

#include <pthread.h>

#include <cstring>

#include "fakes/shared/library.h"
#include "fakes/shared/process.h"
#include "fakes/shared/protocol.h"
#include "src/abi/cuda.h"
#include "src/abi/cuda_extras.h"
#include "src/base/pci_address.h"
#include "src/base/text.h"
#include "src/base/uuid.h"
#include "src/snapshot/answers.h"
#include "src/snapshot/used_memory.h"

namespace gputwin::fake {
namespace {

using abi::cuda::kInvalidValue;
using abi::cuda::kOutOfMemory;
using Kind = Memory::Kind;

constexpr size_t kPitchAlignment = 512;

[[gnu::constructor]] void OnLoad() {
  ThisMemory();
  const auto unlock = [] { ThisMemory().mutex().unlock(); };
  pthread_atfork([] { ThisMemory().mutex().lock(); }, unlock, unlock);
}

// Calls `work` with the thread's GPU, if it has one.
template <typename Work>
int OnGpu(Work work) {
  int device = 0;
  const int status = GetCurrentGpu(&device);
  return status == abi::kSuccess ? work(device) : status;
}

// The same for work that says whether its arguments were valid.
template <typename Work>
int Try(Work work) {
  return OnGpu([&](int) { return work() ? abi::kSuccess : kInvalidValue; });
}

int Allocate(Kind kind, void** start, size_t size) {
  return OnGpu([=](int device) {
    if (start == nullptr) return kInvalidValue;
    *start = size == 0 ? nullptr
                       : ThisMemory().Allocate(DescribeGpu(device), kind, size);
    return size > 0 && *start == nullptr ? kOutOfMemory : abi::kSuccess;
  });
}

// The address tells its GPU, so the thread needs no context.
int Free(void* start, std::initializer_list<Kind> kinds) {
  int device = 0;
  const int status = GetCurrentGpu(&device);
  if (status != abi::kSuccess && status != abi::cuda::kInvalidContext)
    return status;
  return start == nullptr || ThisMemory().Free(start, kinds) ? abi::kSuccess
                                                             : kInvalidValue;
}

// An address outside every block is the program's own.
bool Fits(const void* start, size_t size, bool is_on_device) {
  return ThisMemory().Covers(start, size) ||
         (!is_on_device && start != nullptr && !ThisMemory().Find(start));
}

int Copy(void* to, bool to_device, const void* from, bool from_device,
         size_t size) {
  return Try([=] {
    if (size == 0) return true;
    if (!Fits(to, size, to_device) || !Fits(from, size, from_device))
      return false;
    std::memmove(to, from, size);
    return true;
  });
}

int Fill(void* start, uint32_t value, size_t width, size_t count) {
  return Try([=] {
    return count == 0 || ThisMemory().Fill(start, value, width, count);
  });
}

}  // namespace

Memory& ThisMemory() {
  static auto& memory = *new Memory(InHome(kStateFolder));
  return memory;
}

// It reads the answers without a call, so that no fault applies.
Gpu DescribeGpu(int device) {
  const Runtime& runtime = ActiveRuntime(ThisLibrary().api.library);
  const Answers& answers = *runtime.devices()[device];
  const GpuRows rows = RowsOfGpu();
  const auto address = PciAddress::Parse(TextOf(answers, rows.address));
  return {device,
          {address.value_or(PciAddress()).ToString(),
           rows.uuid == nullptr ? Cat(runtime.PlaceOf(device))
                                : FormatUuid(TextOf(answers, rows.uuid))},
          NumberOf(answers, rows.total).value_or(0),
          NumberOf(answers, Query(rows.total, kUsedPart)).value_or(0)};
}

int GetMemoryInfo(size_t* free, size_t* total) {
  return OnGpu([=](int device) {
    const int status = Discover(
        abi::Entry<int(size_t*, int)>{RowsOfGpu().total}, total, device);
    return Give(status, free, ThisMemory().FreeBytes(DescribeGpu(device)));
  });
}

int AllocateOnDevice(void** start, size_t size) {
  return Allocate(Kind::kDevice, start, size);
}
int AllocateManaged(void** start, size_t size) {
  return Allocate(Kind::kManaged, start, size);
}
int AllocateOnHost(void** start, size_t size) {
  return Allocate(Kind::kHost, start, size);
}

int AllocateRows(void** start, size_t* pitch, size_t width, size_t height) {
  if (pitch == nullptr || width > INT32_MAX) return kInvalidValue;
  *pitch = (width + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
  size_t size = 0;
  return __builtin_mul_overflow(*pitch, height, &size)
             ? kOutOfMemory
             : AllocateOnDevice(start, size);
}

int FreeOnDevice(void* start) {
  return Free(start, {Kind::kDevice, Kind::kManaged});
}
int FreeOnHost(void* start) { return Free(start, {Kind::kHost}); }

int RegisterOnHost(char* start, size_t size) {
  return OnGpu([=](int device) {
    if (start == nullptr || size == 0) return kInvalidValue;
    return ThisMemory().Register(DescribeGpu(device), start, size)
               ? abi::kSuccess
               : abi::cuda::kAlreadyRegistered;
  });
}

int UnregisterOnHost(void* start) {
  return OnGpu([=](int) {
    return ThisMemory().Free(start, {Kind::kRegistered})
               ? abi::kSuccess
               : abi::cuda::kNotRegistered;
  });
}

int GetDevicePointer(void** on_device, void* on_host) {
  return Give(Try([=] { return ThisMemory().Find(on_host).has_value(); }),
              on_device, on_host);
}

int GetAddressRange(void** start, size_t* size, const void* address) {
  return OnGpu([=](int) {
    const std::optional<Memory::Block> block = ThisMemory().Find(address);
    if (!block) return abi::cuda::kNotFound;
    if (start != nullptr) *start = block->start;
    if (size != nullptr) *size = block->size;
    return abi::kSuccess;
  });
}

int CopyAnywhere(void* to, const void* from, size_t size) {
  return Copy(to, false, from, false, size);
}
int CopyToDevice(void* to, const void* from, size_t size) {
  return Copy(to, true, from, false, size);
}
int CopyToHost(void* to, const void* from, size_t size) {
  return Copy(to, false, from, true, size);
}
int CopyOnDevice(void* to, const void* from, size_t size) {
  return Copy(to, true, from, true, size);
}
int CopyToPeer(void* to, abi::Word, const void* from, abi::Word, size_t size) {
  return CopyOnDevice(to, from, size);
}

int Fill8(void* start, unsigned value, size_t count) {
  return Fill(start, static_cast<uint8_t>(value), 1, count);
}
int Fill16(void* start, unsigned value, size_t count) {
  return Fill(start, static_cast<uint16_t>(value), 2, count);
}
int Fill32(void* start, unsigned value, size_t count) {
  return Fill(start, value, 4, count);
}

int FillRows(char* start, size_t pitch, unsigned value, size_t width,
             size_t height) {
  int status = width > pitch && height > 1 ? kInvalidValue : abi::kSuccess;
  for (size_t row = 0; row < height && status == abi::kSuccess; ++row)
    status = Fill8(start + row * pitch, value, width);
  return status;
}

}  // namespace gputwin::fake
