// What the backends that read the kernel's files share.

#ifndef GPUTWIN_SRC_BACKENDS_SYSFS_H_
#define GPUTWIN_SRC_BACKENDS_SYSFS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "src/device/device.h"
#include "src/host/host.h"

namespace gputwin {

// A KFD `properties` file: lines of a key and an unsigned decimal number.
// Lines of any other form are passed over, and so is NUL padding. Keys may be
// in either case.
class KfdProperties {
 public:
  explicit KfdProperties(std::string_view bytes);

  std::optional<uint64_t> Get(std::string_view key) const;
  void ForEach(absl::FunctionRef<void(std::string_view, uint64_t)> visit) const;

 private:
  std::string text_;
};

// The entries of a folder whose names are numbers, in numeric order.
absl::StatusOr<std::vector<uint64_t>> ListNumbered(const FileSystem& files,
                                                   const std::string& folder);

// Adds a finding with `code`, unless the file is only absent or not recorded.
void ReportUnreadable(const std::string& path, const absl::Status& status,
                      std::string_view code, std::vector<Finding>& findings);

// Reads an optional attribute, trimmed. If that fails for another reason than
// its absence, it adds a finding with `code`.
std::optional<std::string> ReadAttribute(const FileSystem& files,
                                         const std::string& path,
                                         std::string_view code,
                                         ProbeResult& result);

// The result for a source whose top folder cannot be listed. Its finding is
// "not-recorded", or has the code NAME-absent or NAME-unreadable.
ProbeResult UnlistedFolder(std::string_view name, const std::string& folder,
                           const absl::Status& error);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BACKENDS_SYSFS_H_
