#ifndef GPUTWIN_SRC_BASE_UUID_H_
#define GPUTWIN_SRC_BASE_UUID_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace gputwin {

inline constexpr size_t kUuidSize = 16;  // In bytes.

// Spells bytes as groups of 8, 4, 4, 4 and 12 hexadecimal digits.
std::string FormatUuid(std::string_view bytes);

// The 16 bytes that such a text spells, in either case, or nothing.
std::optional<std::string> ParseUuid(std::string_view text);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BASE_UUID_H_
