#include "src/doctor/rules.h"

namespace gputwin::doctor {
namespace {

using enum Role;
using enum Stage;

constexpr std::string_view kAskKernel =
    "look for the driver's errors in 'sudo dmesg'; if there are none, "
    "reinstall the library";
constexpr std::string_view kReport =
    "if the machine is healthy, report this with the file from 'gputwin "
    "capture -o machine.json'";

// A cause stands before its symptoms.
// clang-format off
constexpr Rule kRules[] = {
    {"nomodeset",               kKernel,      kCause,      Nomodeset},
    {"driver-blacklisted",      kKernel,      kCause,      DriverBlacklisted},
    {"driver-unsigned",         kKernel,      kSymptom,    DriverUnsigned},
    {"kernel-too-old",          kKernel,      kSymptom,    KernelTooOld},
    {"firmware-missing",        kKernel,      kSymptom,    FirmwareMissing},
    {"nvidia-module-flavour",   kKernel,      kCause,      NvidiaModuleFlavour},
    {"driver-not-loaded",       kKernel,      kSymptom,    DriverNotLoaded},
    {"driver-probe-failed",     kKernel,      kSymptom,    DriverProbeFailed},
    {"wrong-driver",            kKernel,      kCause,      WrongDriver},
    {"kfd-absent",              kKernel,      kCause,      KfdAbsent},
    {"kfd-unsupported-gpu",     kKernel,      kSymptom,    KfdUnsupportedGpu},
    {"kfd-skipped-gpu",         kKernel,      kSymptom,    KfdSkippedGpu},
    {"kfd-locked",              kKernel,      kCause,      KfdLocked},
    {"nvidia-uvm",              kKernel,      kSymptom,    NvidiaUvm},
    {"fabric-not-ready",        kKernel,      kCause,      FabricNotReady},
    {"kfd-unreadable",          kKernel,      kCause,      nullptr, "let this process read /sys/class/kfd"},
    {"kfd-node-malformed",      kKernel,      kCause,      nullptr, kReport},
    {"kfd-node-unnamed",        kKernel,      kStandalone, nullptr, "use Linux 5.15 or later, which names each GPU"},
    {"kfd-file-unreadable",     kKernel,      kStandalone, nullptr, "let this process read /sys/class/kfd"},
    {"pci-unreadable",          kKernel,      kStandalone, nullptr, "let this process read /sys/bus/pci"},

    {"wsl-no-gpu",              kAccess,      kCause,      WslNoGpu},
    {"kfd-node-unreadable",     kAccess,      kCause,      KfdNodeUnreadable},
    {"container-no-devices",    kAccess,      kSymptom,    ContainerNoDevices},
    {"cgroup-denied",           kAccess,      kSymptom,    CgroupDenied},
    {"container-group",         kAccess,      kCause,      ContainerGroup},
    {"node-denied",             kAccess,      kCause,      NodeDenied},
    {"node-missing",            kAccess,      kSymptom,    NodeMissing},

    {"cuda-stub",               kLibrary,     kCause,      CudaStub},
    {"driver-mismatch",         kLibrary,     kCause,      DriverMismatch},
    {"cuda-compat-unsupported", kLibrary,     kCause,      CudaCompatUnsupported},
    {"wsl-native-driver",       kLibrary,     kSymptom,    WslNativeDriver},
    {"wsl-rocm-runtime",        kLibrary,     kSymptom,    WslRocmRuntime},
    {"runtime-dependency",      kLibrary,     kCause,      RuntimeDependency},
    {"runtime-missing",         kLibrary,     kSymptom,    RuntimeMissing},
    {"ze-no-driver",            kLibrary,     kCause,      ZeNoDriver},
    {"runtimes-mixed",          kLibrary,     kCause,      RuntimesMixed},
    {"runtime-too-old",         kLibrary,     kSymptom,    RuntimeTooOld},
    {"runtime-crashed",         kLibrary,     kSymptom,    nullptr, kAskKernel},
    {"runtime-hung",            kLibrary,     kSymptom,    nullptr, "if the machine is only slow, raise --timeout; otherwise look for a stuck GPU in 'sudo dmesg', and reboot"},
    {"runtime-exited",          kLibrary,     kSymptom,    nullptr, kAskKernel},
    {"probe-not-started",       kLibrary,     kCause,      nullptr, "raise this user's limits on processes and memory ('ulimit -a')"},
    {"runtime-symbol-missing",  kLibrary,     kCause,      nullptr, "reinstall or update the library"},
    {"runtime-bad-answer",      kLibrary,     kCause,      nullptr, kReport},
    {"runtime-printed",         kLibrary,     kSymptom,    nullptr, "follow what the library says"},
    {"sources-disagree",        kLibrary,     kStandalone, nullptr, "update the runtime and the kernel driver, which know the GPU differently"},

    {"visibility-conflict",     kEnvironment, kCause,      VisibilityConflict},
    {"visibility-malformed",    kEnvironment, kSymptom,    VisibilityMalformed},
    {"override-malformed",      kEnvironment, kCause,      OverrideMalformed},
    {"all-hidden",              kEnvironment, kSymptom,    AllHidden},
    {"override-hits-other-gpu", kEnvironment, kCause,      OverrideHitsOtherGpu},
    {"override-incompatible",   kEnvironment, kSymptom,    OverrideIncompatible},
    {"integrated-first",        kEnvironment, kStandalone, IntegratedFirst},

    // What is left where no rule above knows the cause.
    {"cuda-no-device",          kLibrary,     kSymptom,    CudaNoDevice},
    {"runtime-error",           kLibrary,     kSymptom,    nullptr, kAskKernel},
    {"gpu-unusable",            kLibrary,     kSymptom,    GpuUnusable},
    {"no-gpu",                  kKernel,      kSymptom,    NoGpu},

    {"binary-runtime",          kBinary,      kStandalone, BinaryRuntime},
    {"binary-runtime-missing",  kBinary,      kStandalone, BinaryRuntimeMissing},
    {"cuda-driver-too-old",     kBinary,      kCause,      CudaDriverTooOld},
    {"toolkit-dropped-gpu",     kBinary,      kCause,      ToolkitDroppedGpu},
    {"no-code-for-gpu",         kBinary,      kSymptom,    NoCodeForGpu},
    {"feature-mismatch",        kBinary,      kStandalone, FeatureMismatch},
    {"ptx-too-new",             kBinary,      kSymptom,    PtxTooNew},
    {"code-object-too-new",     kBinary,      kStandalone, CodeObjectTooNew},
    {"binary-unknown",          kBinary,      kStandalone, BinaryUnknown},
};
// clang-format on

}  // namespace

std::span<const Rule> Rules() { return kRules; }

}  // namespace gputwin::doctor
