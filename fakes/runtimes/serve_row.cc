#include "fakes/runtimes/serve_row.h"

#include <algorithm>
#include <cstring>

#include "src/abi/nvml.h"
#include "src/abi/question.h"

namespace gputwin::fake {
namespace {

using Role = abi::Argument::Role;
using Use = abi::Row::Use;

// The arguments of one call, by their roles.
struct Call {
  Call(const abi::Row& row, const abi::Words& words);

  std::optional<int64_t> device;
  uint64_t part = 0;
  std::optional<int> selector;
  // In bytes, for a text or a set of bits. Only one function takes no size.
  int64_t room = abi::nvml::kGspVersionSize;
  // Where the result goes. `out` is null if any such pointer is.
  const abi::Argument* result = nullptr;
  char* out = nullptr;
  int* minor = nullptr;
  int* pending = nullptr;
  std::vector<int*> further;
};

Call::Call(const abi::Row& row, const abi::Words& words) {
  const abi::Word* next = words.data();
  for (const abi::Argument& argument : row.arguments()) {
    const abi::Word word = *next++;
    // The upper half of a register means nothing if the argument is an int.
    const int64_t number = argument.is_signed
                               ? int64_t{static_cast<int>(word)}
                               : int64_t{static_cast<unsigned>(word)};
    switch (argument.role) {
      case Role::kHandle:
      case Role::kIndex:
        device = argument.size == sizeof(int)       ? number
                 : row.scope == abi::Scope::kDevice ? IndexOf(word)
                                                    : IndexOf(OwnerOf(word));
        part = PartOf(word) - (row.scope == abi::Scope::kInstance ? 1 : 0);
        break;
      case Role::kSelector:
      case Role::kAttribute:
      case Role::kEach:
        selector = static_cast<int>(number);
        break;
      case Role::kPeer:
        selector = static_cast<int>(IndexOf(word));
        break;
      case Role::kVariant:
      case Role::kFlags:
        break;
      case Role::kTextSize:
        room = number;
        break;
      case Role::kWordCount:
        room = number * int64_t{sizeof(long)};
        break;
      case Role::kMinorOut:
      case Role::kPendingOut:
      case Role::kSecondOut:
        (argument.role == Role::kMinorOut     ? minor
         : argument.role == Role::kPendingOut ? pending
                                              : further.emplace_back()) =
            reinterpret_cast<int*>(word);
        if (word == 0) out = nullptr;
        break;
      default:
        result = &argument;
        out = reinterpret_cast<char*>(word);
    }
  }
}

int WriteNumber(const Reply& reply, const Call& call, uint64_t number) {
  return reply.Write(call.out, [&] {
    if (call.minor != nullptr) {
      *call.minor = static_cast<int>(number % 100);
      number /= 100;
    }
    if (call.pending != nullptr) *call.pending = static_cast<int>(number);
    std::memcpy(call.out, &number, call.result->size);
  });
}

int WriteNumbers(const Reply& reply, const Call& call) {
  std::array<int, std::tuple_size_v<abi::Words>> numbers{};
  reply.Bytes(numbers.data(), sizeof numbers);
  return reply.Write(call.out, [&] {
    std::memcpy(call.out, numbers.data(), sizeof(int));
    for (size_t i = 0; i < call.further.size(); ++i)
      *call.further[i] = numbers[i + 1];
  });
}

// The caller's version holds the size of its struct. An older struct is the
// start of the row's.
int WriteVersioned(const Reply& reply, const Call& call) {
  if (call.out == nullptr) return abi::nvml::kInvalidArgument;
  unsigned version = 0;
  std::memcpy(&version, call.out, sizeof version);
  const size_t size = version & 0xffffff;
  if (size <= sizeof version || size > call.result->size)
    return abi::nvml::kWrongStructVersion;
  const int status = reply.Bytes(call.out, size);
  std::memcpy(call.out, &version, sizeof version);
  return status;
}

int WriteText(const Runtime& runtime, const Reply& reply, const Call& call) {
  const std::string& text = reply.answer().data;
  const int too_long = runtime.library().refusals.text_too_long;
  if (too_long != abi::kSuccess && std::ssize(text) >= call.room)
    return too_long;
  return reply.Write(call.room > 0 ? call.out : nullptr, [&] {
    call.out[text.copy(call.out, call.room - 1)] = '\0';
  });
}

// Writes exactly the attribute's size, as the real runtime does.
int WriteAttribute(const Reply& reply, const Call& call,
                   const abi::Member& value) {
  const Answer& answer = reply.answer();
  const size_t size =
      value.size > 0 ? value.size * value.count : SizeOfText(answer);
  return reply.Write(call.out, [&] {
    std::memset(call.out, 0, size);
    const std::string_view bytes = answer.kind == Answer::Kind::kNumber
                                       ? BytesOf(answer.number)
                                       : std::string_view(answer.data);
    bytes.copy(call.out, value.form == abi::Form::kText ? size - 1 : size);
  });
}

int WriteStruct(const Reply& reply, const Call& call, const abi::Row& row) {
  const size_t size = call.result->size;
  const int status =
      call.result->role == Role::kTaggedOut
          ? reply.Write(
                call.out,
                [&] { FillTagged(call.out, size, reply.answer().data); })
          : reply.Bytes(call.out, size);
  for (const abi::Member& member : row.members) {
    if (status == abi::kSuccess && abi::IsText(member.form))
      call.out[member.offset + member.size - 1] = '\0';
  }
  return status;
}

int ServeValue(Runtime& runtime, const abi::Row& row, const Call& call,
               const abi::Words& words) {
  const abi::VendorLibrary::Refusals& refusals = runtime.library().refusals;
  const abi::Attribute* attribute = nullptr;
  if (call.result->role == Role::kAttributeOut) {
    const auto found =
        std::ranges::find(row.attributes, call.selector, &abi::Attribute::id);
    if (found == row.attributes.end())
      return runtime.Refuse(row.name, refusals.invalid_argument).status();
    attribute = &*found;
  }
  if (!runtime.is_ready() && !row.works_before_start)
    return runtime.Refuse(row.name, refusals.not_started).status();
  const Reply reply =
      runtime.Ask(row.name, call.device,
                  abi::KeyOf(row, attribute, call.selector, call.part, &words));
  if (!reply.ok()) return reply.status();
  if (!call.further.empty()) return WriteNumbers(reply, call);
  if (row.use == Use::kInstance)
    return WriteNumber(reply, call, HandleOf(*call.device, *call.selector + 1));
  switch (call.result->role) {
    case Role::kBitsOut:
      return reply.Bytes(call.room > 0 ? call.out : nullptr, call.room);
    case Role::kNumberOut:
      return WriteNumber(reply, call,
                         row.use == Use::kCount ? runtime.devices().size()
                                                : reply.answer().number);
    case Role::kTextOut:
      return WriteText(runtime, reply, call);
    case Role::kVersionedOut:
      return WriteVersioned(reply, call);
    case Role::kAttributeOut:
      return WriteAttribute(reply, call, attribute->value);
    default:
      return WriteStruct(reply, call, row);
  }
}

// The recorded text, or else that of the library's list.
abi::Word ServeStatusText(Runtime& runtime, const abi::Row& row,
                          const abi::Words& words) {
  const abi::VendorLibrary& library = runtime.library();
  const auto asked = static_cast<int>(words[0]);
  const Reply reply =
      runtime.SucceedByDefault(row.name, std::nullopt, Query(row.name, asked));
  int status = reply.status();
  const char* text = nullptr;
  if (reply.has_answer()) {
    if (reply.ok()) text = reply.answer().data.c_str();
  } else if (const abi::Status* known = library.FindStatus(asked)) {
    text = abi::TextOf(row, *known);
  } else {
    status = runtime.embedding().NotRecorded(library.refusals.invalid_argument);
  }
  if (row.argument_count == 1) {
    if (text == nullptr && status != abi::kNotRecorded)
      text = abi::TextOf(row, *library.FindStatus(library.refusals.unknown));
    return reinterpret_cast<abi::Word>(text);
  }
  auto* const out = reinterpret_cast<const char**>(words[1]);
  if (out != nullptr) *out = text;
  return out == nullptr && status == abi::kSuccess
             ? library.refusals.invalid_argument
             : status;
}

// A function may have one row for a device and another for an instance. Gives
// the second if the handle is an instance's, and otherwise null.
const abi::Row* InstanceRow(const abi::VendorLibrary& library,
                            const abi::Row& row, abi::Word handle) {
  if (row.scope != abi::Scope::kDevice || PartOf(handle) == 0) return nullptr;
  for (const abi::Row& other : library.rows) {
    if (other.scope == abi::Scope::kInstance &&
        std::string_view(other.name) == row.name)
      return &other;
  }
  return nullptr;
}

}  // namespace

abi::Word ServeRow(Runtime& runtime, const abi::Row& row,
                   const abi::Words& words) {
  if (const abi::Row* other = InstanceRow(runtime.library(), row, words[0]))
    return ServeRow(runtime, *other, words);
  if (row.use == Use::kStatusText || row.use == Use::kStatusName)
    return ServeStatusText(runtime, row, words);
  const abi::VendorLibrary& library = runtime.library();
  const Call call(row, words);
  if (row.use == Use::kStart) {
    const Reply reply = runtime.Ask(row.name, std::nullopt, library.StartKey());
    if (reply.ok()) runtime.Start();
    return reply.status();
  }
  if (row.use != Use::kStop && row.use != Use::kHandle)
    return ServeValue(runtime, row, call, words);
  if (!(row.use == Use::kStop ? runtime.Stop() : runtime.is_ready()))
    return runtime.Refuse(row.name, library.refusals.not_started).status();
  const Reply reply = runtime.SucceedByDefault(row.name, call.device);
  if (row.use == Use::kStop) return reply.status();
  return WriteNumber(
      reply, call,
      call.result->size == sizeof(int) ? *call.device : HandleOf(*call.device));
}

size_t SizeOfText(const Answer& answer) {
  return std::min(answer.data.size() + 1, abi::kTextSize);
}

void FillTagged(void* out, size_t size, std::string_view bytes) {
  constexpr size_t kHead = 2 * sizeof(void*);
  char* const rest = static_cast<char*>(out) + kHead;
  std::memset(rest, 0, size - kHead);
  bytes.substr(std::min(kHead, bytes.size())).copy(rest, size - kHead);
}

}  // namespace gputwin::fake
