// What the writers of JSON share.

#ifndef GPUTWIN_SRC_REPORT_JSON_H_
#define GPUTWIN_SRC_REPORT_JSON_H_

#include <string>
#include <string_view>

#include "nlohmann/json.hpp"

namespace gputwin::report {

using Json = nlohmann::ordered_json;

// Raised when a key is removed or changes its meaning, not when one is added.
inline constexpr int kSchemaVersion = 1;

inline Json NewReport() { return {{"schema_version", kSchemaVersion}}; }

// In ASCII, whatever bytes the machine's text held. -1 puts it on one line.
inline std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/true,
                   Json::error_handler_t::replace);
}

inline std::string Finish(const Json& report) { return Dump(report, 2) + "\n"; }

inline Json OrNull(std::string_view text) {
  return text.empty() ? Json() : Json(text);
}

template <typename Range, typename Convert>
Json ListOf(const Range& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

}  // namespace gputwin::report

#endif  // GPUTWIN_SRC_REPORT_JSON_H_
