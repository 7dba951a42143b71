// The machine works, but a given file will not run on it.

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "src/doctor/rules.h"
#include "src/host/version.h"
#include "src/image/verdict.h"
#include "src/target/amd.h"
#include "src/target/nvidia.h"

namespace gputwin::doctor {
namespace {

// A wheel's copy has a hash after these.
constexpr std::pair<std::string_view, Vendor> kRuntimeStems[] = {
    {"libamdhip64", Vendor::kAmd},
    {"libhsa-runtime64", Vendor::kAmd},
    {"libcudart", Vendor::kNvidia},
    {"libcuda.", Vendor::kNvidia},
    {"libze_loader", Vendor::kIntel}};

std::optional<Vendor> VendorOfRuntime(std::string_view file) {
  for (const auto& [stem, vendor] : kRuntimeStems) {
    if (file.starts_with(stem)) return vendor;
  }
  return std::nullopt;
}

// The first copy of a library in one of the file's own search paths, or "".
std::string FindInPaths(const Binary& binary,
                        std::span<const std::string> folders,
                        const std::string& library) {
  for (const std::string& folder :
       binary.files == nullptr ? std::span<const std::string>() : folders) {
    const std::string path = Cat(
        absl::StrReplaceAll(
            folder, {{"${ORIGIN}", binary.folder}, {"$ORIGIN", binary.folder}}),
        "/", library);
    if (binary.files->Stat(path).ok()) return path;
  }
  return "";
}

struct Resolution {
  std::string path;  // Empty if it is not found, or not known.
  std::string_view through;
  bool surely_missing = false;
};

// Follows the system loader: RPATH, LD_LIBRARY_PATH, RUNPATH, then the system.
Resolution Resolve(const Examination& exam, const Binary& binary,
                   const std::string& library) {
  const Dependencies& dependencies = binary.dependencies;
  const std::string in_rpath =
      dependencies.runpath.empty()
          ? FindInPaths(binary, dependencies.rpath, library)
          : "";
  if (!in_rpath.empty()) return {in_rpath, "its RPATH"};

  const std::string_view names[] = {library};
  const auto found = exam.host().loader().Find(names, /*part_of_rocm=*/false);
  std::string installed;
  for (const std::string& path : found.value_or(std::vector<std::string>())) {
    if (installed.empty() && BaseName(path) == library) installed = path;
  }
  const std::string variable =
      exam.host().environment().Get("LD_LIBRARY_PATH").value_or("");
  if (!installed.empty() &&
      std::ranges::count(Split(variable, ":"), DirName(installed)) > 0)
    return {installed, "LD_LIBRARY_PATH"};
  const std::string in_runpath =
      FindInPaths(binary, dependencies.runpath, library);
  if (!in_runpath.empty()) return {in_runpath, "its RUNPATH"};
  // A recording knows only the libraries that gputwin itself asks.
  return {installed, "the system's search",
          installed.empty() && found.ok() &&
              !library.starts_with("libcudart") && !binary.folder.empty()};
}

// The major version of the CUDA toolkit that built a file; 0 if unknown.
uint64_t ToolkitOf(const Binary& binary) {
  for (const std::string& library : binary.dependencies.needed) {
    const size_t suffix = library.find(".so.");
    const Version version =
        library.starts_with("libcudart") && suffix != std::string::npos
            ? VersionIn(library.substr(suffix))
            : Version();
    if (!version.empty()) return version.front();
  }
  for (const Unit& unit : binary.units) {
    for (const Image& image : unit.images) {
      if (image.code.kind == Code::Kind::kPtx)
        return CudaVersionForPtx(image.code.ptx_version).value_or(0) / 1000;
    }
  }
  return 0;
}

struct Judged {
  const Binary& binary;
  const Device& gpu;
  Verdict verdict;

  std::string Evidence() const {
    return Cat(binary.name, ": ", verdict.explanation);
  }
};

bool HasCodeOf(const Binary& binary, Vendor vendor) {
  return std::ranges::any_of(binary.units, [vendor](const Unit& unit) {
    return std::ranges::any_of(unit.images, [vendor](const Image& image) {
      return image.code.vendor == vendor;
    });
  });
}

// Each file on each GPU that a program gets, as the runtime names it. Another
// vendor's GPUs are no concern where the file has one of its own to run on.
std::vector<Judged> JudgeAll(const Examination& exam) {
  std::vector<Judged> all;
  for (const Binary& binary : exam.binaries()) {
    const bool has_own = std::ranges::any_of(
        exam.gpus(),
        [&](const Device& gpu) { return HasCodeOf(binary, gpu.vendor); });
    for (const Device& gpu : exam.gpus()) {
      if (gpu.target().empty() || gpu.facts.Get(fact::kVisible) == false ||
          (has_own && !HasCodeOf(binary, gpu.vendor)))
        continue;
      GpuTarget target{gpu.vendor, gpu.facts.Get(fact::kVisibleTarget)
                                       .value_or(gpu.TargetWithFeatures())};
      if (gpu.vendor == Vendor::kNvidia)
        target.cuda_driver_version =
            exam.Source("cuda").system.Get(fact::kCudaVersion);
      all.push_back({binary, gpu, Judge(binary.units, target)});
    }
  }
  return all;
}

Reports WithReason(const Examination& exam,
                   std::initializer_list<Reason> reasons,
                   std::string_view summary,
                   Severity severity = Severity::kError) {
  Reports reports;
  for (const Judged& judged : JudgeAll(exam)) {
    if (judged.verdict.Runs() ||
        std::ranges::count(reasons, judged.verdict.reason) == 0)
      continue;
    reports.push_back(
        {judged.gpu,
         Cat(judged.binary.name, summary),
         {judged.Evidence()},
         judged.verdict.fix.empty() ? "run it to find out" : judged.verdict.fix,
         severity});
  }
  return reports;
}

// A processor that the file has code for, and that may stand in for the GPU.
std::string CompatibleOverride(const Judged& judged) {
  for (const AmdProcessor& other : AmdProcessors()) {
    if (judged.gpu.vendor == Vendor::kAmd && !other.is_generic &&
        FitOfOverride(judged.gpu.target(), other.name) == Fit::kCompatible &&
        Judge(judged.binary.units, {Vendor::kAmd, std::string(other.name)})
            .Runs()) {
      return OverrideFor(other.name);
    }
  }
  return "";
}

}  // namespace

Reports BinaryRuntime(const Examination& exam) {
  Reports reports;
  for (const Binary& binary : exam.binaries()) {
    // A wheel's member is named "WHEEL(PATH)".
    if (const auto vendor = binary.folder.empty()
                                ? VendorOfRuntime(BaseName(binary.name))
                                : std::nullopt) {
      reports.push_back({*vendor,
                         "the wheel brings its own runtime, which its programs "
                         "load in place of the machine's",
                         {binary.name},
                         "if only these programs fail, install a newer wheel",
                         Severity::kNote});
    }
    for (const std::string& library : binary.dependencies.needed) {
      const std::optional<Vendor> vendor = VendorOfRuntime(library);
      const Resolution found =
          vendor ? Resolve(exam, binary, library) : Resolution();
      if (found.path.empty()) continue;
      const bool stub = Contains(found.path, "/stubs/");
      const bool own = found.through.starts_with("its");
      reports.push_back(
          {*vendor,
           Cat(binary.name, " loads ",
               stub  ? "a stub of "
               : own ? "its own "
                     : "the machine's ",
               library),
           {Cat(library, " is ", found.path, ", through ", found.through)},
           stub  ? "take the stubs folder out of that path ('patchelf "
                   "--remove-rpath' for the file's own)"
           : own ? "if only this program fails, update that copy; the "
                   "machine's runtime plays no part"
                 : "none needed",
           stub ? Severity::kError : Severity::kNote});
    }
  }
  return reports;
}

Reports BinaryRuntimeMissing(const Examination& exam) {
  Reports reports;
  for (const Binary& binary : exam.binaries()) {
    for (const std::string& library : binary.dependencies.needed) {
      const std::optional<Vendor> vendor = VendorOfRuntime(library);
      if (!vendor || !Resolve(exam, binary, library).surely_missing) continue;
      reports.push_back(
          {*vendor,
           Cat(binary.name, " needs ", library,
               ", which the loader does not find"),
           {Cat(library,
                ": not in its RPATH or RUNPATH, on LD_LIBRARY_PATH or in the "
                "system's folders")},
           "install that version; if it is under /opt/rocm*/lib, add the "
           "folder to /etc/ld.so.conf.d and run 'sudo ldconfig'"});
    }
  }
  return reports;
}

Reports CudaDriverTooOld(const Examination& exam) {
  Reports reports;
  const std::optional<uint64_t> driver =
      exam.Source("cuda").system.Get(fact::kCudaVersion);
  for (const Binary& binary : exam.binaries()) {
    const bool uses_runtime = std::ranges::any_of(
        binary.dependencies.needed, [](const std::string& library) {
          return library.starts_with("libcudart");
        });
    if (!driver || !uses_runtime || ToolkitOf(binary) <= *driver / 1000)
      continue;
    reports.push_back(
        {Vendor::kNvidia,
         Cat(binary.name, " needs CUDA ", ToolkitOf(binary),
             ", which is newer than the driver"),
         {Cat("cuDriverGetVersion: ", *driver)},
         exam.OnHost(Cat("update NVIDIA's driver, or build with CUDA ",
                         *driver / 1000))});
  }
  return reports;
}

Reports ToolkitDroppedGpu(const Examination& exam) {
  Reports reports;
  for (const Judged& judged : JudgeAll(exam)) {
    const absl::StatusOr<NvidiaTarget> target =
        ParseNvidiaTarget(judged.gpu.target());
    if (!target.ok() || judged.verdict.reason != Reason::kNoCode) continue;
    // CUDA 11 dropped sm_30, 12 the rest of Kepler, and 13 all before Turing.
    const uint64_t last = target->sm < 35   ? 10
                          : target->sm < 50 ? 11
                          : target->sm < 75 ? 12
                                            : UINT64_MAX;
    if (ToolkitOf(judged.binary) <= last) continue;
    reports.push_back(
        {judged.gpu,
         Cat(judged.binary.name, " was built with CUDA ",
             ToolkitOf(judged.binary), ", which cannot build for this GPU"),
         {judged.Evidence()},
         Cat("build with CUDA ", last, " and ", judged.verdict.flag)});
  }
  return reports;
}

Reports NoCodeForGpu(const Examination& exam) {
  Reports reports;
  for (const Judged& judged : JudgeAll(exam)) {
    const Reason reason = judged.verdict.reason;
    if (judged.verdict.Runs() ||
        (reason != Reason::kNoCode && reason != Reason::kGenericVersion))
      continue;
    std::string fix = judged.verdict.fix.empty() ? "rebuild it for this GPU"
                                                 : judged.verdict.fix;
    if (const std::string version = CompatibleOverride(judged);
        !version.empty())
      Append(fix, "; or export HSA_OVERRIDE_GFX_VERSION=", version);
    // Most programs use only device 0.
    const bool is_spare = judged.gpu.facts.Get(fact::kIntegrated) == true &&
                          judged.gpu.facts.Get(fact::kVisibleIndex) > 0;
    reports.push_back(
        {judged.gpu,
         Cat(judged.binary.name, judged.verdict.outcome == Outcome::kPartial
                                     ? " has code for this GPU only in parts"
                                     : " has no code for this GPU"),
         {judged.Evidence()},
         fix,
         is_spare ? Severity::kWarning : Severity::kError});
  }
  return reports;
}

Reports FeatureMismatch(const Examination& exam) {
  return WithReason(
      exam, {Reason::kFeatureMismatch},
      " demands another xnack or sramecc setting than the GPU has");
}

Reports PtxTooNew(const Examination& exam) {
  return WithReason(
      exam, {Reason::kPtxTooNew},
      " has only PTX for this GPU, and the driver is too old for it");
}

Reports CodeObjectTooNew(const Examination& exam) {
  Reports reports =
      WithReason(exam, {Reason::kCodeObjectVersion},
                 " has a code object version that the runtime does not load");
  const std::optional<std::string> hip =
      exam.Source("hip").system.Get(fact::kVersion);
  if (!hip || VersionIn(*hip) >= Version{6, 2}) return reports;
  for (const Judged& judged : JudgeAll(exam)) {
    const auto is_new = [](const Code& code) {
      return code.code_object_version >= 6;
    };
    const auto is_own = [&](const std::string& library) {
      return library.starts_with("libamdhip64") &&
             Resolve(exam, judged.binary, library).through.starts_with("its");
    };
    if (std::ranges::none_of(judged.verdict.chosen, is_new) ||
        std::ranges::any_of(judged.binary.dependencies.needed, is_own))
      continue;
    reports.push_back(
        {judged.gpu,
         Cat(judged.binary.name,
             " has code object v6, which this ROCm likely predates"),
         {"hipRuntimeGetVersion: " + *hip},
         Cat("update ROCm, or compile with --offload-arch=",
             judged.gpu.target(), " -mcode-object-version=",
             VersionIn(*hip) >= Version{6} ? 5 : 4)});
  }
  return reports;
}

Reports BinaryUnknown(const Examination& exam) {
  return WithReason(
      exam,
      {Reason::kFeatureUnknown, Reason::kUnknownGpu, Reason::kUnknownCode},
      " may or may not run on this GPU", Severity::kNote);
}

}  // namespace gputwin::doctor
