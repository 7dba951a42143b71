// What the parsers of names share.

#ifndef GPUTWIN_SRC_TARGET_SCAN_H_
#define GPUTWIN_SRC_TARGET_SCAN_H_

#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/escaping.h"

namespace gputwin {

// Remove `part` from that end of `text`, and return whether it was there.
inline bool TakePrefix(std::string_view& text, std::string_view part) {
  if (!text.starts_with(part)) return false;
  text.remove_prefix(part.size());
  return true;
}

inline bool TakeSuffix(std::string_view& text, std::string_view part) {
  if (!text.ends_with(part)) return false;
  text.remove_suffix(part.size());
  return true;
}

// Removes and returns the text before the first `separator`, or all of it if
// there is none. The separator is dropped.
inline std::string_view TakeField(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(field.size() + (field.size() < text.size() ? 1 : 0));
  return field;
}

// Reads a number that is nothing but digits: no sign, prefix or space.
template <typename Number = uint32_t>
std::optional<Number> DigitsValue(std::string_view digits, int base = 10) {
  Number value = 0;
  const char* const start = std::to_address(digits.begin());
  const char* const end = start + digits.size();
  const auto [stop, error] = std::from_chars(start, end, value, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

// The start of any bytes, escaped and in quotes, for an error message.
inline std::string QuotedStart(std::string_view text) {
  return '"' + absl::CHexEscape(std::string(text.substr(0, 80))) + '"';
}

}  // namespace gputwin

#endif  // GPUTWIN_SRC_TARGET_SCAN_H_
