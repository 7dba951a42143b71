// AMD GPUs from ROCr, which alone knows the xnack mode that a process gets.
//
// Each attribute becomes a fact under its name in lower case: "hsa.chip_id",
// "hsa.pool.0.size", and for an array "hsa.isa.0.grid_max_dim.2".

#include "src/abi/hsa.h"

#include "absl/strings/ascii.h"
#include "src/backends/runtime_session.h"
#include "src/base/text.h"
#include "src/target/amd.h"

namespace gputwin {
namespace {

namespace hsa = abi::hsa;

class Reader {
 public:
  explicit Reader(RuntimeSession& session) : session_(session) {}

  // `object` is the handle that `get_info` takes first, if it takes one.
  template <typename Entry, typename... Object>
  void ReadAttributes(std::span<const hsa::Attribute> attributes,
                      std::string_view prefix, Facts& facts, Entry get_info,
                      Object... object) {
    for (const hsa::Attribute& attribute : attributes) {
      if (!IsWanted(attribute)) continue;
      const int status =
          session_.Call(get_info, object..., attribute.id, buffer_.Reset());
      if (status == abi::kSuccess) {
        Store(attribute, prefix, facts);
      } else if (attribute.name == "DEVICE") {
        // Without its kind, nobody can tell whether a GPU is being left out.
        session_.Report(session_.Failure(get_info.name, status));
      } else if (status != hsa::kInvalidArgument) {
        // That is what a runtime says of an attribute that it does not know.
        session_.Note(get_info.name, status);
      }
    }
  }

  Facts ReadAgent(hsa::Handle agent) {
    Facts facts;
    ReadAttributes(hsa::kAgentAttributes, "hsa.", facts, hsa::kAgentGetInfo,
                   agent);
    ReadParts(agent, hsa::kIterateIsas, hsa::kIsaGetInfo, hsa::kIsaAttributes,
              "hsa.isa", facts);
    if (session_.options().all_facts) {
      ReadParts(agent, hsa::kIteratePools, hsa::kPoolGetInfo,
                hsa::kPoolAttributes, "hsa.pool", facts);
    }
    return facts;
  }

  // The visitor that gathers handles into a vector.
  static int Gather(hsa::Handle handle, void* data) {
    auto& handles = *static_cast<std::vector<hsa::Handle>*>(data);
    if (handles.size() >= RuntimeSession::kMaxCount) return hsa::kError;
    handles.push_back(handle);
    return abi::kSuccess;
  }

 private:
  bool IsWanted(const hsa::Attribute& attribute) const {
    const std::string_view name = attribute.name;
    return session_.options().all_facts || attribute.is_text ||
           name == "DEVICE" || name == "BDFID" || name == "DOMAIN" ||
           name == "CHIP_ID" || name == "MEMORY_PROPERTIES";
  }

  // Makes a fact of the value in the buffer, or of each of its elements.
  void Store(const hsa::Attribute& attribute, std::string_view prefix,
             Facts& facts) {
    name_.assign(prefix).append(attribute.name);
    absl::AsciiStrToLower(&name_);
    if (attribute.is_text) {
      return facts.SetText(
          name_, buffer_.Text(0, attribute.count > 0 ? attribute.count
                                                     : OutBuffer::kTextSize));
    }
    const size_t stem = name_.size();
    for (size_t i = 0; i < attribute.count; ++i) {
      name_.resize(stem);
      if (attribute.count > 1) Append(name_, ".", i);
      facts.Put(name_, {buffer_.Number(i * attribute.size, attribute.size)});
    }
  }

  void ReadParts(hsa::Handle agent, hsa::Iterate iterate, hsa::GetInfo get_info,
                 std::span<const hsa::Attribute> attributes,
                 std::string_view name, Facts& facts) {
    std::vector<hsa::Handle> parts;
    if (!session_.Try(iterate, agent, Gather, &parts)) return;
    facts.SetNumber(Cat(name, "_count"), parts.size());
    for (size_t i = 0; i < parts.size(); ++i) {
      ReadAttributes(attributes, Cat(name, ".", i, "."), facts, get_info,
                     parts[i]);
    }
  }

  RuntimeSession& session_;
  OutBuffer buffer_;
  std::string name_;
};

// An agent has its own ISA and may have generic ones, with the same features.
absl::StatusOr<AmdTargetId> SpecificTarget(const Facts& agent) {
  for (uint64_t i = 0; i < agent.Number("hsa.isa_count").value_or(0); ++i) {
    const std::string name =
        agent.Text(Cat("hsa.isa.", i, ".name")).value_or("");
    if (!name.starts_with(hsa::kIsaPrefix) || Contains(name, "-generic"))
      continue;
    absl::StatusOr<AmdTargetId> target =
        ParseAmdTargetId(name.substr(hsa::kIsaPrefix.size()));
    if (target.ok()) return target;
  }
  return ParseAmdTargetId(agent.Text("hsa.name").value_or(""));
}

void AddMemory(Facts& facts) {
  for (uint64_t i = 0; i < facts.Number("hsa.pool_count").value_or(0); ++i) {
    const std::optional<uint64_t> segment =
        facts.Number(Cat("hsa.pool.", i, ".segment"));
    const std::optional<uint64_t> size =
        facts.Number(Cat("hsa.pool.", i, ".size"));
    // The global pools are views of the same memory.
    if (segment == hsa::kSegmentGlobal && !facts.Get(fact::kMemoryBytes))
      facts.Set(fact::kMemoryBytes, size);
    if (segment == hsa::kSegmentGroup)
      facts.Set(fact::kSharedMemoryBytes, size);
  }
}

Device ToGpu(RuntimeSession& session, Facts agent) {
  Device gpu{.facts = std::move(agent)};
  Facts& facts = gpu.facts;
  if (const absl::StatusOr<AmdTargetId> target = SpecificTarget(facts);
      target.ok()) {
    facts.Set(fact::kTarget, target->processor);
    facts.Set(fact::kSramecc, target->sramecc);
    facts.Set(fact::kXnack, target->xnack);
  } else {
    session.Report(
        Finding{code::kRuntimeBadAnswer, hsa::kAgentGetInfo.name,
                Cat("a GPU agent's name: ", target.status().message())});
  }
  if (const auto product = facts.Text("hsa.product_name"); product != "")
    facts.Set(fact::kProduct, product);
  if (const auto uuid = facts.Text("hsa.uuid"); uuid != "" && uuid != "GPU-XX")
    facts.Set(fact::kUuid, uuid);
  if (const auto location = facts.Number("hsa.bdfid")) {
    facts.Set(fact::kPciAddress,
              FormatPciLocation(facts.Number("hsa.domain"), *location));
  }
  // Runtimes before 6.2 leave the bit clear for an APU, so only a set one
  // tells.
  if ((facts.Number("hsa.memory_properties.0").value_or(0) >> hsa::kIsApuBit &
       1) != 0) {
    facts.Set(fact::kIntegrated, true);
  } else if (FindAmdProcessor(gpu.target()) != nullptr) {
    facts.Set(fact::kIntegrated,
              IsAmdApu(gpu.target(), facts.Number("hsa.chip_id").value_or(0)),
              Basis::kInferred);
  }
  facts.Set(fact::kPciDeviceId, facts.Number("hsa.chip_id"));
  facts.Set(fact::kComputeUnits, facts.Number("hsa.compute_unit_count"));
  facts.Set(fact::kClockMhz, facts.Number("hsa.max_clock_frequency"));
  facts.Set(fact::kMemoryClockMhz, facts.Number("hsa.memory_max_frequency"));
  facts.Set(fact::kWavefrontSize, facts.Number("hsa.wavefront_size"));
  AddMemory(facts);
  return gpu;
}

}  // namespace

void AskHsa(RuntimeSession& session) {
  session.set_explainer([](RuntimeSession& same, int status) {
    const char* text = nullptr;
    return same.Call(hsa::kStatusString, status, &text) == abi::kSuccess
               ? text
               : nullptr;
  });
  if (const int status = session.Call(hsa::kInit); status != abi::kSuccess) {
    Finding failure = session.Failure(hsa::kInit.name, status);
    // ROCr says this on every machine without an AMD GPU.
    if (status == hsa::kOutOfResources) failure.severity = Severity::kNote;
    return session.Report(failure);
  }

  Reader reader(session);
  Facts system;
  reader.ReadAttributes(hsa::kSystemAttributes, "hsa.", system,
                        hsa::kSystemGetInfo);
  session.ReportSystem(system);

  std::vector<hsa::Handle> agents;
  if (!session.Require(hsa::kIterateAgents, Reader::Gather, &agents)) return;
  for (size_t i = 0; i < agents.size(); ++i) {
    Facts agent = reader.ReadAgent(agents[i]);
    agent.SetNumber("hsa.index", i);
    if (agent.Number("hsa.device") == hsa::kGpu) {
      session.Report(ToGpu(session, std::move(agent)));
    } else {
      session.ReportOtherAgent(agent);
    }
  }
  // hsa_shut_down is left out: the process ends, and it only costs time.
  session.ReportAnswered();
}

}  // namespace gputwin
