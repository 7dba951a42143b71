#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "src/capture/limits.h"
#include "src/capture/places.h"
#include "src/capture/text/readers.h"
#include "src/host/text.h"
#include "src/target/scan.h"

namespace gputwin {
namespace {

constexpr std::string_view kVersionKey = "gfx_target_version";

std::string NodesFolder() { return Cat(kKfdFolder, "/topology/nodes/"); }

// "key 123", or a cache's "sibling_map 1,0". Gives the key.
std::optional<std::string_view> PropertyKey(std::string_view line) {
  const std::string_view key = line.substr(0, line.find_first_of(" \t"));
  const std::string_view value = Trim(line.substr(key.size()));
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz_0123456789";
  if (key.empty() || value.empty() || IsDigits(key) ||
      key.find_first_not_of(kLetters) != std::string_view::npos ||
      value.find_first_not_of("0123456789,") != std::string_view::npos) {
    return std::nullopt;
  }
  return key;
}

// The canonical form of a path that the text names, if the file is of use.
std::optional<std::string> PlaceOf(std::string_view path) {
  if (path.find_first_of(" \t*?[{$\\") != std::string_view::npos ||
      Contains(path, "..") || Contains(path, std::string_view("\0", 1))) {
    return std::nullopt;
  }
  std::vector<std::string_view> names = Split(path, "/");
  std::erase(names, ".");
  if (names.empty() || names.size() > kMaxPathDepth / 2) return std::nullopt;
  std::string whole = Cat("/", Join(names, "/"));
  if (whole.starts_with("/proc/driver/nvidia/") ||
      (whole.starts_with("/sys/module/") && names.size() == 4) ||
      (whole.starts_with("/opt/rocm") && whole.ends_with("/.info/version"))) {
    return whole;
  }
  const std::string_view file = names.back();
  if ((file == "generation_id" || file == "system_properties") &&
      (names.size() == 1 || names[names.size() - 2] == "topology")) {
    return Cat(kKfdFolder, "/topology/", file);
  }
  if (file != "properties" && file != "name" && file != "gpu_id")
    return std::nullopt;
  if (const auto below = After(whole, "/nodes/"))
    return Cat(NodesFolder(), *below);
  if (IsDigits(names[0])) return Cat(NodesFolder(), whole.substr(1));
  return std::nullopt;
}

class Reader {
 public:
  explicit Reader(Snapshot& snapshot) : snapshot_(snapshot) {}

  void Read(std::string_view line) {
    if (ReadGrepLine(line) || ReadError(line)) return;
    if (line.starts_with("==> "))
      return Start(PlaceOf(Before(line.substr(4), " <==")));
    if (const auto arguments = ArgumentsOf(line, "cat")) {
      const bool is_one = arguments->size() == 1 ||
                          (arguments->size() > 1 && (*arguments)[1] == "|");
      return Start(is_one ? PlaceOf(arguments->front()) : std::nullopt);
    }
    if (IsBoundary(line)) {
      // A fence may stand between a command and its output.
      if (!is_fresh_ || !line.starts_with("```")) Start(std::nullopt);
      return;
    }
    if (const auto place = line.ends_with(':') || !Contains(line, ":")
                               ? PlaceOf(Before(line, ":"))
                               : std::nullopt;
        place && Contains(line, "/")) {
      return Start(place);
    }
    if (line.starts_with("NVRM version:"))
      Start(Cat(kNvidiaFolder, "/version"));
    if (current_ && Fits(*current_, line)) return Add(*current_, line);
    current_.reset();
    ReadUnnamedNode(line);
  }

  void Finish() {
    NumberUnnamedNodes();
    bool has_kfd = false;
    for (auto& [path, file] : snapshot_.files) {
      has_kfd |= path.starts_with(kKfdFolder);
      if (!path.starts_with(NodesFolder())) continue;
      const std::string node = path.substr(NodesFolder().size());
      if (node == Cat(Before(node, "/"), "/properties") && file.error.empty())
        CheckNode(Before(node, "/"), file.content);
    }
    if (has_kfd) {
      snapshot_.files[kKfdLink] = {.kind = FileRecord::Kind::kLink,
                                   .content = kKfdLinkTarget};
    }
  }

 private:
  void Start(std::optional<std::string> place) {
    current_ = std::move(place);
    is_fresh_ = true;
    in_node_ = false;
  }

  bool Fits(std::string_view place, std::string_view line) const {
    if (place.ends_with("properties")) return PropertyKey(line).has_value();
    if (place.starts_with(kNvidiaFolder)) return Contains(line, ":");
    return is_fresh_;  // The rest have one line.
  }

  // The same file may be shown twice, in whole or in part.
  void Add(const std::string& place, std::string_view line) {
    is_fresh_ = false;
    if (snapshot_.files.size() > kMaxEntries) return;
    const std::string_view key = PropertyKey(line).value_or(line);
    if (!seen_.insert(Cat(place, "\n", key)).second) return;
    const std::string_view value = Trim(line.substr(key.size()));
    Append(snapshot_.files[place].content, key, value.empty() ? "" : " ", value,
           "\n");
  }

  // "PATH:text", with `grep -n` "PATH:12:text", and "PATH-text" for context.
  bool ReadGrepLine(std::string_view line) {
    size_t end = line.find(':');
    for (const std::string_view name : {"/properties-", "/information:"}) {
      if (const size_t at = line.find(name); at != std::string_view::npos)
        end = at + name.size() - 1;
    }
    if (end == std::string_view::npos) return false;
    const std::optional<std::string> place = PlaceOf(line.substr(0, end));
    std::string_view text = Trim(line.substr(end + 1));
    if (!place || text.empty()) return false;
    if (const size_t digits = text.find_first_not_of("0123456789");
        digits != 0 && digits != std::string_view::npos &&
        text[digits] == line[end]) {
      text.remove_prefix(digits + 1);
    }
    if (!place->ends_with("properties") || PropertyKey(text)) Add(*place, text);
    return true;
  }

  // "cat: PATH: Operation not permitted"
  bool ReadError(std::string_view line) {
    if (!TakePrefix(line, "cat: ") && !TakePrefix(line, "grep: ")) return false;
    const std::string_view error = ErrorNameIn(line);
    std::string_view path = Before(line, ": ");
    if (TakePrefix(path, "'")) TakeSuffix(path, "'");
    if (error.empty()) return true;
    if (const auto place = PlaceOf(path)) {
      snapshot_.files[*place] = {.error = std::string(error)};
    } else if (error == "ENOENT" && path.starts_with("/sys/class/kfd") &&
               path.ends_with("nodes/*/properties")) {
      snapshot_.files[Cat(kKfdFolder, "/topology/nodes")] = {.error = "ENOENT"};
    }
    return true;
  }

  // `cat nodes/*/properties`: a node starts where a key comes again.
  void ReadUnnamedNode(std::string_view line) {
    const std::optional<std::string_view> key = PropertyKey(line);
    if (!key || key == "heap_type" || key == "type" || key == "platform_oem" ||
        key == "processor_id_low") {
      in_node_ = false;
      return;
    }
    const bool is_sign =
        key == "cpu_cores_count" || key == "simd_count" || key == kVersionKey;
    if (!in_node_ && !is_sign) return;
    if (!in_node_ || key == "cpu_cores_count" || keys_.contains(*key)) {
      if (unnamed_.size() > kMaxDevices) return;
      unnamed_.emplace_back();
      keys_.clear();
    }
    in_node_ = true;
    keys_.insert(*key);
    Append(unnamed_.back(), *key, " ", Trim(line.substr(key->size())), "\n");
  }

  void NumberUnnamedNodes() {
    // A file that could not be read has left its number, but no lines.
    std::set<std::string> taken;
    for (const auto& [path, file] : snapshot_.files) {
      if (!path.starts_with(NodesFolder()) || !path.ends_with("/properties"))
        continue;
      if (file.error.empty()) return;  // The same nodes are shown by name.
      taken.emplace(Before(path.substr(NodesFolder().size()), "/"));
    }
    // The shell sorts the numbers as text.
    std::set<std::string> numbers;
    for (size_t i = 0; numbers.size() < unnamed_.size(); ++i) {
      if (!taken.contains(Cat(i))) numbers.insert(Cat(i));
    }
    auto number = numbers.begin();
    for (std::string& content : unnamed_) {
      snapshot_.files[Cat(NodesFolder(), *number++, "/properties")].content =
          std::move(content);
      snapshot_.inferred["kfd.kfd.node"] = "the order of the text";
    }
  }

  void CheckNode(std::string_view number, std::string& properties) {
    const auto value = [&](std::string_view key) {
      return ParseNumber(ValueAfter(properties, Cat(key, " ")).value_or(""));
    };
    // No GPU is older than gfx6, so a smaller number has lost digits.
    constexpr uint64_t kLeastVersion = 60000;
    const std::optional<uint64_t> version = value(kVersionKey);
    if (version > 0 && version < kLeastVersion) {
      const std::string line = Cat(kVersionKey, " ", *version, "\n");
      if (const size_t at = properties.find(line); at != std::string::npos)
        properties.erase(at, line.size());
    } else if (version || value("simd_count") == 0 ||
               (value("simd_count") && value("device_id"))) {
      return;
    }
    snapshot_.gaps.push_back(
        Cat("the text has no gfx_target_version for KFD node ", number,
            "; `grep -r . /sys/class/kfd/kfd/topology/nodes` would show it"));
  }

  Snapshot& snapshot_;
  std::optional<std::string> current_;  // The file whose lines come next.
  bool is_fresh_ = false;               // None of them has come yet.
  std::set<std::string> seen_;
  std::vector<std::string> unnamed_;
  std::set<std::string_view> keys_;  // Those of the last unnamed node.
  bool in_node_ = false;
};

}  // namespace

void ReadShownFiles(Lines lines, Snapshot& snapshot) {
  Reader reader(snapshot);
  for (const std::string_view line : lines) reader.Read(Trim(line));
  reader.Finish();
}

}  // namespace gputwin
