#ifndef GPUTWIN_SRC_HOST_VERSION_H_
#define GPUTWIN_SRC_HOST_VERSION_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gputwin {

// The numbers of a dotted version. They compare as versions do.
using Version = std::vector<uint64_t>;

// The first version in a text: "rocm-6.10.2-1" gives {6, 10, 2}. Empty if the
// text has no digit.
Version VersionIn(std::string_view text);

// The first part of that version, if there is one.
std::optional<uint64_t> MajorIn(std::string_view text);

// The same of what follows ".so." in a file's name.
std::optional<uint64_t> MajorOfLibrary(std::string_view name);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_HOST_VERSION_H_
