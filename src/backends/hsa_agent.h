// An agent of ROCr as the bytes that the runtime wrote. It has some 130 values,
// and rocminfo prints them from here: making a named fact of each would take
// longer than asking for it.

#ifndef GPUTWIN_SRC_BACKENDS_HSA_AGENT_H_
#define GPUTWIN_SRC_BACKENDS_HSA_AGENT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/abi/hsa_names.h"
#include "src/device/facts.h"

namespace gputwin {

// The attributes of the system, an agent, an ISA or a pool.
class HsaValues {
 public:
  explicit HsaValues(abi::Scope scope) : scope_(scope) {}

  // Takes the facts whose names start with `prefix`.
  static HsaValues FromFacts(abi::Scope scope, const Facts& facts,
                             std::string_view prefix);
  void AddFacts(std::string_view prefix, Facts& facts) const;

  void Set(const abi::Attribute& attribute, std::string_view result);

  // Each gives nothing if the attribute is unknown.
  std::optional<uint64_t> Number(abi::hsa::AttributeName name,
                                 size_t element = 0) const;
  std::optional<std::string_view> Text(abi::hsa::AttributeName name) const;

 private:
  friend struct HsaAgent;

  std::optional<std::string_view> At(size_t place) const;

  abi::Scope scope_;
  // For each attribute of the scope's table, 16 bits of offset and 16 of size;
  // then the results. The offset of an unknown attribute is 0.
  std::string bytes_;
};

struct HsaAgent {
  static HsaAgent FromFacts(const Facts& facts);
  Facts ToFacts() const;

  // For ProbeResult::packed_agents. What is damaged comes back as unknown.
  std::string Pack() const;
  static HsaAgent Unpack(std::string_view bytes);

  HsaValues own{abi::Scope::kDevice};
  // Unset if the runtime has not listed them.
  std::optional<std::vector<HsaValues>> isas;
  std::optional<std::vector<HsaValues>> pools;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BACKENDS_HSA_AGENT_H_
