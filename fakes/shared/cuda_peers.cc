// libcuda's access from one GPU to another's memory.

#include "fakes/shared/cuda_calls.h"
#include "fakes/shared/memory_calls.h"
#include "src/abi/cuda.h"
#include "src/abi/cuda_extras.h"
#include "src/base/text.h"
#include "src/snapshot/answers.h"

namespace gputwin::fake {
namespace {

namespace cuda = abi::cuda;

// Where NVML has not told, it is modelled: two cards of one product reach each
// other, unless it is a GeForce.
bool CanReach(int device, int peer) {
  const auto& gpus = ActiveRuntime(cuda::kLibrary).devices();
  const std::string_view address = TextOf(*gpus[peer], cuda::kGetPciBusId.name);
  if (const auto can =
          NumberOf(*gpus[device], Query(cuda::kCanAccessPeer.name, address)))
    return *can != 0;
  const std::string_view name = TextOf(*gpus[device], cuda::kGetName.name);
  return device != peer && name == TextOf(*gpus[peer], cuda::kGetName.name) &&
         !Contains(name, "GeForce");
}

int CheckBoth(int device, int peer) {
  const int status = CheckDevice(device);
  return status == abi::kSuccess ? CheckDevice(peer) : status;
}

int CanAccess(int* can, int device, int peer) {
  const int status = CheckBoth(device, peer);
  if (status != abi::kSuccess) return status;
  return Give(status, can, CanReach(device, peer) ? 1 : 0);
}

int GetAttribute(int* value, int attribute, int device, int peer) {
  if (device == peer) return cuda::kInvalidDevice;
  return attribute == cuda::kPeerAccess || attribute == cuda::kPeerArrayAccess
             ? CanAccess(value, device, peer)
             : Give(CheckBoth(device, peer), value, 0);
}

// All memory is within reach already, so there is nothing to turn on or off.
int ChangeAccess(Word peer) {
  int device = 0;
  int can = 0;
  int status = GetCurrentGpu(&device);
  if (status == abi::kSuccess) status = CanAccess(&can, device, DeviceOf(peer));
  return status == abi::kSuccess && can == 0 ? cuda::kNoPeerAccess : status;
}

}  // namespace

Interface::Functions PeerFunctions() {
  return {{"cuCtxDisablePeerAccess", ChangeAccess},
          {"cuCtxEnablePeerAccess", ChangeAccess},
          {cuda::kCanAccessPeer.name, CanAccess},
          {"cuDeviceGetP2PAttribute", GetAttribute}};
}

}  // namespace gputwin::fake
