// AMD's processors, their features and generic families, and their names.

#ifndef GPUTWIN_SRC_TARGET_AMD_H_
#define GPUTWIN_SRC_TARGET_AMD_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace gputwin {

// One row of the processor table.
struct AmdProcessor {
  std::string_view name;
  // The low byte of a code object's `e_flags`.
  uint8_t elf_mach = 0;
  // Whether a target id may turn the feature on or off.
  bool xnack = false;
  bool sramecc = false;
  // The generic target whose code runs here; empty if there is none.
  std::string_view generic_family;
  // The oldest version of `generic_family` that covers this processor.
  uint8_t generic_version = 1;
  // The row is itself a generic target, which no GPU reports as its own.
  bool is_generic = false;
  // LLVM no longer compiles for it.
  bool is_retired = false;
};

// Every processor, oldest first, then the generic targets.
std::span<const AmdProcessor> AmdProcessors();

// Return the table's row, or null. `name` has no feature suffix.
const AmdProcessor* FindAmdProcessor(std::string_view name);
const AmdProcessor* FindAmdProcessorByElfMach(uint32_t elf_mach);

// Returns the processor that a KFD `gfx_target_version` names: 90010 gives
// "gfx90a". A processor newer than the table is still named. Returns
// InvalidArgument for anything but a GPU's version, a CPU node's 0 included.
absl::StatusOr<std::string> AmdProcessorFromVersion(
    uint64_t gfx_target_version);

// Returns the kernel's name for a processor. It differs for "gfx1250-strict",
// which is what a runtime may call the first revision of "gfx1250".
std::string_view AmdBaseProcessor(std::string_view processor);

// The inverse of AmdProcessorFromVersion. A strict processor has the version of
// its base, and generic targets have none.
std::optional<uint32_t> AmdVersionOfProcessor(std::string_view processor);

// Returns the major version that all members of a generic target have, whether
// the table knows it or not: 10 for "gfx10-3-generic". Returns nothing for any
// other name.
std::optional<uint32_t> AmdMajorOfGeneric(std::string_view name);

// Returns the processor that has this version of the graphics core, as
// `ip_discovery` gives it. The digits are not the processor's own.
std::optional<std::string_view> AmdProcessorFromGcVersion(int major, int minor,
                                                          int revision);

// Whether the GPU shares its package and memory with the CPU. The PCI id tells
// the MI300A from the other gfx942 parts; pass 0 if it is not known.
bool IsAmdApu(std::string_view processor, uint16_t pci_device_id);

// A processor and the state of its features. An unset feature means "any" for
// code and "not known" for a device.
struct AmdTargetId {
  std::string processor;
  std::optional<bool> sramecc, xnack;

  // The canonical spelling, such as "gfx90a:sramecc+:xnack-".
  std::string ToString() const;

  bool operator==(const AmdTargetId&) const = default;
};

// Checks the syntax only, so "gfx1399" and "gfx1100:xnack+" are accepted.
// Features may come in any order, once each. Any bytes may be passed; the error
// quotes them escaped.
absl::StatusOr<AmdTargetId> ParseAmdTargetId(std::string_view text);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_TARGET_AMD_H_
