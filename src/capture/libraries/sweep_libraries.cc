#include "src/capture/libraries/sweep_libraries.h"

#include <algorithm>
#include <utility>

#include "src/abi/registry.h"
#include "src/abi/variables.h"
#include "src/base/text.h"
#include "src/capture/libraries/sweeps.h"
#include "src/host/absl_text.h"
#include "src/host/errors.h"
#include "src/host/records.h"

namespace gputwin {
namespace {

// How often one library is started at most, and how often it may hang.
constexpr int kMaxStarts = 12;
constexpr int kMaxHangs = 3;

std::string EncodeList(std::string_view head, const auto& items) {
  Record fields = {head};
  fields.insert(fields.end(), items.begin(), items.end());
  return EncodeRecord(fields);
}

// The options are two records: the library's id with its candidates, and what
// to skip.
void RunSweep(const DynamicLoader& loader, std::string_view options,
              ProbeOutput& output) {
  const std::vector<Record> request = DecodeRecords(options);
  const abi::VendorLibrary& vendor_library =
      *abi::FindLibrary(request.at(0).at(0));
  for (const std::string_view path : std::span(request[0]).subspan(1)) {
    output.Write(EncodeRecord({sweep_record::kAsking, "", "dlopen"}));
    const absl::StatusOr<std::unique_ptr<Library>> library =
        loader.Open(std::string(path));
    output.Write(EncodeRecord({sweep_record::kNoAnswer}));
    if (!library.ok()) {
      if (!IsNotRecorded(library.status())) {
        output.Write(EncodeRecord(
            {sweep_record::kLoadError, path, Std(library.status().message())}));
      }
      continue;
    }
    std::vector<const char*> symbols;
    for (const abi::Row& row : vendor_library.rows) symbols.push_back(row.name);
    output.Write(EncodeList(sweep_record::kAskedSymbols, symbols));
    std::erase_if(symbols, [&](const char* name) {
      return (*library)->Symbol(name) == nullptr;
    });
    output.Write(EncodeList(sweep_record::kSymbols, symbols));
    CallRecorder recorder(vendor_library, **library,
                          {request.at(1).begin() + 1, request[1].end()},
                          output);
    SweepLibrary(recorder);
    output.Write(EncodeList(sweep_record::kMapped, (*library)->MappedFiles()));
    return;
  }
}

// The sweep of one library under one set of variables, over all its starts.
class Job {
 public:
  Job(std::string_view id, LibraryRecord& library, bool cleared)
      : id_(id), library_(&library), cleared_(cleared) {}

  bool is_done() const { return is_done_; }

  ProbeRequest Request() const {
    return {kSweepProbe,
            EncodeList(id_, library_->candidates) + EncodeList("", skipped_),
            cleared_ ? abi::kVisibilityVariables
                     : std::span<const std::string_view>()};
  }

  void Take(const ProbeOutcome& outcome) {
    asking_.reset();
    for (const Record& record : DecodeRecords(outcome.bytes)) {
      if (!record.empty()) Take(record[0], std::span(record).subspan(1));
    }
    if (cleared_ && library_->printed.empty())
      library_->printed = outcome.printed;
    is_done_ = true;
    using Ending = ProbeOutcome::Ending;
    if (outcome.ending == Ending::kFinished ||
        outcome.ending == Ending::kNotStarted) {
      return;
    }
    const bool hung = outcome.ending == Ending::kHung;
    const Answer ending{.ending = hung ? Answer::Ending::kHung
                                  : outcome.ending == Ending::kCrashed
                                      ? Answer::Ending::kCrashed
                                      : Answer::Ending::kExited,
                        .status = hung ? 0 : outcome.code};
    if (!asking_ && outcome.bytes.empty()) asking_ = {"", "dlopen"};
    if (!asking_) return;
    Store(ending);
    const auto& [device, query] = *asking_;
    const std::string function = query.substr(0, query.find(':'));
    skipped_.push_back(Cat(device, " ", query));
    // A function that has failed so twice, and never returned, always does.
    if (!returned_.contains(function) && !fatal_.insert(function).second) {
      skipped_.push_back(function);
      if (cleared_) library_->faults[function] = ending;
    }
    // What hangs as it starts would only make the user wait again.
    is_done_ = query == "dlopen" ||
               (hung && (listing().devices.empty() || ++hangs_ == kMaxHangs));
  }

 private:
  Listing& listing() const {
    return cleared_ ? library_->listing : *library_->listing_as_set;
  }

  void Store(Answer answer) {
    const auto& [device, query] = *asking_;
    const std::optional<uint64_t> index = ParseNumber(device);
    if (index >= listing().devices.size()) return;
    (index ? listing().devices[*index] : listing().answers)[query] =
        std::move(answer);
  }

  void Take(std::string_view type, std::span<const std::string_view> fields) {
    if (type == sweep_record::kAsking && fields.size() == 2) {
      asking_ = {std::string(fields[0]), std::string(fields[1])};
    } else if (type == sweep_record::kNoAnswer) {
      asking_.reset();
    } else if (type == sweep_record::kAnswer && fields.size() == 3 && asking_) {
      Answer answer{.status = static_cast<int64_t>(abi::NumberIn(fields[0])),
                    .kind = static_cast<Answer::Kind>(
                        ParseNumber(fields[1]).value_or(0))};
      if (answer.kind == Answer::Kind::kNumber) {
        answer.number = abi::NumberIn(fields[2]);
      } else if (answer.kind != Answer::Kind::kNone) {
        answer.data = fields[2];
      }
      Store(std::move(answer));
      returned_.insert(asking_->second.substr(0, asking_->second.find(':')));
      asking_.reset();
    } else if (type == sweep_record::kCount && fields.size() == 1) {
      const uint64_t count = std::min<uint64_t>(
          ParseNumber(fields[0]).value_or(0), abi::kMaxCount);
      if (count > listing().devices.size()) listing().devices.resize(count);
    } else if (cleared_) {
      TakeLoading(type, fields);
    }
  }

  void TakeLoading(std::string_view type,
                   std::span<const std::string_view> fields) {
    if (type == sweep_record::kLoadError && fields.size() == 2)
      library_->load_errors.emplace(fields[0], fields[1]);
    if (type == sweep_record::kAskedSymbols)
      library_->asked_symbols.emplace(fields.begin(), fields.end());
    if (type == sweep_record::kSymbols)
      library_->symbols.emplace(fields.begin(), fields.end());
    if (type == sweep_record::kMapped)
      library_->mapped_files.assign(fields.begin(), fields.end());
  }

  std::string_view id_;
  LibraryRecord* library_;
  bool cleared_;
  bool is_done_ = false;
  int hangs_ = 0;
  std::optional<std::pair<std::string, std::string>> asking_;  // Device, query.
  std::vector<std::string> skipped_;
  std::set<std::string> returned_;  // Functions.
  std::set<std::string> fatal_;
};

StringMap<std::string> VisibilityVariablesOf(const Snapshot& snapshot) {
  StringMap<std::string> variables =
      snapshot.environment.value_or(StringMap<std::string>());
  std::erase_if(variables, [](const auto& variable) {
    return !abi::IsVisibilityVariable(variable.first);
  });
  return variables;
}

}  // namespace

constinit const Probe kSweepProbe{"capture", RunSweep,
                                  /*has_large_buffers=*/true};

void SweepLibraries(const Host& host, std::chrono::milliseconds timeout,
                    Snapshot& snapshot) {
  const StringMap<std::string> variables = VisibilityVariablesOf(snapshot);
  std::vector<Job> jobs;
  for (const abi::VendorLibrary* known : abi::Libraries()) {
    auto candidates = host.loader().Find(known->files, known->part_of_rocm);
    if (!candidates.ok()) continue;
    LibraryRecord& library = snapshot.libraries[std::string(known->id)];
    library.candidates = *std::move(candidates);
    if (library.candidates.empty()) continue;
    jobs.emplace_back(known->id, library, /*cleared=*/true);
    if (variables.empty() ||
        known->role == abi::VendorLibrary::Role::kManagement)
      continue;
    library.listing_as_set = Listing{.variables = variables};
    jobs.emplace_back(known->id, library, /*cleared=*/false);
  }

  for (int start = 0; start < kMaxStarts && !jobs.empty(); ++start) {
    std::vector<ProbeRequest> requests;
    requests.reserve(jobs.size());
    for (const Job& job : jobs) requests.push_back(job.Request());
    host.probes().Run(requests, timeout,
                      [&jobs](size_t index, const ProbeOutcome& outcome) {
                        jobs[index].Take(outcome);
                        return std::optional<ProbeRequest>();
                      });
    std::erase_if(jobs, [](const Job& job) { return job.is_done(); });
  }
  for (auto& [id, library] : snapshot.libraries) {
    if (library.listing_as_set && library.listing_as_set->answers.empty())
      library.listing_as_set.reset();
  }
}

}  // namespace gputwin
