#include "src/doctor/device_nodes.h"

#include "src/host/errors.h"

namespace gputwin::doctor {

std::vector<std::string> NodesOf(const Examination& exam, const Device& gpu) {
  const std::string driver =
      gpu.facts.Get(fact::kKernelDriver)
          .value_or(gpu.facts.Get(fact::kKfdNode) ? "amdgpu" : "");
  std::vector<std::string> nodes;
  if (driver == "nvidia") {
    nodes = {"/dev/nvidiactl"};
    // The driver makes this one on first use, unless it is in a container.
    if (exam.InContainer() || exam.Exists("/dev/nvidia-uvm") == true)
      nodes.emplace_back("/dev/nvidia-uvm");
    // Reading the driver's file would power a sleeping GPU up.
    const std::string address = gpu.pci_address();
    if (exam.ReadTrimmed(Cat("/sys/bus/pci/devices/", address,
                             "/power/runtime_status")) == "suspended") {
      return nodes;
    }
    const std::string text = exam.ReadTrimmed(
        Cat("/proc/driver/nvidia/gpus/", address, "/information"));
    if (const auto minor =
            ParseNumber(ValueAfter(text, "Device Minor:").value_or(""))) {
      nodes.push_back(Cat("/dev/nvidia", *minor));
    }
  } else if (driver == "amdgpu" || driver == "i915" || driver == "xe") {
    if (driver == "amdgpu") nodes = {"/dev/kfd"};
    const auto minor = gpu.facts.Get(fact::kRenderMinor)
                           ? gpu.facts.Get(fact::kRenderMinor)
                           : gpu.facts.Get(fact::kPciRenderMinor);
    if (minor > 0) nodes.push_back(Cat("/dev/dri/renderD", *minor));
  }
  return nodes;
}

absl::Status AccessTo(const Examination& exam, const std::string& node) {
  const absl::Status access = exam.files().CheckAccess(node);
  // Only a recording lacks that answer, and it may have another program's.
  return IsNotRecorded(access) ? exam.files().CheckOpen(node) : access;
}

absl::Status AccessToAll(const Examination& exam,
                         std::span<const std::string> nodes) {
  for (const std::string& node : nodes) {
    if (absl::Status access = AccessTo(exam, node); !access.ok()) return access;
  }
  return absl::OkStatus();
}

}  // namespace gputwin::doctor
