#include "src/device/facts.h"

namespace gputwin {

std::string_view BasisName(Basis basis) {
  switch (basis) {
    case Basis::kRead:
      return "read";
    case Basis::kInferred:
      return "inferred";
    case Basis::kModelled:
      break;
  }
  return "modelled";
}

std::string Fact::ToString() const {
  if (const bool* flag = std::get_if<bool>(&value)) return *flag ? "yes" : "no";
  if (const uint64_t* number = std::get_if<uint64_t>(&value))
    return std::to_string(*number);
  return std::get<std::string>(value);
}

const Fact* Facts::Find(std::string_view name) const {
  const auto found = facts_.find(name);
  return found == facts_.end() ? nullptr : &found->second;
}

void Facts::Put(std::string_view name, Fact fact) {
  // Facts come from a probe in the order of their names.
  auto place = facts_.empty() || facts_.rbegin()->first < name
                   ? facts_.end()
                   : facts_.lower_bound(name);
  if (place != facts_.end() && place->first == name) {
    place->second = std::move(fact);
  } else {
    facts_.emplace_hint(place, name, std::move(fact));
  }
}

}  // namespace gputwin
