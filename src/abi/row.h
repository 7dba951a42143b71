// A row describes one function of a vendor library: its C signature, what each
// argument is for, and which facts its result holds. The backend, the sweep,
// the fake and the builder all work from the rows. docs/developing.md has an
// example.

#ifndef GPUTWIN_SRC_ABI_ROW_H_
#define GPUTWIN_SRC_ABI_ROW_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "src/abi/abi.h"
#include "src/base/fact_keys.h"

namespace gputwin::abi {

// What a capture for a public bug report must not show.
enum class Privacy {
  kNone,
  kUuid,    // UUIDs in the result are replaced, equally everywhere.
  kSerial,  // The whole result is replaced.
};

// When the backend asks. A capture holds the answer in any case.
enum class Need {
  kTarget,    // Always. The GPU cannot be named without it.
  kIdentity,  // Always, even for `arch`.
  kDetail,    // When all facts are wanted.
  kOptional,  // The same, but some GPUs lack it, which is worth no note.
  kNever,
};

// How the bytes of a result spell a fact. The numbers come first.
enum class Form {
  kNumber,
  kNonZero,      // A number, of which 0 means unknown.
  kSigned,       // A number that is kept even if it is negative.
  kFlag,         // Anything but 0 is true.
  kMode,         // 1 is true. A GPU that does not support it has it off.
  kText,         // Ends at its first NUL.
  kPciText,      // "0000:C1:00.0".
  kPciLongText,  // "00000000:C1:00.0".
  kPciNumbers,   // The domain, bus, device and function, 32 bits each.
  kUuid,         // 16 bytes.
  kNvidiaUuid,   // The same, spelt with "GPU-" in front.
  kAmdUuid,      // The 16 hexadecimal digits of KFD's unique_id.
  kWord,         // A number that stands for one of the member's `words`.
  kBitList,      // A set of processors or nodes: "0-47,96-143".
  kDecimal,      // A number of 32 bits that may be negative: "-8".
  kDropped,      // Padding or an address, which a capture zeroes.
};

constexpr bool IsText(Form form) {
  return form == Form::kText || form == Form::kPciText ||
         form == Form::kPciLongText;
}
constexpr bool IsUuid(Form form) {
  return form == Form::kUuid || form == Form::kNvidiaUuid ||
         form == Form::kAmdUuid;
}

// A constant of src/base/fact_keys.h, or the name of a fact that is only shown.
struct FactName {
  constexpr FactName() = default;
  constexpr FactName(const char* text) : name(text) {}
  template <typename T>
  constexpr FactName(Key<T> key) : name(key.name) {}

  std::string_view name;
};

// `count` elements of `size` bytes in a result. Each element of an array is a
// fact of its own, with ".0", ".1" and so on after the name.
struct Member {
  size_t offset = 0;
  size_t size = sizeof(int);
  FactName fact;
  Form form = Form::kNumber;
  // Only the builder uses the fact: it is not read from a result.
  bool hidden = false;
  uint32_t divisor = 1;  // The fact is the number divided by this.
  size_t count = 1;
  std::span<const std::string_view> words = {};
  bool changes = false;  // See Row::changes.
};
inline constexpr bool kHidden = true;

// One of the values that a function like cuDeviceGetAttribute gives.
struct Attribute {
  std::string_view name;  // In the vendor's header, without the prefix.
  int id;
  Member value;
  Need need = Need::kDetail;
};

// Calling this while compiling is an error.
void NoRowHasThisName();

// From `first` to `last`, both included.
struct Range {
  int first;
  int last;
};

// An instance is a part of a GPU in MIG mode.
enum class Scope { kLibrary, kDevice, kIsa, kPool, kInstance };

struct Argument {
  enum class Role {
    kHandle,     // The device, or the part of one, that is asked about.
    kSelector,   // A constant that chooses the answer, and is part of its key.
    kAttribute,  // The same, for each of the row's attributes in turn.
    // Each number below the constant in turn, such as a link's. The number
    // follows the name of the fact.
    kEach,
    kPeer,  // The same, but the handle of the device with that number.
    // A further constant that chooses the answer. The key ends with these, less
    // any zeros at the end.
    kVariant,
    kFlags,  // A constant that chooses no answer.
    kIndex,  // A device's place in the library's list.
    kTextSize,
    kWordCount,  // The room for a set of bits, in words of 64.
    // Through these the function writes its result, the numbers first.
    kNumberOut,
    kMinorOut,    // A second number. A capture holds first * 100 + second.
    kPendingOut,  // A second number that is not kept. A fake repeats the first.
    kSecondOut,   // A further number that is kept, after the one before it.
    kTextOut,
    kBytesOut,
    kBitsOut,
    kVersionedOut,  // A struct that starts with the constant.
    kFieldOut,      // NVML's struct for an attribute. Its scope is a variant.
    kTaggedOut,     // A struct that starts with a type tag and a chain.
    kAttributeOut,  // Whatever the attribute's row says.
  };

  constexpr bool is_out() const { return role >= Role::kNumberOut; }

  Role role;
  size_t size;  // Of the value, or of what is written; 0 if that varies.
  bool is_signed;
  int constant;  // The selector, the flags, the count or the type tag.
};

// Any argument as it lies in a register: an integer, a pointer or a handle.
using Word = uintptr_t;
using Words = std::array<Word, 5>;

// The privacy of a row. It has no default, so that no row can leak a serial
// number by leaving it out.
struct StatedPrivacy {
  constexpr StatedPrivacy(Privacy privacy) : kind(privacy) {}
  Privacy kind;
};

struct Row {
  enum class Use {
    kQuery,
    kStart,
    kStop,
    kCount,     // Counts the devices.
    kHandle,    // Gives the handle of the device at an index.
    kInstance,  // Gives the handle of a device's instance.
    kStatusText,
    kStatusName,
    kByHand,  // Each reader of the rows has code of its own for it.
  };

  constexpr std::span<const Argument> arguments() const {
    return {all_arguments.data(), argument_count};
  }
  // The first argument with that role, or null.
  constexpr const Argument* Find(Argument::Role role) const {
    for (const Argument& argument : arguments()) {
      if (argument.role == role) return &argument;
    }
    return nullptr;
  }

  const char* name;
  StatedPrivacy privacy;
  // The result is one fact, or has members, or is one of several attributes.
  FactName fact = {};
  Form form = Form::kNumber;  // A text is a text, unless this says more.
  uint32_t divisor = 1;
  std::span<const std::string_view> words = {};  // They make the form kWord.
  std::span<const Member> members = {};
  std::span<const Attribute> attributes = {};
  // The numbers of further attributes, which are captured but give no fact.
  std::span<const Range> captured_attributes = {};

  Need need = Need::kOptional;
  // A reading, which differs from one moment to the next. It is asked for and
  // captured only on request, so that equal machines give equal bytes.
  bool changes = false;
  bool works_before_start = false;
  // The next row does the same, and is asked only if this one is of no use.
  bool has_fallback = false;
  Use use = Use::kQuery;

  // Query fills in the rest.
  Scope scope = Scope::kLibrary;
  std::array<Argument, std::tuple_size_v<Words>> all_arguments = {};
  size_t argument_count = 0;
  int (*call)(void* function, const Words& arguments) = nullptr;
};

// A tag stands for one argument: its C type and its role.
template <typename T, Argument::Role kRole, size_t kSize = sizeof(T),
          int kConstant = 0, Scope kIn = Scope::kLibrary>
struct Tag {
  using Type = T;
  static constexpr Scope kScope = kIn;
  static constexpr Argument kArgument{
      kRole, kSize, std::is_signed_v<std::remove_pointer_t<T>>, kConstant};
};

// The bytes of a set of bits, enough for 1024 processors.
inline constexpr size_t kBitsSize = 128;

// clang-format off
template <typename T, Scope kIn = Scope::kDevice>
using HandleOf = Tag<T, Argument::Role::kHandle, sizeof(T), 0, kIn>;
template <int kValue> using Select = Tag<unsigned, Argument::Role::kSelector, sizeof(int), kValue>;
using AttributeId = Tag<int, Argument::Role::kAttribute>;
template <int kCount> using Each = Tag<unsigned, Argument::Role::kEach, sizeof(int), kCount>;
template <typename T, int kCount> using Peer = Tag<T, Argument::Role::kPeer, sizeof(T), kCount>;
template <int kValue> using Variant = Tag<unsigned, Argument::Role::kVariant, sizeof(int), kValue>;
template <int kValue> using Flags = Tag<unsigned, Argument::Role::kFlags, sizeof(int), kValue>;
template <typename T> using Index = Tag<T, Argument::Role::kIndex, sizeof(T), 0, Scope::kDevice>;
template <typename T> using TextSize = Tag<T, Argument::Role::kTextSize>;
// A number or a struct.
template <typename T>
using Out = Tag<T*, std::is_class_v<T> ? Argument::Role::kBytesOut : Argument::Role::kNumberOut, sizeof(T)>;
using MinorOut = Tag<int*, Argument::Role::kMinorOut, sizeof(int)>;
using PendingOut = Tag<unsigned*, Argument::Role::kPendingOut, sizeof(int)>;
using SecondOut = Tag<unsigned*, Argument::Role::kSecondOut, sizeof(int)>;
using WordCount = Tag<unsigned, Argument::Role::kWordCount, sizeof(int), kBitsSize / 8>;
using BitsOut = Tag<void*, Argument::Role::kBitsOut, kBitsSize>;
template <typename T, int kVersion>
using VersionedOut = Tag<T*, Argument::Role::kVersionedOut, sizeof(T), kVersion << 24 | int{sizeof(T)}>;
template <typename T, int kFieldScope = 0> using FieldOut = Tag<T*, Argument::Role::kFieldOut, sizeof(T), kFieldScope>;
using TextOut = Tag<char*, Argument::Role::kTextOut, 0>;
template <size_t kSize> using BytesOut = Tag<void*, Argument::Role::kBytesOut, kSize>;
template <typename T> using TaggedOut = Tag<T*, Argument::Role::kTaggedOut, sizeof(T), T{}.stype>;
using AttributeOut = Tag<void*, Argument::Role::kAttributeOut, 0>;
// clang-format on

// Makes a row from the tags of a function's arguments. A row that has a name is
// also an Entry, through which hand-written code calls the function.
template <typename... Tags>
struct Query : Entry<int(typename Tags::Type...)> {
  constexpr explicit Query(Row described)
      : Entry<int(typename Tags::Type...)>{described.name}, row(described) {
    row.scope = std::max({Scope::kLibrary, Tags::kScope...});
    row.all_arguments = {Tags::kArgument...};
    row.argument_count = sizeof...(Tags);
    row.call = Call;
  }
  constexpr operator Row() const { return row; }

  Row row;

 private:
  template <typename T>
  static T FromWord(Word word) {
    T value;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer.
    std::memcpy(static_cast<void*>(&value), &word, sizeof(T));
    return value;
  }

  static int Call(void* function, [[maybe_unused]] const Words& words) {
    return [&]<size_t... kAt>(std::index_sequence<kAt...>) {
      return reinterpret_cast<int (*)(typename Tags::Type...)>(function)(
          FromWord<typename Tags::Type>(words[kAt])...);
    }(std::index_sequence_for<Tags...>());
  }
};

// The row of a function whose arguments have no roles.
template <typename... Parameters, typename Result>
constexpr Row RowOf(Entry<Result(Parameters...)> entry,
                    Row::Use use = Row::Use::kByHand) {
  return {.name = entry.name,
          .privacy = Privacy::kNone,
          .use = use,
          .argument_count = sizeof...(Parameters)};
}

}  // namespace gputwin::abi

#endif  // GPUTWIN_SRC_ABI_ROW_H_
