// The values that nvidia-smi prints. A field goes by its name in --query-gpu.

#ifndef GPUTWIN_SRC_CAPTURE_TEXT_NVIDIA_FIELDS_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_NVIDIA_FIELDS_H_

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/capture/text/nvidia_gpus.h"
#include "src/capture/text/smi_fields.h"

namespace gputwin {

// The trimmed pieces between separators, the empty ones too.
std::vector<std::string_view> Cells(std::string_view line, char separator);

// Empty for the "N/A" and "[Not Supported]" that stand for no value.
std::string_view Known(std::string_view value);
std::optional<bool> Enabled(std::string_view value);

bool IsCsvHeader(std::span<const std::string_view> cells);
// Whether the rows under this header are processes or retired pages, which name
// only the GPUs that have some.
bool ListsNoGpus(std::span<const std::string_view> columns);

// "memory.total [MiB]" gives "memory.total", and "gpu_name" gives "name".
std::string_view FieldName(std::string_view column);
// The field that a line of `nvidia-smi -q` shows; "" if it is of no use.
std::string_view FieldOfQueryLabel(std::string_view section,
                                   std::string_view label);

// Stores the value, unless the GPU has one for that field.
void SetField(std::string_view field, std::string_view value, NvidiaGpu& gpu);

// The same for a field of the table, which may be null.
void SetDetail(const SmiField* field, std::string_view value, Facts& facts);
// The same for what SmiLabels finds.
void SetDetails(std::span<const SmiField> fields, std::string_view value,
                Facts& facts);
// Takes a line of the section "Supported Clocks".
void AddSupportedClock(std::string_view label, std::string_view value,
                       Facts& facts);
// Stores a line of `nvidia-smi nvlink -s`, whose value is "25 GB/s".
void SetNvlink(uint64_t link, std::string_view speed, NvidiaGpu& gpu);
// Stores "MIG 3g.40gb     Device  0: (UUID: MIG-...)"
void ReadListedInstance(std::string_view line, NvidiaGpu& gpu);
// Stores "N/A 42C P0 98W / 700W" and "59MiB / 81559MiB", in the table.
void ReadMeters(std::string_view meters, std::string_view memory,
                NvidiaGpu& gpu);
// Stores "On", "Off" and "0", which end the cells of a GPU's first row there.
void ReadModes(std::string_view mode, std::string_view display,
               std::string_view errors, NvidiaGpu& gpu);
// Whether that first word is one that only Windows shows, such as "WDDM".
bool IsDriverModel(std::string_view mode);
// Stores "0%   Default", in the table.
void ReadUse(std::string_view cell, NvidiaGpu& gpu);
// Stores "0  2  0  0", "26MiB / 40448MiB" and "60  0", in the table of MIG
// devices.
void ReadInstanceRow(std::span<const std::string_view> cells,
                     std::vector<NvidiaGpu>& gpus);

// Whether the values are a GPU's, and not prose with the same number of commas.
bool TellsOfGpu(const NvidiaGpu& gpu);

// The rest judge a value with which a text stops.

// Whether its form shows that it is cut.
bool IsFragment(std::string_view field, std::string_view value);
// Whether it is the cell `above` without its unit or the rest of its word.
bool IsStartOfCell(std::string_view cell, std::string_view above);
// Whether it starts as products' names do.
bool IsStartOfName(std::string_view cell);
// Whether a name can be taken as it stands. "NVIDIA A10" may be the start of an
// A100's, unless the GPU's capability or one of the text's `other_names` speaks
// for it.
bool IsWholeName(std::string_view name, std::optional<uint64_t> capability,
                 const std::set<std::string>& other_names);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_NVIDIA_FIELDS_H_
