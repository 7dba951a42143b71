// For every code: a machine on which it is the one root cause, and the change
// that its fix describes, after which it is gone.

#include "src/doctor/doctor.h"

#include <algorithm>
#include <functional>
#include <set>

#include "fakes/faults.h"
#include "fakes/machine_test.h"
#include "fakes/matchers.h"
#include "src/doctor/rules.h"
#include "src/host/local_files.h"

namespace gputwin {

void PrintTo(const Diagnosis& diagnosis, std::ostream* out) {
  *out << diagnosis.summary << " [" << diagnosis.code << "]";
}

namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* kCard = "/sys/devices/pci0000:03/0000:03:00.0";
constexpr const char* kNode = "/sys/devices/virtual/kfd/kfd/topology/nodes/1";

// A machine and a program, with verbs that break and mend them.
struct World {
  World& Fault(const std::string& fault) {
    EXPECT_EQ(ApplyFault(fault, machine), absl::OkStatus());
    return *this;
  }
  World& Remove(const std::string& path) {
    return Fault("file-missing:" + path);
  }
  World& Write(const std::string& path, const std::string& content) {
    machine.files[path] = {.content = content};
    return *this;
  }
  World& Set(const std::string& name, const std::string& value) {
    (*machine.environment)[name] = value;
    return *this;
  }
  World& Unset(const std::string& name) {
    machine.environment->erase(name);
    return *this;
  }
  World& Log(const std::string& line) {
    machine.kernel_log = line + "\n";
    return *this;
  }
  World& Deny(const std::string& node, const char* error) {
    machine.files.at(node).access_error = error;
    return *this;
  }
  World& Contain() { return Write("/.dockerenv", ""); }
  // What the runtimes say when they reach no GPU, whatever the cause.
  World& Blind() {
    for (const char* fault :
         {"hsa_init:0x1008", "hipGetDeviceCount:100", "cuInit:100",
          "nvmlInitWithFlags:9", "zeInitDrivers:0x78000001",
          "zeInit:0x78000001"}) {
      ApplyFault(std::string("call-fails:") + fault, machine)
          .IgnoreError();  // Each machine has only some.
    }
    return *this;
  }
  // No driver is bound, so none of its files are there.
  World& Unbind() {
    if (machine.files.contains("/dev/kfd"))
      Remove("/dev/kfd").Remove("/sys/devices/virtual/kfd");
    return Remove(std::string(kCard) + "/driver").Blind();
  }
  World& Bind(const std::string& driver) {
    Unbind().machine.files[std::string(kCard) + "/driver"] = {
        FileRecord::Kind::kLink, "../" + driver};
    return *this;
  }
  // The state that a loaded driver gives: what `healthy` has under these paths,
  // and its libraries. All else stays as it was, the evidence of a cause too.
  World& Restore(std::initializer_list<std::string> paths = {}) {
    for (const std::string& path : paths) {
      std::erase_if(machine.files, [&](const auto& file) {
        return file.first.starts_with(path);
      });
      for (const auto& file : healthy.files) {
        if (file.first.starts_with(path)) machine.files.insert(file);
      }
    }
    machine.libraries = healthy.libraries;
    return *this;
  }
  World& LoadDriver() {
    return Restore({"/sys/devices", "/sys/module/amdgpu", "/sys/module/nvidia",
                    "/proc/driver", "/dev"});
  }
  LibraryRecord& Library(const char* id) { return machine.libraries.at(id); }
  World& Program(const Code& code, std::vector<std::string> needed = {}) {
    binaries = {
        {"app", {{.images = {{code}}}}, {std::move(needed)}, "/home/app"}};
    return *this;
  }

  std::vector<Diagnosis> Diagnoses() {
    const SimulatedHost host(machine);
    for (Binary& binary : binaries) binary.files = &host.files();
    return Diagnose(host, Survey(host), binaries);
  }

  Snapshot healthy;
  Snapshot machine = healthy;
  std::vector<Binary> binaries;
};

Code Amd(const char* target, int version = 5) {
  return {Code::Kind::kCodeObject, Vendor::kAmd, target, version};
}
Code Cubin(const char* target) {
  return {Code::Kind::kCubin, Vendor::kNvidia, target};
}
Code Ptx(const char* target, PtxVersion version) {
  return {Code::Kind::kPtx, Vendor::kNvidia, target, 0, 0, version};
}

struct Kind {
  const char* code;
  const char* machine;
  void (*cause)(World&);
  const char* advice;  // Words of the fix, which `cure` carries out.
  void (*cure)(World&);
};

// The body of a function that changes the world `w`.
#define DO(...) [](World& w) { __VA_ARGS__; }

// clang-format off
constexpr Kind kKinds[] = {
    {"nomodeset", "rx7900xtx", DO(w.Unbind().Remove("/sys/module/amdgpu").Write("/proc/cmdline", "ro nomodeset")),
     "remove nomodeset", DO(w.Write("/proc/cmdline", "ro").LoadDriver())},
    {"driver-blacklisted", "mi300x", DO(w.Unbind().Remove("/sys/module/amdgpu").Write("/etc/modprobe.d/a.conf", "blacklist amdgpu\n")),
     "sudo modprobe amdgpu", DO(w.LoadDriver())},
    {"driver-unsigned", "rtx4090", DO(w.Unbind().Remove("/sys/module/nvidia").Write("/sys/kernel/security/lockdown", "none [integrity]")),
     "mokutil --import", DO(w.LoadDriver())},
    {"kernel-too-old", "rx9070xt", DO(w.Unbind().Write("/proc/sys/kernel/osrelease", "6.1.0-37-amd64")),
     "newer kernel", DO(w.Write("/proc/sys/kernel/osrelease", "6.12.0").LoadDriver())},
    {"firmware-missing", "rx7600", DO(w.Unbind().Log("amdgpu 0000:03:00.0: Direct firmware load for amdgpu/psp_13_0_7_sos.bin failed with error -2")),
     "linux-firmware", DO(w.LoadDriver())},
    {"nvidia-module-flavour", "rtx5090", DO(w.Blind().Write("/proc/driver/nvidia/version", "NVRM version: NVIDIA UNIX x86_64 Kernel Module  580.95.05")),
     "nvidia-open", DO(w.LoadDriver())},
    {"driver-not-loaded", "h100", DO(w.Unbind().Remove("/sys/module/nvidia")), "sudo modprobe nvidia", DO(w.LoadDriver())},
    {"driver-probe-failed", "b580", DO(w.Unbind()), "dmesg | grep xe", DO(w.LoadDriver())},
    {"wrong-driver", "rtx3090", DO(w.Bind("nouveau")), "blacklist nouveau", DO(w.LoadDriver())},
    {"wrong-driver", "mi300x", DO(w.Bind("vfio-pci")), "vfio-pci.ids=", DO(w.LoadDriver())},
    {"kfd-absent", "rx6600", DO(w.Bind("amdgpu")), "CONFIG_HSA_AMD", DO(w.LoadDriver())},
    {"kfd-unsupported-gpu", "rx6600", DO(w.Remove(kNode).Blind().Log("kfd kfd: amdgpu: GC IP 0a0304 not supported in kfd")), "newer kernel", DO(w.LoadDriver())},
    {"kfd-skipped-gpu", "rx6600", DO(w.Remove(kNode).Blind().Log("kfd kfd: amdgpu: skipped device 1002:73ff, PCI rejects atomics")), "slot", DO(w.LoadDriver())},
    {"kfd-locked", "mi210", DO(w.Blind().machine.files["/dev/kfd"].open_error = "EINVAL"), "reboot", DO(w.LoadDriver())},
    {"nvidia-uvm", "t4", DO(w.Remove("/dev/nvidia-uvm")), "nvidia-modprobe -u", DO(w.Restore({"/dev/nvidia-uvm"}))},
    {"nvidia-uvm", "rtx4090", DO(w.Fault("call-fails:cuInit:999")), "modprobe -r nvidia_uvm", DO(w.Restore())},
    {"fabric-not-ready", "h100:8", DO(w.Fault("call-fails:cuInit:802")), "fabricmanager of exactly the driver's version (580.95.05)", DO(w.Restore())},
    {"kfd-unreadable", "mi210", DO(w.Fault("file-denied:/sys/class/kfd/kfd").Blind()), "read /sys/class/kfd", DO(w.Restore({"/sys/devices/virtual"}))},
    {"kfd-node-malformed", "mi210", DO(w.Write(std::string(kNode) + "/properties", "")), "report this", DO(w.Restore({kNode}))},
    {"kfd-node-unnamed", "mi210", DO(w.Write(std::string(kNode) + "/properties", "simd_count 4\nlocation_id 768")), "Linux 5.15", DO(w.Restore({kNode}))},
    {"kfd-file-unreadable", "mi210", DO(w.Fault(Cat("file-denied:", kNode, "/caches"))), "read /sys/class/kfd", DO(w.Restore({kNode}))},
    {"pci-unreadable", "h100", DO(w.Fault(Cat("file-denied:", kCard, "/class"))), "read /sys/bus/pci", DO(w.Restore({kCard}))},

    {"wsl-no-gpu", "wsl-rtx4090", DO(w.Remove("/dev/dxg").Blind()), "wsl --update", DO(w.Restore({"/dev/dxg"}))},
    {"kfd-node-unreadable", "mi210", DO(w.Blind().Deny("/dev/dri/renderD128", "EPERM").machine.files[std::string(kNode) + "/properties"].error = "EPERM"),
     "renderD", DO(w.Restore({kNode, "/dev/dri"}))},
    {"container-no-devices", "mi300x:2", DO(w.Contain().Remove("/dev").Blind()), "--device=/dev/kfd --device=/dev/dri", DO(w.Restore({"/dev"}))},
    {"container-no-devices", "a100", DO(w.Contain().Remove("/dev").Fault("library-missing:cuda").Fault("library-missing:nvml")), "--gpus all", DO(w.Restore({"/dev"}))},
    {"cgroup-denied", "l40s", DO(w.Contain().Deny("/dev/nvidia0", "EPERM").Blind()), "restart the container", DO(w.Restore({"/dev"}))},
    {"container-group", "a770", DO(w.Contain().Deny("/dev/dri/renderD128", "EACCES").Blind().machine.user->groups = {}), "--group-add 109 ", DO(w.Restore({"/dev"}))},
    {"node-denied", "rx7900xtx", DO(w.Write("/etc/group", "render:x:109:\n").Deny("/dev/kfd", "EACCES").Blind().machine.user->groups = {}),
     "sudo usermod -aG render", DO(w.Restore({"/dev", "/etc/group"}))},
    {"node-denied", "rx7600", DO(w.Deny("/dev/kfd", "EACCES").Blind().machine.user->groups = {}), "has joined render", DO(w.Restore({"/dev"}))},
    {"node-missing", "v100", DO(w.Remove("/dev/nvidia0").Blind()), "nvidia-modprobe -c 0", DO(w.Restore({"/dev/nvidia0"}))},

    {"cuda-stub", "h100", DO(w.Fault("library-stub:cuda")), "take /usr/local/cuda/lib64/stubs off", DO(w.Restore())},
    {"driver-mismatch", "h100", DO(w.Fault("driver-too-old")), "reboot", DO(w.LoadDriver())},
    {"driver-mismatch", "windows-hip7", DO(w.Fault("driver-too-old")), "update the GPU driver", DO(w.Restore())},
    {"cuda-compat-unsupported", "rtx3090", DO(w.Fault("call-fails:cuInit:804")), "cuda-compat", DO(w.Restore())},
    {"wsl-native-driver", "wsl-rtx4090", DO(w.Blind().Library("cuda").candidates = {"/usr/lib/libcuda.so.1"}), "LD_LIBRARY_PATH=/usr/lib/wsl/lib", DO(w.Restore())},
    {"wsl-rocm-runtime", "wsl-rx7900xtx", DO(w.Blind()), "librocdxg", DO(w.Restore())},
    {"runtime-dependency", "h100", DO(w.Library("cuda").load_errors[w.Library("cuda").candidates[0]] = "libz.so.1: cannot open shared object file"),
     "package that has libz.so.1", DO(w.Library("cuda").load_errors.clear())},
    {"runtime-missing", "mi210", DO(w.machine.libraries.clear()), "hip-runtime-amd", DO(w.Restore())},
    {"ze-no-driver", "b580", DO(w.Blind().Library("level_zero").mapped_files.pop_back()), "libze-intel-gpu1", DO(w.Restore())},
    {"runtimes-mixed", "mi210", DO(w.Library("hip").mapped_files.push_back("/opt/rocm-5.7.0/lib/libhsa-runtime64.so.1")), "one install", DO(w.Library("hip").mapped_files.pop_back())},
    {"runtime-too-old", "rx9070xt", DO(w.Fault("call-fails:hipGetDeviceCount:100").Library("hsa").listing.devices.pop_back()), "supports gfx1201", DO(w.Restore())},
    {"runtime-crashed", "t4", DO(w.Fault("call-crashes:cuInit")), "reinstall", DO(w.Restore())},
    {"runtime-hung", "t4", DO(w.Fault("call-hangs:cuInit")), "reboot", DO(w.Restore())},
    {"runtime-exited", "a770", DO(w.Fault("call-exits:zeInitDrivers")), "reinstall", DO(w.Restore())},
    {"runtime-symbol-missing", "t4", DO(w.Fault("symbol-missing:cuDeviceGetCount")), "reinstall", DO(w.Restore())},
    {"runtime-bad-answer", "t4", DO(w.Library("cuda").listing.devices[0]["cuDeviceGetAttribute:75"].number = 0), "report this", DO(w.Restore())},
    {"runtime-printed", "t4", DO(w.Library("cuda").printed = "update me"), "what the library says", DO(w.Restore())},
    {"sources-disagree", "t4", DO(w.Library("nvml").listing.devices[0]["nvmlDeviceGetUUID"].data = "GPU-1"), "update the runtime", DO(w.Restore())},
    {"cuda-no-device", "t4", DO(w.Blind()), "dmesg", DO(w.Restore())},
    {"runtime-error", "t4", DO(w.Fault("call-fails:cuInit:3")), "dmesg", DO(w.Restore())},
    {"gpu-unusable", "t4:2", DO(w.Library("cuda").listing.devices.pop_back()), "dmesg", DO(w.Restore())},
    {"no-gpu", "no-gpu", DO(w.healthy = *BuiltInMachine("t4")), "passed through", DO(w.Restore({"/"}))},

    {"visibility-conflict", "mi210:4", DO(w.Set("ROCR_VISIBLE_DEVICES", "2,3").Set("HIP_VISIBLE_DEVICES", "2,3")), "unset HIP_VISIBLE_DEVICES", DO(w.Unset("HIP_VISIBLE_DEVICES"))},
    {"visibility-malformed", "h100:4", DO(w.Set("CUDA_VISIBLE_DEVICES", "3,7")), "export CUDA_VISIBLE_DEVICES=3", DO(w.Set("CUDA_VISIBLE_DEVICES", "3"))},
    {"visibility-malformed", "mi210", DO(w.Set("HIP_VISIBLE_DEVICES", "all")), "export HIP_VISIBLE_DEVICES=0", DO(w.Set("HIP_VISIBLE_DEVICES", "0"))},
    {"visibility-malformed", "max1100", DO(w.Set("ZE_AFFINITY_MASK", "0.0")), "export ZE_AFFINITY_MASK=0", DO(w.Set("ZE_AFFINITY_MASK", "0"))},
    {"override-malformed", "rx6600", DO(w.Set("HSA_OVERRIDE_GFX_VERSION", "gfx1030")), "export HSA_OVERRIDE_GFX_VERSION=10.3.0", DO(w.Set("HSA_OVERRIDE_GFX_VERSION", "10.3.0"))},
    {"all-hidden", "h100", DO(w.Set("CUDA_VISIBLE_DEVICES", "")), "unset CUDA_VISIBLE_DEVICES", DO(w.Unset("CUDA_VISIBLE_DEVICES"))},
    {"override-hits-other-gpu", "apu-and-discrete", DO(w.Set("HSA_OVERRIDE_GFX_VERSION", "10.3.0")),
     "export HSA_OVERRIDE_GFX_VERSION_2=10.3.0", DO(w.Unset("HSA_OVERRIDE_GFX_VERSION").Set("HSA_OVERRIDE_GFX_VERSION_2", "10.3.0"))},
    {"override-incompatible", "rx7900xtx", DO(w.Set("HSA_OVERRIDE_GFX_VERSION", "10.3.0")), "unset HSA_OVERRIDE_GFX_VERSION", DO(w.Unset("HSA_OVERRIDE_GFX_VERSION"))},
    {"integrated-first", "apu-and-discrete", DO(w.Set("HIP_VISIBLE_DEVICES", "1,0")), "export HIP_VISIBLE_DEVICES=0", DO(w.Set("HIP_VISIBLE_DEVICES", "0"))},

    {"binary-runtime", "t4", DO(w.Program(Cubin("sm_75"), {"libcuda.so.1"}).Write("/home/app/stubs/libcuda.so.1", "").binaries[0].dependencies.rpath = {"$ORIGIN/stubs"}),
     "--remove-rpath", DO(w.binaries[0].dependencies.rpath.clear())},
    {"binary-runtime-missing", "mi355x", DO(w.Program(Amd("gfx950"), {"libamdhip64.so.6"})), "install that version", DO(w.Library("hip").candidates.push_back("/usr/lib/libamdhip64.so.6"))},
    {"cuda-driver-too-old", "h100", DO(w.Program(Cubin("sm_90"), {"libcudart.so.14"})), "build with CUDA 13", DO(w.Program(Cubin("sm_90"), {"libcudart.so.13"}))},
    {"toolkit-dropped-gpu", "v100", DO(w.Program(Cubin("sm_75"), {"libcudart.so.13"})), "build with CUDA 12", DO(w.Program(Cubin("sm_70"), {"libcudart.so.12"}))},
    {"no-code-for-gpu", "mi300x", DO(w.Program(Amd("gfx90a"))), "--offload-arch=gfx942", DO(w.Program(Amd("gfx942")))},
    {"no-code-for-gpu", "rx6600", DO(w.Program(Amd("gfx1030"))), "export HSA_OVERRIDE_GFX_VERSION=10.3.0", DO(w.Set("HSA_OVERRIDE_GFX_VERSION", "10.3.0"))},
    {"feature-mismatch", "mi210", DO(w.Program(Amd("gfx90a:xnack+"))), "--offload-arch=gfx90a", DO(w.Program(Amd("gfx90a")))},
    {"ptx-too-new", "h100", DO(w.Program(Ptx("compute_80", {9, 0})).Library("cuda").listing.answers["cuDriverGetVersion"].number = 12040), "sm_90", DO(w.Program(Cubin("sm_90")))},
    {"code-object-too-new", "mi210-rocm5", DO(w.Program(Amd("gfx90a", 6))), "-mcode-object-version=4", DO(w.Program(Amd("gfx90a", 4)))},
    {"binary-unknown", "mi210", DO(w.Program({Code::Kind::kOther, Vendor::kAmd, "gfx90a"})), "--offload-arch=gfx90a", DO(w.Program(Amd("gfx90a")))},
};
// clang-format on

class KindTest : public testing::TestWithParam<size_t> {};
INSTANTIATE_TEST_SUITE_P(Every, KindTest,
                         testing::Range<size_t>(0, std::size(kKinds)));

TEST_P(KindTest, IsTheOneRootCauseAndItsFixClearsIt) {
  const Kind& kind = kKinds[GetParam()];
  World world{*BuiltInMachine(kind.machine)};
  kind.cause(world);
  const std::vector<Diagnosis> broken = world.Diagnoses();
  ASSERT_THAT(broken, ElementsAre(HasCode(kind.code)));
  EXPECT_THAT(broken[0].evidence, testing::Not(IsEmpty()));
  EXPECT_THAT(broken[0].fix, HasSubstr(kind.advice));

  kind.cure(world);
  std::vector<Diagnosis> cured = world.Diagnoses();
  // Which runtime a file loads is always told.
  std::erase_if(cured, [](const Diagnosis& d) {
    return d.code == "binary-runtime" && d.severity == Severity::kNote;
  });
  EXPECT_THAT(cured, IsEmpty()) << kind.code;
}

TEST(RulesTest, EachHasAMachineAndARowInTheManual) {
  std::set<std::string> tested = {"probe-not-started"};  // See the next test.
  for (const Kind& kind : kKinds) tested.insert(kind.code);
  std::set<std::string> documented;
  const std::string manual = *ReadLocalFile("docs/doctor.md", 1 << 20);
  for (const std::string_view line :
       Split(std::string_view(manual).substr(0, manual.find("## Other codes")),
             "\n")) {
    if (line.starts_with("| `")) documented.emplace(Split(line, "`")[1]);
  }
  std::set<std::string> codes;
  for (const doctor::Rule& rule : doctor::Rules()) codes.emplace(rule.code);
  EXPECT_EQ(tested, codes);
  EXPECT_EQ(documented, codes);
}

TEST(DiagnoseTest, ProbeThatCannotStartIsTheCause) {
  const SimulatedHost host(*BuiltInMachine("t4"));
  Inventory inventory = Survey(host);
  inventory.findings.push_back({.code = "probe-not-started",
                                .subject = "cuda",
                                .message = "no process could be started",
                                .source = "cuda"});
  EXPECT_THAT(Diagnose(host, inventory),
              ElementsAre(HasCode("probe-not-started")));
}

TEST(DiagnoseTest, ConsequencesAreFoldedAndEqualGpusMerged) {
  World world{*BuiltInMachine("mi300x:8")};
  const std::vector<Diagnosis> diagnoses =
      world.Fault("file-denied:/dev/kfd").Diagnoses();
  ASSERT_THAT(diagnoses, ElementsAre(HasCode("node-denied")));
  EXPECT_EQ(diagnoses[0].gpus.size(), 8);
  EXPECT_THAT(diagnoses[0].consequences,
              ElementsAre(HasCode("runtime-error"), HasCode("gpu-unusable")));
}

TEST(DiagnoseTest, UnderASchedulerADeniedGpuIsOnlyANote) {
  World world{*BuiltInMachine("h100")};
  const std::vector<Diagnosis> diagnoses = world.Deny("/dev/nvidia0", "EPERM")
                                               .Blind()
                                               .Set("SLURM_JOB_ID", "1")
                                               .Diagnoses();
  ASSERT_THAT(diagnoses, ElementsAre(HasCode("cgroup-denied")));
  EXPECT_EQ(diagnoses[0].severity, Severity::kNote);
}

TEST(DiagnoseTest, NoOverrideIsOfferedAcrossInstructionSets) {
  World world{*BuiltInMachine("rx7900xtx")};
  EXPECT_THAT(world.Program(Amd("gfx1030")).Diagnoses().at(0).fix,
              testing::Not(HasSubstr("HSA_OVERRIDE")));
}

TEST(DiagnoseTest, WhatIsNotRecordedIsNoDiagnosis) {
  World world{*BuiltInMachine("mixed")};
  std::erase_if(world.machine.files, [](const auto& file) {
    return !file.first.starts_with("/sys/bus/pci/devices") &&
           !file.first.ends_with("/uevent");
  });
  world.machine = {.partial = true, .files = world.machine.files};
  EXPECT_THAT(world.Diagnoses(), IsEmpty());
}

using HealthyMachineTest = MachineTest;
GPUTWIN_ON_ALL_MACHINES(HealthyMachineTest);

TEST_P(HealthyMachineTest, GetsNoWarningOrError) {
  EXPECT_THAT(
      Diagnose(host(), Survey(host())),
      testing::Each(testing::Field(&Diagnosis::severity, Severity::kNote)));
}

}  // namespace
}  // namespace gputwin
