#include "src/check/target_file.h"

#include "src/backends/target_list.h"
#include "src/base/names.h"
#include "src/host/errors.h"

namespace gputwin {

Inventory ReadTargetFile(const Host& host,
                         std::span<const std::string> default_paths) {
  const std::optional<std::string> named =
      host.environment().Get("ROCM_TARGET_LST");
  if (named == "") return {};
  for (const std::string& path :
       named ? std::span(&*named, 1) : default_paths) {
    const absl::StatusOr<std::string> text = host.files().Read(path);
    if (text.ok()) {
      ProbeResult list = ParseTargetList(*text, path);
      return {std::move(list.devices), std::move(list.findings)};
    }
    if (named ||
        !(absl::IsNotFound(text.status()) || IsNotRecorded(text.status()))) {
      return {.findings = {{code::kTargetListUnreadable, path,
                            std::string(text.status().message())}}};
    }
  }
  return {};
}

}  // namespace gputwin
