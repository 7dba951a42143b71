#include "fakes/tools/smi_device.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "src/abi/forms.h"
#include "src/abi/nvml_extras.h"
#include "src/abi/nvml_printed.h"
#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/base/uuid.h"

namespace gputwin {
namespace {

namespace nvml = abi::nvml;

using Sources = std::multimap<std::string, abi::Question, std::less<>>;

// The questions that give each fact, in the order of the rows.
Sources SourcesIn(abi::Scope scope) {
  Sources sources;
  for (const abi::Question& question :
       abi::QuestionsOf(nvml::kLibrary, scope)) {
    for (const abi::Member& member : question.members()) {
      if (!member.hidden)
        sources.emplace(abi::FactOf(question, member), question);
    }
  }
  return sources;
}

// A machine that is simulated in this process tells a gap from a refusal.
bool IsLacking(int status) {
  return status == nvml::kNotSupported || status == kSmiNoFunction ||
         status == abi::kNotRecorded;
}

std::string InstanceId(unsigned id) {
  return id == UINT32_MAX ? "N/A" : Cat(id);
}

}  // namespace

void SmiDevice::Keep(std::string_view fact, int status,
                     Fact::Value value) const {
  results_[std::string(fact)] = {status, std::move(value)};
}

void SmiDevice::AskByRows(std::string_view fact, const SmiDevice* peer) const {
  static const Sources kOfGpu = SourcesIn(abi::Scope::kDevice);
  static const Sources kOfInstance = SourcesIn(abi::Scope::kInstance);
  const auto [first, last] =
      (scope_ == abi::Scope::kDevice ? kOfGpu : kOfInstance).equal_range(fact);
  abi::OutBuffer buffer;
  for (const auto& [name, question] : std::ranges::subrange(first, last)) {
    void* function = driver_->library().Symbol(question.row->name);
    if (function == nullptr) continue;
    const int status = question.Ask(
        function, reinterpret_cast<abi::Word>(handle_), buffer,
        reinterpret_cast<abi::Word>(peer == nullptr ? nullptr : peer->handle_));
    if (IsLacking(status)) continue;
    if (status != abi::kSuccess) return Keep(fact, status, {});
    // The rows give no fact for these zeros, and nvidia-smi prints them.
    for (const abi::Member& member : question.members()) {
      if (member.form == abi::Form::kNonZero)
        Keep(member.fact.name, status, uint64_t{0});
      if (member.form == abi::Form::kUuid) {
        Keep(member.fact.name, status,
             FormatUuid(std::string(kUuidSize, '\0')));
      }
    }
    return abi::ReadResult(question, question.Result(buffer), "",
                           [&](const std::string& given, abi::Value value) {
                             Keep(given, status, std::move(value));
                           });
  }
}

void SmiDevice::AskForMemory() const {
  nvml::MemoryV2 memory{.version = static_cast<unsigned>(
                            nvml::kGetMemoryV2.row.all_arguments[1].constant)};
  int status = scope_ == abi::Scope::kDevice
                   ? driver_->Call(nvml::kGetMemoryV2, handle_, &memory)
                   : kSmiNoFunction;
  if (status == kSmiNoFunction) {
    nvml::Memory older{};
    status = driver_->Call(nvml::kGetMemory, handle_, &older);
    memory = {.total = older.total, .free = older.free, .used = older.used};
  }
  Keep("smi.total_bytes", status, memory.total);
  Keep("smi.free_bytes", status, memory.free);
  Keep(fact::kUsedMemoryBytes.name, status, memory.used);
  Keep("smi.reserved_bytes", status, memory.reserved);
}

void SmiDevice::AskForPci() const {
  nvml::PciInfo pci{};
  const int status = driver_->Call(nvml::kGetPciInfo, handle_, &pci);
  Keep("smi.pci_address", status,
       std::string(abi::TextIn({pci.busId, sizeof pci.busId})));
  Keep("smi.pci_domain", status, uint64_t{pci.domain});
  Keep("smi.pci_bus", status, uint64_t{pci.bus});
  Keep("smi.pci_device", status, uint64_t{pci.device});
  // A recording that lacks these holds zeros.
  for (const auto& [name, ids] :
       {std::pair("smi.pci_ids", pci.pciDeviceId),
        {"smi.pci_subsystem_ids", pci.pciSubSystemId}}) {
    if (status != abi::kSuccess || ids != 0) Keep(name, status, uint64_t{ids});
  }
}

void SmiDevice::AskByHand(std::string_view fact) const {
  const auto know = [&](Fact::Value value) {
    Keep(fact, abi::kSuccess, std::move(value));
  };
  if (fact == "smi.index") return know(uint64_t{index_});
  if (fact == "smi.count") return know(uint64_t{driver_->count()});
  if (fact == "smi.timestamp") return know(driver_->Timestamp());
  if (fact == "smi.driver_version") return know(driver_->version());
  if (fact.starts_with("smi.pci_")) return AskForPci();
  if (fact == "smi.name" || fact == "smi.uuid") {
    const Result& result =
        Get(fact == "smi.name" ? fact::kProduct.name : fact::kUuid.name);
    Keep(fact, result.status, result.value);
  } else if (fact == "smi.capability") {
    int major = 0;
    int minor = 0;
    const int status =
        driver_->Call(nvml::kGetCapability, handle_, &major, &minor);
    Keep(fact, status, Cat(major, ".", minor));
  } else if (fact == "smi.mig" || fact == "smi.pending_mig") {
    unsigned now = 0;
    unsigned next = 0;
    const int status = driver_->Call(nvml::kGetMigMode, handle_, &now, &next);
    Keep("smi.mig", status, now == nvml::kMigEnabled);
    Keep("smi.pending_mig", status, next == nvml::kMigEnabled);
  } else if (fact == "smi.free_bar1_bytes") {
    nvml::Bar1Memory memory{};
    const int status = driver_->Call(nvml::kGetBar1Memory, handle_, &memory);
    Keep(fact, status, memory.bar1Free);
  } else if (fact.ends_with("_bytes")) {
    AskForMemory();
  }
}

const SmiDevice::Result& SmiDevice::Get(std::string_view fact,
                                        const SmiDevice* peer) const {
  if (!fact.empty() && !results_.contains(fact)) {
    if (fact.starts_with("smi.") || fact == fact::kUsedMemoryBytes.name) {
      AskByHand(fact);
    } else if (const auto* printed =
                   std::ranges::find(abi::kPrinted, fact, &abi::Printed::fact);
               printed != std::end(abi::kPrinted)) {
      char text[abi::kTextSize] = {};
      const int status =
          driver_->Call(abi::kGetPrinted, handle_, printed->object, text,
                        unsigned{sizeof text - 1});
      Keep(fact, status, std::string(text));
    } else {
      AskByRows(fact, peer);
    }
  }
  return results_[std::string(fact)];
}

std::optional<uint64_t> SmiDevice::Number(std::string_view fact) const {
  const Result& result = Get(fact);
  if (result.status != abi::kSuccess) return std::nullopt;
  if (const bool* flag = std::get_if<bool>(&result.value)) return *flag;
  const uint64_t* number = std::get_if<uint64_t>(&result.value);
  return number == nullptr ? std::nullopt : std::optional(*number);
}

std::optional<std::string> SmiDevice::Text(std::string_view fact,
                                           const SmiDevice* peer) const {
  const Result& result = Get(fact, peer);
  if (result.status != abi::kSuccess) return std::nullopt;
  return Printable(Fact{result.value}.ToString());
}

SmiCell SmiDevice::Show(const SmiField& field) const {
  if (driver_->branch() >= field.deprecated_since) return {kSmiDeprecated};
  const Result& result = Get(field.fact.name);
  if (IsLacking(result.status)) return {"N/A"};
  if (result.status != abi::kSuccess) return {driver_->Explain(result.status)};
  return {Printable(field.format.Write(result.value)), true};
}

std::vector<SmiDevice> SmiDevice::Instances() const {
  std::vector<SmiDevice> instances;
  if (Number("smi.mig") != 1) return instances;
  for (unsigned i = 0; i < unsigned{nvml::EachInstance::kArgument.constant};
       ++i) {
    if (nvml::Device part = nullptr;
        driver_->Call(nvml::kGetInstance, handle_, i, &part) == abi::kSuccess)
      instances.emplace_back(*driver_, part, i, abi::Scope::kInstance);
  }
  return instances;
}

std::vector<SmiProcess> SmiDevice::Processes() const {
  std::vector<nvml::ProcessInfo> infos(abi::kMaxCount);
  auto count = static_cast<unsigned>(infos.size());
  if (driver_->Call(nvml::kGetComputeProcesses, handle_, &count,
                    infos.data()) != abi::kSuccess)
    return {};
  infos.resize(std::min<size_t>(count, infos.size()));
  std::vector<SmiProcess> processes;
  for (const nvml::ProcessInfo& info : infos) {
    char name[4096] = {};
    const bool is_named =
        driver_->Call(nvml::kGetProcessName, info.pid, name,
                      unsigned{sizeof name - 1}) == abi::kSuccess;
    processes.push_back({info.pid, is_named ? Printable(name) : "N/A",
                         InstanceId(info.gpuInstanceId),
                         InstanceId(info.computeInstanceId)});
    if (info.usedGpuMemory != UINT64_MAX)
      processes.back().used_mib = info.usedGpuMemory >> 20;
  }
  return processes;
}

}  // namespace gputwin
