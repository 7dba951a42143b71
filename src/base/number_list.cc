#include "src/base/number_list.h"

#include <algorithm>

#include "src/base/text.h"

namespace gputwin {

std::string FormatNumberList(std::vector<uint64_t> numbers,
                             std::string_view separator) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  std::vector<std::string> ranges;
  for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1)
      ++last;
    ranges.push_back(first == last ? Cat(numbers[first])
                                   : Cat(numbers[first], "-", numbers[last]));
  }
  return Join(ranges, separator);
}

std::optional<std::vector<uint64_t>> ParseNumberList(std::string_view text,
                                                     uint64_t limit) {
  std::vector<uint64_t> numbers;
  for (std::string_view range : Split(text, ",")) {
    const bool has_end = Contains(range, "-");
    const std::optional<uint64_t> first = ParseNumber(TakeField(range, '-'));
    const std::optional<uint64_t> last = has_end ? ParseNumber(range) : first;
    if (!first || !last || *first > *last || *last >= limit ||
        numbers.size() >= limit) {
      return std::nullopt;
    }
    for (uint64_t number = *first; number <= *last; ++number)
      numbers.push_back(number);
  }
  if (numbers.empty()) return std::nullopt;
  return numbers;
}

std::vector<uint64_t> SetBits(std::string_view bytes) {
  std::vector<uint64_t> numbers;
  for (size_t bit = 0; bit < bytes.size() * 8; ++bit) {
    if ((static_cast<uint8_t>(bytes[bit / 8]) >> bit % 8 & 1U) != 0)
      numbers.push_back(bit);
  }
  return numbers;
}

}  // namespace gputwin
