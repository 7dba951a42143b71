#include "fakes/runtimes/runtime.h"

#include "gtest/gtest.h"
#include "src/abi/cuda.h"

namespace gputwin::fake {
namespace {

namespace cuda = abi::cuda;

class RuntimeTest : public testing::Test, Embedding {
 protected:
  Runtime NewRuntime() { return {cuda::kLibrary, libraries_, {}, *this}; }
  LibraryRecord& record() { return libraries_["cuda"]; }

  std::vector<int64_t> endings_;

 private:
  void End(const Answer& answer) override { endings_.push_back(answer.status); }

  StringMap<LibraryRecord> libraries_ = {
      {"cuda", {.listing = {.devices = {{{"f", Answer::Number(1)}}}}}}};
};

TEST_F(RuntimeTest, WhatIsNotRecordedIsNotSupportedUnlessItSucceedsByDefault) {
  Runtime runtime = NewRuntime();
  EXPECT_EQ(runtime.Ask("f", 0).status(), abi::kSuccess);
  EXPECT_EQ(runtime.Ask("g", 0).status(), cuda::kNotSupported);
  EXPECT_EQ(runtime.SucceedByDefault("g", 0).status(), abi::kSuccess);
  EXPECT_EQ(runtime.SucceedByDefault("g", 1).status(), cuda::kInvalidDevice);
}

TEST_F(RuntimeTest, FaultComesBeforeAnAnswerAndBeforeARefusal) {
  record().faults["f"] = Answer::Status(77);
  Runtime runtime = NewRuntime();
  EXPECT_EQ(runtime.Ask("f", 0).status(), 77);
  EXPECT_EQ(runtime.Ask("f", -1).status(), 77);
}

TEST_F(RuntimeTest, CrashWhileLoadingIsReplayed) {
  record().faults["dlopen"] = {.ending = Answer::Ending::kCrashed,
                               .status = 11};
  NewRuntime().Load();
  EXPECT_EQ(endings_, std::vector<int64_t>{11});
}

}  // namespace
}  // namespace gputwin::fake
