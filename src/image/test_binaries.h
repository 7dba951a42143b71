// Small binaries for the tests of their readers. These tests cover what no
// compiler at hand writes: old formats, odd layouts and damage.

#ifndef GPUTWIN_SRC_IMAGE_TEST_BINARIES_H_
#define GPUTWIN_SRC_IMAGE_TEST_BINARIES_H_

#include <zlib.h>

#include <string>
#include <vector>

#include "src/image/scan.h"

namespace gputwin {

// A little-endian number of `width` bytes.
inline std::string Le(uint64_t value, int width) {
  std::string bytes;
  for (int i = 0; i < width; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

inline std::string ElfHeader(uint16_t machine, uint8_t os_abi,
                             uint8_t abi_version, uint32_t flags) {
  std::string header = "\177ELF\2\1\1" + Le(os_abi, 1) + Le(abi_version, 1);
  header.resize(64);
  return header.replace(18, 2, Le(machine, 2)).replace(48, 4, Le(flags, 4));
}

inline std::string Gfx900(uint8_t abi_version = 2) {
  return ElfHeader(224, 64, abi_version, 0x12c);
}

inline std::string Bundle(const std::string& id, const std::string& image) {
  return "__CLANG_OFFLOAD_BUNDLE__" + Le(1, 8) + Le(56 + id.size(), 8) +
         Le(image.size(), 8) + Le(id.size(), 8) + id + image;
}

inline std::string Member(std::string name, const std::string& content) {
  name.resize(48, ' ');
  name += std::to_string(content.size());
  name.resize(58, ' ');
  return name + "`\n" + content + (content.size() % 2 == 1 ? "\n" : "");
}

// Each image in words, or the error.
inline std::vector<std::string> Images(const std::string& bytes) {
  const absl::StatusOr<Units> units = ScanBinary(bytes);
  if (!units.ok()) return {std::string(units.status().message())};
  std::vector<std::string> images;
  for (const Unit& unit : *units) {
    for (const Image& image : unit.images)
      images.push_back(unit.member + Describe(image.code));
  }
  return images;
}

inline std::string Zlib(const std::string& plain) {
  uLongf size = compressBound(plain.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(plain.data()), plain.size());
  return packed.substr(0, size);
}

}  // namespace gputwin

#endif  // GPUTWIN_SRC_IMAGE_TEST_BINARIES_H_
