#include "src/host/decode_text.h"

#include <utf8.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>

#include "absl/strings/str_replace.h"

namespace gputwin {
namespace {

// `high` is the position of the high byte in each unit.
std::string FromUtf16(std::string_view bytes, size_t high) {
  std::u16string units;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    units += static_cast<char16_t>(static_cast<uint8_t>(bytes[at + high]) << 8 |
                                   static_cast<uint8_t>(bytes[at + 1 - high]));
  }
  // The library would read past a text that is cut inside a surrogate pair.
  while (!units.empty() && units.back() >> 10 == 0x36) units.pop_back();
  std::string text;
  utf8::unchecked::utf16to8(units.begin(), units.end(),
                            std::back_inserter(text));
  return text;
}

}  // namespace

std::string DecodeText(std::string_view bytes) {
  std::string text = bytes.starts_with("\xff\xfe")   ? FromUtf16(bytes, 1)
                     : bytes.starts_with("\xfe\xff") ? FromUtf16(bytes, 0)
                                                     : std::string(bytes);
  // The kernel's files are ASCII, and a large machine has thousands.
  const auto ascii_end = std::ranges::find_if(
      text, [](char c) { return static_cast<uint8_t>(c) >= 0x80; });
  if (!utf8::is_valid(ascii_end, text.end())) {
    std::string valid;
    utf8::unchecked::replace_invalid(text.begin(), text.end(),
                                     std::back_inserter(valid));
    text = std::move(valid);
  }
  // A text that was converted twice has "\r\r\n".
  absl::StrReplaceAll(
      {{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}, {"\ufeff", ""}}, &text);
  return text;
}

}  // namespace gputwin
