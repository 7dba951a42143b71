#include "src/capture/encoding.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "src/host/text.h"

namespace gputwin {
namespace {

void AppendUtf8(std::string& text, uint32_t code) {
  constexpr uint32_t kFirstBits[] = {0, 0xc0, 0xe0, 0xf0};
  int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text += static_cast<char>(kFirstBits[more] | code >> (6 * more));
  while (more-- > 0)
    text += static_cast<char>(0x80 | (code >> (6 * more) & 0x3f));
}

// Which byte of each UTF-16 unit is the high one; nothing for other text.
std::optional<size_t> HighByteOfUtf16(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return 1;
  if (bytes.starts_with("\xfe\xff")) return 0;
  const size_t units = std::min<size_t>(bytes.size() / 2, 64);
  size_t zeros[2] = {0, 0};
  for (size_t i = 0; i < units * 2; ++i) zeros[i % 2] += bytes[i] == '\0';
  for (const size_t high : {0, 1}) {
    if (zeros[high] > units / 2 && zeros[1 - high] == 0) return high;
  }
  return std::nullopt;
}

std::string FromUtf16(std::string_view bytes, size_t high) {
  const auto unit = [&](size_t at) -> uint32_t {
    if (at + 1 >= bytes.size()) return 0;
    return static_cast<uint8_t>(bytes[at + high]) << 8 |
           static_cast<uint8_t>(bytes[at + 1 - high]);
  };
  std::string text;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    uint32_t code = unit(at);
    if (code >> 10 == 0x36 && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit(at) & 0x3ff));
    }
    AppendUtf8(text, code >> 11 == 0x1b ? 0xfffd : code);
  }
  return text;
}

bool StartsWithEscape(std::string_view text) {
  return text.size() >= 3 && text[0] == '%' && absl::ascii_isxdigit(text[1]) &&
         absl::ascii_isxdigit(text[2]);
}

}  // namespace

std::string DecodeText(std::string_view bytes) {
  std::string narrowed;
  if (const std::optional<size_t> high = HighByteOfUtf16(bytes)) {
    narrowed = FromUtf16(bytes, *high);
    bytes = narrowed;
  }
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    size_t length = Utf8Length(bytes);
    if (length == 0) {
      AppendUtf8(text, static_cast<uint8_t>(bytes[0]));
      length = 1;
    } else if (bytes[0] == '\r') {
      // A text that was converted twice has "\r\r\n".
      length = std::min(bytes.find_first_not_of('\r'), bytes.size());
      if (!bytes.substr(length).starts_with('\n')) text.append(length, '\n');
    } else if (!bytes.starts_with("\xef\xbb\xbf")) {
      text += bytes.substr(0, length);
    }
    bytes.remove_prefix(length);
  }
  return text;
}

std::string ToHex(std::string_view bytes) {
  return absl::BytesToHexString(Absl(bytes));
}

std::optional<std::string> FromHex(std::string_view digits) {
  if (digits.size() % 2 != 0 ||
      !std::ranges::all_of(digits, absl::ascii_isxdigit)) {
    return std::nullopt;
  }
  return absl::HexStringToBytes(Absl(digits));
}

std::string EscapeBytes(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const size_t length = StartsWithEscape(bytes) ? 0 : Utf8Length(bytes);
    if (length == 0) Append(text, "%", ToHex(bytes.substr(0, 1)));
    text += bytes.substr(0, length);
    bytes.remove_prefix(std::max<size_t>(length, 1));
  }
  return text;
}

std::string UnescapeBytes(std::string text) {
  if (text.find('%') == std::string::npos) return text;
  std::string bytes;
  for (std::string_view rest = text; !rest.empty();) {
    const bool is_escape = StartsWithEscape(rest);
    bytes += is_escape ? absl::HexStringToBytes(Absl(rest.substr(1, 2)))[0]
                       : rest[0];
    rest.remove_prefix(is_escape ? 3 : 1);
  }
  return bytes;
}

}  // namespace gputwin
