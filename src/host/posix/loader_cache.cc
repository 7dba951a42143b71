#include "src/host/posix/loader_cache.h"

#include <algorithm>
#include <compare>
#include <cstdint>
#include <cstring>
#include <ranges>

#include "src/base/text.h"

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
  if (offset >= bytes.size()) return {};
  return bytes.substr(offset, bytes.find('\0', offset) - offset);
}

bool StartsWithDigit(std::string_view text) {
  return !text.empty() && text.front() >= '0' && text.front() <= '9';
}

// The order in which ldconfig sorts the entries, greatest first: numbers count
// by their value, and are greater than any other character.
std::strong_ordering CompareNames(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty()) {
    const bool is_number = StartsWithDigit(a);
    if (is_number != StartsWithDigit(b)) return is_number <=> !is_number;
    const std::strong_ordering order =
        is_number ? TakeNumber(a).value_or(UINT64_MAX) <=>
                        TakeNumber(b).value_or(UINT64_MAX)
                  : a.front() <=> b.front();
    if (order != 0) return order;
    if (is_number) continue;
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  return a.size() <=> b.size();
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
  if (end > cache.size()) return {};

  const auto entries =
      std::views::iota(size_t{0}, (end - kHeaderSize) / kEntrySize);
  const auto field = [cache](size_t entry, size_t offset) {
    return NumberAt(cache, kHeaderSize + entry * kEntrySize + offset);
  };
  const auto name_of = [&](size_t entry) {
    return TextAt(cache, field(entry, 4));
  };
  std::vector<std::string> paths;
  for (const std::string_view name : names) {
    const auto first = std::ranges::partition_point(entries, [&](size_t entry) {
      return CompareNames(name_of(entry), name) > 0;
    });
    for (auto entry = first;
         entry != entries.end() && CompareNames(name_of(*entry), name) == 0;
         ++entry) {
      if ((field(*entry, 0) & kAbiMask) != 0)
        paths.emplace_back(TextAt(cache, field(*entry, 8)));
    }
  }
  return paths;
}

}  // namespace gputwin::posix
