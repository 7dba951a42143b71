#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/host/local_files.h"
#include "src/host/system_host.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using namespace std::chrono_literals;
using Ending = ProbeOutcome::Ending;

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

}  // namespace
}  // namespace gputwin
