// The machine works, but a given file loads the wrong runtime, or none.

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "src/doctor/rules.h"
#include "src/host/version.h"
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
  const std::string_view folder = DirName(installed);
  if (!installed.empty() &&
      std::ranges::count(Split(variable, ":"),
                         folder.substr(0, folder.find("/glibc-hwcaps/"))) > 0) {
    return {installed, "LD_LIBRARY_PATH"};
  }
  const std::string in_runpath =
      FindInPaths(binary, dependencies.runpath, library);
  if (!in_runpath.empty()) return {in_runpath, "its RUNPATH"};
  // A recording knows only the libraries that gputwin itself asks.
  return {installed, "the system's search",
          installed.empty() && found.ok() &&
              !library.starts_with("libcudart") && !binary.folder.empty()};
}

}  // namespace

uint64_t ToolkitOf(const Binary& binary) {
  for (const std::string& library : binary.dependencies.needed) {
    const std::optional<uint64_t> major = MajorOfLibrary(library);
    if (major && library.starts_with("libcudart")) return *major;
  }
  for (const Unit& unit : binary.units) {
    for (const Image& image : unit.images) {
      if (image.code.kind == Code::Kind::kPtx)
        return CudaVersionForPtx(image.code.ptx_version).value_or(0) / 1000;
    }
  }
  return 0;
}

bool BringsOwnHip(const Examination& exam, const Binary& binary) {
  return std::ranges::any_of(
      binary.dependencies.needed, [&](const std::string& library) {
        return library.starts_with("libamdhip64") &&
               Resolve(exam, binary, library).through.starts_with("its");
      });
}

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
      exam.Source(source::kCuda).system.Get(fact::kCudaVersion);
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

}  // namespace gputwin::doctor
