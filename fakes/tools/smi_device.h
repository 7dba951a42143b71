// What NVML tells the stand-in for nvidia-smi about a GPU or a MIG instance.

#ifndef GPUTWIN_FAKES_TOOLS_SMI_DEVICE_H_
#define GPUTWIN_FAKES_TOOLS_SMI_DEVICE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/tools/smi_driver.h"
#include "src/capture/text/smi_fields.h"

namespace gputwin {

// A field's value without its unit, or else the reason why it has none, such as
// "N/A" or "GPU is lost". The text is printable.
struct SmiCell {
  std::string text;
  bool is_value = false;
};

struct SmiProcess {
  unsigned pid;
  // Each of these may be "N/A".
  std::string name;
  std::string gpu_instance;
  std::string compute_instance;
  std::optional<uint64_t> used_mib;
};

// It asks each question when that is first needed, and only once.
class SmiDevice {
 public:
  // `driver` must outlive this.
  SmiDevice(const SmiDriver& driver, abi::nvml::Device handle, unsigned index,
            abi::Scope scope = abi::Scope::kDevice)
      : driver_(&driver), handle_(handle), index_(index), scope_(scope) {}

  const SmiDriver& driver() const { return *driver_; }
  abi::nvml::Device handle() const { return handle_; }
  unsigned index() const { return index_; }

  // These take a fact of NVML's rows or of smi_fields.cc. A flag is 0 or 1. A
  // fact about another GPU needs that GPU.
  std::optional<uint64_t> Number(std::string_view fact) const;
  std::optional<std::string> Text(std::string_view fact,
                                  const SmiDevice* peer = nullptr) const;

  SmiCell Show(const SmiField& field) const;
  // The same by a name of --query-gpu, which must exist.
  SmiCell Show(std::string_view name) const {
    return Show(*FindSmiField(name));
  }

  // Each is empty if NVML refuses.
  std::vector<SmiDevice> Instances() const;
  std::vector<SmiProcess> Processes() const;

 private:
  struct Result {
    int status = abi::nvml::kNotSupported;
    Fact::Value value;  // If the status is success.
  };

  const Result& Get(std::string_view fact,
                    const SmiDevice* peer = nullptr) const;
  void AskByRows(std::string_view fact, const SmiDevice* peer) const;
  void AskByHand(std::string_view fact) const;
  void AskForMemory() const;
  void AskForPci() const;
  void Keep(std::string_view fact, int status, Fact::Value value) const;

  const SmiDriver* driver_;
  abi::nvml::Device handle_;
  unsigned index_;
  abi::Scope scope_;
  mutable std::map<std::string, Result, std::less<>> results_;
};

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_TOOLS_SMI_DEVICE_H_
