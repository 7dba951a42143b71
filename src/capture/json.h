// A JSON document as a small tree. It keeps the JSON library, which is slow to
// compile, in one file, and holds any bytes in its strings (see EscapeBytes).

#ifndef GPUTWIN_SRC_CAPTURE_JSON_H_
#define GPUTWIN_SRC_CAPTURE_JSON_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace gputwin {

struct Json {
  enum class Type : uint8_t {
    kNull,
    kBoolean,
    kUnsigned,
    kNegative,
    kFraction,
    kString,
    kArray,
    kObject
  };

  Type type = Type::kNull;
  uint64_t number = 0;  // A boolean, or an integer in two's complement.
  std::string text;
  std::string key;          // Its name in the object that holds it.
  std::vector<Json> items;  // Of an array or an object, in order.
};

// An error names the line and column, or the limit that the text is past.
absl::StatusOr<Json> ParseJson(std::string_view text);

// One value a line.
std::string PrintJson(const Json& json);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_JSON_H_
