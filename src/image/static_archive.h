// Static libraries: GNU, BSD and Microsoft `ar` archives. They are read here
// rather than by libarchive so that a member stays a view of the mapped file.

#ifndef GPUTWIN_SRC_IMAGE_STATIC_ARCHIVE_H_
#define GPUTWIN_SRC_IMAGE_STATIC_ARCHIVE_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "src/image/region.h"

namespace gputwin {

inline constexpr std::string_view kArchiveMagic = "!<arch>\n";

struct ArchiveMember {
  std::string_view name;
  Region content;
};

// Takes any bytes. The symbol and name tables are left out.
absl::StatusOr<std::vector<ArchiveMember>> ReadStaticArchive(Region file);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_IMAGE_STATIC_ARCHIVE_H_
