// Which rows of nvidia-smi are one GPU, and when GPUs are missing.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "src/base/text.h"
#include "tools/testing/recordings/outcome.h"

namespace gputwin {
namespace {

using ::testing::FieldsAre;
using ::testing::HasSubstr;

constexpr std::string_view kList =
    "GPU 0: NVIDIA GeForce RTX 4090 (UUID: GPU-1)\n"
    "GPU 1: Tesla T4 (UUID: GPU-2)\n";
constexpr std::string_view kHead =
    "| NVIDIA-SMI 550.54  Driver Version: 550.54  CUDA Version: 12.4 |\n";
constexpr std::string_view kProcesses = "| Processes: |\n+---+\n";

std::string Row(int index, const char* name, const char* bus) {
  return Cat("|  ", index, "  ", name, "  On | 00000000:", bus,
             ":00.0 Off | 0 |\n+---+---+---+\n");
}

TEST(NvidiaViewsTest, RowOfOneGpuFindsItsOwn) {
  for (const char* view : {
           "name, compute_cap\nTesla T4, 7.5\n",
           "compute_cap\n7.5\n",
           "$ nvidia-smi -i 1 --query-gpu=compute_cap\n7.5\n",
           "$ nvidia-smi --query-gpu=name --id=GPU-2\nTesla T4\n",
           "name, compute_cap\nTesla T4, 7.5\nGeForce RTX 4090, 8.9\n",
           "Attached GPUs : 2\nGPU 0000:02:00.0\n Product Name : Tesla T4\n",
           "$ nvidia-smi -L  # In a container\nGPU 0: Tesla T4 (UUID: GPU-2)\n",
       }) {
    for (const std::string& text : {Cat(kList, view), Cat(view, "$\n", kList)})
      EXPECT_THAT(OutcomeOf(text), FieldsAre("sm_89 sm_75", "")) << text;
  }
}

TEST(NvidiaViewsTest, OptionTellsWhichOfTwoAlikeIsMeant) {
  for (const char* option : {"-i 1", "-i=1", "--id 1", "--id=1", "-i GPU-2"}) {
    EXPECT_THAT(OutcomeOf(Cat("GPU 0: NVIDIA Graphics Device (UUID: GPU-1)\n"
                              "GPU 1: NVIDIA Graphics Device (UUID: GPU-2)\n"
                              "$ nvidia-smi ",
                              option, " --query-gpu=compute_cap\n12.0\n")),
                FieldsAre("sm_120", HasSubstr("target of NVIDIA GPU 0")))
        << option;
  }
}

TEST(NvidiaViewsTest, SameMachineAgainIsOneMachine) {
  const std::string table = Cat(kHead, Row(0, "NVIDIA GeForce ...", "01"),
                                Row(1, "Tesla T4", "02"), kProcesses);
  EXPECT_THAT(OutcomeOf(Cat(table, kList, kList, table)),
              FieldsAre("sm_89 sm_75", ""));
  EXPECT_THAT(OutcomeOf("index, name\n0, Tesla T4\n0, Tesla T4\n"),
              FieldsAre("sm_75", ""));
}

TEST(NvidiaViewsTest, CrossedOutUuidsJoinNothing) {
  EXPECT_THAT(OutcomeOf("name, uuid\nTesla T4, GPU-xxx\nTesla T4, GPU-xxx\n"),
              FieldsAre("sm_75 sm_75", ""));
}

TEST(NvidiaViewsTest, GpusOfTwoMachinesAreAllListedWithAWarning) {
  const auto two = HasSubstr("more than one machine");
  EXPECT_THAT(OutcomeOf(Cat(kList, "GPU 0: NVIDIA H200 (UUID: GPU-3)\n")),
              FieldsAre("sm_89 sm_75 sm_90", two));
  EXPECT_THAT(OutcomeOf(Cat(kList, "GPU 1: Tesla T4 (UUID: GPU-3)\n")),
              FieldsAre("sm_89 sm_75 sm_75", two));
  EXPECT_THAT(OutcomeOf(Cat(kHead, Row(0, "Tesla T4", "01"), kProcesses, kHead,
                            Row(0, "NVIDIA L4", "01"), kProcesses)),
              FieldsAre("sm_75 sm_89", HasSubstr("at 0000:01:00.0")));
  EXPECT_THAT(OutcomeOf("compute_cap\n8.9\ncompute_cap\n7.5\n"),
              FieldsAre("sm_89 sm_75", two));
}

TEST(NvidiaViewsTest, CountsAndNumbersShowMissingGpus) {
  for (const std::string& text : {
           Cat("GPU 2: Tesla T4 (UUID: GPU-1)\n"),
           Cat("count, compute_cap\n3, 7.5\n"),
           Cat("$ nvidia-smi -i 2 --query-gpu=compute_cap\n7.5\n"),
           Cat("Attached GPUs : 3\nGPU 0000:02:00.0\n Product Name : Tesla "
               "T4\n"),
           Cat(kHead, Row(0, "Tesla T4", "01"),
               "| Processes: |\n|  2  N/A  77  C  python  9MiB |\n"),
       }) {
    EXPECT_THAT(OutcomeOf(text),
                FieldsAre("sm_75", HasSubstr("1 of at least 3")))
        << text;
  }
}

TEST(NvidiaViewsTest, CutViewIsToldUnlessAnotherIsWhole) {
  for (const std::string& cut : {
           Cat(kHead, Row(0, "NVIDIA GeForce RTX 4090", "01")),
           Cat(kHead, Row(0, "NVIDIA GeForce RTX 4090", "01"), "...\n",
               kProcesses),
           Cat("$ nvidia-smi --query-gpu=compute_cap | head -n 1\n8.9\n"),
           Cat(kHead,
               "| 0  NVIDIA GeForce RTX 4090  On | 0000:01:00.0 |\n+---+\n",
               kProcesses),
           Cat("$ nvidia-smi -i 0 --query-gpu=compute_cap\n8.9\n"),
           Cat("compute_cap, index\n8.9, 0\n[GPU is lost], [GPU is lost]\n"),
       }) {
    EXPECT_THAT(OutcomeOf(cut), FieldsAre("sm_89", HasSubstr("may be missing")))
        << cut;
    EXPECT_THAT(OutcomeOf(Cat(cut, "$\n", kList)), FieldsAre("sm_89 sm_75", ""))
        << cut;
  }
}

TEST(NvidiaViewsTest, PipeThatLetsAllThroughCutsNothing) {
  for (const char* pipe : {"head", "tail -n +2", "grep -i 8"}) {
    EXPECT_THAT(OutcomeOf(Cat("$ nvidia-smi --query-gpu=compute_cap | ", pipe,
                              "\n8.9\n")),
                FieldsAre("sm_89", ""))
        << pipe;
  }
}

TEST(NvidiaViewsTest, NameAtTheVeryEndNeedsSupport) {
  const auto read = [](const char* rows) {
    return OutcomeOf(Cat("index, name\n", rows));
  };
  EXPECT_THAT(read("0, NVIDIA A10"), FieldsAre("", HasSubstr("NVIDIA A10...")));
  EXPECT_THAT(read("0, NVIDIA A10\n"), FieldsAre("sm_86", ""));
  EXPECT_THAT(read("0, NVIDIA A10\n1, NVIDIA A10"),
              FieldsAre("sm_86 sm_86", ""));
  EXPECT_THAT(read("0, NVIDIA GeForce RTX 409\u2026\n"),
              FieldsAre("sm_89", ""));
  EXPECT_THAT(read("0, Tesla T4"), FieldsAre("sm_75", ""));
  EXPECT_THAT(read("0, Tesla T4\nThanks, Bob"), FieldsAre("sm_75", ""));
}

TEST(NvidiaViewsTest, SecondNameInASectionReplacesNothing) {
  constexpr std::string_view kStart =
      "GPU 0000:01:00.0\n Product Name : NVIDIA L4\n Product Brand : NVIDIA\n";
  EXPECT_THAT(OutcomeOf(Cat("Attached GPUs : 2\n", kStart,
                            " Product Name : Tesla T4\n")),
              FieldsAre("sm_89 sm_75", ""));
  EXPECT_THAT(OutcomeOf(Cat("Attached GPUs : 1\n", kStart,
                            " vGPU Software Licensed Product\n"
                            "  Product Name : NVIDIA Virtual Applications\n")),
              FieldsAre("sm_89", ""));
}

}  // namespace
}  // namespace gputwin
