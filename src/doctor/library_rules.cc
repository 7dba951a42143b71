// The GPU is within reach, but its runtime is missing or broken.

#include <algorithm>
#include <map>

#include "src/abi/cuda.h"
#include "src/abi/hip.h"
#include "src/abi/nvml.h"
#include "src/doctor/rules.h"

namespace gputwin::doctor {
namespace {

using State = ProbeResult::State;

constexpr std::pair<Vendor, SourceId> kMainRuntimes[] = {
    {Vendor::kAmd, source::kHip},
    {Vendor::kNvidia, source::kCuda},
    {Vendor::kIntel, source::kLevelZero}};

// The real file, whose name may carry the version, or else the one that was
// found.
std::string LoadedEvidence(const Examination& exam, std::string_view source,
                           std::string_view stem) {
  const std::vector<std::string>& files =
      exam.Source(SourceId(source)).mapped_files;
  const auto real =
      std::ranges::find_if(files, [stem](const std::string& file) {
        return BaseName(file).starts_with(stem);
      });
  const std::string path =
      real == files.end() ? exam.LibraryOf(SourceId(source)) : *real;
  return DirName(path).empty() ? "" : "loaded: " + path;
}

std::string KernelModuleEvidence(const Examination& exam) {
  const std::optional<std::string> version =
      exam.inventory().platform.Get(fact::kNvidiaDriver);
  return version ? "kernel module: " + *version : "";
}

// "/opt/rocm-6.4/lib/libx.so" gives "/opt/rocm-6.4"; the system's is "/usr".
std::string_view InstallOf(std::string_view path) {
  const std::string_view folder = DirName(path);
  const std::string_view prefix = folder.substr(0, folder.rfind("/lib"));
  return prefix.empty() ? "/usr" : prefix;
}

// An integrated GPU without compute software is the usual laptop.
Severity SeverityOfUnused(const Device& gpu) {
  return gpu.facts.Get(fact::kIntegrated) == true ? Severity::kNote
                                                  : Severity::kError;
}

}  // namespace

Reports CudaStub(const Examination& exam) {
  const Finding* stub = exam.Source(source::kCuda).Find("cuda-stub");
  if (stub == nullptr) return {};
  return {
      {Vendor::kNvidia,
       "the CUDA toolkit's stub library is found before any driver",
       {Evidence(*stub), LoadedEvidence(exam, "cuda", "libcuda.")},
       Cat("take ", ShellWord(DirName(exam.LibraryOf(source::kCuda))),
           " off LD_LIBRARY_PATH; install NVIDIA's driver if there is none")}};
}

Reports DriverMismatch(const Examination& exam) {
  Reports reports;
  const Finding* cuda = exam.Source(source::kCuda).Find("driver-mismatch");
  const Finding* nvml = exam.Source(source::kNvml).Find("driver-mismatch");
  if (cuda != nullptr ||
      (nvml != nullptr &&
       exam.Returned(source::kCuda, abi::cuda::kCompatNotSupported) ==
           nullptr)) {
    reports.push_back(
        {Vendor::kNvidia,
         "NVIDIA's libraries and its kernel module have different versions",
         {Evidence(cuda != nullptr ? *cuda : *nvml), KernelModuleEvidence(exam),
          cuda != nullptr ? LoadedEvidence(exam, "cuda", "libcuda.")
                          : LoadedEvidence(exam, "nvml", "libnvidia-ml."),
          exam.LogLine({"API mismatch"})},
         "after a driver upgrade, reboot; if it remains, install the module "
         "and the libraries in one version"});
  }
  if (const Finding* hip =
          exam.Returned(source::kHip, abi::hip::kInsufficientDriver)) {
    reports.push_back(
        {Vendor::kAmd,
         "AMD's driver is too old for this HIP runtime",
         {Evidence(*hip), LoadedEvidence(exam, "hip", "libamdhip")},
         exam.OnHost("update the GPU driver and reboot")});
  }
  return reports;
}

Reports CudaCompatUnsupported(const Examination& exam) {
  const Finding* failure =
      exam.Returned(source::kCuda, abi::cuda::kCompatNotSupported);
  if (failure == nullptr) return {};
  return {{Vendor::kNvidia,
           "libcuda is newer than the kernel module, and this GPU has no "
           "forward compatibility",
           {Evidence(*failure), KernelModuleEvidence(exam),
            LoadedEvidence(exam, "cuda", "libcuda.")},
           "after a driver upgrade, reboot; otherwise update the host's "
           "driver, or remove the cuda-compat package"}};
}

Reports WslNativeDriver(const Examination& exam) {
  const Finding* failure = exam.Returned(source::kCuda, abi::cuda::kNoDevice);
  if (!exam.InWsl() || failure == nullptr ||
      exam.LibraryOf(source::kCuda).starts_with("/usr/lib/wsl/")) {
    return {};
  }
  return {
      {Vendor::kNvidia,
       "a Linux driver's libcuda is found before the one that Windows provides",
       {Evidence(*failure), LoadedEvidence(exam, "cuda", "libcuda.")},
       "remove the Linux driver's packages; until then: export "
       "LD_LIBRARY_PATH=/usr/lib/wsl/lib:$LD_LIBRARY_PATH"}};
}

Reports WslRocmRuntime(const Examination& exam) {
  const Finding* failure = exam.Source(source::kHsa).Find("runtime-error");
  if (!exam.InWsl() || failure == nullptr ||
      !exam.Is(source::kHsa, State::kFailed))
    return {};
  const bool other_gpu_works = std::ranges::any_of(exam.gpus(), IsUsable);
  return {{Vendor::kAmd,
           "this ROCm runtime cannot reach a GPU through WSL",
           {Evidence(*failure), LoadedEvidence(exam, "hsa", "libhsa")},
           "install librocdxg (for older ROCm, the WSL build of "
           "libhsa-runtime64), run 'sudo ldconfig' and export "
           "HSA_ENABLE_DXG_DETECTION=1; never install amdgpu-dkms here",
           other_gpu_works ? Severity::kNote : Severity::kError}};
}

Reports RuntimeDependency(const Examination& exam) {
  Reports reports;
  for (const Finding& finding : exam.inventory().findings) {
    if (finding.code != "runtime-load-failed" ||
        finding.severity == Severity::kNote) {
      continue;
    }
    // The loader names the file at fault first.
    const std::string_view culprit =
        std::string_view(finding.message).substr(0, finding.message.find(": "));
    std::string fix = "reinstall the library";
    if (Contains(finding.message, "version `")) {
      fix = Cat("update ", ShellWord(culprit),
                ", or take its folder off LD_LIBRARY_PATH");
    } else if (Contains(finding.message, "cannot open shared object") &&
               culprit != finding.subject) {
      fix = Cat("install the package that has ", ShellWord(culprit),
                "; if it is installed, add its folder to /etc/ld.so.conf.d and "
                "run 'sudo ldconfig'");
    }
    reports.push_back(
        {*FindBackend(finding.source)->vendor,
         Cat(BaseName(finding.subject), " is installed, but does not load"),
         {Evidence(finding)},
         fix});
  }
  return reports;
}

Reports RuntimeMissing(const Examination& exam) {
  constexpr std::string_view kPackages[] = {
      "ROCm's HIP runtime (hip-runtime-amd, or Debian's libamdhip64)",
      "the libraries of NVIDIA's driver (libnvidia-compute, or Debian's "
      "libcuda1)",
      "Level Zero and Intel's compute runtime (libze1 and libze-intel-gpu1)"};
  Reports reports;
  for (const auto& [vendor, source] : kMainRuntimes) {
    const Finding* missing = exam.Source(source).Find("runtime-missing");
    for (const Device* gpu : exam.GpusOf(vendor)) {
      if (missing == nullptr || gpu->target().empty() || IsUsable(*gpu))
        continue;
      reports.push_back(
          {*gpu,
           Cat("no ", VendorName(vendor), " compute runtime is installed"),
           {Evidence(*missing)},
           exam.OnWindows()
               ? Cat("install ", VendorName(vendor),
                     "'s driver, which brings the runtime")
               : Cat("install ", kPackages[static_cast<int>(vendor)]),
           SeverityOfUnused(*gpu)});
    }
  }
  return reports;
}

Reports ZeNoDriver(const Examination& exam) {
  Reports reports;
  const ProbeResult& loader = exam.Source(source::kLevelZero);
  const Finding* failure = loader.Find("runtime-no-device");
  const bool has_driver = std::ranges::any_of(
      loader.mapped_files,
      [](const std::string& file) { return Contains(file, "ze_intel_gpu"); });
  if (failure == nullptr || has_driver || loader.mapped_files.empty())
    return reports;
  for (const Device* gpu : exam.GpusOf(Vendor::kIntel)) {
    // A loader also drops a driver that finds no GPU within reach.
    const std::vector<std::string> nodes = NodesOf(exam, *gpu);
    if (nodes.empty() || !AccessTo(exam, nodes.front()).ok()) continue;
    reports.push_back(
        {*gpu,
         "the Level Zero loader finds no driver for Intel's GPUs",
         {Evidence(*failure), "libze_intel_gpu.so.1: not loaded"},
         "install or update Intel's compute runtime (libze-intel-gpu1); "
         "ZE_ENABLE_LOADER_DEBUG_TRACE=1 shows the search",
         SeverityOfUnused(*gpu)});
  }
  return reports;
}

Reports RuntimesMixed(const Examination& exam) {
  std::map<std::string_view, std::string> installs;
  for (const std::string& file : exam.Source(source::kHip).mapped_files) {
    const std::string_view name = BaseName(file);
    if (name.starts_with("libamdhip") || name.starts_with("libhsa-runtime") ||
        name.starts_with("libamd_comgr")) {
      installs.try_emplace(InstallOf(file), "loaded: " + file);
    }
  }
  if (installs.size() < 2) return {};
  Symptoms symptoms{Vendor::kAmd,
                    "HIP runs on parts of several ROCm installs",
                    {},
                    "put one install's lib folder first on LD_LIBRARY_PATH, "
                    "and take the others off it"};
  for (const auto& [install, line] : installs)
    symptoms.evidence.push_back(line);
  if (exam.Source(source::kHip).NamesGpu())
    symptoms.severity = Severity::kWarning;
  return {symptoms};
}

Reports RuntimeTooOld(const Examination& exam) {
  Reports reports;
  if (!exam.Is(source::kHsa, State::kAnswered) ||
      HasFault(exam.Source(source::kHsa)))
    return reports;
  for (const Device* gpu : exam.GpusOf(Vendor::kAmd)) {
    const std::vector<std::string> nodes = NodesOf(exam, *gpu);
    const bool reachable = std::ranges::all_of(
        nodes,
        [&](const std::string& node) { return AccessTo(exam, node).ok(); });
    if (IsUsable(*gpu) || !gpu->facts.Get(fact::kKfdNode) || !reachable)
      continue;
    reports.push_back(
        {*gpu,
         "the ROCm runtime likely does not know this GPU",
         {Cat("KFD has it as node ", *gpu->facts.Get(fact::kKfdNode),
              ", and hsa_iterate_agents does not list it"),
          LoadedEvidence(exam, "hsa", "libhsa")},
         Cat("install a ROCm release that supports ", gpu->target()),
         SeverityOfUnused(*gpu)});
  }
  return reports;
}

Reports CudaNoDevice(const Examination& exam) {
  const Finding* failure = exam.Returned(source::kCuda, abi::cuda::kNoDevice);
  if (failure == nullptr || exam.GpusOf(Vendor::kNvidia).empty()) return {};
  return {{Vendor::kNvidia,
           "CUDA finds no GPU",
           {Evidence(*failure), exam.LogLine({"NVRM", "fail"})},
           exam.OnHost("'sudo dmesg | grep NVRM' gives the driver's reason; in "
                       "MIG mode, create an instance")}};
}

Reports GpuUnusable(const Examination& exam) {
  Reports reports;
  for (const Device& gpu : exam.gpus()) {
    // A GPU with no known target may be older than all compute runtimes.
    if (gpu.facts.Get(fact::kUsable) != false || gpu.target().empty()) continue;
    const ProbeResult& runtime =
        exam.Source(SourceId(gpu.facts.Find(fact::kUsable.name)->source));
    // CUDA gives a process one MIG instance, however many GPUs have them.
    const bool expected =
        gpu.facts.Get(fact::kMig) == true && runtime.NamesGpu();
    reports.push_back(
        {gpu,
         "no runtime lists the GPU",
         {!HasFault(runtime) ? Cat(runtime.source, " lists ",
                                   runtime.devices.size(), " other GPUs")
                             : Evidence(runtime.findings.front())},
         "look for the driver's errors in 'sudo dmesg', and check that the "
         "runtime's release supports this GPU",
         expected ? Severity::kNote : SeverityOfUnused(gpu)});
  }
  return reports;
}

Reports NoGpu(const Examination& exam) {
  if (!exam.gpus().empty() || !exam.SurelyLacks(Vendor::kAmd)) return {};
  return {{Subject(),
           "this machine has no AMD, NVIDIA or Intel GPU",
           {"/sys/bus/pci/devices: no display or accelerator of theirs"},
           "if a card is fitted, check its slot and its power; a virtual "
           "machine needs it passed through",
           Severity::kNote}};
}

}  // namespace gputwin::doctor
