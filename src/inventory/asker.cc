#include "src/inventory/asker.h"

#include "src/abi/variables.h"
#include "src/backends/runtime_probe.h"
#include "src/host/text.h"

namespace gputwin {

Asker::Asker(const Host& host, const BackendOptions& options,
             std::chrono::milliseconds timeout)
    : host_(host),
      options_(options),
      timeout_(timeout),
      provenance_(host.provenance()) {}

const absl::StatusOr<std::vector<std::string>>& Asker::Candidates(
    std::string_view backend) {
  const Backend& known = *FindBackend(backend);
  const auto found = candidates_.find(known.name);
  if (found != candidates_.end()) return found->second;
  return candidates_.emplace(known.name, FindLibrary(host_, known))
      .first->second;
}

void Asker::Stamp(std::string_view source, Facts& facts) const {
  for (auto& [name, fact] : facts.all()) {
    fact.source = source;
    if (provenance_.modelled && fact.basis == Basis::kRead)
      fact.basis = Basis::kModelled;
    if (!provenance_.inferred.empty() &&
        provenance_.inferred.contains(Cat(source, ".", name))) {
      fact.basis = Basis::kInferred;
    }
  }
}

bool Asker::Add(const Chain& chain, ProbeResult result,
                std::vector<ProbeResult>& results) const {
  result.source = chain.backends[results.size()];
  Stamp(result.source, result.system);
  for (Device& device : result.devices) Stamp(result.source, device.facts);
  for (Facts& agent : result.other_agents) Stamp(result.source, agent);
  for (Finding& finding : result.findings) finding.source = result.source;
  // A hang has used up the time of the backends that follow.
  const bool done =
      result.Find("runtime-hung") != nullptr || chain.settles(result);
  results.push_back(std::move(result));
  return !done;
}

std::optional<ProbeRequest> Asker::Advance(const Chain& chain,
                                           std::vector<ProbeResult>& results) {
  while (results.size() < chain.backends.size()) {
    const Backend& backend = *FindBackend(chain.backends[results.size()]);
    if (backend.read != nullptr) {
      if (!Add(chain, backend.read(host_, options_), results)) break;
      continue;
    }
    const auto& candidates = Candidates(backend.name);
    if (candidates.ok() && !candidates->empty()) {
      ProbeRequest request = NewRuntimeRequest(backend, *candidates, options_);
      if (chain.clear_variables)
        request.cleared_variables = abi::kVisibilityVariables;
      return request;
    }
    if (!Add(chain, NoLibrary(host_, backend, candidates.status()), results))
      break;
  }
  return std::nullopt;
}

std::vector<std::vector<ProbeResult>> Asker::Ask(
    std::span<const Chain> chains) {
  std::vector<std::vector<ProbeResult>> results(chains.size());
  std::vector<ProbeRequest> requests;
  std::vector<size_t> chain_of_request;
  for (size_t i = 0; i < chains.size(); ++i) {
    if (std::optional<ProbeRequest> request = Advance(chains[i], results[i])) {
      requests.push_back(*std::move(request));
      chain_of_request.push_back(i);
    }
  }
  if (requests.empty()) return results;
  host_.probes().Run(
      requests, timeout_,
      [&](size_t request,
          const ProbeOutcome& outcome) -> std::optional<ProbeRequest> {
        const Chain& chain = chains[chain_of_request[request]];
        std::vector<ProbeResult>& so_far = results[chain_of_request[request]];
        const Backend& backend = *FindBackend(chain.backends[so_far.size()]);
        if (!Add(chain, ResultOfProbe(backend, outcome), so_far))
          return std::nullopt;
        return Advance(chain, so_far);
      });
  return results;
}

ProbeResult Asker::Ask(std::string_view backend) {
  const Chain chains[] = {{{backend}}};
  return std::move(Ask(chains)[0][0]);
}

Inventory Asker::Gather(std::vector<std::vector<ProbeResult>> results) const {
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
