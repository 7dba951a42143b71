// What a text says about NVIDIA GPUs, and its form as CUDA's and NVML's
// answers.

#ifndef GPUTWIN_SRC_CAPTURE_TEXT_NVIDIA_GPUS_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_NVIDIA_GPUS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/capture/places.h"
#include "src/device/facts.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

struct NvidiaGpu {
  std::optional<uint64_t> index;
  std::string name;  // It may be cut, and then ends in "...".
  std::string uuid;
  std::optional<PciAddress> location;
  std::optional<uint64_t> pci_ids;  // The device's, then the vendor's.
  std::optional<uint64_t> subsystem_ids;
  std::optional<uint64_t> memory_mib;
  std::optional<uint64_t> capability;  // Major * 100 + minor.
  std::optional<bool> mig;
  int handle_status = 0;  // NVML's, for a GPU that it cannot reach.
  // Further facts, under the names that each library's rows give them.
  Facts nvml_facts;
  Facts cuda_facts;
};

// "8.9" gives 809.
std::optional<uint64_t> ParseCapability(std::string_view text);

// The capability on which all products of that name agree.
std::optional<uint64_t> CapabilityOfName(std::string_view name);

// Write the GPUs as those of a library that has started.
void WriteCuda(const std::vector<NvidiaGpu>& gpus, Snapshot& snapshot);
// The same for CUDA from a tool that does not ask it, unless the snapshot has
// CUDA's own word on as many GPUs.
void InferCuda(const std::vector<NvidiaGpu>& gpus, Snapshot& snapshot);
void WriteNvml(const std::vector<NvidiaGpu>& gpus, Snapshot& snapshot);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_NVIDIA_GPUS_H_
