// What a capture asks each library. A crash or a hang ends a run, so each sweep
// asks first what names the GPUs: the start, the count, and every target.

#ifndef GPUTWIN_SRC_CAPTURE_LIBRARIES_SWEEPS_H_
#define GPUTWIN_SRC_CAPTURE_LIBRARIES_SWEEPS_H_

#include <optional>
#include <span>

#include "src/capture/libraries/call_recorder.h"

namespace gputwin {

inline constexpr abi::Need kNeedsInOrder[] = {
    abi::Need::kTarget, abi::Need::kIdentity, abi::Need::kDetail,
    abi::Need::kOptional, abi::Need::kNever};

// Records every row about each device that has a handle.
void SweepDevices(CallRecorder& recorder,
                  std::span<const std::optional<abi::Word>> handles);

// Records the rows that concern no device: those that need the library to have
// started, or those that do not.
void SweepLibraryRows(CallRecorder& recorder, bool started);

// Records all that a library has to say.
void SweepLibrary(CallRecorder& recorder);

// SweepLibrary uses these for the libraries that list their devices in ways of
// their own.
void SweepHip(CallRecorder& recorder);
void SweepHsa(CallRecorder& recorder);
void SweepLevelZero(CallRecorder& recorder);
// Records the clocks that one of NVML's GPUs supports.
void SweepClockLists(CallRecorder& recorder, int device, abi::Word handle);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_LIBRARIES_SWEEPS_H_
