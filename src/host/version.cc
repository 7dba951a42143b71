#include "src/host/version.h"

#include <algorithm>

#include "src/base/text.h"

namespace gputwin {

Version VersionIn(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  Version version;
  for (const std::string_view part :
       Split(text.substr(0, text.find_first_not_of("0123456789.")), ".")) {
    version.push_back(ParseNumber(part).value_or(UINT64_MAX));
  }
  return version;
}

std::optional<uint64_t> MajorIn(std::string_view text) {
  const Version version = VersionIn(text);
  return version.empty() ? std::nullopt : std::optional(version.front());
}

std::optional<uint64_t> MajorOfLibrary(std::string_view name) {
  return MajorIn(name.substr(std::min(name.find(".so."), name.size())));
}

}  // namespace gputwin
