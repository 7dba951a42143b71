// Spells any bytes as text, and reads them back.

#ifndef GPUTWIN_SRC_CAPTURE_ENCODING_H_
#define GPUTWIN_SRC_CAPTURE_ENCODING_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace gputwin {

// Two lower-case digits a byte, and back from either case.
std::string ToHex(std::string_view bytes);
std::optional<std::string> FromHex(std::string_view digits);

// Makes any bytes valid UTF-8, reversibly: a byte that is not becomes "%NN",
// and so does a '%' that stands before two hex digits.
std::string EscapeBytes(std::string_view bytes);
std::string UnescapeBytes(std::string text);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_ENCODING_H_
