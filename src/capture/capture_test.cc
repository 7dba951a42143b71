// The file format and the sweep.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "fakes/simulated_host.h"
#include "fakes/snapshot_files.h"
#include "src/base/text.h"
#include "src/capture/format.h"
#include "src/capture/recording.h"
#include "src/capture/sweep.h"

namespace gputwin {
namespace {

using namespace std::string_view_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::SizeIs;
using Kind = FileRecord::Kind;

constexpr std::string_view kNodes =
    "/sys/devices/virtual/kfd/kfd/topology/nodes/";
constexpr std::string_view kCard = "/sys/bus/pci/devices/0000:03:00.0/";
const Answer kCrash{.ending = Answer::Ending::kCrashed, .status = 11};

TEST(FormatTest, AnyBytesAndNumbersComeBack) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto bytes = [&random] {
    std::string text;
    while (random() % 8 != 0)
      text += "%4f\n\"\\\xc3\xa9\xff\xed\xa0\0\r"sv[random() % 13];
    return text;
  };
  for (int round = 0; round < 300; ++round) {
    const Answers answers = {{"a" + bytes(), Answer::Text(bytes())},
                             {"b", Answer::Bytes(bytes())},
                             {"c", Answer::Number(random() >> random() % 64)},
                             {"d", Answer::Number(-(random() % 9))},
                             {"e", Answer::Status(-1)},
                             {"f", kCrash}};
    const Snapshot snapshot{
        .closed = round % 2 == 0,
        .modelled = round % 3 == 0,
        .partial = round % 5 == 0,
        .inferred = {{bytes(), bytes()}},
        .gaps = {bytes()},
        .os = bytes(),
        .host_name = bytes(),
        .user = UserRecord{0, bytes(), {4, 44}},
        .environment = StringMap<std::string>{{bytes(), bytes()}},
        .kernel_log = bytes(),
        .files = {{"/a", {.content = bytes()}},
                  {"/b", {Kind::kLink, bytes()}},
                  {"/c", {Kind::kDevice, "", "EIO", "", "EPERM", 0660, 0, 44}}},
        .libraries = {
            {"hip",
             {.candidates = {bytes()},
              .load_errors = {{bytes(), bytes()}},
              .symbols = std::set<std::string, std::less<>>(),
              .mapped_files = {bytes()},
              .printed = bytes(),
              .listing = {answers, {answers, {}}},
              .listing_as_set = Listing(),
              .faults = answers,
              .asked_symbols = std::set<std::string, std::less<>>{bytes()}}},
            {"hsa", {}}}};
    const absl::StatusOr<Snapshot> read =
        ParseRecording(WriteCapture(snapshot));
    ASSERT_TRUE(read.ok()) << read.status();
    ASSERT_TRUE(*read == snapshot) << WriteCapture(snapshot);
  }
}

std::string ErrorOf(std::string_view members) {
  return ParseRecording(Cat(R"({"format": "gputwin-capture", )", members, "}"))
      .status()
      .ToString();
}

TEST(FormatTest, ErrorsNameThePlace) {
  EXPECT_EQ(
      ErrorOf(R"("version": 1, "later": [{}], "files": {"/a": {"later": 1}})"),
      "OK");
  EXPECT_THAT(ErrorOf(R"("version": 2, "files": 3)"),
              HasSubstr("format version 2"));
  EXPECT_THAT(ErrorOf("\n\n\"version\" 1"), HasSubstr("line 3"));
  EXPECT_THAT(ErrorOf(R"("version": 1, "files": {"/a/../b": ""})"),
              HasSubstr(R"(["files"]["/a/../b"])"));
  EXPECT_THAT(
      ErrorOf(
          R"("version": 1, "libraries": {"hip": {"listing": {"devices": [{"f": {"bytes": "x"}}]}}})"),
      HasSubstr(R"(["devices"][0]["f"]["bytes"]: expected pairs of hex)"));
  EXPECT_THAT(ErrorOf("\"a\": " + std::string(100, '[')), HasSubstr("limit"));
  EXPECT_THAT(ParseRecording("{\"a\": 1}").status().ToString(),
              HasSubstr("no capture"));
}

Snapshot SweepOf(Snapshot machine) {
  machine.closed = true;
  return Sweep(SimulatedHost(std::move(machine)), std::chrono::seconds(1));
}

// Fails the test on a read that would wake a GPU or flash it.
class GuardedFiles final : public FileSystem {
 public:
  explicit GuardedFiles(const Snapshot& snapshot) : files_(snapshot) {}
  absl::StatusOr<std::string> Read(const std::string& path) const override {
    absl::StatusOr<std::string> content = files_.Read(path);
    EXPECT_NE(content.value_or(""), "harmful") << path;
    return content;
  }
  absl::StatusOr<std::vector<std::string>> List(
      const std::string& path) const override {
    return files_.List(path);
  }
  absl::StatusOr<std::string> ReadLink(const std::string& path) const override {
    return files_.ReadLink(path);
  }
  absl::StatusOr<FileInfo> Stat(const std::string& path) const override {
    return files_.Stat(path);
  }
  absl::Status CheckAccess(const std::string& path) const override {
    return files_.CheckAccess(path);
  }
  absl::Status CheckOpen(const std::string& path) const override {
    ADD_FAILURE() << "opened " << path;
    return absl::OkStatus();
  }

 private:
  SnapshotFiles files_;
};

TEST(SweepTest, LeavesASleepingGpuAlone) {
  Snapshot machine{.closed = true};
  machine.files = {
      {Cat(kCard, "class"), {.content = "0x030000\n"}},
      {Cat(kCard, "power/runtime_status"), {.content = "suspended\n"}},
      {"/dev/kfd", {Kind::kDevice}}};
  for (const char* name :
       {"psp_vbflash", "config", "rom", "unique_id", "current_link_speed"}) {
    machine.files[Cat(kCard, name)].content = "harmful";
  }
  machine.files["/proc/driver/nvidia/gpus/0000:03:00.0/information"].content =
      "harmful";
  const Snapshot swept =
      Sweep(SimulatedHost(machine, std::make_unique<GuardedFiles>(machine)),
            std::chrono::seconds(1));
  EXPECT_EQ(swept.files.at(Cat(kCard, "class")).content, "0x030000\n");
  EXPECT_EQ(swept.files.at(Cat(kCard, "driver")).error, "ENOENT");
  EXPECT_FALSE(swept.files.contains(Cat(kCard, "unique_id")));
}

TEST(SweepTest, RecordsErrorsAndOnlyWhatConcernsGpus) {
  const Snapshot swept = SweepOf(
      {.user = UserRecord{1000, "ann"},
       .environment =
           StringMap<std::string>{
               {"HSA_XNACK", "1"}, {"HIP_API_TOKEN", "x"}, {"EDITOR", "vi"}},
       .files = {
           {Cat(kNodes, "1/properties"), {.error = "EPERM"}},
           {Cat(kNodes, "2/caches/7/properties"), {.content = "level 1\n"}},
           {"/dev/kfd",
            {Kind::kDevice, "", "", "EACCES", "EACCES", 0660, 0, 44}},
           {"/etc/group", {.content = "sudo:x:27:ann\nrender:x:44:bob,ann\n"}},
           {"/etc/modprobe.d/a.conf",
            {.content = "blacklist amdgpu\nblacklist pcspkr\n"}},
           {"/proc/cmdline",
            {.content = "root=UUID=1 nomodeset quiet amdgpu.dc=0\n"}}}});
  EXPECT_EQ(swept.files.at(Cat(kNodes, "1/properties")).error, "EPERM");
  EXPECT_EQ(swept.files.at(Cat(kNodes, "2/caches/7/properties")).content,
            "level 1\n");
  EXPECT_EQ(
      swept.files.at("/dev/kfd"),
      (FileRecord{Kind::kDevice, "", "", "EACCES", std::nullopt, 0660, 0, 44}));
  EXPECT_EQ(swept.files.at("/dev/dxg").error, "ENOENT");
  EXPECT_EQ(swept.files.at("/etc/group").content, "render:x:44:ann\n");
  EXPECT_EQ(swept.files.at("/etc/modprobe.d/a.conf").content,
            "blacklist amdgpu\n");
  EXPECT_EQ(swept.files.at("/proc/cmdline").content, "nomodeset amdgpu.dc=0\n");
  EXPECT_THAT(*swept.environment, ElementsAre(Pair("HSA_XNACK", "1")));
}

TEST(SweepTest, OpensKfdOnceHsaHasFailed) {
  const Snapshot swept = SweepOf(
      {.files = {{"/dev/kfd", {.kind = Kind::kDevice, .open_error = "EAGAIN"}}},
       .libraries = {{"hsa",
                      {.candidates = {"/l"},
                       .listing = {{{"hsa_init", Answer::Status(0x1008)}}}}}}});
  EXPECT_EQ(swept.files.at("/dev/kfd").open_error, "EAGAIN");
}

Snapshot CudaMachine() {
  const Answers gpu = {{"cuDeviceGetAttribute:75", Answer::Number(9)},
                       {"cuDeviceGetName", Answer::Text("H100")}};
  return {
      .libraries = {{"cuda",
                     {.candidates = {"/bad", "/good"},
                      .load_errors = {{"/bad", "wrong ELF class"}},
                      .listing = {{{"cuInit", {}}, {"cuDeviceGetCount", {}}},
                                  {gpu, gpu}}}}}};
}

TEST(SweepTest, GoesOnAfterACrash) {
  Snapshot machine = CudaMachine();
  LibraryRecord& cuda = machine.libraries["cuda"];
  cuda.listing.devices[0]["cuDeviceGetAttribute:75"] = kCrash;
  const LibraryRecord swept = SweepOf(machine).libraries.at("cuda");
  EXPECT_EQ(swept.listing, cuda.listing);
  EXPECT_EQ(swept.load_errors, cuda.load_errors);
}

TEST(SweepTest, RecordsWhichSymbolsItAskedFor) {
  Snapshot machine = CudaMachine();
  machine.libraries["cuda"].symbols = {{"cuInit"}};
  const LibraryRecord swept = SweepOf(machine).libraries.at("cuda");
  EXPECT_THAT(*swept.symbols, ElementsAre("cuInit"));
  EXPECT_THAT(*swept.asked_symbols,
              testing::IsSupersetOf({"cuInit", "cuDeviceGetName"}));
}

TEST(SweepTest, RecordsHiddenGpusAndWhatTheVariablesLeft) {
  Snapshot machine = CudaMachine();
  machine.environment = StringMap<std::string>{{"CUDA_VISIBLE_DEVICES", "1"}};
  const LibraryRecord swept = SweepOf(machine).libraries.at("cuda");
  EXPECT_THAT(swept.listing.devices, SizeIs(2));
  EXPECT_THAT(swept.listing_as_set->devices, SizeIs(1));
  EXPECT_EQ(swept.listing_as_set->variables, machine.environment);
}

}  // namespace

}  // namespace gputwin
