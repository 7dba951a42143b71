#include "src/inventory/backend_scheduler.h"

#include <algorithm>
#include <iterator>

#include "src/abi/variables.h"
#include "src/backends/runtime_probe.h"
#include "src/base/text.h"

namespace gputwin {

BackendScheduler::BackendScheduler(const Host& host,
                                   const BackendOptions& options,
                                   std::chrono::milliseconds timeout)
    : host_(host),
      options_(options),
      timeout_(timeout),
      provenance_(host.provenance()) {}

const absl::StatusOr<std::vector<std::string>>& BackendScheduler::LibraryFiles(
    SourceId backend) {
  const auto found = library_files_.find(backend);
  if (found != library_files_.end()) return found->second;
  return library_files_
      .emplace(backend.name, FindLibrary(host_, *FindBackend(backend)))
      .first->second;
}

void CorrectBases(const Provenance& provenance, Facts& facts) {
  for (auto& [name, fact] : facts.all()) {
    if (provenance.modelled && fact.basis == Basis::kRead)
      fact.basis = Basis::kModelled;
    if (!provenance.inferred.empty() &&
        provenance.inferred.contains(Cat(fact.source, ".", name))) {
      fact.basis = Basis::kInferred;
    }
  }
}

void CorrectBases(Inventory& inventory) {
  for (Device& device : inventory.devices)
    CorrectBases(inventory.provenance, device.facts);
  CorrectBases(inventory.provenance, inventory.platform);
}

bool BackendScheduler::RecordResult(const Chain& chain, ProbeResult result,
                                    std::vector<ProbeResult>& results) const {
  result.source = chain.backends[results.size()].name;
  const auto stamp = [&](Facts& facts) {
    for (auto& [name, fact] : facts.all()) fact.source = result.source;
    CorrectBases(provenance_, facts);
  };
  stamp(result.system);
  for (Device& device : result.devices) stamp(device.facts);
  for (Facts& agent : result.other_agents) stamp(agent);
  for (Finding& finding : result.findings) finding.source = result.source;
  const bool done = chain.settles(result);
  results.push_back(std::move(result));
  return !done;
}

std::optional<ProbeRequest> BackendScheduler::RunUntilProbe(
    const Chain& chain, std::vector<ProbeResult>& results) {
  while (results.size() < chain.backends.size()) {
    const SourceId id = chain.backends[results.size()];
    const Backend& backend = *FindBackend(id);
    if (backend.read != nullptr) {
      if (!RecordResult(chain, backend.read(host_, options_), results)) break;
      continue;
    }
    const auto& candidates = LibraryFiles(id);
    if (candidates.ok() && !candidates->empty()) {
      ProbeRequest request = NewRuntimeRequest(backend, *candidates, options_);
      if (chain.clear_variables)
        request.cleared_variables = abi::kVisibilityVariables;
      return request;
    }
    if (!RecordResult(chain, NoLibrary(host_, backend, candidates.status()),
                      results))
      break;
  }
  return std::nullopt;
}

std::vector<BackendScheduler::WaitingChain> BackendScheduler::RunRound(
    std::span<const WaitingChain> round, std::chrono::milliseconds timeout) {
  std::vector<WaitingChain> later;
  if (round.empty()) return later;
  std::vector<ProbeRequest> requests;
  for (const WaitingChain& pending : round) requests.push_back(pending.request);
  host_.probes().Run(
      requests, timeout,
      [&](size_t index,
          const ProbeOutcome& outcome) -> std::optional<ProbeRequest> {
        const Chain& chain = *round[index].chain;
        std::vector<ProbeResult>& so_far = *round[index].results;
        const bool ends_round = outcome.ending == ProbeOutcome::Ending::kHung ||
                                (chain.starts_with_short_cut && so_far.empty());
        const Backend& backend = *FindBackend(chain.backends[so_far.size()]);
        if (!RecordResult(chain, ResultOfProbe(backend, outcome), so_far))
          return std::nullopt;
        std::optional<ProbeRequest> next = RunUntilProbe(chain, so_far);
        if (!next || !ends_round) return next;
        later.push_back({&chain, &so_far, *std::move(next)});
        return std::nullopt;
      });
  return later;
}

std::vector<std::vector<ProbeResult>> BackendScheduler::RunChains(
    std::span<const Chain> chains) {
  std::vector<std::vector<ProbeResult>> results(chains.size());
  std::vector<WaitingChain> short_cuts;
  std::vector<WaitingChain> others;
  for (size_t i = 0; i < chains.size(); ++i) {
    if (std::optional<ProbeRequest> request =
            RunUntilProbe(chains[i], results[i])) {
      (chains[i].starts_with_short_cut ? short_cuts : others)
          .push_back({&chains[i], &results[i], *std::move(request)});
    }
  }
  const std::chrono::milliseconds eighth = timeout_ / 8;
  std::ranges::move(RunRound(short_cuts, eighth), std::back_inserter(others));
  RunRound(RunRound(others, timeout_), eighth);
  return results;
}

ProbeResult BackendScheduler::RunBackend(SourceId backend) {
  const Chain chains[] = {{.backends = {backend}}};
  return std::move(RunChains(chains)[0][0]);
}

Inventory BackendScheduler::MakeInventory(
    std::vector<std::vector<ProbeResult>> results) const {
  Inventory inventory{.provenance = provenance_};
  for (std::vector<ProbeResult>& chain : results) {
    for (ProbeResult& result : chain) {
      inventory.findings.insert(inventory.findings.end(),
                                result.findings.begin(), result.findings.end());
      inventory.sources.push_back(std::move(result));
    }
  }
  return inventory;
}

}  // namespace gputwin
