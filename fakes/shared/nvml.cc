// libnvidia-ml: its other spellings of a row's function, and its events.

#include <poll.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "fakes/shared/nvml_calls.h"
#include "src/base/text.h"

namespace gputwin::fake {
namespace {

// A function, and the row's that takes the same arguments.
// clang-format off
constexpr std::pair<const char*, const char*> kSpellings[] = {
    {"nvmlDeviceGetAttributes", "nvmlDeviceGetAttributes_v2"},
    {"nvmlDeviceGetCount", nvml::kGetCount.name},
    {"nvmlDeviceGetCpuAffinityWithinScope", "nvmlDeviceGetCpuAffinity"},
    {"nvmlDeviceGetCurrentClocksThrottleReasons", "nvmlDeviceGetCurrentClocksEventReasons"},
    {"nvmlDeviceGetDriverModel_v2", "nvmlDeviceGetDriverModel"},
    {"nvmlDeviceGetHandleByIndex", nvml::kGetHandle.name},
    {"nvmlDeviceGetPowerState", "nvmlDeviceGetPerformanceState"},
    {"nvmlDeviceGetSupportedClocksThrottleReasons", "nvmlDeviceGetSupportedClocksEventReasons"},
    {"nvmlInit", nvml::kInit.name},
    {"nvmlSystemGetCudaDriverVersion_v2", nvml::kGetCudaVersion.name},
};
// clang-format on

// The older struct lacks the long form of the address.
int GiveShortPciInfo(int status, void* out, const nvml::PciInfo& pci) {
  if (status != abi::kSuccess) return status;
  if (out == nullptr) return nvml::kInvalidArgument;
  std::memcpy(out, &pci, offsetof(nvml::PciInfo, busId));
  return status;
}

int GetShortPciInfo(nvml::Device device, void* out) {
  nvml::PciInfo pci{};
  return GiveShortPciInfo(Discover(nvml::kGetPciInfo, device, &pci), out, pci);
}

int GetShortLinkEnd(nvml::Device device, unsigned link, void* out) {
  nvml::PciInfo pci{};
  return GiveShortPciInfo(
      Ask("nvmlDeviceGetNvLinkRemotePciInfo_v2", device, link, &pci), out, pci);
}

int GetTemperature(nvml::Device device, nvml::SensorReading* reading) {
  return reading == nullptr ? nvml::kInvalidArgument
                            : Ask("nvmlDeviceGetTemperature", device,
                                  reading->sensorType, &reading->temperature);
}

int GetClock(nvml::Device device, int domain, int which, unsigned* mhz) {
  constexpr std::pair<int, const char*> kRows[] = {
      {nvml::kCurrentClock, "nvmlDeviceGetClockInfo"},
      {nvml::kTargetClock, "nvmlDeviceGetApplicationsClock"},
      {nvml::kDefaultClock, "nvmlDeviceGetDefaultApplicationsClock"},
      {nvml::kBoostClock, "nvmlDeviceGetMaxCustomerBoostClock"}};
  for (const auto& [id, row] : kRows) {
    if (id == which) return Ask(row, device, domain, mhz);
  }
  return nvml::kInvalidArgument;
}

// A card's fans all turn alike.
int GetFanSpeed(nvml::Device device, unsigned fan, unsigned* percent) {
  unsigned count = 0;
  const int status = Ask("nvmlDeviceGetNumFans", device, &count);
  if (status != abi::kSuccess) return status;
  return fan >= count && count > 0
             ? nvml::kInvalidArgument
             : Ask("nvmlDeviceGetFanSpeed", device, percent);
}

// An InfoROM is taken to be whole if it tells its version.
int ValidateInforom(nvml::Device device) {
  char version[nvml::kLongestText];
  return Ask("nvmlDeviceGetInforomImageVersion", device, +version,
             sizeof version);
}

int GiveText(int status, char* out, unsigned room, std::string_view text) {
  if (status != abi::kSuccess) return status;
  if (out == nullptr) return nvml::kInvalidArgument;
  if (text.size() >= room) return nvml::kInsufficientSize;
  out[text.copy(out, room)] = '\0';
  return status;
}

// CUDA's major version, and then the driver's whole one.
int GetLibraryVersion(char* out, unsigned room) {
  char driver[nvml::kLongestText] = "";
  int cuda = 0;
  int status = Discover(nvml::kGetCudaVersion, &cuda);
  if (status == abi::kSuccess)
    status = Discover(nvml::kGetDriverVersion, driver, unsigned{sizeof driver});
  return GiveText(status, out, room, Cat(cuda / 1000, ".", +driver));
}

// A machine has no S-class unit, no card that leads to one, and no GPU that the
// driver is told to skip.
int CountNone(unsigned* count) { return Give(Started(), count, 0); }

int GetEventTypes(nvml::Device device, uint64_t* types) {
  unsigned ecc = 0;
  Ask("nvmlDeviceGetEccMode", device, &ecc, &ecc);
  return Give(
      CheckHandle(device), types,
      nvml::kXidEvent |
          (ecc == 0 ? 0 : nvml::kSingleBitEccEvent | nvml::kDoubleBitEccEvent));
}

// No event ever comes.
int WaitForEvent(Word, void*, unsigned milliseconds) {
  if (const int status = Started(); status != abi::kSuccess) return status;
  poll(nullptr, 0, static_cast<int>(std::min<unsigned>(milliseconds, INT_MAX)));
  return nvml::kWaitTimedOut;
}

Interface::Functions OtherFunctions() {
  Interface::Functions functions = {
      {"nvmlDeviceGetClock", GetClock},
      {"nvmlDeviceGetFanSpeed_v2", GetFanSpeed},
      {"nvmlDeviceGetNvLinkRemotePciInfo", GetShortLinkEnd},
      {"nvmlDeviceGetPciInfo", GetShortPciInfo},
      {"nvmlDeviceGetPciInfo_v2", GetShortPciInfo},
      {"nvmlDeviceGetSupportedEventTypes", GetEventTypes},
      {"nvmlDeviceGetTemperatureV", GetTemperature},
      {"nvmlDeviceRegisterEvents", CheckHandle},
      {"nvmlDeviceValidateInforom", ValidateInforom},
      {"nvmlEventSetWait", WaitForEvent},
      {"nvmlEventSetWait_v2", WaitForEvent},
      {"nvmlGetExcludedDeviceCount", CountNone},
      {nvml::kSystemGetNvmlVersion.name, GetLibraryVersion},
      {"nvmlSystemGetHicVersion", CountNone},
      {"nvmlUnitGetCount", CountNone},
  };
  for (const auto& [name, row] : kSpellings)
    functions.emplace_back(name, ApiOf(nvml::kLibrary).Find(row));
  return functions;
}

constexpr std::string_view kInert[] = {"nvmlEventSetFree"};
constexpr std::string_view kCreators[] = {"nvmlEventSetCreate"};

}  // namespace

std::string AskText(const char* row, nvml::Device device) {
  char text[nvml::kLongestText] = "";
  Ask(row, device, +text, sizeof text);
  return text;
}

const Interface& ThisLibrary() {
  static const auto& kInterface =
      *new Interface{ApiOf(nvml::kLibrary),
                     {HandleFunctions(), InstanceFunctions(),
                      ProcessFunctions(), OtherFunctions()},
                     kInert,
                     kCreators,
                     Started};
  return kInterface;
}

}  // namespace gputwin::fake
