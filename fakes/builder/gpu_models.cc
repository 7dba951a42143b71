#include "fakes/builder/gpu_models.h"

#include <algorithm>

#include "src/target/amd.h"
#include "src/target/nvidia.h"

namespace gputwin::builder {
namespace {

constexpr uint64_t kGib = 1024;
constexpr uint16_t kUnlistedId = 0xfff0;

constexpr uint32_t IpVersion(uint32_t architecture, uint32_t release,
                             uint32_t stepping) {
  return architecture << 22 | release << 14 | stepping;
}

}  // namespace

std::optional<GpuModel> FindModel(std::string_view name) {
  using enum Vendor;
  // An integrated GPU's memory is a share of the system's; these are typical.
  // clang-format off
  static const GpuModel kModels[] = {
      // name        vendor   product                          target     id      memory      units clock memory bus   L2
      {"mi50",        kAmd,    "AMD Instinct MI50",             "gfx906",  0x66a1, 32 * kGib,  60,  1725, 1000,  4096, 4096},
      {"mi100",       kAmd,    "AMD Instinct MI100",            "gfx908",  0x738c, 32 * kGib,  120, 1502, 1200,  4096, 8192},
      {"mi210",       kAmd,    "AMD Instinct MI210",            "gfx90a",  0x740f, 64 * kGib,  104, 1700, 1600,  4096, 8192},
      {"mi250x",      kAmd,    "AMD Instinct MI250X",           "gfx90a",  0x7408, 64 * kGib,  110, 1700, 1600,  4096, 8192},
      {"mi300x",      kAmd,    "AMD Instinct MI300X",           "gfx942",  0x74a1, 192 * kGib, 304, 2100, 1300,  8192, 4096},
      {"mi300a",      kAmd,    "AMD Instinct MI300A",           "gfx942",  0x74a0, 128 * kGib, 228, 2100, 1300,  8192, 4096, true},
      {"mi325x",      kAmd,    "AMD Instinct MI325X",           "gfx942",  0x74a5, 256 * kGib, 304, 2100, 1500,  8192, 4096},
      {"mi350x",      kAmd,    "AMD Instinct MI350X",           "gfx950",  0x75a0, 288 * kGib, 256, 2200, 2000,  8192, 4096},
      {"mi355x",      kAmd,    "AMD Instinct MI355X",           "gfx950",  0x75a3, 288 * kGib, 256, 2400, 2000,  8192, 4096},
      {"rx6800xt",    kAmd,    "AMD Radeon RX 6800 XT",         "gfx1030", 0x73bf, 16 * kGib,  72,  2250, 1000,  256,  4096},
      {"rx6600",      kAmd,    "AMD Radeon RX 6600",            "gfx1032", 0x73ff, 8 * kGib,   28,  2491, 875,   128,  2048},
      {"rx7900xtx",   kAmd,    "AMD Radeon RX 7900 XTX",        "gfx1100", 0x744c, 24 * kGib,  96,  2500, 1250,  384,  6144},
      {"rx7600",      kAmd,    "AMD Radeon RX 7600",            "gfx1102", 0x7480, 8 * kGib,   32,  2655, 1125,  128,  2048},
      {"rx9070xt",    kAmd,    "AMD Radeon RX 9070 XT",         "gfx1201", 0x7550, 16 * kGib,  64,  2970, 1258,  256,  8192},
      {"raphael",     kAmd,    "AMD Radeon Graphics",           "gfx1036", 0x164e, 512,        2,   2200, 2600,  128,  256,  true},
      {"radeon780m",  kAmd,    "AMD Radeon 780M",               "gfx1103", 0x15bf, 4 * kGib,   12,  2700, 2800,  128,  2048, true},
      {"radeon8060s", kAmd,    "AMD Radeon 8060S",              "gfx1151", 0x1586, 96 * kGib,  40,  2900, 1000,  256,  2048, true},
      {"v100",        kNvidia, "Tesla V100-SXM2-32GB",          "sm_70",   0x1db5, 32 * kGib,  80,  1530, 877,   4096, 6144},
      {"t4",          kNvidia, "Tesla T4",                      "sm_75",   0x1eb8, 16 * kGib,  40,  1590, 5001,  256,  4096},
      {"a100",        kNvidia, "NVIDIA A100-SXM4-80GB",         "sm_80",   0x20b2, 80 * kGib,  108, 1410, 1593,  5120, 40960},
      {"rtx3090",     kNvidia, "NVIDIA GeForce RTX 3090",       "sm_86",   0x2204, 24 * kGib,  82,  1695, 9751,  384,  6144},
      {"l40s",        kNvidia, "NVIDIA L40S",                   "sm_89",   0x26b9, 48 * kGib,  142, 2520, 9001,  384,  98304},
      {"rtx4090",     kNvidia, "NVIDIA GeForce RTX 4090",       "sm_89",   0x2684, 24 * kGib,  128, 2520, 10501, 384,  73728},
      {"h100",        kNvidia, "NVIDIA H100 80GB HBM3",         "sm_90",   0x2330, 80 * kGib,  132, 1980, 2619,  5120, 51200},
      {"h200",        kNvidia, "NVIDIA H200",                   "sm_90",   0x2335, 143771,     132, 1980, 3201,  6016, 61440},
      {"b200",        kNvidia, "NVIDIA B200",                   "sm_100",  0x2901, 180 * kGib, 148, 1965, 3996,  7680, 129024},
      {"rtx5090",     kNvidia, "NVIDIA GeForce RTX 5090",       "sm_120",  0x2b85, 32 * kGib,  170, 2407, 14001, 512,  98304},
      {"a770",        kIntel,  "Intel(R) Arc(TM) A770 Graphics", "acm_g10", 0x56a0, 16 * kGib, 32,  2100, 2187,  256,  16384,  false, IpVersion(12, 55, 8)},
      {"b580",        kIntel,  "Intel(R) Arc(TM) B580 Graphics", "bmg_g21", 0xe20b, 12 * kGib, 20,  2670, 2375,  192,  18432,  false, IpVersion(20, 1, 0)},
      {"max1100",     kIntel,  "Intel(R) Data Center GPU Max 1100", "pvc",  0x0bda, 48 * kGib, 56,  1550, 1600,  3072, 110592, false, IpVersion(12, 60, 7)},
      {"arc140v",     kIntel,  "Intel(R) Arc(TM) 140V GPU",     "lnl_m",   0x64a0, 16 * kGib,  8,   2050, 4266,  128,  8192,   true,  IpVersion(20, 4, 4)},
  };
  // clang-format on
  const GpuModel* found =
      std::ranges::find_if(kModels, [name](const GpuModel& model) {
        return model.name == name || model.target == name;
      });
  if (found != std::end(kModels)) return *found;

  const std::string target(name);
  const bool amd = AmdVersionOfProcessor(name).has_value();
  if (!amd && !(name.starts_with("sm_") && ParseNvidiaTarget(name).ok()))
    return std::nullopt;
  return GpuModel{target,
                  amd ? kAmd : kNvidia,
                  "Modelled " + target,
                  target,
                  kUnlistedId,
                  16 * kGib,
                  64,
                  2000,
                  1000,
                  256,
                  4096,
                  amd && IsAmdApu(name, 0)};
}

}  // namespace gputwin::builder
