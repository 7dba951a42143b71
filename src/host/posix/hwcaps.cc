#include "src/host/posix/hwcaps.h"

#include <dlfcn.h>

#include <cstdint>
#include <initializer_list>

namespace gputwin::posix {
namespace {

constexpr std::string_view kLevels[] = {"x86-64-v4", "x86-64-v3", "x86-64-v2"};

// As in <sys/platform/x86.h>, which is newer than the oldest supported glibc.
struct CpuidLeaf {
  uint32_t present[4];
  uint32_t active[4];  // EAX, EBX, ECX and EDX.
};

constexpr uint32_t Bits(std::initializer_list<int> numbers) {
  uint32_t bits = 0;
  for (const int number : numbers) bits |= 1U << number;
  return bits;
}

// What each level adds, by the x86-64 psABI; lowest first.
constexpr struct {
  uint32_t basic_ecx;       // CPUID leaf 1.
  uint32_t structured_ebx;  // Leaf 7.
  uint32_t extended_ecx;    // Leaf 0x80000001.
} kFeatures[] = {
    // SSE3, SSSE3, CMPXCHG16B, SSE4.1, SSE4.2, POPCNT; LAHF.
    {Bits({0, 9, 13, 19, 20, 23}), 0, Bits({0})},
    // FMA, MOVBE, OSXSAVE, AVX, F16C; BMI1, AVX2, BMI2; LZCNT.
    {Bits({12, 22, 27, 28, 29}), Bits({3, 5, 8}), Bits({5})},
    // AVX-512 F, DQ, CD, BW and VL.
    {0, Bits({16, 17, 28, 30, 31}), 0}};

size_t CountSupportedLevels() {
  // glibc has read the processor's features already. The function came with
  // glibc-hwcaps, and only on x86.
  const auto leaf = reinterpret_cast<const CpuidLeaf* (*)(unsigned)>(
      dlsym(RTLD_DEFAULT, "__x86_get_cpuid_feature_leaf"));
  size_t count = 0;
  for (const auto& [basic, structured, extended] : kFeatures) {
    if (leaf == nullptr || (basic & ~leaf(0)->active[2]) != 0 ||
        (structured & ~leaf(1)->active[1]) != 0 ||
        (extended & ~leaf(2)->active[2]) != 0) {
      break;
    }
    ++count;
  }
  return count;
}

}  // namespace

std::span<const std::string_view> SupportedHwcaps() {
  return std::span(kLevels).last(CountSupportedLevels());
}

}  // namespace gputwin::posix
