#include "src/capture/redact.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "src/base/text.h"
#include "src/capture/encoding.h"
#include "src/capture/format.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;

constexpr std::string_view kNodes =
    "/sys/devices/virtual/kfd/kfd/topology/nodes/";
constexpr std::string_view kCard = "/sys/bus/pci/devices/0000:03:00.0/";

TEST(RedactTest, KeepsEverySpellingOfAnIdInStep) {
  // 0xc0ffee0012345678, and a second GPU with the same first digits.
  Snapshot machine = {
      .environment =
          StringMap<std::string>{
              {"ROCR_VISIBLE_DEVICES", "GPU-c0ffee001,GPU-c0ff,GPU-dead,0"},
              {"CUDA_VISIBLE_DEVICES", "GPU-9a8b7c6d-1"}},
      .kernel_log =
          "NVRM: GPU at PCI:0000:01:00: "
          "GPU-9a8b7c6d-1122-3344-5566-778899aabbcc\n",
      .files = {{Cat(kNodes, "1/properties"),
                 {.content = Cat("unique_id ", 0xc0ffee0012345678U, "\n")}},
                {Cat(kNodes, "2/properties"),
                 {.content = Cat("unique_id ", 0xc0ffee00f2345678U, "\n")}},
                {Cat(kNodes, "3/properties"), {.content = "unique_id 0\n"}},
                {Cat(kCard, "unique_id"), {.content = "c0ffee0012345678\n"}}}};
  machine.libraries["cuda"].listing.devices = {
      {{"cuDeviceGetUuid",
        Answer::Bytes(*FromHex("9a8b7c6d112233445566778899aabbcc"))},
       {"hipDeviceGetUuid", Answer::Bytes("c0ffee0012345678")},
       {"later", Answer::Bytes(Cat("..", BytesOf(0xc0ffee0012345678U)))}}};
  const Snapshot redacted = Redact(machine);
  EXPECT_EQ(redacted.files.at(Cat(kNodes, "1/properties")).content,
            Cat("unique_id ", 0x2111111111111111U, "\n"));
  EXPECT_EQ(redacted.files.at(Cat(kNodes, "2/properties")).content,
            Cat("unique_id ", 0x2111111121111111U, "\n"));
  EXPECT_EQ(redacted.files.at(Cat(kNodes, "3/properties")).content,
            "unique_id 0\n");
  EXPECT_EQ(redacted.files.at(Cat(kCard, "unique_id")).content,
            "2111111111111111\n");
  EXPECT_THAT(*redacted.environment,
              ElementsAre(Pair("CUDA_VISIBLE_DEVICES", "GPU-11111111-1"),
                          Pair("ROCR_VISIBLE_DEVICES",
                               "GPU-211111111,GPU-2111,GPU-3111,0")));
  EXPECT_THAT(*redacted.kernel_log,
              HasSubstr("GPU-11111111-1111-1111-1111-111111111111\n"));
  EXPECT_THAT(
      redacted.libraries.at("cuda").listing.devices[0],
      ElementsAre(
          Pair("cuDeviceGetUuid", Answer::Bytes(std::string(16, '\x11'))),
          Pair("hipDeviceGetUuid", Answer::Bytes("2111111111111111")),
          Pair("later",
               Answer::Bytes(Cat("..", BytesOf(0x2111111111111111U))))));
  EXPECT_TRUE(Redact(redacted) == redacted);
}

TEST(RedactTest, ReplacesNamesAndKeepsThemApart) {
  Snapshot machine = {
      .host_name = "atlas.lab.example",
      .user = UserRecord{1000, "ann"},
      .environment =
          StringMap<std::string>{
              {"LD_LIBRARY_PATH", "/home/ann/lib:/home/bob/lib:/nfs/ann/annex"},
              {"PBS_JOBID", "12.head.example"}},
      .kernel_log =
          "NVRM: built by root@atlas\nNVRM: GPU Board Serial Number: "
          "1320921033333\n",
      .files = {{"/home/ann/target.lst", {.content = "gfx90a\n"}}}};
  machine.libraries["hip"] = {
      .candidates = {"C:\\Users\\Cy Dee\\a.dll"},
      .load_errors = {{"/home/bob/a.so", "/home/bob/a.so: bad"}}};
  const Snapshot redacted = Redact(machine);
  for (const char* secret :
       {"atlas", "example", "/ann/", "\"ann", "bob", "Dee", "1320921033333"}) {
    EXPECT_THAT(WriteCapture(redacted), Not(HasSubstr(secret)));
  }
  EXPECT_EQ(redacted.environment->at("LD_LIBRARY_PATH"),
            "/home/user/lib:/home/user2/lib:/nfs/private/private2");
  EXPECT_TRUE(Redact(redacted) == redacted);
}

TEST(RedactTest, AUserCalledNvidiaLeavesTheDriverItsName) {
  const Snapshot redacted = Redact(
      {.user = UserRecord{1000, "nvidia"},
       .environment = StringMap<std::string>{{"LD_LIBRARY_PATH",
                                              "/home/nvidia:/usr/lib/nvidia"}},
       .files = {{"/dev/nvidia-uvm", {}},
                 {"/etc/group", {.content = "video:x:44:nvidia\n"}}}});
  EXPECT_EQ(redacted.environment->at("LD_LIBRARY_PATH"),
            "/home/user:/usr/lib/nvidia");
  EXPECT_EQ(redacted.files.at("/etc/group").content, "video:x:44:user\n");
  EXPECT_TRUE(redacted.files.contains("/dev/nvidia-uvm"));
}

TEST(RedactTest, RandomIdsStayDistinctAndSettle) {
  std::mt19937_64 random(2);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 20; ++round) {
    Snapshot machine;
    for (int node = 0; node < 80; ++node) {
      machine.files[Cat(kNodes, node, "/properties")].content =
          Cat("unique_id ", random() >> random() % 64, "\n");
    }
    const auto distinct = [](const Snapshot& snapshot) {
      std::set<std::string> contents;
      for (const auto& [path, file] : snapshot.files)
        contents.insert(file.content);
      return contents.size();
    };
    const Snapshot redacted = Redact(machine);
    EXPECT_EQ(distinct(redacted), distinct(machine));
    EXPECT_TRUE(Redact(redacted) == redacted);
  }
}

TEST(RedactTest, KeepsWhatADiagnosisNeeds) {
  const Snapshot machine = {
      .environment =
          StringMap<std::string>{
              {"CUDA_DEVICE_ORDER", "PCI_BUS_ID"},
              {"HSA_OVERRIDE_GFX_VERSION_2", "gfx1030"},
              {"LD_LIBRARY_PATH",
               "/usr/local/cuda-12.4/lib64/stubs::/opt/rocm/core-7.10/lib"},
              {"NVIDIA_DRIVER_CAPABILITIES", "compute,utility"}},
      .kernel_log =
          "amdgpu 0000:c3:00.0: Direct firmware load for "
          "amdgpu/psp_13_0_7_sos.bin failed with error -2\n"
          "NVRM: Xid (PCI:0000:3b:00): 79, pid=4242, GPU has fallen off the "
          "bus.\n"
          "Lockdown: modprobe: unsigned module loading is restricted\n",
      .files = {{"/.dockerenv", {}},
                {"/etc/group", {.content = "render:x:109:\n"}},
                {"/etc/modprobe.d/blacklist-amdgpu.conf",
                 {.content =
                      "blacklist amdgpu\noptions ttm pages_limit=32505856\n"}},
                {"/opt/rocm/.info/version", {.content = "6.4.0-47\n"}},
                {"/opt/rocm/bin/target.lst", {.content = "gfx90a:xnack-\n"}},
                {"/proc/cmdline",
                 {.content = "nomodeset vfio-pci.ids=10de:2204 iommu=pt\n"}},
                {"/proc/sys/kernel/osrelease",
                 {.content = "5.15.167.4-microsoft-standard-WSL2\n"}},
                {"/run/.containerenv", {}}},
      .libraries = {
          {"hip",
           {.candidates =
                {R"(C:\Program Files\AMD\ROCm\6.2\bin\amdhip64_6.dll)"},
            .load_errors = {{"/usr/lib/x86_64-linux-gnu/libamdhip64.so.5",
                             "/opt/conda/lib/libstdc++.so.6: version "
                             "`GLIBCXX_3.4.30' not found"},
                            {"/usr/lib/wsl/lib/libcuda.so.1",
                             "libnuma.so.1: cannot open shared object file: No "
                             "such file or directory"}},
            .mapped_files = {
                "/opt/rocm/lib/libamdhip64.so.6.3.42134-9a63ab0"}}}}};
  EXPECT_EQ(WriteCapture(Redact(machine)), WriteCapture(machine));
}

// Puts a new secret for each '$' in a text.
class Secrets {
 public:
  explicit Secrets(uint32_t seed) : random_(seed) {}

  std::string In(std::string_view text) {
    std::string result;
    for (const char c : text) result += c == '$' ? Next() : std::string(1, c);
    return result;
  }

  // Secrets as they stand in prose, in one of several shapes.
  std::string Prose() {
    constexpr std::string_view kShapes[] = {
        "$",           "$ $",          "token=$",       "https://$:$@$.com/$",
        "$@$.org",     "/scratch/$/$", "'$'",           "~/$",
        R"(C:\$ $\$)", "0,$",          "/home/$ $/lib", "($)",
        "/dev/shm/$"};
    return In(kShapes[random_() % std::size(kShapes)]);
  }

  const std::vector<std::string>& all() const { return all_; }

 private:
  std::string Next() {
    std::string secret = "q";
    while (secret.size() < 7) secret += "ahjkmzQWX0279"[random_() % 13];
    return all_.emplace_back(secret);
  }

  std::mt19937 random_;
  std::vector<std::string> all_;
};

constexpr std::string_view kLogWithSecrets =
    "Kernel command line: nvidia-drm.modeset=1 ds=$\n"
    "audit: name=\"/nfs/$/nvidia.txt\"\n"
    "nvidia-persistenced: $\n"
    "amdgpu 0000:03:00.0: amdgpu: in process $ $ pid 1 thread $ pid 2\n"
    "amdgpu 0000:03:00.0: amdgpu: serial_number=$-0071\n"
    "amdgpu 0000:03:00.0: amdgpu: unique_id 0x$\n"
    "amdgpu: VM memory stats for proc $(12) task $(13) is non-zero\n"
    "[drm:amdgpu_job_timedout [amdgpu]] *ERROR* Process information: $\n"
    "NVRM: Xid (PCI:0000:01:00): 31, pid=12, name=$, Ch 00000008\n"
    "NVRM: API mismatch: the client '$' (pid 12) has the version 1\n"
    "NVRM: loading NVIDIA UNIX Open Kernel Module ($@$)\n"
    "NVRM: cannot write /var/$/$\n"
    "i915 0000:00:02.0: [drm] GPU HANG: ecode 12:1:0, in $ [4242]\n"
    "nouveau 0000:01:00.0: $[4242]: channel 2 killed!\n"
    "Lockdown: $: unsigned module loading is restricted\n";

Snapshot MachineWith(Secrets& secrets) {
  const auto path = [&] {
    return secrets.In("/scratch/$/$-1.2/lib/libhip.so");
  };
  StringMap<std::string> variables;
  for (const char* name :
       {"HIP_api_token", "CUDA_$", "CUDA_VISIBLE_DEVICES",
        "CUDA_VISIBLE_DEVICES_$", "HSA_XNACK", "LD_LIBRARY_PATH", "ROCM_PATH",
        "ROCM_REPO", "CONDA_PREFIX", "APPTAINER_CONTAINER",
        "KUBERNETES_SERVICE_HOST", "PBS_JOBID", "container"}) {
    variables[secrets.In(name)] = secrets.Prose();
  }
  const Answers answers = {{"name", Answer::Text(secrets.In("$@$ /opt/$"))}};
  const Listing listing{answers, {answers}, variables};
  return {
      .inferred = {{"cuda.target", secrets.In("/data/$")}},
      .gaps = {secrets.In("see https://$/$")},
      .host_name = secrets.In("$.$.com"),
      .user = UserRecord{1000, secrets.In("$")},
      .environment = variables,
      .kernel_log = secrets.In(kLogWithSecrets),
      .files = {{"/etc/group", {.content = secrets.In("$:$:44:$,$\n")}},
                {secrets.In("/etc/modprobe.d/$.conf"),
                 {.content = Cat("options nvidia NVreg_Path=", secrets.Prose(),
                                 " # ", secrets.Prose(), "\ninstall nvidia ",
                                 secrets.Prose())}},
                {"/opt/rocm", {FileRecord::Kind::kLink, path()}},
                {path(), {.content = secrets.Prose()}},
                {"/proc/cmdline",
                 {.content = Cat("nvidia_host=", secrets.Prose(), " amdgpu.x=",
                                 secrets.Prose(), " pci=", secrets.Prose())}},
                {"/proc/driver/nvidia/params",
                 {.content = secrets.In("TemporaryFilePath: \"/$\"\n")}},
                {"/proc/driver/nvidia/version",
                 {.content = secrets.In("NVRM version: 580.95.05 ($@$)\n")}},
                {"/proc/sys/kernel/osrelease",
                 {.content = secrets.In("6.8.0-$\n")}},
                {Cat(kCard, "serial_number"), {.content = secrets.In("$\n")}}},
      .libraries = {{"hip",
                     {.candidates = {path()},
                      .load_errors = {{path(), secrets.Prose()}},
                      .mapped_files = {path()},
                      .printed = secrets.Prose(),
                      .listing = listing,
                      .listing_as_set = listing}}}};
}

TEST(RedactTest, NoSecretSurvivesInAnyFreeText) {
  for (uint32_t seed = 0; seed < 100; ++seed) {
    Secrets secrets(seed);
    const Snapshot redacted = Redact(MachineWith(secrets));
    const std::string capture = WriteCapture(redacted);
    for (const std::string& secret : secrets.all())
      ASSERT_THAT(capture, Not(HasSubstr(secret))) << "seed " << seed;
    ASSERT_EQ(WriteCapture(Redact(redacted)), capture) << "seed " << seed;
  }
}

TEST(RedactTest, RemovesNetworkAddressesAndNumbersOfUsers) {
  const std::string capture = WriteCapture(Redact(
      {.environment =
           StringMap<std::string>{{"ROCM_PATH", "/net/10.1.2.3/401234/ab12"}},
       .kernel_log = "NVRM: peer 10.1.2.3 aa:bb:cc:dd:ee:ff\n"
                     "NVRM: GPU Board Serial Number: 401234\n"}));
  for (const char* secret : {"10.1", "401234", "ab12", "aa:bb"})
    EXPECT_THAT(capture, Not(HasSubstr(secret)));
}

}  // namespace
}  // namespace gputwin
