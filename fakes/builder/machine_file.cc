#include "fakes/builder/machine_file.h"

#include <algorithm>

#include "fakes/machines/files.h"
#include "src/base/text.h"

namespace gputwin::builder {
namespace {

constexpr std::string_view kStart = "\n@";

Fact::Value ValueOf(std::string_view text) {
  if (text == "yes" || text == "no") return text == "yes";
  if (const auto number = ParseNumber(text, text.starts_with("0x") ? 16 : 10))
    return *number;
  if (TakePrefix(text, "\"")) TakeSuffix(text, "\"");
  return std::string(text);
}

// The file in which the first `part` lies.
std::optional<MachineFile> FileAround(const std::string& part) {
  const size_t at = kAllFiles.find(part);
  if (at == std::string_view::npos) return std::nullopt;
  std::string_view text =
      kAllFiles.substr(kAllFiles.rfind(kStart, at) + kStart.size());
  text = text.substr(0, text.find(kStart));
  const std::string_view name = TakeField(text, '\n');
  return MachineFile::Parse(name, text);
}

}  // namespace

MachineFile MachineFile::Parse(std::string_view name, std::string_view text) {
  MachineFile file{name, text.substr(0, text.find("\n["))};
  Basis basis = Basis::kModelled;
  for (std::string_view line : Split(text.substr(file.header.size()), "\n")) {
    if (line.starts_with('[')) {
      basis = line == "[recorded]" ? Basis::kRead : Basis::kModelled;
    } else if (!line.starts_with('#') && Contains(line, "=")) {
      const std::string_view key = Trim(TakeField(line, '='));
      file.facts.Put(key, {ValueOf(Trim(line)), basis});
    }
  }
  return file;
}

std::string_view MachineFile::Header(std::string_view key) const {
  return ValueAfter(header, Cat(key, " =")).value_or("");
}

std::vector<std::string> MachineFileNames() {
  std::vector<std::string> names;
  for (const std::string_view line : Split(kAllFiles, "\n")) {
    if (line.starts_with('@')) names.emplace_back(line.substr(1));
  }
  std::ranges::sort(names);
  return names;
}

std::optional<MachineFile> FindMachineFile(std::string_view name) {
  if (Contains(name, "\n")) return std::nullopt;
  return FileAround(Cat(kStart, name, "\n"));
}

std::optional<MachineFile> FindMachineFileWith(std::string_view key,
                                               std::string_view value) {
  return FileAround(Cat("\n", key, " = ", value, "\n"));
}

}  // namespace gputwin::builder
