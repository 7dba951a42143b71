#include "src/backends/sysfs.h"

#include <algorithm>

#include "src/backends/backend.h"
#include "src/host/errors.h"
#include "src/host/text.h"

namespace gputwin {
namespace {

// The kernel writes lower-case letters, digits, '_', ' ' and '\n'. This looks
// for what else is handled, in blocks that the compiler vectorises.
bool IsAsTheKernelWritesIt(std::string_view text) {
  constexpr size_t kBlock = 32;
  if (text.size() < kBlock) return false;
  unsigned char other = 0;
  for (size_t start = 0; start < text.size(); start += kBlock) {
    const char* block = text.data() + std::min(start, text.size() - kBlock);
    for (size_t i = 0; i < kBlock; ++i) {
      const auto c = static_cast<signed char>(block[i]);
      other |=
          (c <= 0) | (c == '\r') | (static_cast<unsigned char>(c - 'A') < 26);
    }
  }
  return other == 0;
}

}  // namespace

KfdProperties::KfdProperties(std::string text) : text_(std::move(text)) {
  if (IsAsTheKernelWritesIt(text_)) return;
  size_t size = 0;
  for (const char c : text_) {
    if (c == '\0' || (c & 0x80) != 0) continue;
    text_[size++] = c == '\r'              ? '\n'
                    : c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a')
                                           : c;
  }
  text_.resize(size);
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
  findings.push_back(
      {std::string(code), path, std::string(status.message()),
       code == kPropertyUnreadable ? Severity::kNote : Severity::kWarning});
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
    return result(ProbeResult::State::kNotRecorded, "not-recorded",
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
