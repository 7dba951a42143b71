// How nvidia-smi spells the value of a field.

#ifndef GPUTWIN_SRC_CAPTURE_TEXT_SMI_FORMAT_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_SMI_FORMAT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "src/device/facts.h"

namespace gputwin {

inline constexpr char kSmiDeprecated[] =
    "Requested functionality has been deprecated";

struct SmiFormat {
  enum class Kind {
    kNumber,
    kLong,  // A number that may need more than 32 bits.
    kText,
    kMib,       // The fact is in bytes.
    kWatts,     // The fact is in milliwatts.
    kFixed,     // A whole number with ".00" after it.
    kHex,       // "0xc00"
    kUpperHex,  // "0x0C", which is "0C" in XML.
    kFlag,      // The words for false and true.
    kWord,      // The word for the number in the bits of `mask`.
    kWordList,  // The word for each bit that is set.
  };

  // The fact in a cell such as "700.00 W"; nothing if the cell holds none. A
  // kWord gives only its own bits of the fact.
  std::optional<Fact::Value> Read(std::string_view cell) const;
  // The reverse, without the unit.
  std::string Write(const Fact::Value& value) const;

  Kind kind = Kind::kNumber;
  std::string_view suffix = "";  // What follows the value in -q.
  std::string_view unit = "";    // In CSV.
  std::string_view words = "";   // Between bars.
  uint64_t mask = UINT32_MAX;
  size_t digits = 1;  // Of a hexadecimal number, at least.
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_SMI_FORMAT_H_
