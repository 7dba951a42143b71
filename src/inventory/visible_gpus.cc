#include "src/inventory/visible_gpus.h"

#include <algorithm>

#include "src/abi/variables.h"
#include "src/base/text.h"
#include "src/host/errors.h"
#include "src/host/version.h"
#include "src/target/amd.h"

namespace gputwin {

Variables GpuVariables(const Environment& environment) {
  Variables variables =
      environment.GetVariables("HSA_XNACK").value_or(Variables());
  for (const std::string_view prefix : abi::kVisibilityVariables) {
    variables.merge(environment.GetVariables(prefix).value_or(Variables()));
  }
  return variables;
}

visibility::Rocm RocmVersion(BackendScheduler& scheduler) {
  const auto& files = scheduler.LibraryFiles(source::kHip);
  const std::string_view name =
      files.ok() && !files->empty() ? BaseName(files->front()) : "";
  return visibility::RocmOfHip(MajorOfLibrary(name));
}

RocrList ListForRocr(const FileSystem& files, const ProbeResult& kfd) {
  std::vector<absl::Status> access;
  access.reserve(kfd.devices.size());
  for (const Device& gpu : kfd.devices) {
    const std::optional<uint64_t> minor = gpu.facts.Get(fact::kRenderMinor);
    access.push_back(minor ? files.CheckAccess(Cat("/dev/dri/renderD", *minor))
                           : NotRecorded());
  }
  const bool some_accessible = std::ranges::any_of(access, &absl::Status::ok);
  RocrList list;
  for (size_t i = 0; i < kfd.devices.size(); ++i) {
    const Facts& facts = kfd.devices[i].facts;
    if (some_accessible && !access[i].ok() && !IsNotRecorded(access[i])) {
      list.findings.push_back(
          {.code = code::kNodeDenied,
           .subject = Cat("/dev/dri/renderD", *facts.Get(fact::kRenderMinor)),
           .message = Cat(access[i].message(), ", so programs do not get ",
                          kfd.devices[i].Describe()),
           .source = source::kKfd});
      continue;
    }
    const auto cpus_before =
        std::ranges::count_if(kfd.other_agents, [&](const Facts& cpu) {
          return cpu.Get(fact::kKfdNode) < facts.Get(fact::kKfdNode);
        });
    list.gpus.push_back({facts.Get(fact::kUuid).value_or("GPU-XX"),
                         cpus_before + list.gpus.size()});
    list.positions.push_back(i);
  }
  return list;
}

std::vector<visibility::VisibleGpu> VisiblePositions(
    const Host& host, const RocrList& list, AmdRuntime runtime,
    BackendScheduler& scheduler) {
  const Variables variables = GpuVariables(host.environment());
  const visibility::Rocm version = RocmVersion(scheduler);
  auto in_hsa = visibility::VisibleToHsa(list.gpus, variables, version)
                    .value_or(std::vector<visibility::VisibleGpu>());
  // ROCr does not start on a processor that it does not know.
  for (const visibility::VisibleGpu& gpu : in_hsa) {
    if (!gpu.renamed_to.empty() && FindAmdProcessor(gpu.renamed_to) == nullptr)
      return {};
  }
  auto visible = runtime == AmdRuntime::kHsa
                     ? std::move(in_hsa)
                     : visibility::VisibleToHip(list.gpus, variables, version);
  for (visibility::VisibleGpu& gpu : visible)
    gpu.index = list.positions[gpu.index];
  return visible;
}

std::vector<Device> VisibleDevices(const Host& host, ProbeResult& kfd,
                                   AmdRuntime runtime,
                                   BackendScheduler& scheduler) {
  const RocrList list = ListForRocr(host.files(), kfd);
  kfd.findings.insert(kfd.findings.end(), list.findings.begin(),
                      list.findings.end());
  std::vector<Device> seen;
  for (const auto& [index, renamed_to] :
       VisiblePositions(host, list, runtime, scheduler)) {
    Facts& facts = seen.emplace_back(kfd.devices[index]).facts;
    const AmdProcessor* processor = FindAmdProcessor(renamed_to);
    if (processor == nullptr) continue;
    facts.Set(fact::kTarget, renamed_to, Basis::kRead,
              "HSA_OVERRIDE_GFX_VERSION");
    if (!processor->sramecc)
      facts.all().erase(std::string(fact::kSramecc.name));
    if (!processor->xnack) facts.all().erase(std::string(fact::kXnack.name));
  }
  return seen;
}

std::optional<std::vector<Device>> CudaListFromNvml(
    const ProbeResult& nvml, const Environment& environment) {
  if (nvml.state != ProbeResult::State::kAnswered || HasFault(nvml) ||
      nvml.devices.empty()) {
    return std::nullopt;
  }
  std::vector<std::string> uuids;
  for (const Device& gpu : nvml.devices) {
    const Device& first = nvml.devices.front();
    const std::optional<std::string> uuid = gpu.facts.Get(fact::kUuid);
    if (!uuid || gpu.facts.Get(fact::kMig) != false ||
        gpu.target() != first.target() ||
        gpu.facts.Get(fact::kProduct) != first.facts.Get(fact::kProduct)) {
      return std::nullopt;
    }
    uuids.push_back(*uuid);
  }
  // CUDA fails on any other order, and an MPS server has a list of its own.
  const std::string order =
      environment.Get("CUDA_DEVICE_ORDER").value_or("PCI_BUS_ID");
  if ((order != "PCI_BUS_ID" && order != "FASTEST_FIRST") ||
      environment.Get("CUDA_MPS_PIPE_DIRECTORY")) {
    return std::nullopt;
  }

  const std::optional<std::string> wanted =
      environment.Get("CUDA_VISIBLE_DEVICES");
  if (!wanted) return nvml.devices;
  const visibility::Selection selection =
      visibility::SelectForCuda(*wanted, uuids);
  if (selection.bad_entry || selection.indices.empty()) return std::nullopt;
  std::vector<Device> devices;
  devices.reserve(selection.indices.size());
  for (const size_t index : selection.indices)
    devices.push_back(nvml.devices[index]);
  return devices;
}

}  // namespace gputwin
