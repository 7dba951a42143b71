#include "src/inventory/platform.h"

#include "absl/strings/ascii.h"
#include "src/backends/backend.h"
#include "src/backends/sysfs.h"
#include "src/base/text.h"
#include "src/host/version.h"

namespace gputwin {
namespace {

// Reads the system's files, and notes those that fail.
class PlatformFiles {
 public:
  PlatformFiles(const Host& host, std::vector<Finding>& findings)
      : host_(host), findings_(findings) {}

  std::optional<std::string> FirstLine(const std::string& path) {
    const absl::StatusOr<std::string> text = host_.files().Read(path);
    ReportIfUnreadable(path, text.status());
    if (!text.ok() || Trim(*text).empty()) return std::nullopt;
    return std::string(Split(Trim(*text), "\r\n").front());
  }

  std::optional<bool> InContainer() {
    for (const char* variable :
         {"container", "KUBERNETES_SERVICE_HOST", "APPTAINER_CONTAINER"}) {
      if (host_.environment().Get(variable)) return true;
    }
    std::optional<bool> inside = false;
    for (const char* path : {"/.dockerenv", "/run/.containerenv"}) {
      const absl::Status status = host_.files().Stat(path).status();
      if (status.ok()) return true;
      ReportIfUnreadable(path, status);
      if (!absl::IsNotFound(status)) inside.reset();
    }
    return inside;
  }

 private:
  void ReportIfUnreadable(const std::string& path, const absl::Status& status) {
    const size_t before = findings_.size();
    ReportUnreadable(path, status, code::kPropertyUnreadable, findings_);
    if (findings_.size() > before) findings_.back().source = "system";
  }

  const Host& host_;
  std::vector<Finding>& findings_;
};

}  // namespace

Facts ReadPlatform(const Host& host, std::vector<Finding>& findings) {
  PlatformFiles files(host, findings);
  Facts facts;
  if (auto os = host.environment().OperatingSystem(); os.ok())
    facts.Set(fact::kOs, *os);
  if (facts.Get(fact::kOs) != "windows") {
    if (const auto kernel = files.FirstLine("/proc/sys/kernel/osrelease")) {
      facts.Set(fact::kKernel, kernel);
      facts.Set(fact::kWsl, Contains(Lower(*kernel), "microsoft"),
                Basis::kInferred);
    }
    facts.Set(fact::kContainer, files.InContainer(), Basis::kInferred);
    facts.Set(fact::kAmdgpuDriver,
              files.FirstLine("/sys/module/amdgpu/version"));
    facts.Set(fact::kNvidiaDriver,
              files.FirstLine("/sys/module/nvidia/version"));
    facts.Set(fact::kRocm, files.FirstLine("/opt/rocm/.info/version"));
  }
  // "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  580.178.04  ..."
  const std::string banner =
      files.FirstLine("/proc/driver/nvidia/version").value_or("");
  for (const std::string_view word : Split(banner, " ")) {
    if (!absl::ascii_isdigit(word.front()) || VersionIn(word).size() < 2)
      continue;
    facts.Set(fact::kNvidiaDriver, std::string(word));
    if (Contains(banner, "UNIX")) {
      facts.Set(fact::kNvidiaOpenModule,
                Contains(banner, "Open Kernel Module"));
    }
    break;
  }
  for (auto& [name, fact] : facts.all()) fact.source = "system";
  return facts;
}

}  // namespace gputwin
