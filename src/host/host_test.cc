#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/host/errors.h"
#include "src/host/gpu_words.h"
#include "src/host/local_files.h"
#include "src/host/posix/loader_cache.h"
#include "src/host/records.h"
#include "src/host/rooted_files.h"
#include "src/host/system_host.h"
#include "src/host/version.h"

namespace gputwin {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Ending = ProbeOutcome::Ending;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::IsEmpty;

class FolderTest : public testing::Test {
 protected:
  FolderTest()
      : root_(testing::TempDir() + "/" +
              testing::UnitTest::GetInstance()->current_test_info()->name()) {
    fs::create_directories(root_);
  }
  ~FolderTest() override { fs::remove_all(root_); }

  std::string Write(const std::string& name, const std::string& content) const {
    fs::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << content;
    return root_ / name;
  }

  const fs::path root_;
};

TEST_F(FolderTest, LinksOfARecordedRootStayInsideIt) {
  const std::string outside = Write("secret", "outside");
  Write("machine/secret", "inside");
  fs::create_symlink("../../../secret", root_ / "machine/up");
  fs::create_symlink("/secret", root_ / "machine/absolute");
  fs::create_symlink(outside, root_ / "machine/escape");
  fs::create_symlink("loop", root_ / "machine/loop");
  const auto files = NewRootedFileSystem(LocalFiles(), root_ / "machine");
  EXPECT_EQ(*files->Read("/up"), "inside");
  EXPECT_EQ(*files->Read("/absolute"), "inside");
  EXPECT_EQ(*files->Read("/../secret"), "inside");
  EXPECT_TRUE(IsNotRecorded(files->Read("/escape").status()));
  EXPECT_EQ(OsErrorName(files->Read("/loop").status()), "ELOOP");
}

TEST_F(FolderTest, RecordedRootOpensNoPipe) {
  ASSERT_EQ(mkfifo((root_ / "pipe").c_str(), 0600), 0);
  EXPECT_TRUE(IsNotRecorded(
      NewRootedFileSystem(LocalFiles(), root_)->Read("/pipe").status()));
}

TEST_F(FolderTest, OversizedFileIsRefused) {
  const std::string path =
      Write("large", std::string(FileSystem::kMaxFileSize + 1, 'x'));
  EXPECT_EQ(OsErrorName(LocalFiles().Read(path).status()), "EFBIG");
}

TEST_F(FolderTest, SearchTakesVersionedNamesFromEachFolderInTurn) {
  const std::string first = Write("a/libgputwin_test.so.1", "");
  const std::string second = Write("b/libgputwin_test.so.2", "");
  const std::string bare = Write("a/libgputwin_test.so", "");
  const std::string in_rocm = Write("rocm/lib/libgputwin_test.so.2", "");
  setenv("LD_LIBRARY_PATH",
         Cat(root_.string(), "/a:", root_.string(), "/b").c_str(), 1);
  setenv("ROCM_PATH", (root_ / "rocm").c_str(), 1);
  constexpr std::string_view kNames[] = {
      "libgputwin_test.so.2", "libgputwin_test.so.1", "libgputwin_test.so"};
  const auto host = NewSystemHost();
  EXPECT_THAT(*host->loader().Find(kNames, false), ElementsAre(first, second));
  EXPECT_THAT(*host->loader().Find(kNames, true),
              ElementsAre(first, second, in_rocm));
  fs::remove(first);
  fs::remove(second);
  EXPECT_THAT(*host->loader().Find(kNames, false), ElementsAre(bare));
}

TEST(LoaderCacheTest, FindsTheCLibraryInTheRealCache) {
  constexpr std::string_view kNames[] = {"libc.so.6"};
  const std::string cache = *ReadLocalFile("/etc/ld.so.cache", 1 << 26);
  EXPECT_THAT(posix::FindInLoaderCache(cache, kNames),
              ElementsAre(EndsWith("/libc.so.6")));
  EXPECT_THAT(posix::FindInLoaderCache(cache.substr(0, 100), kNames),
              IsEmpty());
}

TEST(LoaderCacheTest, FindsEveryLibraryThatLdconfigLists) {
  const std::string cache = *ReadLocalFile("/etc/ld.so.cache", 1 << 26);
  // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed.
  FILE* listing = popen("/sbin/ldconfig -p", "r");
  ASSERT_NE(listing, nullptr);
  int count = 0;
  for (char line[4096]; fgets(line, sizeof line, listing) != nullptr;) {
    // "libz.so.1 (libc6,x86-64) => /lib/x86_64-linux-gnu/libz.so.1"
    const std::vector<std::string_view> words = Split(line, " \t\n");
    if (words.size() != 4 || !words[1].ends_with("64)")) continue;
    ++count;
    EXPECT_THAT(posix::FindInLoaderCache(cache, {words.data(), 1}),
                testing::Contains(words[3]));
  }
  pclose(listing);
  EXPECT_GT(count, 10);
}

// Writes "before", does what its options say, and writes "after".
void Misbehave(const DynamicLoader&, std::string_view how,
               ProbeOutput& output) {
  output.Write("before");
  if (how == "crash") raise(SIGSEGV);
  if (how == "exit") exit(7);
  if (how == "throw") throw 1;
  if (how == "print") printf("banner");
  if (how == "flood")
    WriteStream(Stream::kError, std::string(60000, 'x')).IgnoreError();
  if (how == "variable")
    output.Write(getenv("GPUTWIN_TEST_1") == nullptr ? " unset " : " set ");
  if (how == "descriptor")
    output.Write(fcntl(100, F_GETFD) < 0 ? " closed " : " open ");
  while (how == "hang") pause();
  output.Write("after");
}

std::vector<ProbeOutcome> RunAll(std::initializer_list<const char*> ways,
                                 std::chrono::milliseconds timeout = 60s) {
  static constexpr std::string_view kCleared[] = {"GPUTWIN_TEST_"};
  std::vector<ProbeRequest> requests;
  for (const char* how : ways)
    requests.push_back({{"misbehave", Misbehave}, how, kCleared});
  std::vector<ProbeOutcome> outcomes(requests.size());
  NewSystemHost()->probes().Run(requests, timeout,
                                [&](size_t index, ProbeOutcome outcome) {
                                  outcomes[index] = std::move(outcome);
                                  return std::nullopt;
                                });
  return outcomes;
}

MATCHER_P3(Ended, ending, code, bytes, "") {
  return arg.ending == ending && arg.code == code && arg.bytes == bytes;
}

TEST(ProbeTest, EachEndingCostsOnlyItsOwnProbe) {
  EXPECT_THAT(RunAll({"crash", "", "exit", "throw"}),
              ElementsAre(Ended(Ending::kCrashed, SIGSEGV, "before"),
                          Ended(Ending::kFinished, 0, "beforeafter"),
                          Ended(Ending::kExited, 7, "before"),
                          Ended(Ending::kCrashed, SIGABRT, "before")));
}

TEST(ProbeTest, HungProbeDoesNotHoldUpTheNext) {
  EXPECT_THAT(RunAll({"hang", ""}, 2s),
              ElementsAre(Ended(Ending::kHung, 0, "before"),
                          Ended(Ending::kFinished, 0, "beforeafter")));
}

TEST(ProbeTest, PrintedTextIsKeptApart) {
  const std::vector<ProbeOutcome> outcomes = RunAll({"print", "flood"});
  EXPECT_THAT(outcomes,
              testing::Each(Ended(Ending::kFinished, 0, "beforeafter")));
  EXPECT_EQ(outcomes[0].printed, "banner");
}

TEST(ProbeTest, ChildHasNeitherClearedVariablesNorTheCallersDescriptors) {
  setenv("GPUTWIN_TEST_1", "1", 1);
  ASSERT_EQ(dup2(STDOUT_FILENO, 100), 100);
  EXPECT_THAT(RunAll({"variable", "descriptor"}),
              ElementsAre(Ended(Ending::kFinished, 0, "before unset after"),
                          Ended(Ending::kFinished, 0, "before closed after")));
  close(100);
}

TEST(RecordsTest, CutRecordIsDropped) {
  const std::string bytes =
      EncodeRecord({"a", ""}) + EncodeRecord({"long field"});
  EXPECT_THAT(DecodeRecords(bytes),
              ElementsAre(ElementsAre("a", ""), ElementsAre("long field")));
  EXPECT_THAT(
      DecodeRecords(std::string_view(bytes).substr(0, bytes.size() - 1)),
      ElementsAre(ElementsAre("a", "")));
}

TEST(TextTest, PrintableEscapesWhatATerminalWouldObey) {
  EXPECT_EQ(Printable("Radeon\u2122 \x1b[2J\n\xc2\x9b\xff"),
            "Radeon\u2122 \\x1b[2J\\x0a\\xc2\\x9b\\xff");
}

TEST(TextTest, VersionsCompareByNumber) {
  EXPECT_GT(VersionIn("rocm-6.10.0"), VersionIn("rocm-6.9.3-1"));
  EXPECT_THAT(VersionIn("rocm"), IsEmpty());
}

TEST(KernelLogTest, KeepsGpuLinesWithoutStamps) {
  EXPECT_EQ(GpuLinesOfKernelLog("<6>[    1.5] usb 1-1: new device\n<3>[    "
                                "2.25] [drm] amdgpu: failed\n"),
            "[drm] amdgpu: failed\n");
}

TEST(KernelLogTest, KeepsOnlyWhatDriversWrote) {
  for (const std::string line :
       {"NVRM: Xid (PCI:0000:01:00): 79", "xe 0000:03:00.0: [drm] reset",
        "[drm:gt_init [i915]] *ERROR* failed", "kfd kfd: amdgpu: added device",
        "nvidia-nvswitch2: open", "nvidia: module verification failed",
        "Lockdown: modprobe: unsigned module loading is restricted"}) {
    EXPECT_EQ(GpuLinesOfKernelLog("[  1.5][  T7] " + line), line + "\n");
  }
  EXPECT_EQ(
      GpuLinesOfKernelLog("Command line: ip=1.2.3.4 nvidia-drm.modeset=1\n"
                          "audit: comm=\"nvidia-smi\"\n"
                          "nvidia-persistenced: started by ann\n"
                          "<14>[  1.5] nvidia: written by a program\n"),
      "");
}

TEST(KernelLogTest, KeepsEveryLineOfALongLog) {
  std::string log;
  for (int line = 0; line < 5000; ++line) Append(log, "amdgpu: ", line, "\n");
  EXPECT_TRUE(GpuLinesOfKernelLog(log) == log);
}

}  // namespace
}  // namespace gputwin
