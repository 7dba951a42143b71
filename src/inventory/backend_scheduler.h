#ifndef GPUTWIN_SRC_INVENTORY_BACKEND_SCHEDULER_H_
#define GPUTWIN_SRC_INVENTORY_BACKEND_SCHEDULER_H_

#include <chrono>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "src/backends/backend.h"
#include "src/inventory/inventory.h"

namespace gputwin {

// Backends to ask one after another, until one settles the question.
struct Chain {
  std::vector<SourceId> backends;
  // Hide the visibility variables from the libraries.
  bool clear_variables = false;
  // May amend the result. By default, naming a GPU settles it.
  std::function<bool(ProbeResult&)> settles = &ProbeResult::NamesGpu;
  // The first backend is asked only because it is quicker than the second. It
  // gets a short time of its own, so that a hang costs the others none.
  bool starts_with_short_cut = false;
};

// Corrects the basis of facts from a host that is modelled or infers them.
void CorrectBases(const Provenance& provenance, Facts& facts);
// The same for an inventory's devices and platform.
void CorrectBases(Inventory& inventory);

// Runs backends on a host, and marks each fact with its source and basis.
class BackendScheduler {
 public:
  BackendScheduler(const Host& host, const BackendOptions& options,
                   std::chrono::milliseconds timeout);

  // The installed files of a backend's library. Each is searched for once.
  const absl::StatusOr<std::vector<std::string>>& LibraryFiles(
      SourceId backend);

  // Runs the chains side by side, and returns for each the results of the
  // backends that were asked. Starts no probe for a library that is not there.
  // A short cut has an eighth of the timeout before the timeout starts, and
  // the backends that follow a hang have an eighth after it.
  std::vector<std::vector<ProbeResult>> RunChains(
      std::span<const Chain> chains);

  // Asks one backend, with the variables as they are.
  ProbeResult RunBackend(SourceId backend);

  // An inventory of this host that holds `results` and their findings.
  Inventory MakeInventory(std::vector<std::vector<ProbeResult>> results) const;

 private:
  // A chain that waits for a probe.
  struct WaitingChain {
    const Chain* chain;
    std::vector<ProbeResult>* results;
    ProbeRequest request;
  };

  // Runs the waiting probes and the later ones of their chains, for `timeout`
  // in all. Returns the chains that must go on in another round, because their
  // probe hung or was a short cut.
  std::vector<WaitingChain> RunRound(std::span<const WaitingChain> round,
                                     std::chrono::milliseconds timeout);
  // Runs the chain's next backends until one needs a probe, and returns the
  // request for that. Returns nothing once the chain has ended.
  std::optional<ProbeRequest> RunUntilProbe(const Chain& chain,
                                            std::vector<ProbeResult>& results);
  // Adds the result of the chain's next backend. Returns whether to go on.
  bool RecordResult(const Chain& chain, ProbeResult result,
                    std::vector<ProbeResult>& results) const;

  const Host& host_;
  const BackendOptions options_;
  const std::chrono::milliseconds timeout_;
  const Provenance provenance_;
  std::map<std::string_view, absl::StatusOr<std::vector<std::string>>>
      library_files_;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_INVENTORY_BACKEND_SCHEDULER_H_
