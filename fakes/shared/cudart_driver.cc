#include "fakes/shared/cudart_driver.h"

#include <dlfcn.h>

#include <atomic>

#include "fakes/shared/cuda_calls.h"
#include "fakes/shared/process.h"
#include "fakes/shared/protocol.h"
#include "src/abi/cuda.h"
#include "src/abi/cudart.h"
#include "src/base/text.h"

namespace gputwin::fake {
namespace {

namespace cuda = abi::cuda;

using Finder = decltype(&FindFunction);

Finder LoadDriver() {
  const std::string path = InHome(Cat(kLibraryFolder, "/", cuda::kFiles[0]));
  void* driver = dlopen(path.c_str(), RTLD_LAZY);
  if (driver == nullptr) return nullptr;
  Finder finder = nullptr;
  reinterpret_cast<int (*)(const char*, Finder*, int, uint64_t)>(
      dlsym(driver, "cuGetProcAddress"))(kFindFunction, &finder, 0, 0);
  return finder;
}

}  // namespace

void* FindInDriver(std::string_view name) {
  static constinit std::atomic<Finder> finder = nullptr;
  if (finder == nullptr) finder = LoadDriver();
  return finder == nullptr ? nullptr : finder.load()(name);
}

int StartDriver() {
  int version = 0;
  if (FindInDriver(cuda::kInit.name) == nullptr ||
      (CallDriver(cuda::kDriverGetVersion.name, &version) == abi::kSuccess &&
       version / 1000 < kSonameVersion)) {
    return abi::cudart::kInsufficientDriver;
  }
  return CallDriver(cuda::kInit.name, 0U);
}

int SetDevice(int device) {
  Word context = 0;
  const int status = StartAndCall("cuDevicePrimaryCtxRetain", &context, device);
  return status == abi::kSuccess ? CallDriver("cuCtxSetCurrent", context)
                                 : status;
}

int EnterContext() {
  Word context = 0;
  const int status = StartAndCall("cuCtxGetCurrent", &context);
  return status == abi::kSuccess && context == 0 ? SetDevice(0) : status;
}

}  // namespace gputwin::fake
