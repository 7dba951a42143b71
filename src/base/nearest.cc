#include "src/base/nearest.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "src/base/text.h"

namespace gputwin {
namespace {

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(
          row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string> NearestNames(std::string_view word,
                                      std::span<const std::string> names) {
  constexpr size_t kMostNames = 3;
  std::vector<std::pair<size_t, std::string>> near;
  for (const std::string& name : names) {
    const size_t distance =
        word.size() > 2 && Contains(name, word) ? 1 : EditDistance(word, name);
    if (distance <= 1 + word.size() / 4) near.emplace_back(distance, name);
  }
  std::ranges::sort(near);
  std::vector<std::string> nearest;
  for (size_t i = 0; i < std::min(near.size(), kMostNames); ++i)
    nearest.push_back(near[i].second);
  return nearest;
}

}  // namespace gputwin
