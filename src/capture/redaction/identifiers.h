// UUIDs and AMD's 64-bit ids, each taken as a string of hex digits.

#ifndef GPUTWIN_SRC_CAPTURE_REDACTION_IDENTIFIERS_H_
#define GPUTWIN_SRC_CAPTURE_REDACTION_IDENTIFIERS_H_

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace gputwin {

// Use it in two passes over the same data. Until Freeze, each method only takes
// note of the ids that it meets; afterwards it returns its input with them
// replaced.
//
// Among ids with a common prefix, the next digit is replaced by its rank. That
// keeps their order and what is a prefix of what, and nothing else.
class Identifiers {
 public:
  // A variable may also hold a short prefix of a UUID.
  std::string InText(std::string_view text, bool is_variable);
  // Ids that are known from elsewhere, in any struct.
  std::string InBytes(std::string_view bytes) const;
  // A UUID's 16 bytes; HIP's are the digits of an AMD id.
  std::string InUuidField(std::string_view bytes);
  // Hex digits that are known to be an id.
  std::string Digits(std::string_view digits);

  void Freeze();

 private:
  std::string InWord(std::string_view word, std::string_view before);

  bool is_frozen_ = false;
  std::set<std::string, std::less<>> ids_;  // In lower case.
  std::map<std::string, std::string, std::less<>> replacements_;
  // By their first 8 bytes: ids as bytes, and their replacements.
  std::multimap<std::string, std::pair<std::string, std::string>, std::less<>>
      raw_;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_REDACTION_IDENTIFIERS_H_
