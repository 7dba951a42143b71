#include <algorithm>
#include <utility>

#include "src/abi/hsa.h"
#include "src/capture/limits.h"
#include "src/capture/places.h"
#include "src/capture/text/readers.h"
#include "src/capture/text/rocminfo_fields.h"
#include "src/host/text.h"
#include "src/target/amd.h"
#include "src/target/scan.h"

namespace gputwin {
namespace {

namespace hsa = abi::hsa;

std::string AgentKey(std::string_view attribute) {
  return Query(hsa::kAgentGetInfo.name, attribute);
}

// The N of a heading such as "Agent N".
std::optional<uint64_t> Heading(std::string_view line, std::string_view word) {
  return TakePrefix(line, word) ? ParseNumber(line) : std::nullopt;
}

size_t GpuCount(const Listing& listing) {
  return std::ranges::count_if(listing.devices, [](const Answers& agent) {
    const auto kind = agent.find(AgentKey("DEVICE"));
    return kind != agent.end() && kind->second.number == hsa::kGpu;
  });
}

class Reader {
 public:
  explicit Reader(Snapshot& snapshot) : snapshot_(snapshot) {}

  void Read(std::string_view line, bool is_last) {
    if (ReadMessage(line) || ReadHeading(line)) return;
    if (IsBoundary(line)) return EndRun();
    // Markdown's hard line break.
    if (TakeSuffix(line, "\\")) line = Trim(line);
    if (line.size() > 2 && line[1] == ' ' && Contains("xyz", line.substr(0, 1)))
      return Field(Cat(array_, " ", line.substr(0, 1)), Trim(line.substr(2)));
    auto [label, value] = Labelled(line);
    if (TakePrefix(value, ":")) value = Trim(value);
    array_ = label;
    if (label == "Name" && !ReadName(value, is_last)) return;
    if (label == "Default Rounding Mode" && previous_ == label)
      label = "Base Rounding Mode";
    previous_ = label;
    Field(label, value);
    if (const auto flags = After(value, "FLAGS:")) Field("FLAGS", *flags);
  }

  void Finish() {
    EndRun();
    if (best_ == Listing{}) return;
    best_.answers.emplace(hsa::kInit.name, Answer::Status(abi::kSuccess));
    const bool started = best_.answers[hsa::kInit.name].status == abi::kSuccess;
    if (started && !best_.devices.empty())
      best_.answers[hsa::kIterateAgents.name] = Answer::Status(abi::kSuccess);
    if (started && best_is_cut_) {
      snapshot_.gaps.emplace_back(
          "rocminfo's output is not whole, so GPUs may be missing; all of "
          "`rocminfo` would show them");
    }
    AddLibrary(snapshot_, hsa::kLibrary) = std::move(best_);
  }

 private:
  bool ReadMessage(std::string_view line) {
    constexpr char kModule[] = "/sys/module/amdgpu";
    if (TakePrefix(line, "ROCk module ")) {
      if (line.starts_with("is NOT loaded")) {
        snapshot_.files[kModule] = {.error = "ENOENT"};
      } else if (line.ends_with("is loaded")) {
        snapshot_.files.erase(kModule);
        snapshot_.files[Cat(kModule, "/initstate")].content = "live\n";
        if (TakePrefix(line, "version ")) {
          snapshot_.files[Cat(kModule, "/version")].content =
              Cat(Before(line, " "), "\n");
        }
      }
    } else if (TakePrefix(line, "Unable to open /dev/kfd read-write")) {
      const std::string error(ErrorNameIn(line));
      FileRecord& node = snapshot_.files["/dev/kfd"];
      node = {.kind = FileRecord::Kind::kDevice,
              .open_error = error.empty() ? "EIO" : error};
      if (error == "EACCES" || error == "EPERM") node.access_error = error;
      if (error == "ENOENT") node = {.error = error};
    } else if (line.starts_with("Call returned HSA_STATUS_ERROR")) {
      // Only hsa_init is called before anything is printed.
      const int status = Contains(line, "_OUT_OF_RESOURCES")
                             ? hsa::kOutOfResources
                         : Contains(line, "ERROR:") ? hsa::kError
                                                    : 0;
      if (status == 0 || run_ != Listing{}) return true;
      run_.answers[hsa::kInit.name] = Answer::Status(status);
      run_.answers[Query(hsa::kStatusString.name, status)] =
          Answer::Text(*After(line, "Call returned "));
    } else {
      return false;
    }
    return true;
  }

  bool ReadHeading(std::string_view line) {
    if (line == "HSA System Attributes") {
      EndRun();
      object_ = HsaObject::kSystem;
    } else if (line == "*** Done ***" || line == "Done") {
      is_done_ = object_.has_value();
      if (is_done_) EndRun();
    } else if (const auto number = Heading(line, "Agent ")) {
      if (number == 1 && !run_.devices.empty()) EndRun();
      StartAgent();
    } else {
      return !run_.devices.empty() && ReadPartHeading(line);
    }
    return true;
  }

  bool ReadPartHeading(std::string_view line) {
    if (line == "Pool Info:") {
      run_.devices.back()[hsa::kIteratePools.name] = Answer::Number(0);
    } else if (line == "ISA Info:") {
      run_.devices.back()[hsa::kIterateIsas.name] = Answer::Number(0);
    } else if (Heading(line, "Pool ")) {
      StartPart(HsaObject::kPool, hsa::kIteratePools, hsa::kPoolGetInfo);
    } else if (Heading(line, "ISA ")) {
      StartPart(HsaObject::kIsa, hsa::kIterateIsas, hsa::kIsaGetInfo);
    } else {
      return false;
    }
    return true;
  }

  void StartAgent() {
    if (run_.devices.size() <= kMaxDevices) run_.devices.emplace_back();
    object_ = HsaObject::kAgent;
    function_ = hsa::kAgentGetInfo.name;
  }

  void StartPart(HsaObject object, hsa::Iterate iterate, hsa::GetInfo get) {
    Answer& count = run_.devices.back()[iterate.name];
    object_ = object;
    function_ = Query(get.name, count.number);
    count = Answer::Number(count.number + 1);
  }

  bool Has(const std::string& key) const {
    return !run_.devices.empty() && run_.devices.back().contains(key);
  }

  // `rocminfo | grep gfx` has lost its headings, so a name starts its object.
  // False if the name is of no use.
  bool ReadName(std::string_view name, bool is_last) {
    std::string_view target = name;
    const bool is_isa = TakePrefix(target, hsa::kIsaPrefix);
    const absl::StatusOr<AmdTargetId> id = ParseAmdTargetId(target);
    if (is_last && (is_isa || name.starts_with("gfx")) &&
        (!id.ok() || FindAmdProcessor(id->processor) == nullptr)) {
      return false;  // The text ends inside it.
    }
    if (is_isa) {
      if (run_.devices.empty() || (!IsGeneric(target) && !object_))
        StartAgent();
      if (object_ != HsaObject::kIsa || Has(Query(function_, "NAME"))) {
        if (!IsGeneric(target) && Has(Query(hsa::kIsaGetInfo.name, 0, "NAME")))
          StartAgent();
        StartPart(HsaObject::kIsa, hsa::kIterateIsas, hsa::kIsaGetInfo);
      }
      return true;
    }
    if (object_ == HsaObject::kAgent && !Has(AgentKey("NAME"))) return true;
    if (id.ok()) StartAgent();
    if (!id.ok()) object_.reset();
    return id.ok();
  }

  static bool IsGeneric(std::string_view target) {
    return Contains(target, "-generic");
  }

  void Field(std::string_view label, std::string_view value) {
    if (object_ == HsaObject::kSystem) {
      ReadRocminfoField(*object_, label, value, hsa::kSystemGetInfo.name,
                        run_.answers);
    } else if (object_) {
      ReadRocminfoField(*object_, label, value, function_, run_.devices.back());
    }
  }

  // Of several runs in one text, the one that shows the most is kept.
  void EndRun() {
    for (Answers& agent : run_.devices) {
      const auto name = agent.find(AgentKey("NAME"));
      if (agent.contains(Query(hsa::kIsaGetInfo.name, 0, "NAME")) ||
          (name != agent.end() && name->second.data.starts_with("gfx"))) {
        agent.emplace(AgentKey("DEVICE"), Answer::Number(hsa::kGpu));
      }
    }
    std::erase_if(run_.devices, [](const Answers& agent) {
      return !agent.contains(AgentKey("DEVICE"));
    });
    const auto worth = [](const Listing& listing) {
      return std::tuple(GpuCount(listing), listing.devices.size(),
                        listing.answers.size());
    };
    if (run_ != Listing{} && worth(run_) > worth(best_)) {
      best_ = std::move(run_);
      best_is_cut_ = !is_done_;
    }
    run_ = {};
    object_.reset();
    is_done_ = false;
  }

  Snapshot& snapshot_;
  Listing run_;
  bool is_done_ = false;
  Listing best_;
  bool best_is_cut_ = false;
  std::optional<HsaObject> object_;  // What the next lines describe.
  std::string function_;             // The query for it.
  std::string_view previous_;        // The last label.
  std::string_view array_;           // The label above "x", "y" and "z".
};

}  // namespace

void ReadRocminfo(Lines lines, Snapshot& snapshot) {
  Reader reader(snapshot);
  for (const std::string_view& line : lines)
    reader.Read(Trim(line), &line == &lines.back());
  reader.Finish();
}

}  // namespace gputwin
