#include "src/capture/text/pasted_text.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/abi/nvml.h"
#include "src/base/text.h"
#include "src/capture/recording.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Key;
using ::testing::Pair;
using ::testing::SizeIs;

constexpr std::string_view kNodes =
    "/sys/devices/virtual/kfd/kfd/topology/nodes/";

Snapshot Read(std::string_view text) {
  absl::StatusOr<Snapshot> snapshot = ParseRecording(text);
  EXPECT_TRUE(snapshot.ok()) << snapshot.status();
  return std::move(snapshot).value_or(Snapshot());
}

std::vector<Answers> Devices(const Snapshot& snapshot, const char* library) {
  return snapshot.libraries.at(library).listing.devices;
}

TEST(PastedTextTest, RefusesWhatItDoesNotKnow) {
  EXPECT_THAT(
      ParsePastedText("my GPU is broken\nName: Bob\n").status().ToString(),
      HasSubstr("rocminfo"));
  EXPECT_THAT(ParsePastedText(" \n").status().ToString(), HasSubstr("empty"));
}

TEST(PastedTextTest, WrappingChangesNothing) {
  const Snapshot plain = Read("1/properties:gfx_target_version 90010\n");
  EXPECT_TRUE(plain.partial);
  EXPECT_EQ(plain.files.at(Cat(kNodes, "1/properties")).content,
            "gfx_target_version 90010\n");
  for (const char* text : {
           "Title\r\n\r\n```sh\r\n$ grep -r gfx "
           ".\r\n./1/properties:gfx_target_version 90010\r\n```\r\n",
           "\xef\xbb\xbf> > nodes/1/properties:19:gfx_target_version 90010",
           "\x1b[35m\x1b[K1/properties\x1b[m:gfx_target_version\u00a090010\n",
           "build\tRun\t2025-01-15T09:30:12.1Z 1/properties:gfx_target_version "
           "90010\n",
           "[09:30:12] 1/properties:gfx_target_version 90010\n",
           "#12 0.345 1/properties:gfx_target_version 90010\n",
           "me@box:~$ sudo cat "
           "/sys/class/kfd/kfd/topology/nodes/1/properties\ngfx_target_version "
           "90010\n",
           "==> nodes/1/properties <==\ngfx_target_version 90010\n",
       }) {
    EXPECT_EQ(Read(text), plain) << text;
  }
}

TEST(ShownFilesTest, NumbersUnnamedNodesAsTheShellOrdersThem) {
  std::string text =
      "cat: /sys/class/kfd/kfd/topology/nodes/1/properties: Operation not "
      "permitted\n";
  for (int i = 0; i < 11; ++i) {
    text +=
        "simd_count 4\ngfx_target_version 1100" + std::to_string(10 + i) + "\n";
  }
  const Snapshot snapshot = Read(text);
  EXPECT_EQ(snapshot.files.at(Cat(kNodes, "1/properties")).error, "EPERM");
  EXPECT_THAT(snapshot.files.at(Cat(kNodes, "10/properties")).content,
              HasSubstr("110011"));
  EXPECT_THAT(snapshot.files.at(Cat(kNodes, "2/properties")).content,
              HasSubstr("110013"));
}

TEST(ShownFilesTest, CutVersionIsAGapAndNoTarget) {
  const Snapshot snapshot =
      Read("2/properties:simd_count 8\n2/properties:gfx_target_version 11000");
  EXPECT_EQ(snapshot.files.at(Cat(kNodes, "2/properties")).content,
            "simd_count 8\n");
  EXPECT_THAT(snapshot.gaps, ElementsAre(HasSubstr("grep -r")));
}

TEST(RocminfoTest, ReadsEachFormOfValue) {
  const Answers agent = Devices(Read(R"(
Agent 1
  Name:                    gfx90a
  Device Type:             GPU
  Cache Info:
    L2:                      8192(0x2000) KB
  Packet Processor uCode:: 78
  Workgroup Max Size per Dimension:
    x                        1024(0x400)
    z                        2(0x2)
  Pool Info:
    Pool 1
      Segment:                 GLOBAL; FLAGS: KERNARG, EXTENDED FINE GRAINED
      Alloc Granule:           4KB
  ISA Info:
    ISA 1
      Name:                    amdgcn-amd-amdhsa--gfx90a:xnack-
      Default Rounding Mode:   NEAR
      Default Rounding Mode:   ZERO
    ISA 2
      Name:                    amdgcn-amd-amdhsa--gfx9-generic
*** Done ***)"),
                                "hsa")
                            .at(0);
  using std::string_view_literals::operator""sv;
  EXPECT_EQ(agent.at("hsa_agent_get_info:DEVICE"), Answer::Number(1));
  EXPECT_EQ(agent.at("hsa_agent_get_info:UCODE_VERSION"), Answer::Number(78));
  EXPECT_EQ(agent.at("hsa_agent_get_info:CACHE_SIZE").data.substr(0, 8),
            "\0\0\0\0\0\0\x80\0"sv);
  EXPECT_EQ(agent.at("hsa_agent_get_info:WORKGROUP_MAX_DIM").data,
            "\0\4\0\0\2\0"sv);
  EXPECT_EQ(agent.at("hsa_amd_memory_pool_get_info:0:GLOBAL_FLAGS"),
            Answer::Number(9));
  EXPECT_EQ(agent.at("hsa_amd_memory_pool_get_info:0:RUNTIME_ALLOC_GRANULE"),
            Answer::Number(4096));
  EXPECT_EQ(agent.at("hsa_agent_iterate_isas"), Answer::Number(2));
  EXPECT_EQ(agent
                .at("hsa_isa_get_info_alt:0:BASE_PROFILE_DEFAULT_FLOAT_"
                    "ROUNDING_MODES")
                .data,
            "\0\1\0"sv);
  EXPECT_FALSE(agent.contains("hsa_agent_get_info:BDFID"));
}

TEST(RocminfoTest, ReadsWhatGrepLeft) {
  const Snapshot snapshot = Read(
      "  Name: gfx1100\n    Name: amdgcn-amd-amdhsa--gfx1100\n    Name: "
      "amdgcn-amd-amdhsa--gfx11-generic\n"
      "  Name: gfx1036\n    Name: amdgcn-amd-amdhsa--gfx1036\n  Name: gfx110");
  EXPECT_THAT(Devices(snapshot, "hsa"), SizeIs(2));
  EXPECT_THAT(snapshot.gaps, ElementsAre(HasSubstr("not whole")));
}

TEST(RocminfoTest, ValueAtTheVeryEndIsNotTrusted) {
  const auto agent = [](const char* last) {
    return Devices(Read(Cat("Agent 1\n Name: gfx1100\n", last)), "hsa").at(0);
  };
  EXPECT_EQ(agent(" Marketing Name: Radeon RX 7900 XT")
                .at("hsa_agent_get_info:PRODUCT_NAME"),
            Answer::Text("Radeon RX 7900 XT..."));
  constexpr char kUnits[] = "hsa_agent_get_info:COMPUTE_UNIT_COUNT";
  EXPECT_FALSE(agent(" Compute Unit: 9").contains(kUnits));
  EXPECT_EQ(agent(" Compute Unit: 96   ").at(kUnits), Answer::Number(96));
}

TEST(RocminfoTest, FailuresAreEvidence) {
  EXPECT_EQ(Read("Unable to open /dev/kfd read-write: Permission denied\n")
                .files.at("/dev/kfd")
                .open_error,
            "EACCES");
  EXPECT_EQ(Read("ROCk module is NOT loaded, possibly no GPU devices\n")
                .files.at("/sys/module/amdgpu")
                .error,
            "ENOENT");
  EXPECT_EQ(Read("Call returned HSA_STATUS_ERROR_OUT_OF_RESOURCES: The runtime "
                 "failed\n")
                .libraries.at("hsa")
                .listing.answers.at("hsa_init")
                .status,
            0x1008);
}

TEST(LspciTest, ReadsIdsInEachForm) {
  for (const char* text :
       {"03:00.0 0300: 1002:744c (rev c8)\n",
        "0000:03:00.0 VGA compatible controller [0300]: AMD [AMD/ATI] Navi 31 "
        "[RX] [1002:744c] (rev c8) (prog-if 00 [VGA])\n",
        "03:00.0 VGA compatible controller: Advanced Micro Devices, Inc. "
        "[AMD/ATI] Device 744c (rev c8)\n",
        "03:00.0 VGA compatible controller: Advanced Micro Devices, Inc. "
        "[AMD/ATI] Navi 31 [Radeon RX 7900 XT/7900 XTX]\n"}) {
    const Snapshot snapshot = Read(text);
    EXPECT_EQ(
        snapshot.files.at("/sys/bus/pci/devices/0000:03:00.0/device").content,
        "0x744c\n")
        << text;
    EXPECT_FALSE(
        snapshot.files.contains("/sys/bus/pci/devices/0000:03:00.0/driver"));
  }
}

TEST(LspciTest, TellsBoundFromUnboundFromUnknown) {
  const Snapshot snapshot = Read(
      "01:00.0 0302: 10de:2236\n\tKernel driver in use: vfio-pci\n"
      "02:00.0 0302: 10de:2236\n\tKernel modules: nouveau\n"
      "03:00.0 3D controller: NVIDIA Corporation ZZ1 [Next]\n\tSubsystem: x\n");
  EXPECT_THAT(
      snapshot.files.at("/sys/bus/pci/devices/0000:01:00.0/driver").content,
      HasSubstr("/vfio-pci"));
  EXPECT_EQ(snapshot.files.at("/sys/bus/pci/devices/0000:02:00.0/driver").error,
            "ENOENT");
  EXPECT_FALSE(
      snapshot.files.contains("/sys/bus/pci/devices/0000:03:00.0/driver"));
  EXPECT_THAT(snapshot.gaps, ElementsAre(HasSubstr("lspci -nn")));
}

TEST(NvidiaSmiTest, MarksAnInferredTargetAndKeepsAnUnknownGpu) {
  const Snapshot snapshot = Read(
      "GPU 0: Tesla T4 (UUID: GPU-1)\nGPU 1: NVIDIA Graphics Device (UUID: "
      "GPU-2)\n");
  const std::vector<Answers> gpus = Devices(snapshot, "cuda");
  ASSERT_THAT(gpus, SizeIs(2));
  EXPECT_EQ(gpus[0].at("cuDeviceGetAttribute:76"), Answer::Number(5));
  EXPECT_FALSE(gpus[1].contains("cuDeviceGetAttribute:75"));
  EXPECT_THAT(snapshot.inferred,
              ElementsAre(Pair("cuda.target", "the product name"),
                          Key("cuda.usable"), Key("cuda.visible"),
                          Pair("nvml.target", "the product name")));
  EXPECT_THAT(snapshot.gaps, ElementsAre(HasSubstr("compute_cap")));
}

TEST(NvidiaSmiTest, JoinsViewsAndTakesColumnsFromTheCommand) {
  const Snapshot snapshot = Read(
      "GPU 0: NVIDIA Graphics Device (UUID: GPU-1)\n"
      "$ nvidia-smi --query-gpu=name,compute_cap --format=csv,noheader\n"
      "NVIDIA Graphics Device, 12.0\nThanks, Bob\n");
  ASSERT_THAT(Devices(snapshot, "nvml"), SizeIs(1));
  EXPECT_EQ(
      Devices(snapshot, "nvml")[0].at("nvmlDeviceGetCudaComputeCapability"),
      Answer::Number(1200));
  EXPECT_THAT(snapshot.inferred,
              ElementsAre(Key("cuda.usable"), Key("cuda.visible")));
}

TEST(NvidiaSmiTest, CutNameGivesNoTarget) {
  const Snapshot snapshot =
      Read("GPU 00000000:01:00.0\n  Product Name : NVIDIA A10");
  EXPECT_FALSE(
      Devices(snapshot, "cuda").at(0).contains("cuDeviceGetAttribute:75"));
}

TEST(NvidiaSmiTest, FailuresBecomeStatuses) {
  const auto status = [](const char* text) {
    return Read(text)
        .libraries.at("nvml")
        .listing.answers.at("nvmlInit_v2")
        .status;
  };
  EXPECT_EQ(
      status("Failed to initialize NVML: Driver/library version mismatch\n"),
      abi::nvml::kVersionMismatch);
  EXPECT_EQ(status("NVIDIA-SMI has failed because it couldn't communicate with "
                   "the NVIDIA driver.\n"),
            abi::nvml::kDriverNotLoaded);
  EXPECT_THAT(Devices(Read("No devices were found\n"), "nvml"), IsEmpty());
}

TEST(SyclLsTest, ReadsTheVersionAndCountsEachGpuOnce) {
  const std::string run =
      "[level_zero:gpu][level_zero:0] Runtime, Intel(R) Graphics 20.1.0 [1.6]\n"
      "[opencl:gpu][opencl:0] OpenCL, Intel(R) Graphics OpenCL 3.0 NEO  [24]\n";
  const Snapshot snapshot = Read(run + run);
  ASSERT_THAT(Devices(snapshot, "level_zero"), SizeIs(1));
  EXPECT_EQ(
      Devices(snapshot, "level_zero")[0].at("zeDeviceGetProperties:ipVersion"),
      Answer::Number(0x05004000));
  EXPECT_THAT(snapshot.inferred, IsEmpty());
}

TEST(KernelLogTest, KeepsOnlyTheDriversLines) {
  EXPECT_EQ(Read("I think amdgpu is broken\n[    1.500000] amdgpu: one\n[    "
                 "2.000000] usb 1-1: new\n"
                 "Jan 05 10:00:00 box kernel: NVRM: two\n[Mon Jan  5 10:00:00 "
                 "2026] kfd kfd: three\n")
                .kernel_log,
            "amdgpu: one\nNVRM: two\nkfd kfd: three\n");
}

}  // namespace

}  // namespace gputwin
