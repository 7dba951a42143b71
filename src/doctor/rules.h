// The doctor's rules. rules.cc lists them all, in the order of the chain.

#ifndef GPUTWIN_SRC_DOCTOR_RULES_H_
#define GPUTWIN_SRC_DOCTOR_RULES_H_

#include <span>
#include <string_view>

#include "src/doctor/examination.h"
#include "src/visibility/visibility.h"

namespace gputwin::doctor {

// How a rule's reports relate to others about the same GPUs.
enum class Role {
  kCause,       // Later symptoms are folded under it.
  kSymptom,     // Folded under an earlier cause, or else a cause itself.
  kStandalone,  // Neither explains nor is explained.
};

struct Rule {
  std::string_view code;
  Stage stage;
  Role role;
  // Null to report the backends' findings of the same code as they are.
  Reports (*check)(const Examination&);
  std::string_view fix = "";  // For those.
};

std::span<const Rule> Rules();

using Check = Reports(const Examination&);

// kernel_rules.cc
Check Nomodeset, DriverBlacklisted, DriverUnsigned, KernelTooOld,
    FirmwareMissing, NvidiaModuleFlavour, DriverNotLoaded, DriverProbeFailed,
    WrongDriver;
// compute_driver_rules.cc
Check KfdAbsent, KfdUnsupportedGpu, KfdSkippedGpu, KfdLocked, NvidiaUvm,
    FabricNotReady;
// access_rules.cc
Check WslNoGpu, KfdNodeUnreadable, ContainerNoDevices, CgroupDenied,
    ContainerGroup, NodeDenied, NodeMissing;
// library_rules.cc
Check CudaStub, DriverMismatch, CudaCompatUnsupported, WslNativeDriver,
    WslRocmRuntime, RuntimeDependency, RuntimeMissing, ZeNoDriver,
    RuntimesMixed, RuntimeTooOld, CudaNoDevice, GpuUnusable, NoGpu;
// environment_rules.cc
Check VisibilityConflict, VisibilityMalformed, AllHidden, IntegratedFirst;
// override_rules.cc
Check OverrideMalformed, OverrideHitsOtherGpu, OverrideIncompatible;
// linked_runtime_rules.cc
Check BinaryRuntime, BinaryRuntimeMissing, CudaDriverTooOld;
// device_code_rules.cc
Check ToolkitDroppedGpu, NoCodeForGpu, FeatureMismatch, PtxTooNew,
    CodeObjectTooNew, BinaryUnknown;

// The major version of the CUDA toolkit that built a file; 0 if unknown.
uint64_t ToolkitOf(const Binary& binary);
// Whether a file loads a HIP runtime from a search path of its own.
bool BringsOwnHip(const Examination& exam, const Binary& binary);

// The device nodes that a program needs for a GPU.
std::vector<std::string> NodesOf(const Examination& exam, const Device& gpu);
// Whether this process may use a node.
absl::Status AccessTo(const Examination& exam, const std::string& node);

// Whether code for the processor `claimed` runs on the processor `real`.
enum class Fit { kCompatible, kNotAssured, kIncompatible };
Fit FitOfOverride(std::string_view real, std::string_view claimed);
// The command that makes ROCm take `gpu` for `claimed`, and harms no other GPU
// and no file; "" if there is none.
std::string OverrideCommand(const Examination& exam, const Device& gpu,
                            const std::string& claimed);

// Whose rules the machine's runtime follows in reading its variables.
visibility::Rocm RocmOf(const Examination& exam);

}  // namespace gputwin::doctor

#endif  // GPUTWIN_SRC_DOCTOR_RULES_H_
