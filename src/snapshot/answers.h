// Makes a library's answers from its results, and looks them up.

#ifndef GPUTWIN_SRC_SNAPSHOT_ANSWERS_H_
#define GPUTWIN_SRC_SNAPSHOT_ANSWERS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "src/abi/question.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// A result as a capture keeps it.
Answer AnswerOf(const abi::Question& question, std::string_view result);

// A list of NVML's supported clocks as a capture keeps it.
inline Answer AnswerOfClocks(std::span<const unsigned> mhz) {
  return Answer::Bytes(
      std::string(reinterpret_cast<const char*>(mhz.data()), mhz.size_bytes()));
}

// Null if there is none.
const Answer* FindAnswer(const Answers& answers, std::string_view query);

// An answer's text or bytes; empty if there is none.
std::string_view TextOf(const Answers& answers, std::string_view query);
std::optional<uint64_t> NumberOf(const Answers& answers,
                                 std::string_view query);

// Empty if the machine lacks the library.
std::span<const Answers> DevicesOf(const StringMap<LibraryRecord>& libraries,
                                   SourceId library);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_SNAPSHOT_ANSWERS_H_
