#include <cstddef>
#include <cstring>
#include <map>

#include "src/abi/cuda.h"
#include "src/abi/level_zero.h"
#include "src/capture/limits.h"
#include "src/capture/text/nvidia_gpus.h"
#include "src/capture/text/readers.h"
#include "src/host/text.h"
#include "src/target/intel.h"
#include "src/target/pci_ids.h"
#include "src/target/scan.h"

namespace gputwin {
namespace {

namespace ze = abi::ze;

struct Row {
  std::string_view name;
  std::string_view version;  // The device's, in its backend's own form.
};

// "12.55.8". Old runtimes show the API's version there, which has two parts.
std::optional<uint32_t> IpVersionIn(std::string_view text) {
  const auto architecture = DigitsValue<uint8_t>(TakeField(text, '.'));
  const auto release = DigitsValue<uint8_t>(TakeField(text, '.'));
  const auto stepping = DigitsValue<uint8_t>(text);
  if (!architecture || !release || !stepping) return std::nullopt;
  return *architecture << 22 | *release << 14 | (*stepping & 63);
}

Answers LevelZeroDevice(const Row& row, Snapshot& snapshot) {
  ze::DeviceProperties properties;
  std::memset(static_cast<void*>(&properties), 0, sizeof properties);
  properties.stype = ze::kDeviceTag;
  properties.type = ze::kDeviceTypeGpu;
  if (row.name.starts_with("Intel"))
    properties.vendorId = PciIdOfVendor(Vendor::kIntel);
  row.name.copy(properties.name, sizeof properties.name - 1);
  Answers answers = {
      {ze::kGetProperties.name, Answer::Bytes(BytesOf(properties))}};
  std::optional<uint32_t> version = IpVersionIn(row.version);
  if (!version) {
    version = IntelIpVersionFromProductName(row.name);
    if (version) snapshot.inferred["level_zero.target"] = "the product name";
  }
  if (version) {
    answers[Query(ze::kGetProperties.name, "ipVersion")] =
        Answer::Number(*version);
  } else {
    snapshot.gaps.push_back(
        Cat("the text does not settle the architecture of the ",
            Printable(row.name), "; `lspci -nn` would"));
  }
  return answers;
}

}  // namespace

void ReadSyclLs(Lines lines, Snapshot& snapshot) {
  // By backend and number, which a second run of the command repeats.
  std::map<std::string_view, std::map<uint64_t, Row>> backends;
  bool has_rows = false;
  for (std::string_view line : lines) {
    // "[level_zero:gpu][level_zero:0] PLATFORM, NAME VERSION [DRIVER]", or at
    // first "[ext_oneapi_level_zero:gpu:0]".
    line = Trim(line);
    const std::optional<std::string_view> text = After(line, ", ");
    std::string_view tags = Before(line, "] ");
    if (!text || !TakePrefix(tags, "[")) continue;
    TakePrefix(tags, "ext_oneapi_");
    const std::string_view backend = TakeField(tags, ':');
    has_rows |= tags.starts_with("gpu") || tags.starts_with("cpu");
    const size_t driver = text->rfind(" [");
    if (!tags.starts_with("gpu")) continue;
    Row row{Trim(text->substr(0, driver))};
    if (const size_t space = row.name.rfind(' ');
        driver != std::string_view::npos && space != std::string_view::npos) {
      row = {Trim(row.name.substr(0, space)), row.name.substr(space + 1)};
    }
    std::map<uint64_t, Row>& rows = backends[backend];
    if (rows.size() <= kMaxDevices) {
      rows.emplace(
          ParseNumber(tags.substr(tags.rfind(':') + 1)).value_or(rows.size()),
          row);
    }
  }

  for (const auto& [number, row] : backends["level_zero"]) {
    Listing& listing = AddLibrary(snapshot, ze::kLibrary);
    for (const char* start :
         {ze::kInitDrivers.name, ze::kInit.name, ze::kDriverGet.name}) {
      listing.answers[start] = Answer::Status(abi::kSuccess);
    }
    listing.devices.push_back(LevelZeroDevice(row, snapshot));
  }
  std::vector<NvidiaGpu> gpus;
  for (const auto& [number, row] : backends["cuda"]) {
    gpus.push_back(
        {.name = row.name, .capability = ParseCapability(row.version)});
  }
  if (!gpus.empty() && !snapshot.libraries.contains(abi::cuda::kLibrary.id))
    WriteCuda(gpus, snapshot);
  if (!backends["hip"].empty() && !snapshot.libraries.contains("hsa")) {
    snapshot.gaps.emplace_back(
        "sycl-ls shows AMD GPUs, which only `rocminfo` describes");
  } else if (has_rows && gpus.empty() && backends["level_zero"].empty()) {
    snapshot.gaps.emplace_back(
        "sycl-ls shows no Level Zero GPU; `lspci -nnk` would show what is "
        "installed");
  }
}

}  // namespace gputwin
