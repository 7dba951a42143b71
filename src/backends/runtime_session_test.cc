#include "src/backends/runtime_session.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/backends/test_support.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;

TEST(RuntimeSessionTest, TellsAStubAMismatchAndNoDeviceApart) {
  EXPECT_THAT(
      AskBackend(source::kCuda, Machine({"h100"}, {"library-stub:cuda"}))
          .findings,
      ElementsAre(HasCode("cuda-stub")));
  EXPECT_THAT(
      AskBackend(source::kCuda, Machine({"h100"}, {"call-fails:cuInit:803"}))
          .findings,
      ElementsAre(HasCode("driver-mismatch")));
  EXPECT_THAT(
      AskBackend(source::kCuda, Machine({"h100"}, {"call-fails:cuInit:100"}))
          .findings,
      ElementsAre(HasCode("runtime-no-device")));
}

TEST(RuntimeSessionTest, OnlyNoDeviceIsAnAnswer) {
  EXPECT_EQ(
      AskBackend(source::kCuda, Machine({"h100"}, {"call-fails:cuInit:100"}))
          .state,
      ProbeResult::State::kAnswered);
  EXPECT_EQ(
      AskBackend(source::kNvml, Machine({"h100"}, {"call-fails:nvmlInit:9"}))
          .state,
      ProbeResult::State::kFailed);
}

TEST(RuntimeSessionTest, FailureHasTheLibrarysTextWhereItHasOne) {
  for (const auto& [fault, message] :
       {std::pair("call-fails:nvmlInit:15", "GPU is lost (error 15)"),
        {"call-fails:nvmlInit:500", "error 500"}}) {
    EXPECT_THAT(AskBackend(source::kNvml, Machine({"h100"}, {fault})).findings,
                ElementsAre(Field(&Finding::message, message)));
  }
}

}  // namespace
}  // namespace gputwin
