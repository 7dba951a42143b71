// Text helpers for std::string_view. Debian builds abseil with a string_view of
// its own, which does not convert to or from the standard one.

#ifndef GPUTWIN_SRC_HOST_TEXT_H_
#define GPUTWIN_SRC_HOST_TEXT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace gputwin {

inline absl::string_view Absl(std::string_view text) {
  return {text.data(), text.size()};
}
inline std::string_view Std(absl::string_view text) {
  return {text.data(), text.size()};
}

// absl::StrCat and absl::StrAppend, taking std::string_view too.
template <typename... Pieces>
void Append(std::string& text, const Pieces&... pieces) {
  const auto adapt = []<typename T>(const T& piece) -> decltype(auto) {
    if constexpr (std::is_same_v<T, std::string_view>) {
      return Absl(piece);
    } else {
      return (piece);
    }
  };
  absl::StrAppend(&text, adapt(pieces)...);
}

template <typename... Pieces>
std::string Cat(const Pieces&... pieces) {
  std::string text;
  Append(text, pieces...);
  return text;
}

template <typename Range>
std::string Join(const Range& pieces, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& piece : pieces) {
    Append(text, before, piece);
    before = separator;
  }
  return text;
}

// Removes white space and NUL bytes from both ends.
std::string_view Trim(std::string_view text);

// The pieces between any of the `separators`, without the empty ones.
std::vector<std::string_view> Split(std::string_view text,
                                    std::string_view separators);

inline bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// What follows `key` on the first line that starts with it, trimmed.
std::optional<std::string_view> ValueAfter(std::string_view text,
                                           std::string_view key);

// Whether the text is one or more decimal digits.
bool IsDigits(std::string_view text);

// Reads an unsigned number that fills the trimmed text. Base 16 allows "0x".
std::optional<uint64_t> ParseNumber(std::string_view text, int base = 10);

// What follows the last slash of either kind, and what precedes it.
std::string_view BaseName(std::string_view path);
std::string_view DirName(std::string_view path);

// The length of the UTF-8 character with which `text` starts; 0 if it is none.
size_t Utf8Length(std::string_view text);

// Makes text from a machine safe to show on one line of a terminal: control
// characters and bytes that are not UTF-8 become "\xNN".
std::string Printable(std::string_view text);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_HOST_TEXT_H_
