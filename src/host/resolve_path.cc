#include "src/host/resolve_path.h"

#include <algorithm>

#include "src/base/text.h"
#include "src/host/errors.h"

namespace gputwin {

absl::StatusOr<std::string> ResolvePath(std::string_view path,
                                        LinkReader read_link,
                                        bool follow_last) {
  // The limits of Linux.
  constexpr int kMaxLinks = 40;
  constexpr size_t kMaxLength = 4096;

  std::string resolved;
  std::string expanded;  // Holds `path` once a link has been put into it.
  int links = 0;
  while (!path.empty()) {
    if (resolved.size() + path.size() > kMaxLength)
      return OsError("ENAMETOOLONG");
    const std::string_view name = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    if (name.empty() || name == ".") continue;
    const size_t folder_size = resolved.size();
    if (name == "..") {
      if (folder_size > 0) resolved.resize(resolved.rfind('/'));
      continue;
    }
    (resolved += '/') += name;
    if (path.empty() && !follow_last) break;
    const std::optional<std::string> target = read_link(resolved);
    if (!target) continue;
    if (++links > kMaxLinks) return OsError("ELOOP");
    resolved.resize(target->starts_with('/') ? 0 : folder_size);
    expanded = Cat(*target, "/", path);
    path = expanded;
  }
  return resolved.empty() ? "/" : resolved;
}

}  // namespace gputwin
