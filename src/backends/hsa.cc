// AMD GPUs from ROCr, which alone knows the xnack mode that a process gets.

#include "src/abi/hsa.h"

#include <algorithm>

#include "src/backends/hsa_agent.h"
#include "src/backends/row_reader.h"
#include "src/base/text.h"
#include "src/target/amd.h"

namespace gputwin {
namespace {

namespace hsa = abi::hsa;
using abi::Scope;

// Packed agents serve only rocminfo's text, which lacks these attributes of an
// agent or a pool. They would be a sixth of its calls.
bool IsLeftOutOfRocminfo(const abi::Question& question) {
  static constexpr hsa::AttributeName kLeftOut[] = {
      "machine_model",  "version_major",
      "version_minor",  "memory_width",
      "domain",         "memory_max_frequency",
      "asic_family_id", "cooperative_queues",
      "num_sdma_eng",   "num_sdma_xgmi_eng",
      "num_xcc",        "timestamp_frequency",
      "alloc_max_size"};
  const abi::Row& row = *question.row;
  const size_t place = question.attribute - row.attributes.data();
  return row.scope != Scope::kLibrary &&
         std::ranges::any_of(kLeftOut, [&](const hsa::AttributeName& name) {
           return name.PlaceIn(row.scope) == place;
         });
}

class AttributeReader {
 public:
  explicit AttributeReader(RuntimeSession& session) : session_(session) {
    for (const abi::Row* row : hsa::kGetInfo) {
      questions_.push_back(WantedQuestions(session, row->scope));
      if (session.options().pack_agents)
        std::erase_if(questions_.back(), IsLeftOutOfRocminfo);
    }
  }

  HsaValues Read(Scope scope, hsa::Handle object = {}) {
    HsaValues values(scope);
    for (const abi::Question& question :
         questions_[static_cast<size_t>(scope)]) {
      if (AskAndReport(session_, question, object.handle) == abi::kSuccess)
        values.Set(*question.attribute, question.Result(session_.buffer()));
    }
    return values;
  }

  HsaAgent ReadAgent(hsa::Handle handle) {
    HsaAgent agent{Read(Scope::kDevice, handle), ReadParts(hsa::kIsas, handle)};
    if (session_.options().all_facts)
      agent.pools = ReadParts(hsa::kPools, handle);
    return agent;
  }

 private:
  std::optional<std::vector<HsaValues>> ReadParts(const hsa::Parts& parts,
                                                  hsa::Handle agent) {
    std::vector<hsa::Handle> handles;
    const int status =
        session_.Call(parts.iterate, agent, hsa::Gather, &handles);
    if (!session_.SucceededOrNote(parts.iterate.name, status))
      return std::nullopt;
    std::vector<HsaValues> list;
    list.reserve(handles.size());
    for (const hsa::Handle part : handles)
      list.push_back(Read(parts.scope, part));
    return list;
  }

  RuntimeSession& session_;
  std::vector<std::vector<abi::Question>> questions_;  // By Scope.
};

// An agent has its own ISA and may have generic ones, with the same features.
absl::StatusOr<AmdTargetId> SpecificTarget(const HsaAgent& agent) {
  for (size_t i = 0; agent.isas && i < agent.isas->size(); ++i) {
    std::string_view name = (*agent.isas)[i].Text("name").value_or("");
    if (!TakePrefix(name, hsa::kIsaPrefix) || Contains(name, "-generic"))
      continue;
    absl::StatusOr<AmdTargetId> target = ParseAmdTargetId(name);
    if (target.ok()) return target;
  }
  return ParseAmdTargetId(agent.own.Text("name").value_or(""));
}

void AddTarget(RuntimeSession& session, const HsaAgent& agent, Facts& facts) {
  const absl::StatusOr<AmdTargetId> target = SpecificTarget(agent);
  if (!target.ok()) {
    return session.Report(
        Finding{code::kRuntimeBadAnswer, hsa::kAgentGetInfo.name,
                Cat("a GPU agent's name: ", target.status().message())});
  }
  facts.Set(fact::kTarget, target->processor);
  facts.Set(fact::kSramecc, target->sramecc);
  facts.Set(fact::kXnack, target->xnack);
}

// Adds the facts that other backends have too.
void AddSharedFacts(const HsaAgent& agent, Device& gpu) {
  Facts& facts = gpu.facts;
  const HsaValues& own = agent.own;
  if (const auto product = own.Text("product_name").value_or("");
      !product.empty())
    facts.Set(fact::kProduct, std::string(product));
  if (const auto uuid = own.Text("uuid").value_or("");
      !uuid.empty() && uuid != "GPU-XX")
    facts.Set(fact::kUuid, std::string(uuid));
  if (const auto location = own.Number("bdfid")) {
    facts.Set(fact::kPciAddress,
              FormatPciLocation(own.Number("domain"), *location));
  }
  // Runtimes before 6.2 leave the bit clear for an APU, so only a set one
  // tells.
  if ((own.Number("memory_properties").value_or(0) >> hsa::kIsApuBit & 1) !=
      0) {
    facts.Set(fact::kIntegrated, true);
  } else if (FindAmdProcessor(gpu.target()) != nullptr) {
    facts.Set(fact::kIntegrated,
              IsAmdApu(gpu.target(), own.Number("chip_id").value_or(0)),
              Basis::kInferred);
  }
  facts.Set(fact::kPciDeviceId, own.Number("chip_id"));
  facts.Set(fact::kComputeUnits, own.Number("compute_unit_count"));
  facts.Set(fact::kClockMhz, own.Number("max_clock_frequency"));
  facts.Set(fact::kMemoryClockMhz, own.Number("memory_max_frequency"));
  facts.Set(fact::kWavefrontSize, own.Number("wavefront_size"));
  if (!agent.pools) return;
  for (const HsaValues& pool : *agent.pools) {
    // The global pools are views of the same memory.
    if (pool.Number("segment") == hsa::kSegmentGlobal &&
        !facts.Get(fact::kMemoryBytes))
      facts.Set(fact::kMemoryBytes, pool.Number("size"));
    if (pool.Number("segment") == hsa::kSegmentGroup)
      facts.Set(fact::kSharedMemoryBytes, pool.Number("size"));
  }
}

void ReportAgent(RuntimeSession& session, const HsaAgent& agent, size_t index) {
  const bool packs = session.options().pack_agents;
  if (packs) session.ReportPackedAgent(agent.Pack());
  Device device{.facts = packs ? Facts() : agent.ToFacts()};
  device.facts.Set(fact::kHsaIndex, index);
  if (agent.own.Number("device") != hsa::kGpu)
    return session.ReportOtherAgent(device.facts);
  AddTarget(session, agent, device.facts);
  if (!packs) AddSharedFacts(agent, device);
  session.Report(device);
}

}  // namespace

void AskHsa(RuntimeSession& session) {
  if (!session.StartedOrReport(hsa::kInit.name, session.Call(hsa::kInit)))
    return;
  AttributeReader reader(session);
  Facts system;
  reader.Read(Scope::kLibrary).AddFacts(hsa::kFactPrefix, system);
  session.ReportSystem(system);

  std::vector<hsa::Handle> agents;
  const int status = session.Call(hsa::kIterateAgents, hsa::Gather, &agents);
  if (!session.SucceededOrReport(hsa::kIterateAgents.name, status)) return;
  for (size_t i = 0; i < agents.size(); ++i)
    ReportAgent(session, reader.ReadAgent(agents[i]), i);
  // hsa_shut_down is left out: the process ends, and it only costs time.
  session.ReportAnswered();
}

}  // namespace gputwin
