// Output that is cut anywhere gives no wrong target, and where the cut can be
// told, all of its GPUs or a message.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/substitute.h"
#include "src/base/text.h"
#include "src/host/absl_text.h"
#include "tools/testing/recordings/outcome.h"

namespace gputwin {
namespace {

using ::testing::FieldsAre;
using ::testing::HasSubstr;

// What shows the output's start and end.
enum class Marks {
  kNone,     // A cut between two lines looks like a smaller machine.
  kNumbers,  // Only a lost end does.
  kBoth,
};

struct Sample {
  const char* name;
  std::string text;
  const char* targets;
  Marks marks;
};

void PrintTo(const Sample& sample, std::ostream* stream) {
  *stream << sample.name;
}

// A start of each of the first two names is another product's whole name.
constexpr const char* kNvidia[] = {
    "NVIDIA A100-SXM4-40GB", "NVIDIA RTX 6000 Ada Generation", "Tesla T4"};
constexpr const char* kNvidiaTargets = "sm_80 sm_89 sm_75";

// `row` for each NVIDIA GPU, with its number for "$0" and its name for "$1".
std::string Rows(const char* row) {
  std::string text;
  for (int i = 0; i < 3; ++i) text += absl::Substitute(row, i, kNvidia[i]);
  return text;
}

std::string Agent(int number, const char* name, bool is_gpu) {
  return absl::Substitute(
      "*******\nAgent $0\n*******\n  Name: $1\n  Uuid: GPU-$0\n"
      "  Device Type: $2\n  Pool Info:\n    Pool 1\n  ISA Info:\n$3",
      number, name, is_gpu ? "GPU" : "CPU",
      is_gpu ? Cat("    ISA 1\n      Name: amdgcn-amd-amdhsa--", name,
                   "\n    ISA 2\n      Name: amdgcn-amd-amdhsa--gfx11-generic\n"
                   "      FBarrier Max Size: 32\n")
             : "");
}

std::string Node(std::string_view prefix, int version) {
  return absl::Substitute(
      "$0cpu_cores_count $1\n$0simd_count $2\n$0caches_count 0\n"
      "$0gfx_target_version $3\n$0vendor_id 4098\n"
      "$0max_engine_clk_ccompute 3000\n",
      Absl(prefix), version == 0 ? 8 : 0, version == 0 ? 0 : 96, version);
}

std::vector<Sample> Samples() {
  return {
      {"List", Rows("GPU $0: $1 (UUID: GPU-1$0)\n"), kNvidiaTargets,
       Marks::kNumbers},
      {"Table",
       Cat("| NVIDIA-SMI 550.54  Driver Version: 550.54 |\n",
           Rows("|  $0  $1  On | 00000000:1$0:00.0 Off | 0 |\n"
                "| 30%  30C  P8 | 2MiB / 4096MiB | 0% |\n+---+---+---+\n"),
           "+-------+\n| Processes: |\n+-------+\n"),
       kNvidiaTargets, Marks::kBoth},
      {"Query",
       Cat("==NVSMI LOG==\nDriver Version : 550.54\nAttached GPUs : 3\n",
           Rows("GPU 00000000:1$0:00.0\n  Product Name : $1\n"
                "  Processes : None\n")),
       kNvidiaTargets, Marks::kBoth},
      {"CsvWithNameLast", "index, name\n" + Rows("$0, $1\n"), kNvidiaTargets,
       Marks::kNumbers},
      {"CsvWithNameFirst",
       "name, pci.bus_id\n" + Rows("$1, 00000000:1$0:00.0\n"), kNvidiaTargets,
       Marks::kNone},
      {"Rocminfo",
       Cat("HSA System Attributes\n", Agent(1, "AMD EPYC", false),
           Agent(2, "gfx1100", true), Agent(3, "gfx1103", true),
           "*** Done ***\n"),
       "gfx1100 gfx1103", Marks::kBoth},
      {"SyclLs",
       "[level_zero:gpu][level_zero:0] L0, Intel(R) Graphics [0x56a5] 1.3 "
       "[1.3]\n"
       "[level_zero:gpu][level_zero:1] L0, Intel(R) Arc(TM) B580 Graphics "
       "20.1.0 [1.6]\n"
       "[cuda:gpu][cuda:0] CUDA, NVIDIA A100-SXM4-40GB 8.0 [CUDA 12.2]\n",
       "sm_80 acm_g11 bmg_g21", Marks::kNone},
      {"Lspci",
       "01:00.0 3D controller: NVIDIA Corporation GB100 [B200] (rev a1)\n"
       "02:00.0 3D controller [0302]: NVIDIA Corporation TU104GL [Tesla T4] "
       "[10de:1eb8]\n"
       "03:00.0 0300: 1002:744c (rev c8)\n",
       "sm_100 sm_75 gfx1100", Marks::kNone},
      {"NamedNodes",
       Node("nodes/0/properties:", 0) + Node("nodes/1/properties:", 110000) +
           Node("nodes/2/properties:", 90010),
       "gfx1100 gfx90a", Marks::kNumbers},
      {"UnnamedNodes", Node("", 0) + Node("", 110000) + Node("", 90010),
       "gfx1100 gfx90a", Marks::kNone},
  };
}

std::vector<std::string_view> Sorted(std::string_view targets) {
  std::vector<std::string_view> words = Split(targets, " ");
  std::ranges::sort(words);
  return words;
}

class CutTextTest : public ::testing::TestWithParam<Sample> {
 protected:
  static void Check(const std::string& text, bool can_be_told) {
    const Outcome outcome = OutcomeOf(text);
    const std::vector<std::string_view> all = Sorted(GetParam().targets);
    const std::vector<std::string_view> found = Sorted(outcome.targets);
    EXPECT_TRUE(std::ranges::includes(all, found)) << outcome << "\n" << text;
    EXPECT_TRUE(!can_be_told || found == all || found.empty() ||
                !outcome.messages.empty())
        << outcome << "\n"
        << text;
  }

  static std::vector<size_t> LineStarts() {
    std::vector<size_t> starts = {0};
    for (size_t i = 0; i + 1 < GetParam().text.size(); ++i) {
      if (GetParam().text[i] == '\n') starts.push_back(i + 1);
    }
    return starts;
  }
};

TEST_P(CutTextTest, WholeTextGetsNoMessage) {
  const std::string& text = GetParam().text;
  const std::string_view open = Trim(text);
  for (const std::string& form :
       {text, Cat(open), Cat("```", open, "```"), text + text}) {
    const Outcome outcome = OutcomeOf(form);
    EXPECT_EQ(outcome.messages, "") << form;
    // Rows without numbers or paths cannot be told from further GPUs.
    if (form.size() < 2 * text.size() || GetParam().marks != Marks::kNone) {
      EXPECT_EQ(Sorted(outcome.targets), Sorted(GetParam().targets)) << form;
    }
  }
}

TEST_P(CutTextTest, EveryPrefix) {
  const std::string& text = GetParam().text;
  for (size_t size = 1; size < text.size(); ++size) {
    // The last words of a line can go without a trace, but not its first.
    const size_t start = text.rfind('\n', size - 1) + 1;
    const bool in_first_words = size > start && size - start <= 12;
    Check(text.substr(0, size),
          GetParam().marks == Marks::kBoth || in_first_words);
  }
}

TEST_P(CutTextTest, EverySuffixOfLines) {
  for (const size_t start : LineStarts())
    Check(GetParam().text.substr(start), GetParam().marks != Marks::kNone);
}

TEST_P(CutTextTest, LinesLostInTheMiddle) {
  const std::string& text = GetParam().text;
  const std::vector<size_t> starts = LineStarts();
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 40; ++round) {
    const size_t a = starts[random() % starts.size()];
    const size_t b = starts[random() % starts.size()];
    const std::string head = text.substr(0, std::min(a, b));
    const std::string tail = text.substr(std::max(a, b));
    Check(head + tail, false);
    Check(Cat(head, "[...]\n", tail), GetParam().marks != Marks::kNone);
  }
}

INSTANTIATE_TEST_SUITE_P(Tools, CutTextTest, ::testing::ValuesIn(Samples()),
                         ::testing::PrintToStringParamName());

TEST(CutRocminfoTest, AgentsThatRanTogetherAreTold) {
  const std::string second = Agent(2, "gfx1103", true);
  for (const char* resume : {"  Uuid", "  Pool Info", "    ISA 1"}) {
    EXPECT_THAT(
        OutcomeOf(Cat(Agent(1, "gfx1100", true),
                      second.substr(second.find(resume)), "*** Done ***\n")),
        FieldsAre("gfx1100 gfx1103", HasSubstr("not whole")))
        << resume;
  }
}

TEST(CutRocminfoTest, LastAgentThatStopsInItsPoolsIsTold) {
  EXPECT_THAT(OutcomeOf("Agent 1\n Name: gfx90a\n Pool Info:\n*** Done ***\n"),
              FieldsAre("gfx90a", HasSubstr("not whole")));
}

TEST(CutSyclLsTest, OtherBackendShowsALostGpu) {
  EXPECT_THAT(
      OutcomeOf("[opencl:gpu:0] OpenCL, Intel(R) Arc(TM) A770 OpenCL 3.0 [23]\n"
                "[opencl:gpu:1] OpenCL, Intel(R) Arc(TM) A770 OpenCL 3.0 [23]\n"
                "[ext_oneapi_level_zero:gpu:0] L0, Intel(R) Arc(TM) A770 1.3 "
                "[1.3]\n"),
      FieldsAre("acm_g10", HasSubstr("2 Intel GPUs under OpenCL and 1")));
}

TEST(CutLspciTest, LineThatStopsAfterItsIdsShowsACut) {
  for (const char* end : {"", " (rev c"}) {
    EXPECT_THAT(OutcomeOf(Cat("03:00.0 0300: 1002:744c (rev c8)\n"
                              "04:00.0 0300: 1002:744c",
                              end)),
                FieldsAre("gfx1100 gfx1100", HasSubstr("not whole")));
  }
}

TEST(CutLspciTest, PipeOrStrayLineShowsACut) {
  for (const char* above :
       {"$ lspci -n | tail -1\n", "\tKernel driver in use: amdgpu\n",
        "0.0 3D controller: NVIDIA Corporation\n"}) {
    EXPECT_THAT(OutcomeOf(Cat(above, "03:00.0 0300: 1002:744c\n")),
                FieldsAre("gfx1100", HasSubstr("may be missing")));
  }
}

}  // namespace
}  // namespace gputwin
