#ifndef GPUTWIN_FAKES_RUNTIMES_TEST_SUPPORT_H_
#define GPUTWIN_FAKES_RUNTIMES_TEST_SUPPORT_H_

#include <memory>
#include <utility>

#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "src/abi/library.h"

namespace gputwin::fake {

// A fake library that a test calls as a program would.
class LoadedFake {
 public:
  LoadedFake(const abi::VendorLibrary& library, Snapshot machine)
      : host_(std::move(machine)),
        loaded_(host_.loader()
                    .Open(host_.loader().Find(library.files, false)->front())
                    .value()) {}

  template <typename Result, typename... Parameters>
  Result operator()(abi::Entry<Result(Parameters...)> entry,
                    std::type_identity_t<Parameters>... arguments) const {
    return reinterpret_cast<Result (*)(Parameters...)>(
        loaded_->Symbol(entry.name))(arguments...);
  }

 private:
  SimulatedHost host_;
  std::unique_ptr<Library> loaded_;
};

inline Snapshot MachineWith(const char* gpu, int count = 1) {
  return MachineBuilder().AddGpu(gpu, {.count = count}).Build();
}

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_RUNTIMES_TEST_SUPPORT_H_
