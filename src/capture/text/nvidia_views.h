// One list of GPUs from the tables, lists and CSVs of nvidia-smi in a text.

#ifndef GPUTWIN_SRC_CAPTURE_TEXT_NVIDIA_VIEWS_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_NVIDIA_VIEWS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "src/capture/text/nvidia_gpus.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// What one run of nvidia-smi printed.
struct NvidiaView {
  // Whether a row has this GPU's number or, if it has none, its address or
  // UUID.
  bool Repeats(const NvidiaGpu& gpu) const;
  // Notes that the machine has a GPU with this number.
  void Mention(uint64_t index);
  // Applies the numbers, UUIDs or addresses that the command's -i gave.
  void Select(std::span<const std::string_view> ids);

  std::vector<NvidiaGpu> gpus;    // An index is set only where it is stated.
  std::optional<uint64_t> count;  // Of the machine's GPUs, if it is stated.
  uint64_t least_count = 0;       // From Mention.
  bool is_cut = false;
  bool is_selection = false;  // The command did not ask for every GPU.
};

struct NvidiaMachine {
  std::vector<NvidiaGpu> gpus;
  bool is_one_machine = true;
};

// Rows of different views are one GPU only if nothing that they say conflicts.
// Adds a gap if GPUs may be missing, or cannot all be in one machine.
NvidiaMachine MergeNvidiaViews(const std::vector<NvidiaView>& views,
                               Snapshot& snapshot);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_NVIDIA_VIEWS_H_
