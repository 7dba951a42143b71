#include "tools/testing/recordings/outcome.h"

#include <utility>
#include <vector>

#include "fakes/simulated_host.h"
#include "src/base/text.h"
#include "src/capture/recording.h"
#include "src/inventory/inventory.h"

namespace gputwin {

Outcome OutcomeOf(std::string_view bytes) {
  absl::StatusOr<Snapshot> snapshot = ParseRecording(bytes);
  if (!snapshot.ok()) return {.messages = Cat(snapshot.status().message())};
  const SimulatedHost host(*std::move(snapshot));
  Inventory inventory = Detect(host, {});
  const ProbeResult* bus = inventory.Source(source::kPci);
  if (inventory.devices.empty() && bus != nullptr)
    inventory.devices = bus->devices;
  std::vector<std::string> targets;
  for (const Device& gpu : inventory.devices) {
    if (!gpu.target().empty()) targets.push_back(gpu.target());
  }
  std::vector<std::string> messages = inventory.provenance.gaps;
  for (const Finding& finding : inventory.findings) {
    if (finding.severity != Severity::kNote)
      messages.push_back(Cat(finding.subject, ": ", finding.message));
  }
  return {Join(targets, " "), Join(messages, "\n")};
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "targets \"" << outcome.targets << "\", messages \""
                << outcome.messages << '"';
}

}  // namespace gputwin
