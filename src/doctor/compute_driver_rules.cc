// The driver is bound, but its compute half does not serve the GPU.

#include "src/abi/cuda.h"
#include "src/doctor/rules.h"
#include "src/host/errors.h"

namespace gputwin::doctor {
namespace {

using State = ProbeResult::State;

std::vector<const Device*> SkippedByKfd(const Examination& exam) {
  std::vector<const Device*> gpus = exam.GpusOf(Vendor::kAmd);
  std::erase_if(gpus,
                [&](const Device* gpu) { return !exam.IsSkippedByKfd(*gpu); });
  return gpus;
}

std::string NoNode(const Device& gpu) {
  return Cat("/sys/class/kfd/kfd/topology/nodes: none has the address ",
             gpu.pci_address());
}

}  // namespace

Reports KfdAbsent(const Examination& exam) {
  Reports reports;
  if (!exam.Is(source::kKfd, State::kAbsent)) return reports;
  for (const Device* gpu : exam.GpusOf(Vendor::kAmd)) {
    if (gpu->facts.Get(fact::kKernelDriver) != "amdgpu") continue;
    reports.push_back(
        {*gpu,
         "amdgpu is bound, but the kernel has no KFD, its compute interface",
         {Evidence(exam.Source(source::kKfd).findings.front())},
         exam.OnHost("boot a kernel that is built with CONFIG_HSA_AMD=y")});
  }
  return reports;
}

Reports KfdUnsupportedGpu(const Examination& exam) {
  Reports reports;
  const std::string line = exam.LogLine({"not supported in kfd"});
  for (const Device* gpu :
       line.empty() ? std::vector<const Device*>() : SkippedByKfd(exam)) {
    reports.push_back(
        {*gpu,
         "KFD does not support this GPU",
         {line, NoNode(*gpu)},
         exam.OnHost("a new GPU needs a newer kernel; one before GCN 2 cannot "
                     "run ROCm, so use Vulkan or Mesa's OpenCL")});
  }
  return reports;
}

Reports KfdSkippedGpu(const Examination& exam) {
  Reports reports;
  const std::string line = exam.LogLine({"PCI rejects atomics"});
  for (const Device* gpu : SkippedByKfd(exam)) {
    // gfx9 does without atomics.
    const bool atomics = !line.empty() || gpu->target().starts_with("gfx8") ||
                         gpu->target().starts_with("gfx10");
    reports.push_back(
        {*gpu,
         Cat("KFD skipped this GPU",
             !atomics       ? ""
             : line.empty() ? ", likely as its slot lacks PCIe atomics"
                            : ", as its slot lacks PCIe atomics"),
         {NoNode(*gpu), line},
         exam.OnHost(Cat(line.empty() ? "'sudo dmesg | grep kfd' gives the "
                                        "reason; for 'PCI rejects atomics', "
                                      : "",
                         "move the card to a slot that is wired to the CPU"))});
  }
  return reports;
}

Reports KfdLocked(const Examination& exam) {
  // Opening the node is safe only because the runtime has just done the same.
  if (!exam.Is(source::kHsa, State::kFailed) ||
      exam.Source(source::kHsa).Find("runtime-error") == nullptr) {
    return {};
  }
  const absl::Status opened = exam.files().CheckOpen("/dev/kfd");
  if (OsErrorName(opened) != "EINVAL" && OsErrorName(opened) != "EAGAIN")
    return {};
  return {{Vendor::kAmd,
           "KFD is likely locked by a suspend or a GPU reset; groups are not "
           "the cause",
           {Cat("opening /dev/kfd: ", opened.message())},
           exam.OnHost("try again in a minute; if it stays, reboot")}};
}

Reports NvidiaUvm(const Examination& exam) {
  const Finding* failure = exam.Returned(source::kCuda, abi::cuda::kUnknown);
  const std::optional<bool> has_node = exam.Exists("/dev/nvidia-uvm");
  if (failure == nullptr || failure->subject != abi::cuda::kInit.name ||
      !has_node) {
    return {};
  }
  if (!*has_node) {
    if (exam.InContainer()) return {};  // It was not passed in.
    return {{Vendor::kNvidia,
             "CUDA's unified memory module has no device node",
             {Evidence(*failure), "/dev/nvidia-uvm: absent"},
             "sudo nvidia-modprobe -u -c 0"}};
  }
  if (absl::IsPermissionDenied(AccessTo(exam, "/dev/nvidia-uvm"))) return {};
  return {{Vendor::kNvidia,
           "CUDA's unified memory module is likely stuck, as happens after a "
           "suspend",
           {Evidence(*failure), "/dev/nvidia-uvm: present"},
           exam.OnHost("stop all GPU programs, then: sudo modprobe -r "
                       "nvidia_uvm && sudo modprobe nvidia_uvm")}};
}

Reports FabricNotReady(const Examination& exam) {
  const Finding* failure =
      exam.Returned(source::kCuda, abi::cuda::kSystemNotReady);
  if (failure == nullptr) return {};
  const std::optional<uint64_t> switches =
      exam.Source(source::kPci).system.Number("nvswitches");
  const std::optional<std::string> version =
      exam.inventory().platform.Get(fact::kNvidiaDriver);
  return {
      {Vendor::kNvidia,
       Cat("NVIDIA's Fabric Manager is ", switches ? "" : "likely ",
           "not running"),
       {Evidence(*failure),
        switches ? Cat("/sys/bus/pci/devices: ", *switches, " NVSwitch") : ""},
       exam.OnHost(
           Cat("install nvidia-fabricmanager of exactly the driver's version",
               version ? Cat(" (", *version, ")") : "",
               ", then: sudo systemctl enable --now nvidia-fabricmanager"))}};
}

}  // namespace gputwin::doctor
