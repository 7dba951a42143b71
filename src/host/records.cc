#include "src/host/records.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>

namespace gputwin {
namespace {

// Returns the end of what it wrote.
char* PutSize(char* to, size_t size) {
  const auto narrow = static_cast<uint32_t>(size);
  std::memcpy(to, &narrow, sizeof narrow);
  return to + sizeof narrow;
}

// No count or length can exceed the bytes that follow it.
std::optional<size_t> TakeSize(std::string_view& bytes) {
  uint32_t size = 0;
  if (bytes.size() < sizeof size) return std::nullopt;
  std::memcpy(&size, bytes.data(), sizeof size);
  bytes.remove_prefix(sizeof size);
  if (size > bytes.size()) return std::nullopt;
  return size;
}

}  // namespace

std::string EncodeRecord(std::span<const std::string_view> fields) {
  size_t size = sizeof(uint32_t);
  for (const std::string_view field : fields)
    size += sizeof(uint32_t) + field.size();
  std::string bytes(size, '\0');
  char* next = PutSize(bytes.data(), fields.size());
  for (const std::string_view field : fields) {
    next = PutSize(next, field.size());
    next += field.copy(next, field.size());
  }
  return bytes;
}

std::vector<Record> DecodeRecords(std::string_view bytes) {
  std::vector<Record> records;
  while (const std::optional<size_t> count = TakeSize(bytes)) {
    Record record;
    record.reserve(std::min(*count, bytes.size() / sizeof(uint32_t)));
    while (record.size() < *count) {
      const std::optional<size_t> size = TakeSize(bytes);
      if (!size) return records;
      record.push_back(bytes.substr(0, *size));
      bytes.remove_prefix(*size);
    }
    records.push_back(std::move(record));
  }
  return records;
}

}  // namespace gputwin
