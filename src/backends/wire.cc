#include "src/backends/wire.h"

#include <algorithm>

#include "src/base/text.h"
#include "src/host/records.h"

namespace gputwin::wire {
namespace {

constexpr std::string_view kFinding = "finding";
constexpr std::string_view kCall = "call";
constexpr std::string_view kDevice = "device";
constexpr std::string_view kLink = "link";  // Of the device before it.

// An enumerator travels as its number.
template <typename Enum>
Enum EnumIn(std::string_view digits, Enum last) {
  return static_cast<Enum>(std::min<uint64_t>(ParseNumber(digits).value_or(0),
                                              static_cast<uint64_t>(last)));
}

std::string DigitsOf(std::optional<uint64_t> number) {
  return number ? Cat(*number) : "";
}

// After their kind, facts take two fields each: the name, and the value behind
// two characters that give its type and its basis.
void DecodeFacts(const Record& record, Facts& facts) {
  for (size_t i = 1; i + 1 < record.size(); i += 2) {
    const std::string_view field = record[i + 1];
    if (field.size() < 2) continue;
    const std::string_view text = field.substr(2);
    Fact fact{.basis = EnumIn(field.substr(1, 1), Basis::kModelled)};
    if (field[0] == 'b') {
      fact.value = text == "yes";
    } else if (field[0] == 'n') {
      fact.value = ParseNumber(text).value_or(0);
    } else {
      fact.value = std::string(text);
    }
    facts.Put(record[i], std::move(fact));
  }
}

}  // namespace

std::string Encode(std::string_view kind, const Facts& facts) {
  std::vector<std::string> values;
  values.reserve(facts.all().size());
  Record record = {kind};
  record.reserve(1 + 2 * facts.all().size());
  for (const auto& [name, fact] : facts.all()) {
    std::string& value = values.emplace_back();
    value += "bnt"[fact.value.index()];
    value += "012"[static_cast<int>(fact.basis)];
    value += fact.ToString();
    record.emplace_back(name);
    record.emplace_back(value);
  }
  return EncodeRecord(record);
}

std::string Encode(std::string_view kind, std::string_view text) {
  return EncodeRecord({kind, text});
}

std::string Encode(const Device& device) {
  std::string bytes = Encode(kDevice, device.facts);
  for (const Link& link : device.links) {
    bytes += EncodeRecord({kLink, link.type, Cat(link.to_node),
                           DigitsOf(link.weight), DigitsOf(link.bandwidth)});
  }
  return bytes;
}

std::string Encode(const Finding& finding) {
  return EncodeRecord({kFinding, finding.code, finding.subject, finding.message,
                       Cat(static_cast<int>(finding.severity)),
                       Cat(static_cast<uint64_t>(finding.status))});
}

std::string Calling(std::string_view function) {
  return Encode(kCall, function);
}

Decoded Decode(std::string_view bytes, Vendor vendor) {
  Decoded decoded{{.state = ProbeResult::State::kFailed}};
  ProbeResult& result = decoded.result;
  for (const Record& record : DecodeRecords(bytes)) {
    if (record.size() < 2) continue;
    const std::string_view kind = record[0];
    if (kind == kCall) {
      decoded.last_call = record[1];
    } else if (kind == kDevice) {
      DecodeFacts(record, result.devices.emplace_back(Device{vendor}).facts);
    } else if (kind == kLink && record.size() == 5 && !result.devices.empty()) {
      result.devices.back().links.push_back(
          {std::string(record[1]), ParseNumber(record[2]).value_or(0),
           ParseNumber(record[3]), ParseNumber(record[4])});
    } else if (kind == kAgent) {
      DecodeFacts(record, result.other_agents.emplace_back());
    } else if (kind == kSystem) {
      DecodeFacts(record, result.system);
    } else if (kind == kPackedAgent) {
      result.packed_agents.emplace_back(record[1]);
    } else if (kind == kStep) {
      result.steps.emplace_back(record[1]);
    } else if (kind == kMapped) {
      result.mapped_files.emplace_back(record[1]);
    } else if (kind == kAnswered) {
      result.state = ProbeResult::State::kAnswered;
    } else if (kind == kFinding && record.size() == 6) {
      const Finding finding{
          std::string(record[1]), std::string(record[2]),
          std::string(record[3]), EnumIn(record[4], Severity::kError),
          static_cast<int64_t>(ParseNumber(record[5]).value_or(0))};
      if (std::ranges::count(result.findings, finding) == 0)
        result.findings.push_back(finding);
    }
  }
  return decoded;
}

}  // namespace gputwin::wire
