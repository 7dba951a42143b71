#include "src/abi/hip.h"

#include <algorithm>

#include "src/capture/libraries/questioner.h"

namespace gputwin {
namespace {

namespace hip = abi::hip;

// Bytes of a layout that are no facts about the device: padding, reserved
// members and addresses. The runtime leaves some as its stack had them.
struct Gap {
  size_t begin;
  size_t end;
};
// Padding, then hdpMemFlushCntl and hdpRegFlushCntl.
constexpr Gap kR0000Gaps[] = {{692, 712}};
// luid, luidDeviceNodeMask and padding; reserved and hipReserved; the two hdp.
constexpr Gap kR0600Gaps[] = {{272, 288}, {780, 1160}, {1432, 1448}};
// Of the 32 bits of the member `arch`, 17 are in use.
constexpr size_t kR0000ArchAt = 356;
constexpr size_t kR0600ArchAt = 1428;

Answer Properties(std::string_view buffer, size_t least) {
  const size_t written = buffer.find_last_not_of('\0') + 1;
  std::string bytes(buffer.substr(0, std::max(written, least)));
  const bool is_old = bytes.size() == hip::kR0000Size;
  // An unknown layout is kept as it is.
  if (!is_old && written <= hip::kR0600Size &&
      written > hip::kGcnArchName.r0600) {
    bytes.resize(hip::kR0600Size);
  }
  if (!is_old && bytes.size() != hip::kR0600Size) return Answer::Bytes(bytes);
  const hip::Layout layout = is_old ? hip::Layout::kR0000 : hip::Layout::kR0600;
  for (const hip::Field& text : {hip::kName, hip::kGcnArchName})
    ClearAfterText(bytes, text.offset(layout), text.size);
  for (const Gap& gap : is_old ? std::span<const Gap>(kR0000Gaps) : kR0600Gaps)
    bytes.replace(gap.begin, gap.end - gap.begin, gap.end - gap.begin, '\0');
  const size_t arch = is_old ? kR0000ArchAt : kR0600ArchAt;
  bytes[arch + 2] &= 1;
  bytes[arch + 3] = 0;
  return Answer::Bytes(bytes);
}

// Makes what the next call leaves uninitialised zero.
[[gnu::noinline]] void ClearStack() {
  volatile uint64_t area[4096];
  for (volatile uint64_t& word : area) word = 0;
}

void AskProperties(Questioner& ask, int device, hip::GetProperties entry,
                   size_t size) {
  ask.Ask(device, entry.name, entry.name, [&] {
    constexpr size_t kBufferSize = 1 << 16;
    std::string buffer(kBufferSize, '\0');
    ClearStack();
    const int status = ask.Call(entry, buffer.data(), device);
    return status == abi::kSuccess ? Properties(buffer, size)
                                   : Answer::Status(status);
  });
}

void AskAttributes(Questioner& ask, int device) {
  constexpr Gap kRanges[] = {{0, 100}, {10000, 10025}};
  // These give a LUID, a struct, a text or an address.
  constexpr int kNoNumbers[] = {21, 22, 10001, 10004, 10005, 10006};
  for (const Gap& range : kRanges) {
    for (auto id = static_cast<int>(range.begin);
         id < static_cast<int>(range.end); ++id) {
      if (std::ranges::count(kNoNumbers, id) > 0) continue;
      ask.Value(device, Query(hip::kGetAttribute.name, id), AsInt,
                hip::kGetAttribute, ask.buffer<int>(), id, device);
    }
  }
}

void AskHip(Questioner& ask) {
  // Any call starts the runtime, and programs begin with this one.
  int found = 0;
  const int count =
      ask.Status(Questioner::kLibrary, hip::kGetDeviceCount, &found)
          ? ask.Count(found)
          : 0;
  for (int i = 0; i < count; ++i)
    AskProperties(ask, i, hip::kPropertiesR0600, hip::kR0600Size);
  for (const hip::GetProperties entry :
       {hip::kPropertiesR0000, hip::kProperties}) {
    for (int i = 0; i < count; ++i)
      AskProperties(ask, i, entry, hip::kR0000Size);
  }
  ask.Status(Questioner::kLibrary, hip::kInit, 0U);
  for (const auto entry : {hip::kRuntimeGetVersion, hip::kDriverGetVersion}) {
    ask.Value(Questioner::kLibrary, entry.name, AsInt, entry,
              ask.buffer<int>());
  }
  for (int i = 0; i < count; ++i) {
    for (const auto entry : {hip::kGetName, hip::kGetPciBusId}) {
      ask.Value(i, entry.name, AsText, entry, ask.buffer<char>(),
                Questioner::kTextSize, i);
    }
    ask.Value(i, hip::kGetUuid.name, AsBytes<hip::kUuidSize>, hip::kGetUuid,
              ask.buffer<void>(), i);
    ask.Value(i, hip::kTotalMem.name, AsSize, hip::kTotalMem,
              ask.buffer<size_t>(), i);
    AskAttributes(ask, i);
  }
  constexpr int kErrors[] = {hip::kInvalidValue, hip::kInsufficientDriver,
                             hip::kNoDevice,     hip::kInvalidDevice,
                             hip::kNotSupported, hip::kUnknown};
  ask.Explain(hip::kGetErrorString, kErrors);
  ask.Explain(hip::kGetErrorName, kErrors);
}

constexpr const char* kSymbols[] = {
    hip::kPropertiesR0600.name,  hip::kPropertiesR0000.name,
    hip::kProperties.name,       hip::kInit.name,
    hip::kGetDeviceCount.name,   hip::kRuntimeGetVersion.name,
    hip::kDriverGetVersion.name, hip::kDeviceGet.name,
    hip::kGetAttribute.name,     hip::kGetName.name,
    hip::kGetPciBusId.name,      hip::kGetUuid.name,
    hip::kTotalMem.name,         hip::kGetErrorString.name,
    hip::kGetErrorName.name};

}  // namespace

constinit const LibrarySweep kHipSweep{&hip::kLibrary, kSymbols, AskHip};

}  // namespace gputwin
