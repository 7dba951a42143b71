#include "src/inventory/platform.h"

#include "absl/strings/ascii.h"
#include "src/host/text.h"
#include "src/host/version.h"

namespace gputwin {
namespace {

std::optional<std::string> FirstLine(const FileSystem& files,
                                     const std::string& path) {
  const absl::StatusOr<std::string> text = files.Read(path);
  if (!text.ok() || Trim(*text).empty()) return std::nullopt;
  return std::string(Split(Trim(*text), "\r\n").front());
}

std::optional<bool> InContainer(const Host& host) {
  for (const char* variable :
       {"container", "KUBERNETES_SERVICE_HOST", "APPTAINER_CONTAINER"}) {
    if (host.environment().Get(variable)) return true;
  }
  std::optional<bool> inside = false;
  for (const char* path : {"/.dockerenv", "/run/.containerenv"}) {
    const absl::Status status = host.files().Stat(path).status();
    if (status.ok()) return true;
    if (!absl::IsNotFound(status)) inside.reset();
  }
  return inside;
}

}  // namespace

Facts ReadPlatform(const Host& host) {
  const FileSystem& files = host.files();
  Facts facts;
  if (auto os = host.environment().OperatingSystem(); os.ok())
    facts.Set(fact::kOs, *os);
  if (facts.Get(fact::kOs) != "windows") {
    if (const auto kernel = FirstLine(files, "/proc/sys/kernel/osrelease")) {
      facts.Set(fact::kKernel, kernel);
      facts.Set(fact::kWsl,
                Contains(absl::AsciiStrToLower(*kernel), "microsoft"),
                Basis::kInferred);
    }
    facts.Set(fact::kContainer, InContainer(host), Basis::kInferred);
    facts.Set(fact::kAmdgpuDriver,
              FirstLine(files, "/sys/module/amdgpu/version"));
    facts.Set(fact::kNvidiaDriver,
              FirstLine(files, "/sys/module/nvidia/version"));
    facts.Set(fact::kRocm, FirstLine(files, "/opt/rocm/.info/version"));
  }
  // "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  580.178.04  ..."
  const std::string banner =
      FirstLine(files, "/proc/driver/nvidia/version").value_or("");
  for (const std::string_view word : Split(banner, " ")) {
    if (!absl::ascii_isdigit(word.front()) || VersionIn(word).size() < 2)
      continue;
    facts.Set(fact::kNvidiaDriver, std::string(word));
    if (Contains(banner, "UNIX"))
      facts.Set(fact::kNvidiaOpenModule,
                Contains(banner, "Open Kernel Module"));
    break;
  }
  const bool modelled = host.provenance().modelled;
  for (auto& [name, fact] : facts.all()) {
    fact.source = "system";
    if (modelled && fact.basis == Basis::kRead) fact.basis = Basis::kModelled;
  }
  return facts;
}

}  // namespace gputwin
