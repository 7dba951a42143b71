// Every field of nvidia-smi, in the order of `nvidia-smi -q`, with the NVML
// fact behind it. The readers of its output and its stand-in both work from
// these tables.

#ifndef GPUTWIN_SRC_CAPTURE_TEXT_SMI_FIELDS_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_SMI_FIELDS_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "src/abi/row.h"
#include "src/capture/text/smi_format.h"

namespace gputwin {

// A field, or the heading of a section.
struct SmiField {
  // For which GPUs `-q` shows it.
  enum class When {
    kAlways,
    kMargins,     // Its limits of heat are distances from T.Limit.
    kThresholds,  // They are temperatures.
    kBitErrors,   // It counts errors by place, as GPUs before Turing do.
    kRamErrors,   // It counts those of SRAM and of DRAM.
    kWholeSram,   // The same, with one count of uncorrectable SRAM errors.
    kSplitSram,   // The same, with two.
    kKnown,       // A heading that is just "N/A" if its first field is.
    kOnLinux,
    // From branch 580 on, these fields are "N/A" for any other GPU.
    kInRack,    // Its chassis has a serial number.
    kOnSwitch,  // Its NVLinks lead to a switch.
  };

  // Whether the readers keep it. A GPU's identity has readers of its own.
  bool is_kept() const {
    return !fact.name.empty() && !fact.name.starts_with("smi.");
  }

  int depth;  // The rows of a section follow it, one deeper.
  // Its label in -q and its element in -q -x; see SpellingFor. Where that is
  // "-", a section has no heading.
  std::string_view label;
  std::string_view element;
  // Its names in --query-gpu, between bars. The first heads its column.
  std::string_view names = "";
  // The stand-in works out a fact that starts with "smi.". For "printed.", see
  // src/abi/nvml_printed.h. A field without a fact is always "N/A".
  abi::FactName fact = {};
  SmiFormat format = {};
  When when = When::kAlways;
  uint64_t deprecated_since = UINT64_MAX;  // A branch of the driver.
};

std::span<const SmiField> SmiGpuFields();
// Those of a MIG instance, whose facts lack the instance's prefix.
std::span<const SmiField> SmiInstanceFields();

// Finds a field of --query-gpu, or gives null.
const SmiField* FindSmiField(std::string_view name);

// The rows in the section that `rows` starts with, at any depth.
std::span<const SmiField> RowsInFirst(std::span<const SmiField> rows);

// Chooses among spellings such as "Gpu|570:GPU", in which a number is the first
// branch of the driver that has the spelling after it, and "580.173" a release
// in one. Empty if the driver lacks the field, as 580 does for "Voltage|575:".
std::string_view SpellingFor(std::string_view spellings, uint64_t branch,
                             uint64_t release = 0);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_SMI_FIELDS_H_
