#ifndef GPUTWIN_SRC_HOST_RESOLVE_PATH_H_
#define GPUTWIN_SRC_HOST_RESOLVE_PATH_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace gputwin {

// Gives the target of the link at a path, and nothing for any other path.
using LinkReader =
    absl::FunctionRef<std::optional<std::string>(const std::string&)>;

// Returns `path` as an absolute path with no ".", ".." or link in it, as the
// kernel would under chroot: nothing leads above "/". Without `follow_last`,
// the last name may be a link. The path need not exist. A loop gives ELOOP.
absl::StatusOr<std::string> ResolvePath(std::string_view path,
                                        LinkReader read_link,
                                        bool follow_last = true);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_HOST_RESOLVE_PATH_H_
