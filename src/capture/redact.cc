#include "src/capture/redact.h"

#include <cstddef>
#include <utility>

#include "src/abi/cuda.h"
#include "src/abi/hip.h"
#include "src/abi/level_zero.h"
#include "src/capture/redaction/identifiers.h"
#include "src/capture/redaction/names.h"
#include "src/host/text.h"

namespace gputwin {
namespace {

// Where the answer to a query has a UUID.
std::optional<size_t> UuidOffset(std::string_view query, size_t size) {
  if (query == abi::cuda::kGetUuid.name ||
      query == abi::cuda::kGetUuidV2.name || query == abi::hip::kGetUuid.name) {
    return 0;
  }
  if (query.starts_with(abi::hip::kProperties.name) &&
      size >= abi::hip::kR0600Size) {
    return abi::hip::kUuidAt;
  }
  if (query == abi::ze::kGetProperties.name)
    return offsetof(abi::ze::DeviceProperties, uuid);
  return std::nullopt;
}

// Visits all that a snapshot holds: once to learn, and once to replace.
class Redactor {
 public:
  void Freeze() {
    ids_.Freeze();
    names_.Freeze();
  }

  void Visit(Snapshot& snapshot) {
    const std::string user = snapshot.user ? snapshot.user->name : "";
    if (snapshot.user) snapshot.user->name = names_.User(user);
    if (snapshot.host_name)
      snapshot.host_name = names_.Host(*snapshot.host_name);
    if (snapshot.environment) Variables(*snapshot.environment);
    if (snapshot.kernel_log) Text(*snapshot.kernel_log);
    for (std::string& gap : snapshot.gaps) Text(gap);
    for (auto& [path, file] : snapshot.files) File(path, user, file.content);
    Keys(snapshot.files);
    for (auto& [id, library] : snapshot.libraries) {
      for (std::string& path : library.candidates) Text(path);
      for (std::string& path : library.mapped_files) Text(path);
      for (auto& [path, message] : library.load_errors) Text(message);
      Keys(library.load_errors);
      Text(library.printed);
      Visit(library.listing);
      if (library.listing_as_set) Visit(*library.listing_as_set);
    }
  }

 private:
  void Text(std::string& text, bool is_variable = false) {
    text = names_.InText(ids_.InText(text, is_variable));
  }

  template <typename Value>
  void Keys(StringMap<Value>& map) {
    StringMap<Value> renamed;
    while (!map.empty()) {
      auto entry = map.extract(map.begin());
      if (!entry.key().starts_with("/sys/") &&
          !entry.key().starts_with("/proc/")) {
        Text(entry.key());
      }
      renamed.insert(renamed.end(), std::move(entry));
    }
    map = std::move(renamed);
  }

  void Variables(StringMap<std::string>& variables) {
    for (auto& [name, value] : variables) {
      if (name == "KUBERNETES_SERVICE_HOST") {
        value = names_.Host(value);
      } else if (const size_t dot = value.find('.');
                 name == "PBS_JOBID" && dot != std::string::npos) {
        value =
            Cat(value.substr(0, dot + 1), names_.Host(value.substr(dot + 1)));
      } else {
        Text(value, /*is_variable=*/true);
      }
    }
  }

  // A user whose name is a common word is still no longer named in a group.
  std::string Groups(std::string_view groups, const std::string& user) {
    std::string result;
    for (std::string_view line : Split(groups, "\n")) {
      const bool is_own = !user.empty() && line.starts_with(user + ":");
      const bool is_member = !user.empty() && line.ends_with(":" + user);
      line.remove_prefix(is_own ? user.size() : 0);
      line.remove_suffix(is_member ? std::min(user.size(), line.size()) : 0);
      Append(result, is_own ? names_.User(user) : "", names_.InText(line),
             is_member ? names_.User(user) : "", "\n");
    }
    return result;
  }

  void File(std::string_view path, const std::string& user,
            std::string& content) {
    const std::string_view value = Trim(content);
    if (path.ends_with("/unique_id") && ParseNumber(value, 16) &&
        !value.starts_with("0x")) {
      const std::string digits =
          Cat(absl::Hex(*ParseNumber(value, 16), absl::kZeroPad16));
      content = ids_.Digits(digits) + "\n";
    } else if (path.ends_with("/serial_number") && !value.empty()) {
      content = names_.Serial(value) + "\n";
    } else if (path == "/etc/group") {
      content = Groups(content, user);
    } else if (path.starts_with("/sys/")) {
      // The kernel's own words, which a host's name may equal by chance.
      content = ids_.InText(content, /*is_variable=*/false);
    } else {
      Text(content);
    }
  }

  void Visit(Listing& listing) {
    Variables(listing.variables);
    Visit(listing.answers);
    for (Answers& device : listing.devices) Visit(device);
  }

  void Visit(Answers& answers) {
    constexpr size_t kUuidSize = abi::cuda::kUuidSize;
    for (auto& [query, answer] : answers) {
      if (answer.kind == Answer::Kind::kText)
        answer.data = ids_.InText(answer.data, /*is_variable=*/false);
      if (answer.kind != Answer::Kind::kBytes) continue;
      std::string bytes = ids_.InBytes(answer.data);
      if (const auto at = UuidOffset(query, bytes.size());
          at && *at + kUuidSize <= bytes.size()) {
        bytes.replace(*at, kUuidSize,
                      ids_.InUuidField(answer.data.substr(*at, kUuidSize)));
      }
      answer.data = std::move(bytes);
    }
  }

  Identifiers ids_;
  Names names_;
};

}  // namespace

Snapshot Redact(Snapshot snapshot) {
  Redactor redactor;
  redactor.Visit(snapshot);
  redactor.Freeze();
  redactor.Visit(snapshot);
  return snapshot;
}

}  // namespace gputwin
