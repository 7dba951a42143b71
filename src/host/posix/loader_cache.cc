#include "src/host/posix/loader_cache.h"

#include <cstdint>
#include <cstring>

namespace gputwin::posix {
namespace {

constexpr std::string_view kMagic = "glibc-ld.so.cache1.1";
constexpr size_t kHeaderSize = 48;
constexpr size_t kEntrySize = 24;  // Flags, name and path come first, as u32.
// Before glibc 2.32, a table in this older format stands first.
constexpr std::string_view kOldMagic = "ld.so-1.7.0";
constexpr size_t kOldHeaderSize = 16;
constexpr size_t kOldEntrySize = 12;
// These flags name the ABI, and are 0 for a 32-bit x86 library.
constexpr uint32_t kAbiMask = 0xff00;

uint32_t NumberAt(std::string_view bytes, size_t offset) {
  uint32_t number = 0;
  if (offset + sizeof number <= bytes.size())
    std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

std::string_view TextAt(std::string_view bytes, size_t offset) {
  if (offset >= bytes.size()) return "";
  return bytes.substr(offset, bytes.find('\0', offset) - offset);
}

}  // namespace

std::vector<std::string> FindInLoaderCache(
    std::string_view cache, std::span<const std::string_view> names) {
  if (cache.starts_with(kOldMagic)) {
    const size_t old_size =
        kOldHeaderSize + NumberAt(cache, 12) * kOldEntrySize;
    cache.remove_prefix(std::min((old_size + 7) & ~size_t{7}, cache.size()));
  }
  if (!cache.starts_with(kMagic)) return {};
  const size_t end = kHeaderSize + NumberAt(cache, kMagic.size()) * kEntrySize;
  if (end > cache.size() || names.empty()) return {};

  // All the names of one library start alike, and mostly none is there.
  const std::string_view stem =
      names.front().substr(0, names.front().find('.') + 1);
  if (memmem(cache.data() + end, cache.size() - end, stem.data(),
             stem.size()) == nullptr)
    return {};

  std::vector<std::vector<std::string>> paths_by_name(names.size());
  for (size_t entry = kHeaderSize; entry < end; entry += kEntrySize) {
    if ((NumberAt(cache, entry) & kAbiMask) == 0) continue;
    const std::string_view name = TextAt(cache, NumberAt(cache, entry + 4));
    for (size_t i = 0; i < names.size(); ++i) {
      if (name == names[i])
        paths_by_name[i].emplace_back(
            TextAt(cache, NumberAt(cache, entry + 8)));
    }
  }
  std::vector<std::string> paths;
  for (const auto& some : paths_by_name)
    paths.insert(paths.end(), some.begin(), some.end());
  return paths;
}

}  // namespace gputwin::posix
