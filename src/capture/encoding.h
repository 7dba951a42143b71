// Between bytes and text.

#ifndef GPUTWIN_SRC_CAPTURE_ENCODING_H_
#define GPUTWIN_SRC_CAPTURE_ENCODING_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace gputwin {

// Turns text as people save it into UTF-8 with "\n" for each line end and no
// byte order mark. Reads UTF-8, UTF-16 in either order with or without a mark,
// and takes any other byte for Latin-1.
std::string DecodeText(std::string_view bytes);

// Two lower-case digits a byte, and back from either case.
std::string ToHex(std::string_view bytes);
std::optional<std::string> FromHex(std::string_view digits);

// Makes any bytes valid UTF-8, reversibly: a byte that is not becomes "%NN",
// and so does a '%' that stands before two hex digits.
std::string EscapeBytes(std::string_view bytes);
std::string UnescapeBytes(std::string text);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_ENCODING_H_
