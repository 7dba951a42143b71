// Sets of numbers, written as Linux writes processors: "0-47,96-143".

#ifndef GPUTWIN_SRC_BASE_NUMBER_LIST_H_
#define GPUTWIN_SRC_BASE_NUMBER_LIST_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gputwin {

std::string FormatNumberList(std::vector<uint64_t> numbers,
                             std::string_view separator = ",");

// Gives nothing unless the text is such a list of numbers below `limit`.
std::optional<std::vector<uint64_t>> ParseNumberList(std::string_view text,
                                                     uint64_t limit);

// The numbers of the bits that are set, the lowest byte first.
std::vector<uint64_t> SetBits(std::string_view bytes);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BASE_NUMBER_LIST_H_
