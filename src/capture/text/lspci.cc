#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "src/capture/limits.h"
#include "src/capture/places.h"
#include "src/capture/text/readers.h"
#include "src/host/text.h"
#include "src/target/pci_ids.h"
#include "src/target/scan.h"

namespace gputwin {
namespace {

struct Function {
  PciLocation location;
  std::optional<uint32_t> type;  // The class and subclass.
  std::optional<uint32_t> vendor;
  std::optional<uint32_t> device;
  std::optional<uint32_t> revision;
  std::string_view name;  // Without the vendor's.
  std::optional<std::string_view> driver;
  // Its lines went on to where a driver would be named.
  bool shows_driver = false;
  bool has_details = false;
};

std::optional<uint32_t> Hex(std::string_view digits, size_t size = 4) {
  return digits.size() == size ? DigitsValue(digits, 16) : std::nullopt;
}

// "10de:2236"
bool ReadIds(std::string_view text, Function& function) {
  const auto vendor = Hex(TakeField(text, ':'));
  const auto device = Hex(text);
  if (!vendor || !device) return false;
  function.vendor = vendor;
  function.device = device;
  return true;
}

// Removes "[...]" from the end of `text`, and returns what was in it.
std::string_view TakeBrackets(std::string_view& text) {
  const size_t open = text.rfind('[');
  if (!text.ends_with(']') || open == std::string_view::npos) return "";
  const std::string_view inside = text.substr(open + 1, text.size() - open - 2);
  text = Trim(text.substr(0, open));
  return inside;
}

std::optional<uint32_t> ClassOf(std::string_view text) {
  constexpr std::pair<std::string_view, uint32_t> kClasses[] = {
      {"VGA compatible controller", 0x0300},
      {"3D controller", 0x0302},
      {"Display controller", 0x0380},
      {"Processing accelerators", 0x1200},
      {"Bridge", 0x0680},
      {"Host bridge", 0x0600}};
  for (const auto& [name, type] : kClasses) {
    if (text == name) return type;
  }
  TakePrefix(text, "Class ");
  return Hex(text.ends_with(']') ? TakeBrackets(text) : text);
}

void ReadName(std::string_view text, Function& function) {
  constexpr std::pair<std::string_view, Vendor> kVendorNames[] = {
      {"Advanced Micro Devices, Inc. [AMD/ATI]", Vendor::kAmd},
      {"NVIDIA Corporation", Vendor::kNvidia},
      {"Intel Corporation", Vendor::kIntel}};
  for (const auto& [name, vendor] : kVendorNames) {
    if (TakePrefix(text, name)) function.vendor = PciIdOfVendor(vendor);
  }
  function.name = text = Trim(text);
  if (TakePrefix(text, "Device ") && !ReadIds(text, function))
    function.device = Hex(text);
}

// "03:00.0 CLASS: DEVICE (rev c8)", perhaps after "IOMMU Group 8".
std::optional<Function> ReadHead(std::string_view line) {
  if (TakePrefix(line, "IOMMU Group ") || TakePrefix(line, "IOMMU group ")) {
    TakeField(line, ' ');
    line = Trim(line);
  }
  const std::string_view address = line.substr(0, line.find_first_of(" \t"));
  const std::optional<PciLocation> location = PciLocation::Parse(address);
  line.remove_prefix(address.size());
  std::optional<std::string_view> text = After(line, ": ");
  if (!location || !text) return std::nullopt;
  Function function{*location, ClassOf(Before(line, ": "))};
  if (const auto revision = After(*text, "(rev "))
    function.revision = Hex(Before(*revision, ")"), 2);
  text = Before(Before(*text, "(prog-if "), "(rev ");
  std::string_view rest = *text;
  if (!ReadIds(*text, function) && !ReadIds(TakeBrackets(rest), function))
    ReadName(*text, function);
  return function;
}

// Without -n there is only the name from pci.ids, "CHIP [PRODUCT]". Later lists
// add products to a name.
std::optional<uint32_t> DeviceIdOfName(Vendor vendor, std::string_view name) {
  std::string_view chip = name;
  const std::string_view product = TakeBrackets(chip);
  std::optional<uint32_t> best;
  std::string_view target;
  int best_match = 0;
  bool is_settled = true;
  ForEachPciGpu(vendor, [&](uint16_t id, const PciGpu& gpu) {
    if (gpu.chip != chip || gpu.target.empty()) return;
    const int match = gpu.product == product ? 3
                      : gpu.product.starts_with(Cat(product, "/"))
                          ? 2
                          : product.empty();
    if (match > best_match) {
      best = id;
      best_match = match;
      target = gpu.target;
      is_settled = true;
    } else if (match == best_match) {
      is_settled &= gpu.target == target;
    }
  });
  return is_settled ? best : std::nullopt;
}

void Write(Function function, bool text_shows_drivers, Snapshot& snapshot) {
  const uint32_t base = function.type.value_or(0) >> 8;
  const bool is_switch = function.type == 0x0680 && function.vendor == 0x10de;
  if (base != 0x03 && base != 0x12 && !is_switch) return;
  const std::string address = function.location.ToString();
  const std::optional<Vendor> vendor =
      VendorOfPciId(function.vendor.value_or(0));
  if (vendor && !function.device && !is_switch) {
    function.device = DeviceIdOfName(*vendor, function.name);
    if (function.device) {
      snapshot.inferred["pci.pci_device_id"] = "the name that lspci shows";
    } else {
      snapshot.gaps.push_back(Cat("the text has no PCI id for the ",
                                  Printable(function.name), " at ", address,
                                  "; `lspci -nnk` would show it"));
    }
  }
  const std::string folder = Cat(kPciDevices, "/", address, "/");
  const auto put = [&](const char* name, std::optional<uint32_t> value,
                       int digits) {
    if (value) {
      snapshot.files[folder + name].content =
          absl::StrFormat("0x%0*x\n", digits, *value);
    }
  };
  put("class", *function.type << 8, 6);
  put("vendor", function.vendor, 4);
  put("device", function.device, 4);
  put("revision", function.revision, 2);
  if (function.driver) {
    snapshot.files[folder + "driver"] = {
        .kind = FileRecord::Kind::kLink,
        .content = Cat("../../drivers/", BaseName(*function.driver))};
  } else if (function.shows_driver ||
             (function.has_details && text_shows_drivers)) {
    snapshot.files.try_emplace(folder + "driver",
                               FileRecord{.error = "ENOENT"});
  }
}

}  // namespace

void ReadLspci(Lines lines, Snapshot& snapshot) {
  std::vector<Function> functions;
  bool is_open = false;  // The last function's lines may go on.
  bool shows_drivers = false;
  for (std::string_view line : lines) {
    line = Trim(line);
    if (std::optional<Function> function = ReadHead(line)) {
      // Only the next function shows that no line of this one was cut.
      if (is_open) functions.back().has_details = true;
      functions.push_back(*function);
      is_open = true;
      if (functions.size() > kMaxEntries) break;
      continue;
    }
    const auto [label, value] = Labelled(line);
    is_open &= line != "--" && !IsBoundary(line);
    if (!is_open) continue;
    if (label == "Kernel driver in use" && !value.empty())
      functions.back().driver = value;
    if (label == "Kernel modules") functions.back().shows_driver = true;
    shows_drivers |= label.starts_with("Kernel ");
  }
  size_t unnamed = 0;
  for (const Function& function : functions) {
    if (!function.type && !function.vendor) continue;
    if (!function.device && ++unnamed > kMaxDevices) break;
    snapshot.files.try_emplace(
        kPciDevices, FileRecord{.kind = FileRecord::Kind::kDirectory});
    Write(function, shows_drivers, snapshot);
  }
}

}  // namespace gputwin
