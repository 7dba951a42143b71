// Joins, splits and searches text, and reads and writes the numbers in it.

#ifndef GPUTWIN_SRC_BASE_TEXT_H_
#define GPUTWIN_SRC_BASE_TEXT_H_

#include <charconv>
#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gputwin {
namespace text_internal {

inline void AppendPiece(std::string& text, std::string_view piece) {
  text += piece;
}

// Debian builds abseil with a string_view of its own, which does not convert to
// the standard one.
template <typename View>
  requires(!std::convertible_to<View, std::string_view>) &&
          requires(View view) { std::string_view(view.data(), view.size()); }
void AppendPiece(std::string& text, View piece) {
  text.append(piece.data(), piece.size());
}

template <std::integral Number>
  requires(!std::same_as<Number, char>)
void AppendPiece(std::string& text, Number number) {
  char digits[24];
  text.append(digits, std::to_chars(digits, std::end(digits), +number).ptr);
}

}  // namespace text_internal

// Each piece is a text, or an integer that is written in decimal.
template <typename... Pieces>
void Append(std::string& text, const Pieces&... pieces) {
  (text_internal::AppendPiece(text, pieces), ...);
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

// Remove `part` from that end of `text`, and return whether it was there.
bool TakePrefix(std::string_view& text, std::string_view part);
bool TakeSuffix(std::string_view& text, std::string_view part);

// Removes and returns the text before the first `separator`, or all of it if
// there is none. The separator is dropped.
std::string_view TakeField(std::string_view& text, char separator);

// What follows `key` on the first line that starts with it, trimmed.
std::optional<std::string_view> ValueAfter(std::string_view text,
                                           std::string_view key);

// The text with its ASCII letters in lower or upper case.
std::string Lower(std::string_view text);
std::string Upper(std::string_view text);

// What follows the last slash of either kind, and what precedes it.
std::string_view BaseName(std::string_view path);
std::string_view DirName(std::string_view path);

// Whether the text is one or more digits: decimal, or hexadecimal in any case.
bool IsDigits(std::string_view text);
bool IsHexDigits(std::string_view text);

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

// Reads an unsigned number that fills the trimmed text. Base 16 allows "0x".
std::optional<uint64_t> ParseNumber(std::string_view text, int base = 10);

// Removes and reads the decimal digits with which `text` starts. Gives nothing
// if there are none, or too many for 64 bits.
std::optional<uint64_t> TakeNumber(std::string_view& text);

// A number in lower-case hexadecimal, with zeros in front up to `width` digits.
std::string HexDigits(uint64_t number, size_t width = 1);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BASE_TEXT_H_
