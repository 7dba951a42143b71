// Small archives for the tests of their readers.

#ifndef GPUTWIN_TOOLS_TESTING_ARCHIVES_H_
#define GPUTWIN_TOOLS_TESTING_ARCHIVES_H_

#include <archive.h>
#include <archive_entry.h>

#include <string>
#include <utility>
#include <vector>

namespace gputwin {

// Each file's name and content.
using PackedFiles = std::vector<std::pair<std::string, std::string>>;

inline std::string Pack(int (*set_format)(archive*),
                        const PackedFiles& members) {
  std::string bytes(1 << 16, '\0');
  size_t size = 0;
  archive* writer = archive_write_new();
  set_format(writer);
  archive_write_set_bytes_in_last_block(writer, 1);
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

inline std::string Tar(const PackedFiles& members) {
  return Pack(archive_write_set_format_ustar, members);
}

// Its members are not compressed.
inline std::string Zip(const PackedFiles& members) {
  return Pack(
      [](archive* writer) {
        archive_write_set_format_zip(writer);
        return archive_write_zip_set_compression_store(writer);
      },
      members);
}

}  // namespace gputwin

#endif  // GPUTWIN_TOOLS_TESTING_ARCHIVES_H_
