#include "src/abi/hip.h"

#include <algorithm>

#include "fakes/runtimes/api.h"
#include "src/abi/question.h"

namespace gputwin::fake {
namespace {

namespace hip = abi::hip;

Runtime& Hip() { return ActiveRuntime(hip::kLibrary); }

// HIP gives a count of 0 even when it fails.
int GetDeviceCount(int* count) {
  if (count != nullptr) *count = 0;
  return ServeQuery(hip::kLibrary, hip::kGetDeviceCount.row, count);
}

// Some real runtimes write more than the struct that the header declares. That
// is replayed only to callers that have the room.
template <const hip::GetProperties& kEntry, hip::Layout kLayout>
int GetProperties(void* properties, int device) {
  const Reply reply = Hip().Ask(kEntry.name, device);
  if (reply.ok() && Hip().embedding().HasLargeBuffers()) {
    return reply.Bytes(properties, std::min(reply.answer().data.size(),
                                            abi::OutBuffer::kSize));
  }
  const int status =
      reply.Bytes(properties, kLayout == hip::Layout::kR0000 ? hip::kR0000Size
                                                             : hip::kR0600Size);
  if (status != abi::kSuccess) return status;
  for (const hip::Field& text : {hip::kName, hip::kGcnArchName})
    static_cast<char*>(properties)[text.offset(kLayout) + text.size - 1] = '\0';
  return status;
}

}  // namespace

std::vector<Api::Export> HipFunctions() {
  return {
      {hip::kGetDeviceCount, GetDeviceCount},
      {hip::kPropertiesR0600,
       GetProperties<hip::kPropertiesR0600, hip::Layout::kR0600>},
      {hip::kPropertiesR0000,
       GetProperties<hip::kPropertiesR0000, hip::Layout::kR0000>},
      {hip::kProperties, GetProperties<hip::kProperties, hip::Layout::kR0000>}};
}

}  // namespace gputwin::fake
