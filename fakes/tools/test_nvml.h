// A simulated machine's NVML, started, for the tests of nvidia-smi's views.

#ifndef GPUTWIN_FAKES_TOOLS_TEST_NVML_H_
#define GPUTWIN_FAKES_TOOLS_TEST_NVML_H_

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "fakes/open_machine.h"
#include "fakes/tools/smi_device.h"
#include "src/abi/nvml_extras.h"

namespace gputwin {

class TestNvml : public Library {
 public:
  explicit TestNvml(const std::string& machine, OpenOptions options = {}) {
    options.fill_in = true;
    host_ = OpenMachine(machine, options).value();
    const DynamicLoader& loader = host_->loader();
    library_ =
        loader.Open(loader.Find(abi::nvml::kFiles, false)->front()).value();
    driver.Start();
    for (unsigned i = 0; i < driver.count(); ++i) {
      abi::nvml::Device handle = nullptr;
      driver.Call(abi::nvml::kGetHandle, i, &handle);
      gpus.emplace_back(driver, handle, i);
    }
  }

  template <typename Signature>
  void Replace(abi::Entry<Signature> entry,
               std::type_identity_t<Signature>* function) {
    replaced_[entry.name] = reinterpret_cast<void*>(function);
  }

  // Each GPU gets process 4711, which uses 300 MiB and has an awkward name.
  void AddProcess() {
    Replace(abi::nvml::kGetComputeProcesses,
            [](void*, unsigned* count, abi::nvml::ProcessInfo* infos) {
              *count = 1;
              *infos = {4711, 300 << 20, UINT32_MAX, UINT32_MAX};
              return 0;
            });
    Replace(abi::nvml::kGetProcessName,
            [](unsigned, char* name, unsigned size) {
              std::string_view("/opt/a/very/long/path/to/bin/<a&b>\x1b")
                  .copy(name, size);
              return 0;
            });
  }

  void* Symbol(const char* name) const override {
    const auto found = replaced_.find(name);
    return found == replaced_.end() ? library_->Symbol(name) : found->second;
  }
  std::vector<std::string> MappedFiles() const override { return {}; }

 private:
  std::unique_ptr<Host> host_;
  std::unique_ptr<Library> library_;
  std::map<std::string, void*> replaced_;

 public:
  SmiDriver driver{*this, std::chrono::system_clock::time_point(
                              std::chrono::milliseconds(1'000'000'000'042))};
  std::vector<SmiDevice> gpus;
};

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_TOOLS_TEST_NVML_H_
