#include "src/backends/target_list.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "src/host/text.h"
#include "src/target/amd.h"

namespace gputwin {

ProbeResult ParseTargetList(std::string_view text, const std::string& path) {
  // Targets are ASCII, so this is all the decoding that they need.
  std::string ascii(text);
  std::erase_if(ascii, [](char c) { return c == '\0' || (c & 0x80) != 0; });
  ascii = absl::AsciiStrToLower(
      absl::StrReplaceAll(ascii, {{"\r\n", "\n"}, {"\r", "\n"}}));

  ProbeResult result{.source = "target_list"};
  size_t number = 0;
  for (const absl::string_view line : absl::StrSplit(ascii, '\n')) {
    ++number;
    const std::vector<std::string_view> words =
        Split(Std(line.substr(0, line.find('#'))), " \t:,;\"");
    if (words.empty() || words[0] == "gfx000") continue;
    const bool well_formed = ParseAmdTargetId(words[0]).ok();
    if (well_formed) {
      result.devices.emplace_back().facts.Set(
          fact::kTarget, std::string(words[0]), Basis::kRead, result.source);
    }
    if (FindAmdProcessor(words[0]) == nullptr) {
      result.findings.push_back(
          {.code = "target-list-unknown",
           .subject = Cat(path, ":", number),
           .message = Cat("\"", words[0].substr(0, 80),
                          well_formed ? "\" is no known target"
                                      : "\" is no target, and is left out"),
           .source = result.source});
    }
  }
  return result;
}

}  // namespace gputwin
