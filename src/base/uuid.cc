#include "src/base/uuid.h"

#include "src/base/text.h"

namespace gputwin {
namespace {

bool FollowsDash(size_t byte) {
  return byte == 4 || byte == 6 || byte == 8 || byte == 10;
}

}  // namespace

std::string FormatUuid(std::string_view bytes) {
  std::string text;
  for (size_t i = 0; i < bytes.size(); ++i) {
    Append(text, FollowsDash(i) ? "-" : "",
           HexDigits(static_cast<uint8_t>(bytes[i]), 2));
  }
  return text;
}

std::optional<std::string> ParseUuid(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < kUuidSize; ++i) {
    if (FollowsDash(i) && !TakePrefix(text, "-")) return std::nullopt;
    const auto byte = DigitsValue<uint8_t>(text.substr(0, 2), 16);
    if (!byte || text.size() < 2) return std::nullopt;
    bytes += static_cast<char>(*byte);
    text.remove_prefix(2);
  }
  if (!text.empty()) return std::nullopt;
  return bytes;
}

}  // namespace gputwin
