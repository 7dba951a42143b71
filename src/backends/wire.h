// What a backend sends from inside a probe: one record for each thing found.

#ifndef GPUTWIN_SRC_BACKENDS_WIRE_H_
#define GPUTWIN_SRC_BACKENDS_WIRE_H_

#include <string>
#include <string_view>

#include "src/device/device.h"

namespace gputwin::wire {

// Records that hold facts.
inline constexpr std::string_view kAgent = "agent";
inline constexpr std::string_view kSystem = "system";
// Records that hold a text.
inline constexpr std::string_view kPackedAgent = "packed";
inline constexpr std::string_view kStep = "step";
inline constexpr std::string_view kMapped = "mapped";
inline constexpr std::string_view kAnswered = "answered";

std::string Encode(std::string_view kind, const Facts& facts);
std::string Encode(std::string_view kind, std::string_view text);
std::string Encode(const Device& device);
std::string Encode(const Finding& finding);
std::string Calling(std::string_view function);

struct Decoded {
  ProbeResult result;
  std::string last_call;
};

// Reads what a probe wrote, which a crash may have cut short or damaged.
Decoded Decode(std::string_view bytes, Vendor vendor);

}  // namespace gputwin::wire

#endif  // GPUTWIN_SRC_BACKENDS_WIRE_H_
