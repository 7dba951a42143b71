#include "src/capture/text/unnamed_nodes.h"

#include <algorithm>
#include <utility>

#include "src/base/fact_keys.h"
#include "src/base/text.h"
#include "src/capture/limits.h"
#include "src/capture/places.h"
#include "src/capture/text/lines.h"
#include "src/capture/text/shown_gpus.h"

namespace gputwin {
namespace {

// Every kernel starts and ends a node's properties with these.
constexpr std::string_view kFirstKey = "cpu_cores_count";
constexpr std::string_view kLastKey = "max_engine_clk_ccompute";

bool Has(std::string_view properties, std::string_view key) {
  return ValueAfter(properties, Cat(key, " ")).has_value();
}

bool IsCpu(std::string_view properties) { return !GpuOfNode(properties); }

std::vector<ShownGpu> GpusOf(const std::vector<std::string_view>& nodes) {
  std::vector<ShownGpu> gpus;
  for (const std::string_view node : nodes) {
    if (auto gpu = GpuOfNode(node)) gpus.push_back(*std::move(gpu));
  }
  return gpus;
}

// Returns false, and writes nothing, if the snapshot has nodes by name.
bool Write(const std::vector<std::string_view>& nodes, Snapshot& snapshot) {
  const std::string folder = Cat(kKfdFolder, "/topology/nodes/");
  // A file that could not be read has left its number, but no lines.
  std::set<std::string> taken;
  for (const auto& [path, file] : snapshot.files) {
    if (!path.starts_with(folder) || !path.ends_with("/properties")) continue;
    if (file.error.empty()) return false;
    taken.emplace(Before(path.substr(folder.size()), "/"));
  }
  // The shell sorts the numbers as text.
  std::set<std::string> numbers;
  for (size_t i = 0; numbers.size() < nodes.size(); ++i) {
    if (!taken.contains(Cat(i))) numbers.insert(Cat(i));
  }
  auto number = numbers.begin();
  for (const std::string_view node : nodes)
    snapshot.files[Cat(folder, *number++, "/properties")].content = node;
  MarkInferred(source::kKfd, fact::kKfdNode.name, "the order of the text",
               snapshot);
  return true;
}

}  // namespace

bool LacksStart(std::string_view properties) {
  return !Has(properties, kFirstKey) && Has(properties, kLastKey) &&
         Has(properties, "vendor_id");
}

bool LacksEnd(std::string_view properties) {
  return Has(properties, kFirstKey) && Has(properties, "caches_count") &&
         !Has(properties, kLastKey);
}

void UnnamedNodes::Read(std::string_view key, std::string_view value) {
  // These start the files of a node's memory, caches and links.
  if (key == "heap_type" || key == "type" || key == "platform_oem" ||
      key == "processor_id_low") {
    return EndNode();
  }
  const bool is_sign =
      key == kFirstKey || key == "simd_count" || key == "gfx_target_version";
  if (!in_node_ && !is_sign) {
    has_stray_end_ |= key == kLastKey && starts_output_;
    return;
  }
  if (!in_node_ || key == kFirstKey || keys_.contains(key)) {
    if (nodes_.size() > kMaxDevices) return;
    nodes_.push_back({.starts_output = std::exchange(starts_output_, false)});
    keys_.clear();
  }
  in_node_ = true;
  keys_.insert(key);
  Append(nodes_.back().properties, key, " ", value, "\n");
}

void UnnamedNodes::EndOutput() {
  EndNode();
  starts_output_ = true;
}

std::vector<std::vector<std::string_view>> UnnamedNodes::Topologies() const {
  std::vector<std::vector<std::string_view>> topologies(1);
  std::set<std::string_view> placed;  // The GPUs that have an address.
  bool has_gpu = false;
  for (const Node& node : nodes_) {
    const std::optional<ShownGpu> gpu = GpuOfNode(node.properties);
    // A topology starts with the first CPU.
    if (has_gpu && !gpu &&
        (node.starts_output ||
         ValueAfter(node.properties, "cpu_core_id_base ") == "0")) {
      topologies.emplace_back();
      placed.clear();
      has_gpu = false;
    }
    has_gpu |= gpu.has_value();
    // Partitions share an address, but not a render node.
    if (gpu && gpu->location && Has(node.properties, "drm_render_minor") &&
        !placed.insert(node.properties).second) {
      continue;
    }
    topologies.back().push_back(node.properties);
  }
  return topologies;
}

bool UnnamedNodes::Finish(Snapshot& snapshot) const {
  if (nodes_.empty()) return true;
  const std::vector<std::vector<std::string_view>> topologies = Topologies();
  const std::vector<std::string_view>& best = *std::ranges::max_element(
      topologies, {}, [](const auto& nodes) { return nodes.size(); });
  const bool is_written = Write(best, snapshot);
  const std::vector<ShownGpu> kept = GpusOfNodes(snapshot);
  for (const std::vector<std::string_view>& nodes : topologies) {
    const std::vector<ShownGpu> gpus = GpusOf(nodes);
    if (const ShownGpu* other = FirstUnmatched(gpus, kept)) {
      NoteSecondMachine(Cat("the KFD nodes are shown twice and differ, and ",
                            other->Describe(), " is left out"),
                        snapshot);
      break;
    }
  }
  const bool lacks_cpu = best.size() > 1 &&
                         ValueAfter(best.front(), Cat(kFirstKey, " ")) == "0" &&
                         std::ranges::none_of(best, IsCpu);
  return !is_written || (!has_stray_end_ && !lacks_cpu);
}

}  // namespace gputwin
