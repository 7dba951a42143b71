#include "fakes/in_process.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "fakes/runtimes/api.h"
#include "src/abi/registry.h"
#include "src/host/errors.h"

namespace gputwin {
namespace {

struct ProbeEnded {
  ProbeOutcome::Ending ending;
  int64_t code;
};

// A C entry point has no argument through which to find its state.
fake::Runtime*& ActiveSlot(const abi::VendorLibrary& library) {
  const auto libraries = abi::Libraries();
  thread_local std::vector<fake::Runtime*> active(libraries.size());
  return active[std::ranges::find(libraries, &library) - libraries.begin()];
}

class FakeLibrary final : public Library, fake::Embedding {
 public:
  FakeLibrary(const fake::Api& api, const Snapshot& snapshot,
              const Variables& variables, bool has_large_buffers)
      : api_(api),
        has_large_buffers_(has_large_buffers),
        record_(snapshot.libraries.find(api.library.id)->second),
        runtime_(api.library, snapshot.libraries, variables, *this) {
    runtime_.Load();
  }
  FakeLibrary(const FakeLibrary&) = delete;
  FakeLibrary& operator=(const FakeLibrary&) = delete;
  ~FakeLibrary() override {
    if (ActiveSlot(api_.library) == &runtime_)
      ActiveSlot(api_.library) = nullptr;
  }

  // Of two open copies of a library, the one that was asked last answers.
  void* Symbol(const char* name) const override {
    void* address = api_.Find(name);
    if (address == nullptr || !runtime_.Exports(name)) return nullptr;
    ActiveSlot(api_.library) = &runtime_;
    return address;
  }

  std::vector<std::string> MappedFiles() const override {
    return record_.mapped_files;
  }

 private:
  void End(const Answer& answer) override {
    if (answer.ending == Answer::Ending::kHung)
      EndProbe(ProbeOutcome::Ending::kHung, 0);
    EndProbe(answer.ending == Answer::Ending::kExited
                 ? ProbeOutcome::Ending::kExited
                 : ProbeOutcome::Ending::kCrashed,
             answer.status);
  }
  int NotRecorded(int) const override { return abi::kNotRecorded; }
  bool HasLargeBuffers() const override { return has_large_buffers_; }

  const fake::Api& api_;
  const bool has_large_buffers_;
  const LibraryRecord& record_;
  mutable fake::Runtime runtime_;
};

}  // namespace

fake::Runtime& fake::ActiveRuntime(const abi::VendorLibrary& library) {
  return *ActiveSlot(library);
}

absl::StatusOr<std::vector<std::string>> SnapshotLoader::Find(
    std::span<const std::string_view> names, bool) const {
  for (const abi::VendorLibrary* library : abi::Libraries()) {
    const auto record = snapshot_.libraries.find(library->id);
    if (record != snapshot_.libraries.end() &&
        std::ranges::find_first_of(names, library->files) != names.end()) {
      return record->second.candidates;
    }
  }
  if (!snapshot_.closed) return NotRecorded();
  return std::vector<std::string>();
}

absl::StatusOr<std::unique_ptr<Library>> SnapshotLoader::Open(
    const std::string& path) const {
  for (const fake::Api& api : fake::Apis()) {
    const auto found = snapshot_.libraries.find(api.library.id);
    if (found == snapshot_.libraries.end()) continue;
    const LibraryRecord& record = found->second;
    if (const auto error = record.load_errors.find(path);
        error != record.load_errors.end()) {
      return absl::FailedPreconditionError(error->second);
    }
    const auto loaded =
        std::ranges::find_if(record.candidates, [&](const std::string& file) {
          return !record.load_errors.contains(file);
        });
    if (loaded == record.candidates.end() || *loaded != path) continue;
    if (printed_ != nullptr) *printed_ += record.printed;
    return std::make_unique<FakeLibrary>(api, snapshot_, variables_,
                                         has_large_buffers_);
  }
  return NotRecorded();
}

void EndProbe(ProbeOutcome::Ending ending, int64_t code) {
  throw ProbeEnded{ending, code};
}

ProbeOutcome RunInProcess(const ProbeRequest& request,
                          const DynamicLoader& loader) {
  struct Collector final : ProbeOutput {
    void Write(std::string_view bytes) override { outcome.bytes += bytes; }
    ProbeOutcome outcome;
  } collector;
  try {
    request.probe.run(loader, request.options, collector);
  } catch (const ProbeEnded& ended) {
    collector.outcome.ending = ended.ending;
    collector.outcome.code = ended.code;
  }
  return std::move(collector.outcome);
}

void InProcessRunner::Run(std::span<const ProbeRequest> requests,
                          std::chrono::milliseconds,
                          const OnEnd& on_end) const {
  for (size_t i = 0; i < requests.size(); ++i) {
    for (std::optional<ProbeRequest> request = requests[i]; request;)
      request = on_end(i, run_(*request));
  }
}

}  // namespace gputwin
