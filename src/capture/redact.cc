#include "src/capture/redact.h"

#include <cstddef>
#include <utility>

#include "src/abi/cuda.h"
#include "src/abi/hip.h"
#include "src/abi/level_zero.h"
#include "src/base/text.h"
#include "src/capture/redaction/identifiers.h"
#include "src/capture/redaction/keep_needed.h"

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

// Visits all that may hold an id: once to learn, and once to replace.
class IdReplacer {
 public:
  void Freeze() { ids_.Freeze(); }

  void Visit(Snapshot& snapshot) {
    if (snapshot.environment) Variables(*snapshot.environment);
    if (snapshot.kernel_log) Text(*snapshot.kernel_log);
    for (std::string& gap : snapshot.gaps) Text(gap);
    for (auto& [path, file] : snapshot.files) File(path, file.content);
    for (auto& [id, library] : snapshot.libraries) {
      for (auto& [path, message] : library.load_errors) Text(message);
      Text(library.printed);
      Visit(library.listing);
      if (library.listing_as_set) Visit(*library.listing_as_set);
    }
  }

 private:
  void Text(std::string& text) {
    text = ids_.InText(text, /*is_variable=*/false);
  }

  void Variables(StringMap<std::string>& variables) {
    for (auto& [name, value] : variables)
      value = ids_.InText(value, /*is_variable=*/true);
  }

  void File(std::string_view path, std::string& content) {
    const std::string_view value = Trim(content);
    if (path.ends_with("/unique_id") && ParseNumber(value, 16) &&
        !value.starts_with("0x")) {
      const std::string digits = HexDigits(*ParseNumber(value, 16), 16);
      content = ids_.Digits(digits) + "\n";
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
      if (answer.kind == Answer::Kind::kText) Text(answer.data);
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
};

}  // namespace

Snapshot Redact(Snapshot snapshot) {
  KeepNeededText(snapshot);
  IdReplacer replacer;
  replacer.Visit(snapshot);
  replacer.Freeze();
  replacer.Visit(snapshot);
  return snapshot;
}

}  // namespace gputwin
