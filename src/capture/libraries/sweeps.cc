#include "src/capture/libraries/sweeps.h"

#include <vector>

namespace gputwin {
namespace {

void SweepByRows(CallRecorder& recorder) {
  SweepLibraryRows(recorder, /*started=*/false);
  if (!recorder.Start()) return;
  std::vector<std::optional<abi::Word>> handles(recorder.Count());
  for (int i = 0; i < std::ssize(handles); ++i) handles[i] = recorder.Handle(i);
  SweepDevices(recorder, handles);
  SweepLibraryRows(recorder, /*started=*/true);
  for (int i = 0; i < std::ssize(handles); ++i) {
    if (!handles[i]) continue;
    recorder.RecordInstances(i, *handles[i]);
    if (recorder.library().id == source::kNvml)
      SweepClockLists(recorder, i, *handles[i]);
  }
}

}  // namespace

void SweepDevices(CallRecorder& recorder,
                  std::span<const std::optional<abi::Word>> handles) {
  const std::vector<abi::Question> questions =
      abi::QuestionsOf(recorder.library(), abi::Scope::kDevice);
  for (const abi::Need need : kNeedsInOrder) {
    for (int i = 0; i < std::ssize(handles); ++i) {
      if (handles[i]) recorder.RecordAll(i, questions, need, *handles[i]);
    }
  }
}

void SweepLibraryRows(CallRecorder& recorder, bool started) {
  std::vector<abi::Question> questions =
      abi::QuestionsOf(recorder.library(), abi::Scope::kLibrary);
  std::erase_if(questions, [started](const abi::Question& question) {
    return question.row->works_before_start == started;
  });
  for (const abi::Need need : kNeedsInOrder)
    recorder.RecordAll(CallRecorder::kLibrary, questions, need);
}

void SweepLibrary(CallRecorder& recorder) {
  const SourceId id = recorder.library().source();
  (id == source::kHip         ? SweepHip
   : id == source::kHsa       ? SweepHsa
   : id == source::kLevelZero ? SweepLevelZero
                              : SweepByRows)(recorder);
  recorder.RecordStatusTexts();
}

}  // namespace gputwin
