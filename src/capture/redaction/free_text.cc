#include "src/capture/redaction/free_text.h"

#include <algorithm>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "src/base/text.h"
#include "src/capture/redaction/vocabulary.h"
#include "src/host/absl_text.h"

namespace gputwin {
namespace {

constexpr std::string_view kSpaces = " \t\r\n,";
constexpr std::string_view kPunctuation = ":;=()[]{}<>'\"`|*!?#";

// Replaces each piece between the separators, and keeps those.
std::string MapPieces(std::string_view text, std::string_view separators,
                      absl::FunctionRef<std::string(std::string_view)> map) {
  std::string result;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) result += map(text.substr(0, end));
    result += text.substr(end, 1);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return result;
}

// The kernel chooses every name in these.
bool IsKernelPath(std::string_view path) {
  return path.starts_with("/sys/") || path.starts_with("/proc/") ||
         (path.starts_with("/dev/") && !path.starts_with("/dev/shm"));
}

bool IsPath(std::string_view term) {
  return (term.size() > 1 && term.starts_with('/')) || term.starts_with("./") ||
         term.starts_with("~/") || Contains(term, "\\");
}

// A URL, an e-mail address, or a MAC or IPv6 address.
bool IsNetworkAddress(std::string_view word) {
  return Contains(word, "://") || (word.size() > 1 && Contains(word, "@")) ||
         Contains(word, "::") || std::ranges::count(word, ':') >= 5;
}

// Of "key=value" with an unknown key, the value goes too.
std::string KeepKnownStart(std::string_view word, Names& names) {
  std::string kept;
  std::string_view rest = word;
  while (!rest.empty() && !IsNetworkAddress(word)) {
    const size_t end = std::min(rest.find_first_of(kPunctuation), rest.size());
    const std::string_view term = rest.substr(0, end);
    if (!IsPath(term) && !IsKnownTerm(term)) break;
    Append(kept, IsPath(term) ? RedactPath(term, names) : std::string(term),
           rest.substr(end, 1));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  if (!rest.empty()) Append(kept, kRemoved, word.ends_with(':') ? ":" : "");
  return kept;
}

bool HasAddress(std::string_view line) {
  const auto is_private = [](std::string_view term) {
    return (IsPath(term) && !IsKernelPath(term)) || IsIpAddress(term);
  };
  return std::ranges::any_of(Split(line, kSpaces), [&](std::string_view word) {
    return IsNetworkAddress(word) ||
           std::ranges::any_of(Split(word, kPunctuation), is_private);
  });
}

// Drivers name a process after one of these words, or as "NAME[1234]".
bool NamesProcessOrBoard(std::string_view line) {
  constexpr std::string_view kLabels[] = {
      "client", "comm",     "guid",   "hive",     "host",   "hostname",
      "key",    "lockdown", "name",   "password", "pdi",    "pid",
      "proc",   "process",  "secret", "task",     "thread", "tid",
      "token",  "uid",      "unique", "user"};
  const std::string lower = Lower(line);
  for (const std::string_view word :
       Split(lower, Cat(kSpaces, kPunctuation, "_-."))) {
    if (std::ranges::count(kLabels, word) > 0) return true;
  }
  return std::ranges::any_of(Split(line, "["), [](std::string_view rest) {
    const size_t close = rest.find(']');
    return close != rest.npos && close >= 2 && IsDigits(rest.substr(0, close));
  });
}

// A serial number can look like any short number, so the line ends at its
// label.
std::string WithoutSerialNumber(std::string_view line) {
  const std::string lower = Lower(line);
  const size_t label = lower.find("serial");
  if (label == lower.npos || lower.compare(label, 8, "serializ") == 0)
    return std::string(line);
  return Cat(line.substr(0, label + 6), " ", kRemoved);
}

}  // namespace

std::string RedactPath(std::string_view path, Names& names) {
  if (IsKernelPath(path)) return std::string(path);
  bool is_home = false;
  return MapPieces(path, "/\\", [&](std::string_view name) {
    const bool is_owner = is_home;
    is_home = name == "home" || absl::EqualsIgnoreCase(Absl(name), "Users");
    if (is_owner) return names.User(name);
    const bool is_drive = name.size() == 2 && name[1] == ':';
    if (is_drive || name == "~" || IsKnownFileName(name))
      return names.InText(name);
    // Only such files count in /etc/modprobe.d.
    const std::string_view suffix = name.ends_with(".conf") ? ".conf" : "";
    name.remove_suffix(suffix.size());
    return Cat(names.File(name), suffix);
  });
}

std::string RedactPathList(std::string_view list, Names& names) {
  const bool is_of_windows = Contains(list, ":\\");
  return MapPieces(
      list, is_of_windows ? ";" : ":;",
      [&](std::string_view path) { return RedactPath(path, names); });
}

std::string KeepKnownWords(std::string_view text, Names& names) {
  return names.InText(MapPieces(text, kSpaces, [&](std::string_view word) {
    return KeepKnownStart(word, names);
  }));
}

std::string RedactAddresses(std::string_view text, Names& names) {
  return MapPieces(text, "\n", [&](std::string_view line) {
    return HasAddress(line) ? KeepKnownWords(line, names) : std::string(line);
  });
}

std::string RedactDriverText(std::string_view text, Names& names) {
  return MapPieces(text, "\n", [&](std::string_view whole) {
    const std::string line = names.InText(WithoutSerialNumber(whole));
    return HasAddress(line) || NamesProcessOrBoard(line)
               ? KeepKnownWords(line, names)
               : line;
  });
}

}  // namespace gputwin
