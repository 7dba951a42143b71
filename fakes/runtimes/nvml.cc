#include "src/abi/nvml.h"

#include "fakes/runtimes/runtime.h"

namespace gputwin::fake {
namespace {

namespace nvml = abi::nvml;

Runtime& Nvml() { return ActiveRuntime(NvmlApi()); }

// A handle is the device's index plus one.
Reply AskDevice(const char* function, nvml::Device device) {
  if (!Nvml().started()) return Nvml().Refuse(function, nvml::kUninitialized);
  return Nvml().AskDevice(function, reinterpret_cast<intptr_t>(device) - 1);
}

Reply Ask(const char* function) {
  return !Nvml().started() ? Nvml().Refuse(function, nvml::kUninitialized)
                           : Nvml().Ask(function);
}

// Unlike the other libraries, NVML refuses to cut a text.
int WholeText(const Reply& reply, char* text, unsigned size) {
  return reply.ok() && reply.answer().data.size() >= size
             ? nvml::kInsufficientSize
             : reply.Text(text, size);
}

int Start(const char* function) {
  const Reply reply = Nvml().Ask(function, nvml::kInit.name);
  if (reply.ok()) Nvml().Start();
  return reply.status();
}

int Init() { return Start(nvml::kInit.name); }
int InitWithFlags(unsigned) { return Start(nvml::kInitWithFlags.name); }

int Shutdown() {
  if (!Nvml().Stop())
    return Nvml().Refuse(nvml::kShutdown.name, nvml::kUninitialized).status();
  return Nvml().Check(nvml::kShutdown.name).status();
}

const char* ErrorString(int status) {
  const char* text = "Unknown Error";
  const Reply reply = Nvml().Ask(nvml::kErrorString.name,
                                 Query(nvml::kErrorString.name, status));
  return reply.Text(&text) == abi::kNotRecorded ? nullptr : text;
}

int GetDriverVersion(char* text, unsigned size) {
  return WholeText(Ask(nvml::kGetDriverVersion.name), text, size);
}
int GetCudaVersion(int* version) {
  return Nvml().Ask(nvml::kGetCudaVersion.name).Number(version);
}

int GetCount(unsigned* count) {
  return Ask(nvml::kGetCount.name).Write(count, [&] {
    *count = Nvml().devices().size();
  });
}

int GetHandle(unsigned index, nvml::Device* device) {
  if (!Nvml().started())
    return Nvml().Refuse(nvml::kGetHandle.name, nvml::kUninitialized).status();
  return Nvml()
      .Check(nvml::kGetHandle.name, index)
      .Write(static_cast<void*>(device), [&] {
        *device = reinterpret_cast<nvml::Device>(uintptr_t{index} + 1);
      });
}

template <const nvml::GetText& kEntry>
int GetText(nvml::Device device, char* text, unsigned size) {
  return WholeText(AskDevice(kEntry.name, device), text, size);
}

int GetPciInfo(nvml::Device device, nvml::PciInfo* pci) {
  const int status =
      AskDevice(nvml::kGetPciInfo.name, device).Bytes(pci, sizeof *pci);
  if (status != abi::kSuccess) return status;
  pci->busIdLegacy[sizeof pci->busIdLegacy - 1] = '\0';
  pci->busId[sizeof pci->busId - 1] = '\0';
  return status;
}

// A recording has the total alone, because the use changes from one moment to
// the next. Such a GPU is modelled as idle.
int GetMemory(nvml::Device device, nvml::Memory* memory) {
  const int status =
      AskDevice(nvml::kGetMemory.name, device).Bytes(memory, sizeof *memory);
  if (status == abi::kSuccess && memory->free == 0 && memory->used == 0)
    memory->free = memory->total;
  return status;
}

int GetCapability(nvml::Device device, int* major, int* minor) {
  const Reply reply = AskDevice(nvml::kGetCapability.name, device);
  return reply.Write(major == nullptr ? nullptr : minor, [&] {
    *major = static_cast<int>(reply.answer().number / 100);
    *minor = static_cast<int>(reply.answer().number % 100);
  });
}

int GetMigMode(nvml::Device device, unsigned* current, unsigned* pending) {
  const Reply reply = AskDevice(nvml::kGetMigMode.name, device);
  return reply.Write(current == nullptr ? nullptr : pending,
                     [&] { *current = *pending = reply.answer().number; });
}

}  // namespace

const Api& NvmlApi() {
  static const Api::Export kExports[] = {
      {nvml::kInit, Init},
      {nvml::kInitWithFlags, InitWithFlags},
      {nvml::kShutdown, Shutdown},
      {nvml::kErrorString, ErrorString},
      {nvml::kGetDriverVersion, GetDriverVersion},
      {nvml::kGetCudaVersion, GetCudaVersion},
      {nvml::kGetCount, GetCount},
      {nvml::kGetHandle, GetHandle},
      {nvml::kGetName, GetText<nvml::kGetName>},
      {nvml::kGetUuid, GetText<nvml::kGetUuid>},
      {nvml::kGetPciInfo, GetPciInfo},
      {nvml::kGetMemory, GetMemory},
      {nvml::kGetCapability, GetCapability},
      {nvml::kGetMigMode, GetMigMode},
  };
  static const Api kApi{nvml::kLibrary, kExports, nvml::kInvalidArgument,
                        nvml::kInvalidArgument, nvml::kNotSupported};
  return kApi;
}

}  // namespace gputwin::fake
