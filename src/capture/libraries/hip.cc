#include "src/abi/hip.h"

#include <algorithm>
#include <numeric>

#include "src/abi/forms.h"
#include "src/capture/libraries/sweeps.h"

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
  for (const hip::Field& text : {hip::kName, hip::kGcnArchName}) {
    const abi::Member member{
        text.offset(layout), text.size, {}, abi::Form::kText};
    abi::ClearUnused({&member, 1}, bytes);
  }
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

void RecordProperties(CallRecorder& recorder, int count,
                      const hip::GetProperties& entry, size_t size) {
  for (int device = 0; device < count; ++device) {
    recorder.Record(device, entry.name, entry.name, [&] {
      char* const out = recorder.buffer().Reset();
      ClearStack();
      const int status = recorder.Call(entry, out, device);
      return status == abi::kSuccess
                 ? Properties({out, abi::OutBuffer::kSize}, size)
                 : Answer::Status(status);
    });
  }
}

}  // namespace

// Like most programs, it starts HIP by counting, and takes indices as handles.
void SweepHip(CallRecorder& recorder) {
  const int count = recorder.Count();
  RecordProperties(recorder, count, hip::kPropertiesR0600, hip::kR0600Size);
  RecordProperties(recorder, count, hip::kPropertiesR0000, hip::kR0000Size);
  RecordProperties(recorder, count, hip::kProperties, hip::kR0000Size);
  recorder.Start();
  SweepLibraryRows(recorder, /*started=*/true);
  std::vector<std::optional<abi::Word>> handles(count);
  std::iota(handles.begin(), handles.end(), 0);
  SweepDevices(recorder, handles);
}

}  // namespace gputwin
