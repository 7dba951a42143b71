#include "src/backends/target_list.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "src/base/text.h"
#include "src/host/absl_text.h"
#include "src/host/decode_text.h"
#include "src/target/amd.h"

namespace gputwin {
namespace {

void ReadTarget(std::string_view word, const std::string& place,
                ProbeResult& result) {
  if (word == "gfx000") return;
  const bool well_formed = ParseAmdTargetId(word).ok();
  if (well_formed) {
    result.devices.emplace_back().facts.Set(fact::kTarget, std::string(word),
                                            Basis::kRead, result.source);
  }
  if (FindAmdProcessor(word) != nullptr) return;
  result.findings.push_back(
      {.code = code::kTargetListUnknown,
       .subject = place,
       .message = Cat("\"", word.substr(0, 80),
                      well_formed ? "\" is no known target"
                                  : "\" is no target, and is left out"),
       .source = result.source});
}

}  // namespace

ProbeResult ParseTargetList(std::string_view text, const std::string& path) {
  const std::string lower = absl::AsciiStrToLower(DecodeText(text));
  ProbeResult result{.source = source::kTargetList};
  size_t number = 0;
  for (const absl::string_view line : absl::StrSplit(lower, '\n')) {
    ++number;
    bool is_first = true;
    for (const std::string_view word :
         Split(Std(line.substr(0, line.find('#'))), " \t:,;\"")) {
      // After the first target, a word may also be a feature or a remark.
      if (std::exchange(is_first, false) || word.starts_with("gfx") ||
          word.starts_with("sm_")) {
        ReadTarget(word, Cat(path, ":", number), result);
      }
    }
  }
  return result;
}

}  // namespace gputwin
