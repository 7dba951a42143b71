#include "src/host/text.h"

#include <utf8.h>

#include <algorithm>
#include <charconv>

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

std::string_view Trim(std::string_view text) {
  const auto blank = [](char c) {
    return c == ' ' || c == '\0' || (c >= '\t' && c <= '\r');
  };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> Split(std::string_view text,
                                    std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const size_t found = separators.size() == 1
                             ? text.find(separators[0])
                             : text.find_first_of(separators);
    const size_t end = std::min(found, text.size());
    if (end > 0) pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::optional<std::string_view> ValueAfter(std::string_view text,
                                           std::string_view key) {
  for (size_t at = text.find(key); at != std::string_view::npos;
       at = text.find(key, at + 1)) {
    if (at > 0 && text[at - 1] != '\n') continue;
    const std::string_view rest = text.substr(at + key.size());
    return Trim(rest.substr(0, rest.find('\n')));
  }
  return std::nullopt;
}

bool IsDigits(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

std::optional<uint64_t> ParseNumber(std::string_view text, int base) {
  text = Trim(text);
  if (base == 16 && (text.starts_with("0x") || text.starts_with("0X")))
    text.remove_prefix(2);
  uint64_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] =
      std::from_chars(std::to_address(text.begin()), end, number, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

std::string_view BaseName(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

std::string_view DirName(std::string_view path) {
  const size_t slash = path.find_last_of("/\\");
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

size_t Utf8Length(std::string_view text) { return FirstCharacter(text).length; }

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const size_t length = PrintableLength(text);
    if (length == 0) {
      Append(printable, "\\x",
             absl::Hex(static_cast<uint8_t>(text[0]), absl::kZeroPad2));
    }
    printable += text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return printable;
}

}  // namespace gputwin
