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
};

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
  std::vector<std::vector<ProbeResult>> Ask(std::span<const Chain> chains);

  // Asks one backend, with the variables as they are.
  ProbeResult Ask(std::string_view backend);

  // An inventory of this host that holds `results` and their findings.
  Inventory Gather(std::vector<std::vector<ProbeResult>> results) const;

 private:
  // Asks on until a probe is needed, and returns the request for it.
  std::optional<ProbeRequest> Advance(const Chain& chain,
                                      std::vector<ProbeResult>& results);
  // Adds the result of the chain's next backend. Returns whether to go on.
  bool Add(const Chain& chain, ProbeResult result,
           std::vector<ProbeResult>& results) const;
  void Stamp(std::string_view source, Facts& facts) const;

  const Host& host_;
  const BackendOptions options_;
  const std::chrono::milliseconds timeout_;
  const Provenance provenance_;
  std::map<std::string_view, absl::StatusOr<std::vector<std::string>>>
      candidates_;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_INVENTORY_ASKER_H_
