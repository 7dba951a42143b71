// Says why a GPU is missing or unusable, and how to fix it. It changes nothing,
// and draws no conclusion from what a recording does not show.

#ifndef GPUTWIN_SRC_DOCTOR_DOCTOR_H_
#define GPUTWIN_SRC_DOCTOR_DOCTOR_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/image/image.h"
#include "src/image/object_file.h"
#include "src/inventory/inventory.h"

namespace gputwin {

// The links of the chain from the PCI bus to a running kernel.
enum class Stage { kKernel, kAccess, kLibrary, kEnvironment, kBinary };

struct Diagnosis {
  std::string code;  // Stable; docs/doctor.md lists them all.
  Severity severity = Severity::kError;
  Stage stage = Stage::kKernel;
  std::optional<Vendor> vendor;
  // Positions in the inventory. Empty if it concerns the vendor as a whole.
  std::vector<size_t> gpus;
  std::string summary;
  std::vector<std::string> evidence;  // Each a file or call, and what it gave.
  std::string fix;
  std::vector<Diagnosis> consequences;
};

// A program or library that the user wants to run.
struct Binary {
  std::string name;
  Units units;
  Dependencies dependencies;
  std::string folder;  // What $ORIGIN stands for; empty inside a wheel.
  const FileSystem* files = nullptr;  // Where `folder` is.
};

// Returns the root causes in the order of the chain, each with its
// consequences. `inventory` comes from Survey or Consolidate.
std::vector<Diagnosis> Diagnose(const Host& host, const Inventory& inventory,
                                std::span<const Binary> binaries = {});

// What is known of one link of one GPU's chain, such as "amdgpu", "ok",
// "not recorded", or the code of the diagnosis at which it breaks.
struct LinkState {
  std::string text;
  std::optional<Severity> problem;
};

// For each GPU, one state for each Stage; the last only with `with_binaries`.
std::vector<std::vector<LinkState>> Chains(const Host& host,
                                           const Inventory& inventory,
                                           std::span<const Diagnosis> diagnoses,
                                           bool with_binaries);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_DOCTOR_DOCTOR_H_
