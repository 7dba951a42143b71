// For the tests of the readers of dumps.

#ifndef GPUTWIN_SRC_CAPTURE_TEST_ARCHIVES_H_
#define GPUTWIN_SRC_CAPTURE_TEST_ARCHIVES_H_

#include <archive.h>
#include <archive_entry.h>

#include <string>
#include <utility>
#include <vector>

namespace gputwin {

// Each file's name and content.
using TarMembers = std::vector<std::pair<std::string, std::string>>;

inline std::string Tar(const TarMembers& members) {
  std::string bytes(1 << 16, '\0');
  size_t size = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_ustar(writer);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &size);
  for (const auto& [name, content] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(content));
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, size);
}

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEST_ARCHIVES_H_
