// libcuda's streams. Each does its work at once, so it is always idle.

#include <algorithm>

#include "fakes/shared/cuda_calls.h"
#include "src/abi/cuda.h"

namespace gputwin::fake {
namespace {

// Modelled on Ampere and later. A lower number comes first.
constexpr int kHighestPriority = -5;

// A stream's flags and priority lie in its handle. Those of the default
// streams, whose handles are 0 to 2, are 0.
constexpr int kFlagShift = 2;
constexpr int kPriorityShift = 3;

int CreateWithPriority(Word* stream, unsigned flags, int priority) {
  const Word rank = -std::clamp(priority, kHighestPriority, 0);
  return Give(Started(), stream,
              NewHandle() | (flags & 1) << kFlagShift | rank << kPriorityShift);
}

int CreateStream(Word* stream, unsigned flags) {
  return CreateWithPriority(stream, flags, 0);
}

int GetStreamFlags(Word stream, unsigned* flags) {
  return Give(Started(), flags, stream >> kFlagShift & 1);
}

int GetPriority(Word stream, int* priority) {
  return Give(Started(), priority,
              -static_cast<int>(stream >> kPriorityShift & 7));
}

int GetPriorityRange(int* lowest, int* highest) {
  const int status = InContext();
  if (status != abi::kSuccess) return status;
  if (lowest != nullptr) *lowest = 0;
  if (highest != nullptr) *highest = kHighestPriority;
  return status;
}

// No stream records a graph.
int IsCapturing(Word, int* capture) { return Give(Started(), capture, 0); }

int GetElapsedTime(float* milliseconds) {
  return Give(Started(), milliseconds, 0);
}

int CallOnHost(Word, void (*function)(void*), void* data) {
  if (function == nullptr) return abi::cuda::kInvalidValue;
  const int status = InContext();
  if (status == abi::kSuccess) function(data);
  return status;
}

int AddCallback(Word stream, void (*function)(Word, int, void*), void* data) {
  if (function == nullptr) return abi::cuda::kInvalidValue;
  const int status = InContext();
  if (status == abi::kSuccess) function(stream, status, data);
  return status;
}

}  // namespace

Interface::Functions StreamFunctions() {
  return {
      {"cuCtxGetStreamPriorityRange", GetPriorityRange},
      {"cuEventElapsedTime", GetElapsedTime},
      {"cuEventElapsedTime_v2", GetElapsedTime},
      {"cuLaunchHostFunc", CallOnHost},
      {"cuStreamAddCallback", AddCallback},
      {"cuStreamCreate", CreateStream},
      {"cuStreamCreateWithPriority", CreateWithPriority},
      {"cuStreamGetCaptureInfo", IsCapturing},
      {"cuStreamGetCaptureInfo_v2", IsCapturing},
      {"cuStreamGetCaptureInfo_v3", IsCapturing},
      {"cuStreamGetFlags", GetStreamFlags},
      {"cuStreamGetPriority", GetPriority},
      {"cuStreamIsCapturing", IsCapturing},
  };
}

}  // namespace gputwin::fake
