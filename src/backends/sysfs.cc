#include "src/backends/sysfs.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "src/backends/backend.h"
#include "src/base/text.h"
#include "src/host/decode_text.h"
#include "src/host/errors.h"

namespace gputwin {

KfdProperties::KfdProperties(std::string_view bytes)
    : text_(DecodeText(bytes)) {
  absl::AsciiStrToLower(&text_);
}

std::optional<uint64_t> KfdProperties::Get(std::string_view key) const {
  const std::string_view text = text_;
  const auto blank = [](char c) { return c == ' ' || c == '\t'; };
  for (size_t at = text.find(key); at != std::string_view::npos;
       at = text.find(key, at + 1)) {
    const std::string_view rest = text.substr(at + key.size());
    const bool starts_word =
        at == 0 || text[at - 1] == '\n' || blank(text[at - 1]);
    if (starts_word && !rest.empty() && blank(rest.front())) {
      if (const auto value = ParseNumber(rest.substr(0, rest.find('\n'))))
        return value;
    }
  }
  return std::nullopt;
}

void KfdProperties::ForEach(
    absl::FunctionRef<void(std::string_view, uint64_t)> visit) const {
  for (const std::string_view whole : Split(text_, "\n")) {
    const std::string_view line = Trim(whole);
    const size_t end =
        line.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
    if (end == 0 || end == std::string_view::npos) continue;
    if (const auto value = ParseNumber(line.substr(end)))
      visit(line.substr(0, end), *value);
  }
}

absl::StatusOr<std::vector<uint64_t>> ListNumbered(const FileSystem& files,
                                                   const std::string& folder) {
  const absl::StatusOr<std::vector<std::string>> names = files.List(folder);
  if (!names.ok()) return names.status();
  std::vector<uint64_t> numbers;
  for (const std::string& name : *names) {
    const std::optional<uint64_t> number = ParseNumber(name);
    if (number && Cat(*number) == name) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

void ReportUnreadable(const std::string& path, const absl::Status& status,
                      std::string_view code, std::vector<Finding>& findings) {
  if (status.ok() || absl::IsNotFound(status) || IsNotRecorded(status)) return;
  findings.push_back({std::string(code), path, std::string(status.message()),
                      code == code::kPropertyUnreadable ? Severity::kNote
                                                        : Severity::kWarning});
}

std::optional<std::string> ReadAttribute(const FileSystem& files,
                                         const std::string& path,
                                         std::string_view code,
                                         ProbeResult& result) {
  const absl::StatusOr<std::string> text = files.Read(path);
  if (text.ok()) return std::string(Trim(*text));
  ReportUnreadable(path, text.status(), code, result.findings);
  return std::nullopt;
}

ProbeResult UnlistedFolder(std::string_view name, const std::string& folder,
                           const absl::Status& error) {
  const auto result = [&](ProbeResult::State state, std::string code,
                          Severity severity) {
    return ProbeResult{.state = state,
                       .findings = {{std::move(code), folder,
                                     std::string(error.message()), severity}}};
  };
  if (IsNotRecorded(error)) {
    return result(ProbeResult::State::kNotRecorded, code::kNotRecorded,
                  Severity::kNote);
  }
  if (absl::IsNotFound(error)) {
    return result(ProbeResult::State::kAbsent, Cat(name, "-absent"),
                  Severity::kNote);
  }
  return result(ProbeResult::State::kFailed, Cat(name, "-unreadable"),
                Severity::kWarning);
}

}  // namespace gputwin
