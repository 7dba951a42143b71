// A backend is one source of truth about GPUs. It returns the devices that it
// found and findings about what it could not read, and never prints.

#ifndef GPUTWIN_SRC_BACKENDS_BACKEND_H_
#define GPUTWIN_SRC_BACKENDS_BACKEND_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/device/device.h"
#include "src/host/host.h"

namespace gputwin {
namespace abi {
struct VendorLibrary;
}

enum class HipApiVersion { kAuto, kR0600, kR0000, kUnversioned };

struct BackendOptions {
  // Every property, and not just what names and identifies a GPU.
  bool all_facts = false;
  // Fills ProbeResult::steps.
  bool trace = false;
  HipApiVersion hip_api_version = HipApiVersion::kAuto;
  // ROCr's attributes go to ProbeResult::packed_agents, and become no facts.
  bool pack_agents = false;
  // With `all_facts`, also what differs from one moment to the next.
  bool readings = false;
};

// Whether a result has any finding but notes that a property is unknown.
bool HasFault(const ProbeResult& result);

class RuntimeSession;

struct Backend {
  std::string_view name;
  std::optional<Vendor> vendor;  // Unset if it serves all.

  // A backend either reads files...
  ProbeResult (*read)(const Host& host,
                      const BackendOptions& options) = nullptr;
  // ...or asks a vendor library, inside a probe (see runtime_probe.h).
  void (*ask)(RuntimeSession& session) = nullptr;
  const abi::VendorLibrary* library = nullptr;
};

// All backends. Where they disagree, the earlier one is believed.
std::span<const Backend> Backends();

// Whether the backend's library lists every GPU, even those that no program can
// use.
bool IsManagementLibrary(std::string_view source);

// Null if no backend has that name.
const Backend* FindBackend(std::string_view name);

ProbeResult ReadKfd(const Host& host, const BackendOptions& options);
ProbeResult ReadPci(const Host& host, const BackendOptions& options);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BACKENDS_BACKEND_H_
