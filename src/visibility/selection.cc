// The variables that list devices.

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "src/base/text.h"
#include "src/visibility/visibility.h"

namespace gputwin::visibility {
namespace {

// The pieces between commas, empty ones included.
std::vector<std::string> Entries(std::string_view value) {
  std::vector<std::string> entries(1);
  for (const char c : value) {
    if (c == ',') {
      entries.emplace_back();
    } else {
      entries.back() += c;
    }
  }
  return entries;
}

// The position of the one UUID whose `spelling` starts with `prefix`.
template <typename Spelling>
std::optional<size_t> UniqueMatch(std::span<const std::string> uuids,
                                  const std::string& prefix,
                                  Spelling spelling) {
  const auto matches = [&](const std::string& uuid) {
    return spelling(uuid).starts_with(prefix);
  };
  if (std::ranges::count_if(uuids, matches) != 1) return std::nullopt;
  return std::ranges::find_if(uuids, matches) - uuids.begin();
}

std::optional<size_t> InRange(int64_t index, size_t count) {
  if (index < 0 || static_cast<size_t>(index) >= count) return std::nullopt;
  return index;
}

// An index in its one plain spelling.
std::optional<size_t> PlainIndex(std::string_view entry, size_t count) {
  const std::optional<uint32_t> index = DigitsValue(entry);
  return index && Cat(*index) == entry ? InRange(*index, count) : std::nullopt;
}

std::optional<size_t> RocrIndex(const std::string& entry,
                                std::span<const std::string> uuids) {
  if (entry.starts_with('G')) {
    if (entry.size() <= 4 || entry == "GPU-XX") return std::nullopt;
    return UniqueMatch(uuids, entry, [](const std::string& uuid) {
      return uuid == "GPU-XX" ? "" : Upper(uuid);
    });
  }
  char* end = nullptr;
  const auto index = static_cast<int32_t>(std::strtoll(entry.c_str(), &end, 0));
  return *end == '\0' ? InRange(index, uuids.size()) : std::nullopt;
}

// The hex digits after "GPU-", which CUDA compares without dashes or case.
std::string CudaDigits(const std::string& uuid) {
  std::string digits = Upper(uuid.substr(std::min<size_t>(4, uuid.size())));
  std::erase(digits, '-');
  return digits.substr(0, 32);
}

bool IsCudaUuid(const std::string& entry) {
  return entry.starts_with("GPU-") || entry.starts_with("MIG-");
}

std::optional<size_t> CudaIndex(const std::string& entry,
                                std::span<const std::string> uuids) {
  if (IsCudaUuid(entry)) {
    const std::string digits = CudaDigits(entry);
    return digits.empty() ? std::nullopt
                          : UniqueMatch(uuids, digits, CudaDigits);
  }
  char* end = nullptr;  // Whatever follows the number is ignored.
  const auto index =
      static_cast<int32_t>(std::strtoll(entry.c_str(), &end, 10));
  return end == entry.c_str() ? std::nullopt : InRange(index, uuids.size());
}

bool IsSelected(const Selection& selection, size_t index) {
  return std::ranges::count(selection.indices, index) > 0;
}

}  // namespace

Selection SelectForRocr(std::string_view value,
                        std::span<const std::string> uuids) {
  Selection selection;
  if (value.empty()) return selection;
  std::vector<std::string> entries = Entries(value);
  if (value.ends_with(',')) entries.pop_back();
  for (const std::string& entry : entries) {
    if (selection.indices.size() == uuids.size()) break;
    const std::string word = Upper(Trim(entry));
    if (word.empty()) return {.bad_entry = entry, .fatal = true};
    const std::optional<size_t> index = RocrIndex(word, uuids);
    if (!index || IsSelected(selection, *index)) {
      selection.bad_entry = entry;
      break;
    }
    selection.indices.push_back(*index);
  }
  return selection;
}

Selection SelectForHip(std::string_view value,
                       std::span<const std::string> uuids, Rocm version) {
  Selection selection;
  if (value.empty()) return selection;
  for (const std::string& entry : Entries(value)) {
    std::optional<size_t> index = PlainIndex(entry, uuids.size());
    if (version == Rocm::kRocm6 && Contains(entry, "GPU-")) {
      const auto first = std::ranges::find_if(
          uuids,
          [&](const std::string& uuid) { return uuid.starts_with(entry); });
      index = InRange(first - uuids.begin(), uuids.size());
    }
    if (!index) {
      selection.bad_entry = entry;
      break;
    }
    if (!IsSelected(selection, *index)) selection.indices.push_back(*index);
  }
  return selection;
}

Selection SelectForCuda(std::string_view value,
                        std::span<const std::string> uuids) {
  Selection selection;
  if (value.empty()) return selection;
  const std::vector<std::string> entries = Entries(value);
  for (const std::string& entry : entries) {
    // The first entry decides whether the list holds indices or UUIDs.
    const bool same_kind = IsCudaUuid(entry) == IsCudaUuid(entries.front());
    const std::optional<size_t> index =
        same_kind ? CudaIndex(entry, uuids) : std::nullopt;
    if (!index) {
      selection.bad_entry = entry;
      break;
    }
    if (IsSelected(selection, *index))
      return {.bad_entry = entry, .fatal = true};
    selection.indices.push_back(*index);
  }
  return selection;
}

Selection SelectForLevelZero(std::string_view value, size_t device_count,
                             size_t tiles) {
  Selection selection;
  if (value.empty() || value == "default") {
    selection.indices.resize(device_count);
    std::iota(selection.indices.begin(), selection.indices.end(), 0);
    return selection;
  }
  for (const std::string& entry : Entries(value)) {
    const size_t dot = entry.find('.');
    std::optional<size_t> index =
        PlainIndex(Trim(entry.substr(0, dot)), device_count);
    if (dot != std::string::npos &&
        !PlainIndex(Trim(entry.substr(dot + 1)), tiles))
      index.reset();
    if (!index && !selection.bad_entry) selection.bad_entry = entry;
    if (index && !IsSelected(selection, *index))
      selection.indices.push_back(*index);
  }
  std::ranges::sort(selection.indices);  // A mask cannot reorder.
  return selection;
}

bool LevelZeroListsTiles(const Variables& variables, bool first_is_pvc) {
  const auto* mode = FindVariable(variables, "ZE_FLAT_DEVICE_HIERARCHY");
  if (mode == nullptr) return first_is_pvc;
  if (mode->second == "COMPOSITE") return false;
  return mode->second == "FLAT" || mode->second == "COMBINED" || first_is_pvc;
}

}  // namespace gputwin::visibility
