// The framing of what goes to and from a probe: records, each a list of fields
// that may hold any bytes.

#ifndef GPUTWIN_SRC_HOST_RECORDS_H_
#define GPUTWIN_SRC_HOST_RECORDS_H_

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gputwin {

using Record = std::vector<std::string_view>;

std::string EncodeRecord(std::span<const std::string_view> fields);

inline std::string EncodeRecord(
    std::initializer_list<std::string_view> fields) {
  return EncodeRecord(std::span(fields.begin(), fields.size()));
}

// Decodes records that stand one after another, up to the first that is damaged
// or cut short. The fields point into `bytes`.
std::vector<Record> DecodeRecords(std::string_view bytes);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_HOST_RECORDS_H_
