// Finds the GPUs of a machine: a Host in, an Inventory out.
//
//   const std::unique_ptr<Host> host = NewSystemHost();
//   for (const Device& gpu : Detect(*host).devices) Use(gpu.target());
//
// Nothing here fails as a whole. What could not be read is a finding, and hides
// no other GPU.

#ifndef GPUTWIN_SRC_INVENTORY_INVENTORY_H_
#define GPUTWIN_SRC_INVENTORY_INVENTORY_H_

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/backends/backend.h"
#include "src/device/device.h"
#include "src/host/host.h"

namespace gputwin {

// For all vendor libraries together. A library that hangs adds up to an eighth
// for the one that can answer in its place. clang 19 gives up on its tool after
// 10 s.
inline constexpr std::chrono::milliseconds kDefaultTimeout{8000};

struct Inventory {
  // The result of the backend with that name; null if it was not asked.
  const ProbeResult* Source(std::string_view name) const;

  // AMD's, then NVIDIA's, then Intel's. A GPU that could not be named is here
  // too, without a target.
  std::vector<Device> devices;
  std::vector<Finding> findings;
  std::vector<ProbeResult> sources;
  // From Survey: the operating system, the kernel and the drivers' versions,
  // and the variables that hide or rename GPUs.
  Facts platform;
  Variables variables;
  Provenance provenance;
};

struct DetectOptions {
  std::optional<Vendor> only;
  // Ask this backend alone.
  const Backend* source = nullptr;
  // List what a program would get, in its order and under its names. Otherwise
  // KFD's list is unfiltered, and a runtime's follows the variables.
  bool visible = false;
  // Also ask an AMD runtime for the xnack mode, which KFD's files do not tell.
  bool features = false;
  // Where no GPU of a vendor is named, look on the PCI bus for the reason. What
  // is found there goes to `sources` only.
  bool explain = false;
  BackendOptions backend;
  std::chrono::milliseconds timeout = kDefaultTimeout;
};

// Names the GPUs by the quickest source of each vendor that knows.
Inventory Detect(const Host& host, const DetectOptions& options = {});

// Asks every backend for every fact and merges the answers, so that a GPU seen
// by several is one device. GPUs that the environment hides are included, and
// marked.
Inventory Survey(const Host& host,
                 std::chrono::milliseconds timeout = kDefaultTimeout);

// The same with the readings, such as each GPU's temperature.
Inventory SurveyWithReadings(
    const Host& host, std::chrono::milliseconds timeout = kDefaultTimeout);

// Merges what Detect has heard, the PCI bus included, without asking again. The
// result is like Survey's, but for the facts and backends that Detect passed
// over.
Inventory Consolidate(const Host& host, Inventory detected);

// "hidden", "unusable", "usable", or "installed" where no runtime has told.
std::string_view StateOf(const Device& device);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_INVENTORY_INVENTORY_H_
