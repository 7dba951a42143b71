// Replays the fuzzers' corpus: the seeds, which must be accepted, and the
// inputs named "fixed-*", which once broke a parser.

#include "gtest/gtest.h"
#include "src/base/text.h"
#include "src/host/local_files.h"
#include "tools/fuzz/targets.h"

namespace gputwin {
namespace {

TEST(FuzzCorpusTest, SeedsAreAcceptedAndNoInputBreaksAParser) {
  for (const FuzzTarget& target : FuzzTargets()) {
    const std::string folder = Cat("testdata/fuzz/", target.name);
    const auto names = LocalFiles().List(folder);
    ASSERT_TRUE(names.ok()) << folder;
    for (const std::string& name : *names) {
      const std::string bytes = *ReadLocalFile(Cat(folder, "/", name), 1 << 20);
      EXPECT_TRUE(target.run(bytes) || name.starts_with("fixed-"))
          << folder << "/" << name;
      for (size_t eighths = 0; eighths < 8; ++eighths)
        target.run(bytes.substr(0, bytes.size() * eighths / 8));
    }
  }
}

}  // namespace
}  // namespace gputwin
