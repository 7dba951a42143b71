// The plain values that backends return.

#ifndef GPUTWIN_SRC_DEVICE_DEVICE_H_
#define GPUTWIN_SRC_DEVICE_DEVICE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/base/names.h"
#include "src/base/vendor.h"
#include "src/device/facts.h"

namespace gputwin {

// A connection from a GPU to another KFD node.
struct Link {
  std::string type;  // "xGMI", "PCIe" or the like.
  uint64_t to_node = 0;
  std::optional<uint64_t> weight;     // Lower is nearer.
  std::optional<uint64_t> bandwidth;  // The most, in MB/s.
};

// A GPU, or one compute partition of it.
struct Device {
  // Each is empty if it is unknown.
  std::string target() const { return facts.Get(fact::kTarget).value_or(""); }
  std::string pci_address() const {
    return facts.Get(fact::kPciAddress).value_or("");
  }
  // With the AMD features that are known: "gfx90a:sramecc+:xnack-".
  std::string TargetWithFeatures() const;
  // For tables, "gfx1100 at 0000:03:00.0", and for sentences, with "the".
  std::string Label() const;
  std::string Describe() const { return "the " + Label(); }

  Vendor vendor = Vendor::kAmd;
  Facts facts;
  std::vector<Link> links;
};

enum class Severity { kNote, kWarning, kError };

// "note", "warning" or "error".
std::string_view SeverityName(Severity severity);

// Something that a backend could not read, or found amiss.
struct Finding {
  std::string code;     // Stable, such as "kfd-node-unreadable".
  std::string subject;  // The file, library or call.
  std::string message;  // The operating system's or the runtime's own error.
  Severity severity = Severity::kWarning;
  int64_t status = 0;  // What the call returned, if it is a call.
  std::string source;  // The backend's name.

  bool operator==(const Finding&) const = default;
};

// Everything that one backend has to say.
struct ProbeResult {
  enum class State {
    kAnswered,     // It listed its devices, which may be none.
    kAbsent,       // The library or the kernel's files are not there.
    kNotRecorded,  // The recording does not tell.
    kFailed,       // The findings say why.
  };

  bool NamesGpu() const;
  // The first finding with that code, or null.
  const Finding* Find(std::string_view code) const;

  std::string source;
  State state = State::kAnswered;
  std::vector<Device> devices;
  std::vector<Finding> findings;
  Facts system;  // About the runtime or driver itself.
  // KFD's and HSA's processors that are no GPUs.
  std::vector<Facts> other_agents;
  // The real paths of the GPU libraries that the runtime brought in.
  std::vector<std::string> mapped_files;
  std::vector<std::string> steps;  // What it did, if it was asked to tell.
  // Each of HSA's agents, if it was asked to pack them (see hsa_agent.h).
  std::vector<std::string> packed_agents;
};

// "0000:03:00.0", or "03:00.0" without a domain.
std::string FormatPciAddress(std::optional<uint64_t> domain, uint64_t bus,
                             uint64_t device, uint64_t function);

// The same from the 16 bits that KFD and HSA pack the last three into.
std::string FormatPciLocation(std::optional<uint64_t> domain,
                              uint64_t location);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_DEVICE_DEVICE_H_
