// The sections of ELF, PE and COFF files, and what an ELF file links against.
// Every reader takes any bytes.

#ifndef GPUTWIN_SRC_IMAGE_OBJECT_FILE_H_
#define GPUTWIN_SRC_IMAGE_OBJECT_FILE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "src/image/region.h"

namespace gputwin {

inline constexpr std::string_view kElfMagic = "\177ELF";
inline constexpr uint16_t kElfMachineCuda = 190;
inline constexpr uint16_t kElfMachineAmdGpu = 224;

struct Section {
  // A linked PE file keeps only the first eight characters.
  std::string_view name;
  // Empty for a section that takes no room in the file.
  Region content;
};

struct ObjectFile {
  // An executable or a shared library, as opposed to an object.
  bool is_linked = false;
  std::vector<Section> sections;
};

// Reads a little-endian ELF file of either class. A section that
// lies outside the file is an error.
absl::StatusOr<ObjectFile> ReadElf(Region file);

// Whether a file that starts with `head` is a PE file or a COFF object.
bool IsCoff(std::string_view head);
absl::StatusOr<ObjectFile> ReadCoff(Region file);

// From an ELF file's dynamic segment; all empty for a static file.
struct Dependencies {
  std::vector<std::string> needed;  // DT_NEEDED.
  // Split at colons, with "$ORIGIN" left as it is.
  std::vector<std::string> rpath;
  std::vector<std::string> runpath;
};

absl::StatusOr<Dependencies> ReadDependencies(std::string_view elf_file);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_IMAGE_OBJECT_FILE_H_
