#include "src/backends/hsa_agent.h"

#include <cstring>

#include "src/abi/forms.h"
#include "src/backends/row_reader.h"
#include "src/base/text.h"
#include "src/host/records.h"

namespace gputwin {
namespace {

namespace hsa = abi::hsa;

struct Span {
  uint16_t offset;
  uint16_t size;
};

constexpr std::pair<hsa::Parts,
                    std::optional<std::vector<HsaValues>> HsaAgent::*>
    kParts[] = {{hsa::kIsas, &HsaAgent::isas}, {hsa::kPools, &HsaAgent::pools}};

}  // namespace

HsaValues HsaValues::FromFacts(abi::Scope scope, const Facts& facts,
                               std::string_view prefix) {
  const auto find = [&facts](const std::string& name) {
    const Fact* fact = facts.Find(name);
    return fact == nullptr ? nullptr : &fact->value;
  };
  HsaValues values(scope);
  const abi::Row& row = hsa::GetInfoOf(scope);
  for (const abi::Attribute& attribute : row.attributes) {
    if (const auto result =
            abi::WriteResult(abi::QuestionOf(row, attribute), prefix, find)) {
      values.Set(attribute, *result);
    }
  }
  return values;
}

void HsaValues::AddFacts(std::string_view prefix, Facts& facts) const {
  const abi::Row& row = hsa::GetInfoOf(scope_);
  for (size_t i = 0; i < row.attributes.size(); ++i) {
    if (const std::optional<std::string_view> result = At(i)) {
      gputwin::AddFacts(abi::QuestionOf(row, row.attributes[i]), *result, facts,
                        prefix);
    }
  }
}

void HsaValues::Set(const abi::Attribute& attribute, std::string_view result) {
  const std::span<const abi::Attribute> table =
      hsa::GetInfoOf(scope_).attributes;
  if (bytes_.empty()) bytes_.resize(table.size() * sizeof(Span));
  const Span span{static_cast<uint16_t>(bytes_.size()),
                  static_cast<uint16_t>(result.size())};
  std::memcpy(&bytes_[(&attribute - table.data()) * sizeof span], &span,
              sizeof span);
  bytes_ += result;
}

std::optional<std::string_view> HsaValues::At(size_t place) const {
  Span span{};
  if (place >= hsa::GetInfoOf(scope_).attributes.size() ||
      (place + 1) * sizeof span > bytes_.size()) {
    return std::nullopt;
  }
  std::memcpy(&span, &bytes_[place * sizeof span], sizeof span);
  if (span.offset == 0 || size_t{span.offset} + span.size > bytes_.size())
    return std::nullopt;
  return std::string_view(bytes_).substr(span.offset, span.size);
}

std::optional<uint64_t> HsaValues::Number(hsa::AttributeName name,
                                          size_t element) const {
  const size_t place = name.PlaceIn(scope_);
  const std::optional<std::string_view> result = At(place);
  if (!result) return std::nullopt;
  const size_t size = hsa::GetInfoOf(scope_).attributes[place].value.size;
  if (element * size >= result->size()) return std::nullopt;
  return abi::NumberIn(result->substr(element * size, size));
}

std::optional<std::string_view> HsaValues::Text(hsa::AttributeName name) const {
  const std::optional<std::string_view> result = At(name.PlaceIn(scope_));
  return result ? std::optional(Trim(*result)) : std::nullopt;
}

HsaAgent HsaAgent::FromFacts(const Facts& facts) {
  HsaAgent agent{
      HsaValues::FromFacts(abi::Scope::kDevice, facts, hsa::kFactPrefix)};
  for (const auto& [parts, member] : kParts) {
    const std::optional<uint64_t> count =
        facts.Number(Cat(parts.fact, "_count"));
    if (!count) continue;
    std::vector<HsaValues>& list = (agent.*member).emplace();
    for (uint64_t i = 0; i < *count; ++i) {
      list.push_back(HsaValues::FromFacts(parts.scope, facts,
                                          Cat(parts.fact, ".", i, ".")));
    }
  }
  return agent;
}

Facts HsaAgent::ToFacts() const {
  Facts facts;
  own.AddFacts(hsa::kFactPrefix, facts);
  for (const auto& [parts, member] : kParts) {
    const std::optional<std::vector<HsaValues>>& list = this->*member;
    if (!list) continue;
    facts.SetNumber(Cat(parts.fact, "_count"), list->size());
    for (size_t i = 0; i < list->size(); ++i)
      (*list)[i].AddFacts(Cat(parts.fact, ".", i, "."), facts);
  }
  return facts;
}

// One record for the agent. Then, for each kind of part that it has listed, one
// with that kind's name and each part.
std::string HsaAgent::Pack() const {
  std::string bytes = EncodeRecord({own.bytes_});
  for (const auto& [parts, member] : kParts) {
    if (!(this->*member)) continue;
    Record record = {parts.fact};
    for (const HsaValues& part : *(this->*member))
      record.push_back(part.bytes_);
    bytes += EncodeRecord(record);
  }
  return bytes;
}

HsaAgent HsaAgent::Unpack(std::string_view bytes) {
  HsaAgent agent;
  for (const Record& record : DecodeRecords(bytes)) {
    if (record.empty()) continue;
    const auto* kind = std::ranges::find(
        kParts, record[0], [](const auto& entry) { return entry.first.fact; });
    if (kind == std::end(kParts)) {
      agent.own.bytes_ = record[0];
      continue;
    }
    std::vector<HsaValues>& list = (agent.*kind->second).emplace();
    for (const std::string_view part : std::span(record).subspan(1))
      list.emplace_back(kind->first.scope).bytes_ = part;
  }
  return agent;
}

}  // namespace gputwin
