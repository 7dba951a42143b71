#ifndef GPUTWIN_SRC_INVENTORY_ASKER_H_
#define GPUTWIN_SRC_INVENTORY_ASKER_H_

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
  std::vector<std::string_view> backends;
  // Hide the visibility variables from the libraries.
  bool clear_variables = false;
  // May amend the result. By default, naming a GPU settles it.
  std::function<bool(ProbeResult&)> settles = &ProbeResult::NamesGpu;
  // The first backend only saves time, so it is given little, and none of the
  // others'.
  bool starts_with_short_cut = false;
};

// Corrects the basis of facts from a host that is modelled or infers them.
void MarkBases(const Provenance& provenance, Facts& facts);
// The same for an inventory's devices and platform.
void MarkBases(Inventory& inventory);

// Runs backends on a host, and marks each fact with its source and basis.
class Asker {
 public:
  Asker(const Host& host, const BackendOptions& options,
        std::chrono::milliseconds timeout);

  // The installed files of a backend's library. Each is searched for once.
  const absl::StatusOr<std::vector<std::string>>& Candidates(
      std::string_view backend);

  // Runs the chains side by side, and returns for each the results of the
  // backends that were asked. Starts no probe for a library that is not there.
  // A short cut has an eighth of the timeout before the timeout starts, and
  // the backends that follow a hang have an eighth after it.
  std::vector<std::vector<ProbeResult>> Ask(std::span<const Chain> chains);

  // Asks one backend, with the variables as they are.
  ProbeResult Ask(std::string_view backend);

  // An inventory of this host that holds `results` and their findings.
  Inventory Gather(std::vector<std::vector<ProbeResult>> results) const;

 private:
  // A chain that waits for a probe.
  struct Pending {
    const Chain* chain;
    std::vector<ProbeResult>* results;
    ProbeRequest request;
  };

  // Runs the probes and those that follow them, for `timeout` in all. Returns
  // what should follow the probes that used that time up.
  std::vector<Pending> RunRound(std::span<const Pending> round,
                                std::chrono::milliseconds timeout);
  // Asks on until a probe is needed, and returns the request for it.
  std::optional<ProbeRequest> Advance(const Chain& chain,
                                      std::vector<ProbeResult>& results);
  // Adds the result of the chain's next backend. Returns whether to go on.
  bool Add(const Chain& chain, ProbeResult result,
           std::vector<ProbeResult>& results) const;

  const Host& host_;
  const BackendOptions options_;
  const std::chrono::milliseconds timeout_;
  const Provenance provenance_;
  std::map<std::string_view, absl::StatusOr<std::vector<std::string>>>
      candidates_;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_INVENTORY_ASKER_H_
