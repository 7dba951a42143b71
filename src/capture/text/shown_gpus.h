// Compares what different parts of a report say about its GPUs, to tell one
// machine shown twice from two machines.

#ifndef GPUTWIN_SRC_CAPTURE_TEXT_SHOWN_GPUS_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_SHOWN_GPUS_H_

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/snapshot/snapshot.h"

namespace gputwin {

// Whatever is empty is not shown.
struct ShownGpu {
  // "the gfx1100 (Radeon RX 7900 XTX)"
  std::string Describe() const;

  std::string target;
  std::string product;
  std::string uuid;
  std::optional<uint64_t> pci_ids;  // The vendor's << 16, and the device's.
  std::optional<uint64_t>
      location;  // The domain << 16, and the rest as in KFD.
};

// The GPU that a KFD node's `properties` describe; nothing for a CPU.
std::optional<ShownGpu> GpuOfNode(std::string_view properties);
std::vector<ShownGpu> GpusOfNodes(const Snapshot& snapshot);
std::vector<ShownGpu> GpusOfAgents(std::span<const Answers> agents);
std::vector<ShownGpu> GpusOfCuda(const Snapshot& snapshot);

// Gives each of `shown` a GPU of its own among `kept` with which it does not
// conflict, and returns the first for which there is none, or null.
const ShownGpu* FirstUnmatched(std::span<const ShownGpu> shown,
                               std::span<const ShownGpu> kept);

// Adds a gap if the output of two tools cannot be from one machine.
void CompareTools(Snapshot& snapshot);

// The targets that any of a snapshot's files or libraries give.
std::set<std::string> TargetsShown(const Snapshot& snapshot);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_SHOWN_GPUS_H_
