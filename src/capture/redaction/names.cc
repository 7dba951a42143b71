#include "src/capture/redaction/names.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

bool IsStandIn(std::string_view name, std::string_view kind) {
  return name == kind ||
         (name.starts_with(kind) && IsDigits(name.substr(kind.size())));
}

// Whether the word means something else in a path, a log or a setting.
bool IsCommonWord(std::string_view name) {
  constexpr std::string_view kWords[] = {
      "amd",     "amdgpu", "bin",    "card",   "conda",   "cuda",   "dev",
      "docker",  "dri",    "driver", "drm",    "etc",     "gpu",    "hip",
      "home",    "host",   "hsa",    "i915",   "intel",   "kernel", "kfd",
      "lib",     "lib64",  "linux",  "local",  "nouveau", "nvidia", "opt",
      "podman",  "proc",   "radeon", "render", "rocm",    "root",   "serial",
      "sys",     "ubuntu", "user",   "users",  "usr",     "vfio",   "video",
      "version", "wsl",    "debian", "group",  "all",     "none",   "void",
      "compute"};
  const std::string lower = Lower(name);
  return name.size() < 3 || std::ranges::count(kWords, lower) > 0 ||
         name.starts_with("gfx") || name.starts_with("sm_") ||
         (IsDigits(name) && name.size() < 8);
}

}  // namespace

std::string Names::Name(std::string_view name, std::string_view kind) {
  if (name.empty() || name == "root" || name == "localhost")
    return std::string(name);
  if (is_frozen_) {
    const auto found = replacements_.find(Cat(kind, " ", name));
    return found == replacements_.end() ? std::string(name) : found->second;
  }
  if (replacements_.emplace(Cat(kind, " ", name), name).second)
    met_.emplace_back(name, kind);
  return std::string(name);
}

std::string Names::Host(std::string_view name) {
  std::string result = Name(name, "host");
  const std::string_view first = name.substr(0, name.find('.'));
  if (!is_frozen_ && first != name && !IsDigits(first)) Name(first, "host");
  return result;
}

void Names::Freeze() {
  is_frozen_ = true;
  std::map<std::string_view, size_t> counts;
  for (const auto& [name, kind] : met_) {
    if (IsStandIn(name, kind)) continue;
    std::string fresh;
    do {
      const size_t number = ++counts[kind];
      fresh = number == 1 ? std::string(kind) : Cat(kind, number);
    } while (replacements_.contains(Cat(kind, " ", fresh)));
    replacements_[Cat(kind, " ", name)] = fresh;
    if ((kind == "user" || kind == "host") && !IsCommonWord(name))
      words_.emplace(name, fresh);
  }
}

std::string Names::InText(std::string_view text) {
  constexpr size_t kLongestName = 255;
  const auto is_letter = [text](size_t at) {
    return at < text.size() && absl::ascii_isalnum(text[at]);
  };
  std::string result;
  for (size_t at = 0; at < text.size();) {
    if (at > 0 && is_letter(at - 1)) {
      result += text[at++];
      continue;
    }
    // The longest known name that is a whole word here.
    const std::pair<const std::string, std::string>* match = nullptr;
    for (size_t size = 1; size <= kLongestName && at + size <= text.size();
         ++size) {
      if (is_letter(at + size)) continue;
      const std::string_view word = text.substr(at, size);
      const auto next = words_.lower_bound(word);
      if (next == words_.end() || !next->first.starts_with(word)) break;
      if (next->first == word) match = &*next;
    }
    result += match ? match->second : std::string(1, text[at]);
    at += match ? match->first.size() : 1;
  }
  return result;
}

}  // namespace gputwin
