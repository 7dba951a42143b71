// Reads facts from the bytes of a result, and writes them back, as the forms of
// its members say.

#ifndef GPUTWIN_SRC_ABI_FORMS_H_
#define GPUTWIN_SRC_ABI_FORMS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "src/abi/question.h"

namespace gputwin::abi {

using Value = std::variant<bool, uint64_t, std::string>;

// The name of the fact for one element of a member; empty if it has none. An
// attribute that names no fact gets `prefix` and its own name in lower case.
std::string FactOf(const Question& question, const Member& member,
                   size_t element = 0, std::string_view prefix = "");

// Calls `take` with each fact in a result, but for the hidden and the unknown.
void ReadResult(const Question& question, std::string_view result,
                std::string_view prefix,
                const std::function<void(const std::string&, Value)>& take);

// The result that holds the facts which `find` gives; it returns null for one
// that is unknown. Without the first member's fact there is no result, and the
// other members are zero without theirs.
std::optional<std::string> WriteResult(
    const Question& question, std::string_view prefix,
    const std::function<const Value*(const std::string&)>& find);

// Zeroes what is no fact about the GPU, and may differ between two calls: the
// dropped members, and what follows the end of each text.
void ClearUnused(std::span<const Member> members, std::string& bytes);

}  // namespace gputwin::abi

#endif  // GPUTWIN_SRC_ABI_FORMS_H_
