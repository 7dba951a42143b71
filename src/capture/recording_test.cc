#include "src/capture/recording.h"

#include <string>

#include "gtest/gtest.h"
#include "src/capture/archive.h"
#include "src/capture/format.h"
#include "src/capture/limits.h"
#include "src/host/test_folder.h"
#include "tools/testing/archives.h"

namespace gputwin {
namespace {

TEST(RecordingTest, CaptureIsFoundInsideWhateverWrapsIt) {
  const Snapshot machine{.os = "linux"};
  const std::string capture = WriteCapture(machine);
  for (const std::string& bytes :
       {"Here it is:\n```json\n" + capture + "```\n", Gzip(capture).value(),
        Gzip(Tar({{"bug/m.json", capture}})).value()}) {
    EXPECT_EQ(ParseRecording(bytes).value(), machine);
  }
}

TEST(RecordingTest, LayersAreLimited) {
  std::string bytes = WriteCapture({});
  for (size_t i = 0; i < kMaxLayers; ++i) bytes = Gzip(bytes).value();
  EXPECT_EQ(ParseRecording(bytes).status(), absl::OkStatus());
  EXPECT_EQ(ParseRecording(Gzip(bytes).value()).status(),
            OverLimit(kMaxLayers, "archives and compressions in one another"));
}

TEST(RecordingTest, FolderIsReadOnDemand) {
  const TestFolder folder;
  folder.Write("nodes/1/properties", "simd_count 4\n");
  const Recording recording = ReadRecording(folder.path()).value();
  EXPECT_EQ(recording.snapshot, Snapshot{.partial = true});
  EXPECT_EQ(
      recording.files->Read("/sys/class/kfd/kfd/topology/nodes/1/properties")
          .value(),
      "simd_count 4\n");
}

TEST(RecordingTest, OnlyAFolderOrArchiveWithoutAMachineIsNoDump) {
  const TestFolder folder;
  const auto is_no_dump = [](const std::string& path) {
    return IsNoDump(ReadRecording(path).status());
  };
  EXPECT_TRUE(is_no_dump(folder.path()));
  EXPECT_TRUE(is_no_dump(folder.Write("a.tar", Tar({{"a", "hello"}}))));
  EXPECT_FALSE(is_no_dump(folder.Write("a.txt", "hello")));
  EXPECT_FALSE(is_no_dump(folder / "missing"));
}

TEST(RecordingTest, ErrorStartsWithThePath) {
  const TestFolder folder;
  EXPECT_EQ(ReadRecording(folder / "a").status(),
            absl::NotFoundError(folder / "a: No such file or directory"));
}

}  // namespace
}  // namespace gputwin
