// Turns rows into the calls to make, and makes them.

#ifndef GPUTWIN_SRC_ABI_QUESTION_H_
#define GPUTWIN_SRC_ABI_QUESTION_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/abi/library.h"

namespace gputwin::abi {

// The room that a library is told it has for a text.
inline constexpr size_t kTextSize = 256;

// Zeroed memory for a library to fill. It is far larger than any struct that is
// asked for, because a library may write a newer, larger one than its caller
// knows.
class OutBuffer {
 public:
  static constexpr size_t kSize = 1 << 16;

  // Zeroes the first `size` bytes, and returns the start.
  char* Reset(size_t size = kSize);
  std::string_view Bytes(size_t offset, size_t size) const {
    return {bytes_.data() + offset, size};
  }

 private:
  std::vector<char> bytes_ = std::vector<char>(kSize);
};

// The key of an answer in a capture: "cuDeviceGetAttribute:75", or for a part
// of a device "hsa_isa_get_info_alt:PART:NAME". The variants are those among a
// call's `arguments`, or else the row's own.
std::string KeyOf(const Row& row, const Attribute* attribute,
                  std::optional<int> selector, size_t part,
                  const Words* arguments = nullptr);

// One call that has one answer: a row, or one attribute of a row.
struct Question {
  enum class Kind { kNothing, kNumber, kText, kBytes };

  std::string Key(size_t part = 0) const {
    return KeyOf(*row, attribute, selector, part);
  }
  std::span<const Member> members() const {
    return row->members.empty() ? std::span(&value, 1) : row->members;
  }

  // Whether the whole answer is a reading.
  bool changes() const { return row->changes || value.changes; }
  // Whether it is one of a series, about a link or a peer that may not exist.
  bool is_numbered() const {
    return row->Find(Argument::Role::kEach) != nullptr ||
           row->Find(Argument::Role::kPeer) != nullptr;
  }

  // Calls `function`, which is the row's, and returns its status. `object` and
  // `peer` are the handles or the index that it takes.
  int Ask(void* function, Word object, OutBuffer& buffer, Word peer = 0) const;
  // What that call has written. A text ends before its NUL.
  std::string_view Result(const OutBuffer& buffer) const;

  const Row* row;
  const Attribute* attribute;   // Null unless the row lists one for it.
  std::optional<int> selector;  // Or the attribute's number.
  Need need;
  Kind kind;
  size_t size;     // Of the result, at most.
  bool is_signed;  // If it is a number.
  Member value;    // The whole result, if the row has no members.
};

// The question of a row that has no attributes.
Question QuestionOf(const Row& row);
Question QuestionOf(const Row& row, const Attribute& attribute);

// The questions that the library's queries ask in a scope, the most needed
// first and otherwise in the order of the rows.
std::vector<Question> QuestionsOf(const VendorLibrary& library, Scope scope);

// One question for each instance that a device may have; none if the library
// knows no instances.
std::vector<Question> InstanceQuestions(const VendorLibrary& library);

// What the facts of a device's instance start with: "nvml.mig.0.".
std::string InstancePrefix(const VendorLibrary& library, size_t instance);

// Calls a function that names or explains a status, whether it returns the text
// or writes it. A text that is returned counts as success, even a null one.
int AskStatusText(const Row& row, void* function, int status,
                  const char*& text);

// The unsigned number in the first 8 bytes at most.
uint64_t NumberIn(std::string_view bytes);
// The same for a number that may be negative, in two's complement.
uint64_t SignedNumberIn(std::string_view bytes);
// The bytes before the first NUL.
inline std::string_view TextIn(std::string_view bytes) {
  return bytes.substr(0, bytes.find('\0'));
}

}  // namespace gputwin::abi

#endif  // GPUTWIN_SRC_ABI_QUESTION_H_
