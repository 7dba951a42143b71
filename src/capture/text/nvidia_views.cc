#include "src/capture/text/nvidia_views.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <tuple>
#include <utility>

#include "src/base/text.h"
#include "src/capture/libraries/from_facts.h"
#include "src/capture/limits.h"
#include "src/capture/text/lines.h"

namespace gputwin {
namespace {

// Not so one that its owner has crossed out or set to zeros.
bool IsRealUuid(std::string_view uuid) {
  return TakePrefix(uuid, "GPU-") &&
         uuid.find_first_not_of("0123456789abcdef-") == uuid.npos &&
         uuid.find_first_not_of("0-") != uuid.npos;
}

bool SharesIdentity(const NvidiaGpu& a, const NvidiaGpu& b) {
  return (a.location && a.location == b.location) ||
         (a.uuid == b.uuid && IsRealUuid(a.uuid));
}

bool Conflict(const NvidiaGpu& a, const NvidiaGpu& b) {
  const auto differ = [&](auto member) {
    return a.*member && b.*member && a.*member != b.*member;
  };
  // Turning on ECC takes up to an eighth of the memory.
  const auto [less, more] = std::minmax(a.memory_mib, b.memory_mib);
  return differ(&NvidiaGpu::location) || differ(&NvidiaGpu::pci_ids) ||
         differ(&NvidiaGpu::capability) ||
         (less && *less < *more - *more / 6) || !NamesAgree(a.name, b.name) ||
         (!a.uuid.starts_with(b.uuid) && !b.uuid.starts_with(a.uuid) &&
          IsRealUuid(a.uuid) && IsRealUuid(b.uuid));
}

void Complete(NvidiaGpu& gpu, const NvidiaGpu& more) {
  const auto fill = [&](auto member) {
    if (!(gpu.*member)) gpu.*member = more.*member;
  };
  for (const auto number :
       {&NvidiaGpu::index, &NvidiaGpu::pci_ids, &NvidiaGpu::subsystem_ids,
        &NvidiaGpu::memory_mib, &NvidiaGpu::capability}) {
    fill(number);
  }
  fill(&NvidiaGpu::location);
  fill(&NvidiaGpu::mig);
  fill(&NvidiaGpu::handle_status);
  // One view may say "N/A" for a value that another shows.
  for (const auto& [name, fact] : more.nvml_facts.all()) {
    if (gpu.nvml_facts.Find(name) == nullptr ||
        gpu.nvml_facts.Text(name) == kNotSupportedValue)
      gpu.nvml_facts.Put(name, fact);
  }
  if (!more.uuid.empty() && !IsRealUuid(gpu.uuid)) gpu.uuid = more.uuid;
  const bool is_better =
      !more.name.empty() &&
      (!more.name.ends_with("...") || more.name.size() > gpu.name.size());
  if (is_better && (gpu.name.empty() || gpu.name.ends_with("...")))
    gpu.name = more.name;
}

std::string Describe(const NvidiaGpu& gpu) {
  return gpu.name.empty() ? "one without a name" : "the " + gpu.name;
}

struct Row {
  NvidiaGpu gpu;
  // Its index, or else its position if that may stand for one.
  std::optional<uint64_t> number;
  size_t view = 0;  // The position of its view in the text.
};

// What speaks for two rows being one GPU, weakest first. A container numbers
// its GPUs anew, so an identity counts for more than a number.
enum class Match { kNone, kNoConflict, kNumber, kIdentity, kBoth };

class Merger {
 public:
  void Add(const NvidiaView& view, size_t position) {
    const bool is_in_order =
        !view.is_selection &&
        view.count.value_or(view.gpus.size()) == view.gpus.size();
    std::vector<Row> rows;
    for (const NvidiaGpu& gpu : view.gpus) {
      Row row{gpu, gpu.index, position};
      if (!gpu.index && is_in_order && gpu.handle_status == 0)
        row.number = rows.size();
      rows.push_back(std::move(row));
    }
    // The surest matches come first, so that no weaker one takes their GPUs.
    std::vector<bool> taken(merged_.size());
    for (const Match match :
         {Match::kBoth, Match::kIdentity, Match::kNumber, Match::kNoConflict}) {
      std::erase_if(rows,
                    [&](const Row& row) { return Join(row, match, taken); });
    }
    const size_t known = merged_.size();
    for (Row& row : rows) {
      if (merged_.size() > kMaxDevices) break;
      if (clash_.empty()) clash_ = ClashOf(row, known);
      merged_.push_back(std::move(row));
    }
    if (view.count == merged_.size()) is_counted_ = true;
  }

  // What shows a second machine; empty if nothing does.
  const std::string& clash() const { return clash_; }

  std::vector<NvidiaGpu> Gpus() {
    std::ranges::stable_sort(merged_, {}, [this](const Row& row) {
      return std::tuple(clash_.empty() ? 0 : row.view, !row.number, row.number);
    });
    std::vector<NvidiaGpu> gpus;
    gpus.reserve(merged_.size());
    for (const Row& row : merged_) gpus.push_back(row.gpu);
    return gpus;
  }

 private:
  // Adds the row to the first free GPU that it matches so, if there is one.
  bool Join(const Row& row, Match match, std::vector<bool>& taken) {
    for (size_t i = 0; i < taken.size(); ++i) {
      Row& old = merged_[i];
      if (taken[i] || MatchOf(row, old) != match || Conflict(row.gpu, old.gpu))
        continue;
      if (match < Match::kIdentity &&
          (NameRulesOut(row.gpu, old.gpu) || NameRulesOut(old.gpu, row.gpu))) {
        continue;
      }
      Complete(old.gpu, row.gpu);
      if (!old.number) old.number = row.number;
      taken[i] = true;
      return true;
    }
    return false;
  }

  static Match MatchOf(const Row& a, const Row& b) {
    const bool same_number = a.number && a.number == b.number;
    if (SharesIdentity(a.gpu, b.gpu))
      return same_number ? Match::kBoth : Match::kIdentity;
    if (same_number) return Match::kNumber;
    // A GPU that cannot be reached says too little to conflict with any.
    return (a.gpu.index && b.gpu.index) || a.gpu.handle_status != 0 ||
                   b.gpu.handle_status != 0
               ? Match::kNone
               : Match::kNoConflict;
  }

  // Whether `bare`, which has no name, has a capability that `named` cannot.
  bool NameRulesOut(const NvidiaGpu& named, const NvidiaGpu& bare) {
    if (named.capability || !bare.capability || !bare.name.empty())
      return false;
    const auto [entry, is_new] = capabilities_.try_emplace(named.name);
    if (is_new) entry->second = CapabilityOfName(named.name);
    return entry->second && entry->second != bare.capability;
  }

  // Why a row that is none of the first `known` GPUs cannot stand beside them.
  std::string ClashOf(const Row& row, size_t known) const {
    for (const Row& old : std::span(merged_).first(known)) {
      const bool same_place =
          row.gpu.location && row.gpu.location == old.gpu.location;
      if (!same_place && !(row.number && row.number == old.number)) continue;
      return Cat("different GPUs ",
                 same_place ? "at " + row.gpu.location->ToString()
                            : Cat("as GPU ", *row.number),
                 " (", Describe(old.gpu), " and ", Describe(row.gpu), ")");
    }
    return is_counted_ ? "more GPUs than it counts" : "";
  }

  std::vector<Row> merged_;
  bool is_counted_ = false;  // A view has said that these are all the GPUs.
  std::string clash_;
  std::map<std::string, std::optional<uint64_t>> capabilities_;  // By name.
};

// Why `found` GPUs may not be all; empty if nothing suggests it.
std::string LossOf(const std::vector<NvidiaView>& views, size_t found) {
  uint64_t least = 0;
  bool has_all = false;
  bool is_cut = false;
  bool is_selection = false;
  for (const NvidiaView& view : views) {
    least = std::max({least, view.least_count, view.count.value_or(0)});
    for (const NvidiaGpu& gpu : view.gpus)
      least = std::max(least, gpu.index ? *gpu.index + 1 : 0);
    has_all |= view.count == found || (!view.is_cut && !view.is_selection &&
                                       view.gpus.size() == found);
    is_cut |= view.is_cut;
    is_selection |= view.is_selection;
  }
  if (least > found) {
    return Cat("the text shows ", found, " of at least ", least,
               " NVIDIA GPUs");
  }
  if (has_all || (!is_cut && !is_selection)) return "";
  return Cat(is_cut ? "nvidia-smi's output is not whole"
                    : "nvidia-smi was not asked for every GPU",
             ", so GPUs may be missing");
}

}  // namespace

bool NvidiaView::Repeats(const NvidiaGpu& gpu) const {
  return std::ranges::any_of(gpus, [&gpu](const NvidiaGpu& row) {
    return gpu.index ? row.index == gpu.index : SharesIdentity(row, gpu);
  });
}

void NvidiaView::Mention(uint64_t index) {
  if (index < kMaxDevices) least_count = std::max(least_count, index + 1);
}

void NvidiaView::Select(std::span<const std::string_view> ids) {
  if (gpus.size() > ids.size()) return;  // It is another command's output.
  is_selection = true;
  std::vector<NvidiaGpu> asked;
  for (const std::string_view id : ids) {
    asked.push_back({.index = DigitsValue<uint16_t>(id),
                     .uuid = std::string(IsRealUuid(id) ? id : ""),
                     .location = PciAddress::Parse(id)});
    if (asked.back().index) Mention(*asked.back().index);
  }
  // The rows may come in the order of the option or in that of the machine.
  if (asked.size() == gpus.size() &&
      std::ranges::is_sorted(asked, {}, &NvidiaGpu::index) &&
      (asked.size() == 1 || asked.front().index)) {
    for (size_t i = 0; i < gpus.size(); ++i) Complete(gpus[i], asked[i]);
  }
}

NvidiaMachine MergeNvidiaViews(const std::vector<NvidiaView>& views,
                               Snapshot& snapshot) {
  // The fullest view sets the numbers, and best one that states them.
  std::vector<size_t> order(views.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&views](size_t i) {
    const std::vector<NvidiaGpu>& gpus = views[i].gpus;
    return std::pair(gpus.size(), !gpus.empty() && gpus.front().index);
  });
  Merger merger;
  for (const size_t i : order) merger.Add(views[i], i);
  NvidiaMachine machine{merger.Gpus(), merger.clash().empty()};
  if (!machine.is_one_machine) {
    NoteSecondMachine(
        Cat("nvidia-smi shows ", merger.clash(), ", and all are listed"),
        snapshot);
  }
  if (const std::string loss = LossOf(views, machine.gpus.size());
      !loss.empty() && !machine.gpus.empty()) {
    snapshot.gaps.push_back(loss + "; `nvidia-smi -L` would list them all");
  }
  return machine;
}

}  // namespace gputwin
