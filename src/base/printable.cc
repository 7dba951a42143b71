#include "src/base/printable.h"

#include <utf8.h>

#include <algorithm>

#include "src/base/text.h"

namespace gputwin {
namespace {

struct Character {
  uint32_t code = 0;
  size_t length = 0;  // 0 for bytes that are not UTF-8.
};

Character FirstCharacter(std::string_view text) {
  text = text.substr(0, 4);
  if (utf8::find_invalid(text.begin(), text.end()) == text.begin()) return {};
  auto next = text.begin();
  const uint32_t code = utf8::unchecked::next(next);
  return {code, static_cast<size_t>(next - text.begin())};
}

// The length of the printable character that starts `text`, or 0.
size_t PrintableLength(std::string_view text) {
  const auto [code, length] = FirstCharacter(text);
  const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool reorders_text =
      (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return control || reorders_text ? 0 : length;
}

}  // namespace

size_t Utf8Length(std::string_view text) { return FirstCharacter(text).length; }

std::string Printable(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  std::string printable(text.begin(), std::ranges::find_if_not(text, is_plain));
  text.remove_prefix(printable.size());
  while (!text.empty()) {
    const size_t length = PrintableLength(text);
    if (length == 0) {
      Append(printable, "\\x", HexDigits(static_cast<uint8_t>(text[0]), 2));
    }
    printable += text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return printable;
}

}  // namespace gputwin
