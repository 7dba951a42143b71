// NVIDIA GPUs from the management library. It starts far faster than CUDA, but
// lists whole GPUs in PCI order and ignores CUDA_VISIBLE_DEVICES.

#include "src/abi/nvml.h"

#include "src/backends/nvidia.h"
#include "src/backends/runtime_session.h"

namespace gputwin {
namespace {

namespace nvml = abi::nvml;

bool Start(RuntimeSession& session) {
  // Attaching to each GPU takes time, and listing needs none attached.
  const char* function = nvml::kInitWithFlags.name;
  int status = session.Call(nvml::kInitWithFlags, nvml::kNoAttach);
  if (status == RuntimeSession::kMissingSymbol) {
    function = nvml::kInit.name;
    status = session.Call(nvml::kInit);
  }
  if (status == abi::kSuccess) return true;
  Finding failure = session.Failure(function, status);
  if (status == nvml::kVersionMismatch) failure.code = code::kDriverMismatch;
  if (status == nvml::kDriverNotLoaded) {
    failure.code = code::kRuntimeNoDevice;
    failure.severity = Severity::kNote;
  }
  session.Report(failure);
  return false;
}

void Describe(RuntimeSession& session, nvml::Device device, OutBuffer& buffer,
              Device& gpu) {
  int major = 0;
  int minor = 0;
  if (session.Require(nvml::kGetCapability, device, &major, &minor)) {
    SetComputeCapability(session, nvml::kGetCapability.name, major, minor, gpu);
  }
  Facts& facts = gpu.facts;
  unsigned mode = 0;
  unsigned pending = 0;
  const int mig = session.Call(nvml::kGetMigMode, device, &mode, &pending);
  if (mig == nvml::kNotSupported || session.Note(nvml::kGetMigMode.name, mig))
    facts.Set(fact::kMig, mig == abi::kSuccess && mode == nvml::kMigEnabled);
  for (const auto& [function, key] : {std::pair(nvml::kGetName, fact::kProduct),
                                      std::pair(nvml::kGetUuid, fact::kUuid)}) {
    if (session.Try(function, device, buffer.Reset(), OutBuffer::kTextSize))
      facts.Set(key, buffer.Text());
  }
  if (auto* pci = buffer.ResetAs<nvml::PciInfo>();
      session.Try(nvml::kGetPciInfo, device, pci)) {
    facts.Set(fact::kPciAddress,
              NormalisePciAddress(buffer.Text(offsetof(nvml::PciInfo, busId),
                                              sizeof pci->busId)));
    if (pci->pciDeviceId != 0)
      facts.Set(fact::kPciDeviceId, pci->pciDeviceId >> 16);
  }
  if (!session.options().all_facts) return;
  if (auto* memory = buffer.ResetAs<nvml::Memory>();
      session.Try(nvml::kGetMemory, device, memory)) {
    // CUDA's figure lacks what the driver reserves; this is nvidia-smi's.
    facts.Set(fact::kMemoryBytes, memory->total);
    facts.SetNumber("nvml.memory_bytes", memory->total);
  }
}

}  // namespace

void AskNvml(RuntimeSession& session) {
  session.set_explainer([](RuntimeSession& same, int status) {
    return same.Call(nvml::kErrorString, status);
  });
  if (!Start(session)) return;
  OutBuffer buffer;
  if (session.options().all_facts &&
      session.Try(nvml::kGetDriverVersion, buffer.Reset(),
                  OutBuffer::kTextSize)) {
    Facts system;
    system.Set(fact::kVersion, buffer.Text());
    session.ReportSystem(system);
  }
  unsigned count = 0;
  if (!session.Require(nvml::kGetCount, &count) ||
      !session.IsPlausibleCount(nvml::kGetCount.name, count)) {
    return;
  }
  for (unsigned index = 0; index < count; ++index) {
    Device gpu{Vendor::kNvidia};
    gpu.facts.SetNumber("nvml.index", index);
    if (nvml::Device device = nullptr;
        session.Require(nvml::kGetHandle, index, &device)) {
      Describe(session, device, buffer, gpu);
    }
    session.Report(gpu);
  }
  session.ReportAnswered();
}

}  // namespace gputwin
