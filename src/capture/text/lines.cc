#include "src/capture/text/lines.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "src/host/errors.h"
#include "src/host/text.h"
#include "src/target/scan.h"

namespace gputwin {
namespace {

constexpr size_t kNone = std::string_view::npos;

// Whether `text` starts as `shape` does, in which '0' is any digit.
bool HasShape(std::string_view text, std::string_view shape) {
  return text.size() >= shape.size() &&
         std::ranges::equal(shape, text.substr(0, shape.size()),
                            [](char wanted, char found) {
                              return wanted == '0' ? absl::ascii_isdigit(found)
                                                   : wanted == found;
                            });
}

// The length of a time stamp, with the space after it, such as
// "2025-01-15T09:30:12.1Z" or "[09:30:12]".
size_t StampLength(std::string_view line) {
  std::string_view rest = line;
  const bool bracketed = TakePrefix(rest, "[");
  if (HasShape(rest, "0000-00-00T") || HasShape(rest, "0000-00-00 "))
    rest.remove_prefix(11);
  if (!HasShape(rest, "00:00:00")) return 0;
  rest.remove_prefix(
      std::min(rest.find_first_not_of("0123456789:.,+-Z"), rest.size()));
  if (bracketed && !TakePrefix(rest, "]")) return 0;
  if (!rest.empty() && !TakePrefix(rest, " ") && !TakePrefix(rest, "\t"))
    return 0;
  // nvidia-smi's CSV has a time as a field.
  const std::string_view stamp = line.substr(0, line.size() - rest.size());
  return stamp.ends_with(", ") ? 0 : stamp.size();
}

std::string_view WithoutPrefixes(std::string_view line) {
  for (std::string_view rest = Trim(line); TakePrefix(rest, ">");
       rest = Trim(rest)) {
    line = rest;
  }
  // `gh run view --log` puts the job and the step first.
  if (const size_t job = line.find('\t'); job != kNone) {
    const size_t step = line.find('\t', job + 1);
    if (step != kNone && StampLength(line.substr(step + 1)) > 0)
      line.remove_prefix(step + 1);
  }
  const size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
  if (const size_t stamp = StampLength(line.substr(indent)); stamp > 0)
    line.remove_prefix(indent + stamp);
  // `docker build` numbers its steps and times them: "#12 0.345 ".
  if (std::string_view rest = line; HasShape(rest, "#0")) {
    TakeField(rest, ' ');
    const std::string_view seconds = TakeField(rest, ' ');
    if (HasShape(seconds, "0") && Contains(seconds, ".") &&
        seconds.find_first_not_of("0123456789.") == kNone) {
      line = rest;
    }
  }
  return line;
}

// The length of the terminal's control sequence with which `text` starts.
size_t EscapeLength(std::string_view text) {
  if (text.starts_with("\x1b]"))
    return std::min(text.find_first_of("\a\n"), text.size());
  // Some programs show the escape character as "^[" or as a symbol.
  for (const std::string_view start : {"\x1b[", "^[[", "\u241b[", "\ufffd["}) {
    if (!text.starts_with(start)) continue;
    const size_t end = text.find_first_not_of("0123456789;?", start.size());
    return end != kNone && absl::ascii_isalpha(text[end]) ? end + 1 : 0;
  }
  return 0;
}

// What follows a prompt such as "user@host:~$ " or "PS C:\> ".
std::optional<std::string_view> AfterPrompt(std::string_view line) {
  size_t first = kNone;
  size_t length = 0;
  for (const std::string_view sign : {"$ ", "# ", "% ", "> ", "\u276f "}) {
    if (const size_t at = line.find(sign); at < first) {
      first = at;
      length = sign.size();
    }
  }
  if (first == kNone) return std::nullopt;
  const std::string_view before = line.substr(0, first);
  if (Contains(before, ": ")) return std::nullopt;  // A label and its value.
  if (before.size() > 1 && before.find_first_of("@~/\\)") == kNone &&
      !Contains(before, "sh-")) {
    return std::nullopt;
  }
  return line.substr(first + length);
}

}  // namespace

std::string CleanText(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const size_t run =
        std::min(text.find_first_of("\x1b^\xc2\xe2\xef\a"), text.size());
    plain += text.substr(0, run);
    text.remove_prefix(run);
    if (const size_t escape = EscapeLength(text); escape > 0) {
      text.remove_prefix(escape);
    } else if (TakePrefix(text, "\u00a0")) {
      plain += ' ';
    } else if (!text.empty() && !TakePrefix(text, "\a")) {
      plain += text[0];
      text.remove_prefix(1);
    }
  }
  std::string clean;
  for (std::string_view rest = plain; !rest.empty();) {
    clean += WithoutPrefixes(TakeField(rest, '\n'));
    if (!rest.empty() || plain.ends_with('\n')) clean += '\n';
  }
  return clean;
}

bool IsBoundary(std::string_view line) {
  line = Trim(line);
  return line.starts_with("```") || line.starts_with("~~~") ||
         (!line.starts_with("==>") && AfterPrompt(Cat(line, " ")));
}

std::optional<std::vector<std::string_view>> ArgumentsOf(
    std::string_view line, std::string_view command) {
  if (!Contains(line, command)) return std::nullopt;
  line = Trim(line);
  std::vector<std::string_view> words =
      Split(AfterPrompt(line).value_or(line), " \t`'\"");
  const auto name = std::ranges::find_if(words, [](std::string_view word) {
    return word != "sudo" && word != "$" && word != "+" &&
           word != "##[group]Run";
  });
  if (name == words.end()) return std::nullopt;
  std::string_view program = BaseName(*name);
  TakeSuffix(program, ".exe");
  if (program != command) return std::nullopt;
  words.erase(words.begin(), name + 1);
  return words;
}

Labelled::Labelled(std::string_view line) {
  const size_t colon = line.find(':');
  if (colon == kNone) return;
  label = Trim(line.substr(0, colon));
  value = Trim(line.substr(colon + 1));
}

std::optional<uint64_t> LeadingNumber(std::string_view text) {
  return DigitsValue<uint64_t>(
      text.substr(0, text.find_first_not_of("0123456789")));
}

std::optional<std::string_view> After(std::string_view text,
                                      std::string_view marker) {
  const size_t at = text.find(marker);
  if (at == kNone) return std::nullopt;
  return Trim(text.substr(at + marker.size()));
}

std::string_view Before(std::string_view text, std::string_view marker) {
  return Trim(text.substr(0, text.find(marker)));
}

std::string_view ErrorNameIn(std::string_view message) {
  for (const std::string_view name :
       {"ENOENT", "EACCES", "EPERM", "EINVAL", "EIO", "EAGAIN", "EBUSY",
        "ENOMEM", "ENXIO", "ENODEV"}) {
    if (Contains(message, Std(OsError(name).message()))) return name;
  }
  return "";
}

Listing& AddLibrary(Snapshot& snapshot, const abi::LibraryNames& library) {
  LibraryRecord& record = snapshot.libraries[std::string(library.id)];
  record.candidates = {std::string(library.files.front())};
  return record.listing;
}

}  // namespace gputwin
