// Names of ROCr's attributes and of their facts, which are checked against the
// rows as the program compiles.

#ifndef GPUTWIN_SRC_ABI_HSA_NAMES_H_
#define GPUTWIN_SRC_ABI_HSA_NAMES_H_

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "src/abi/hsa.h"

namespace gputwin::abi::hsa {

// By Scope.
inline constexpr const Row* kGetInfo[] = {&kSystemGetInfo.row,
                                          &kAgentGetInfo.row, &kIsaGetInfo.row,
                                          &kPoolGetInfo.row};

constexpr const Row& GetInfoOf(Scope scope) {
  return *kGetInfo[static_cast<size_t>(scope)];
}

// An attribute's name in either case, such as "chip_id".
class AttributeName {
 public:
  consteval AttributeName(const char* name)
      : AttributeName(std::string_view(name)) {}
  consteval explicit AttributeName(std::string_view name) {
    const auto upper = [](char c) { return c >= 'a' && c <= 'z' ? c - 32 : c; };
    bool found = false;
    for (size_t scope = 0; scope < places_.size(); ++scope) {
      const std::span<const Attribute> table = kGetInfo[scope]->attributes;
      const auto at = std::ranges::find_if(table, [&](const Attribute& row) {
        return std::ranges::equal(name, row.name, {}, upper);
      });
      places_[scope] = at - table.begin();
      found |= at != table.end();
    }
    if (!found) NoRowHasThisName();
  }

  // Its place in that scope's table, or the table's size if it is not there.
  constexpr size_t PlaceIn(Scope scope) const {
    return places_[static_cast<size_t>(scope)];
  }

 private:
  std::array<size_t, std::size(kGetInfo)> places_{};
};

// The key of an agent's or the system's fact, such as "hsa.cache_size.0".
template <typename T>
struct FactKey : Key<T> {
  consteval FactKey(const char* text) : Key<T>{text} {
    const std::string_view rest = this->name.substr(kFactPrefix.size());
    if (!this->name.starts_with(kFactPrefix)) NoRowHasThisName();
    [[maybe_unused]] const AttributeName checked(
        rest.substr(0, rest.find('.')));
  }
};
using NumberKey = FactKey<uint64_t>;
using TextKey = FactKey<std::string>;

}  // namespace gputwin::abi::hsa

#endif  // GPUTWIN_SRC_ABI_HSA_NAMES_H_
