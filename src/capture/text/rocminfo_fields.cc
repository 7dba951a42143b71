#include "src/capture/text/rocminfo_fields.h"

#include <algorithm>
#include <bit>
#include <span>

#include "src/abi/hsa.h"
#include "src/base/text.h"
#include "src/capture/text/lines.h"

namespace gputwin {
namespace {

namespace hsa = abi::hsa;
using enum HsaObject;

enum class Form {
  kText,
  kNumber,
  kKibibytes,
  kChoice,  // One of `words`, whose position is the value.
  kFlags,   // Any of `words`, whose positions are the bits.
  kEach,    // Any of `words`, whose positions are the elements that are 1.
  kMegahertz,
  kMinor,  // What follows the point.
};

struct Field {
  HsaObject object;
  std::string_view label;
  std::string_view attribute;
  Form form = Form::kNumber;
  std::string_view words;  // Between bars.
  size_t element = 0;
};

constexpr std::string_view kTruth = "FALSE|TRUE";
constexpr std::string_view kRounding = "DEFAULT|ZERO|NEAR";

// clang-format off
constexpr Field kFields[] = {
    {kSystem, "Runtime Version", "VERSION_MAJOR"},
    {kSystem, "Runtime Version", "VERSION_MINOR", Form::kMinor},
    {kSystem, "Runtime Ext Version", "EXT_VERSION_MAJOR"},
    {kSystem, "Runtime Ext Version", "EXT_VERSION_MINOR", Form::kMinor},
    {kSystem, "System Timestamp Freq.", "TIMESTAMP_FREQUENCY", Form::kMegahertz},
    {kSystem, "Sig. Max Wait Duration", "SIGNAL_MAX_WAIT"},
    {kSystem, "Machine Model", "MACHINE_MODEL", Form::kChoice, "SMALL|LARGE"},
    {kSystem, "System Endianness", "ENDIANNESS", Form::kChoice, "LITTLE|BIG"},
    {kSystem, "Mwaitx", "MWAITX_ENABLED", Form::kChoice, "DISABLED|ENABLED"},
    {kSystem, "XNACK enabled", "XNACK_ENABLED", Form::kChoice, "NO|YES"},
    {kSystem, "DMAbuf Support", "DMABUF_SUPPORTED", Form::kChoice, "NO|YES"},
    {kSystem, "VMM Support", "VIRTUAL_MEM_API_SUPPORTED", Form::kChoice, "NO|YES"},
    {kAgent, "Name", "NAME", Form::kText},
    {kAgent, "Uuid", "UUID", Form::kText},
    {kAgent, "Marketing Name", "PRODUCT_NAME", Form::kText},
    {kAgent, "Vendor Name", "VENDOR_NAME", Form::kText},
    {kAgent, "Feature", "FEATURE", Form::kFlags, "KERNEL_DISPATCH|AGENT_DISPATCH"},
    {kAgent, "Profile", "PROFILE", Form::kChoice, "BASE_PROFILE|FULL_PROFILE"},
    {kAgent, "Float Round Mode", "DEFAULT_FLOAT_ROUNDING_MODE", Form::kChoice, kRounding},
    {kAgent, "Max Queue Number", "QUEUES_MAX"},
    {kAgent, "Queue Min Size", "QUEUE_MIN_SIZE"},
    {kAgent, "Queue Max Size", "QUEUE_MAX_SIZE"},
    {kAgent, "Queue Type", "QUEUE_TYPE", Form::kChoice, "MULTI|SINGLE"},
    {kAgent, "Node", "NODE"},
    {kAgent, "Device Type", "DEVICE", Form::kChoice, "CPU|GPU|DSP|AIE"},
    {kAgent, "Cache Info", "CACHE_SIZE", Form::kEach},
    {kAgent, "L1", "CACHE_SIZE", Form::kKibibytes, "", 0},
    {kAgent, "L2", "CACHE_SIZE", Form::kKibibytes, "", 1},
    {kAgent, "L3", "CACHE_SIZE", Form::kKibibytes, "", 2},
    {kAgent, "L4", "CACHE_SIZE", Form::kKibibytes, "", 3},
    {kAgent, "Chip ID", "CHIP_ID"},
    {kAgent, "ASIC Revision", "ASIC_REVISION"},
    {kAgent, "Cacheline Size", "CACHELINE_SIZE"},
    {kAgent, "Max Clock Freq. (MHz)", "MAX_CLOCK_FREQUENCY"},
    {kAgent, "Max Clock Frequency (MHz)", "MAX_CLOCK_FREQUENCY"},
    {kAgent, "BDFID", "BDFID"},
    {kAgent, "Internal Node ID", "DRIVER_NODE_ID"},
    {kAgent, "Compute Unit", "COMPUTE_UNIT_COUNT"},
    {kAgent, "SIMDs per CU", "NUM_SIMDS_PER_CU"},
    {kAgent, "Shader Engines", "NUM_SHADER_ENGINES"},
    {kAgent, "Shader Arrs. per Eng.", "NUM_SHADER_ARRAYS_PER_SE"},
    {kAgent, "WatchPts on Addr. Ranges", "MAX_ADDRESS_WATCH_POINTS"},
    {kAgent, "Coherent Host Access", "SVM_DIRECT_HOST_ACCESS", Form::kChoice, kTruth},
    {kAgent, "Memory Properties", "MEMORY_PROPERTIES", Form::kFlags, "-|APU"},
    {kAgent, "Fast F16 Operation", "FAST_F16_OPERATION", Form::kChoice, kTruth},
    {kAgent, "Wavefront Size", "WAVEFRONT_SIZE"},
    {kAgent, "Max Waves Per CU", "MAX_WAVES_PER_CU"},
    {kAgent, "Waves Per CU", "MAX_WAVES_PER_CU"},
    {kAgent, "Max fbarriers/Workgrp", "FBARRIER_MAX_SIZE"},
    {kAgent, "Packet Processor uCode", "UCODE_VERSION"},
    {kAgent, "SDMA engine uCode", "SDMA_UCODE_VERSION"},
    {kAgent, "IOMMU Support", "IOMMU_SUPPORT", Form::kChoice, "None|V2"},
    {kPool, "Segment", "SEGMENT", Form::kChoice, "GLOBAL|READONLY|PRIVATE|GROUP"},
    {kPool, "FLAGS", "GLOBAL_FLAGS", Form::kFlags, "KERNARG|FINE GRAINED|COARSE GRAINED|EXTENDED FINE GRAINED"},
    {kPool, "Size", "SIZE", Form::kKibibytes},
    {kPool, "Allocatable", "RUNTIME_ALLOC_ALLOWED", Form::kChoice, kTruth},
    {kPool, "Alloc Granule", "RUNTIME_ALLOC_GRANULE", Form::kKibibytes},
    {kPool, "Alloc Recommended Granule", "RUNTIME_ALLOC_REC_GRANULE", Form::kKibibytes},
    {kPool, "Alloc Alignment", "RUNTIME_ALLOC_ALIGNMENT", Form::kKibibytes},
    {kPool, "Accessible by all", "ACCESSIBLE_BY_ALL", Form::kChoice, kTruth},
    {kPool, "Acessible by all", "ACCESSIBLE_BY_ALL", Form::kChoice, kTruth},
    {kIsa, "Name", "NAME", Form::kText},
    {kIsa, "Machine Models", "MACHINE_MODELS", Form::kEach, "HSA_MACHINE_MODEL_SMALL|HSA_MACHINE_MODEL_LARGE"},
    {kIsa, "Profiles", "PROFILES", Form::kEach, "HSA_PROFILE_BASE|HSA_PROFILE_FULL"},
    {kIsa, "Default Rounding Mode", "DEFAULT_FLOAT_ROUNDING_MODES", Form::kEach, kRounding},
    {kIsa, "Base Rounding Mode", "BASE_PROFILE_DEFAULT_FLOAT_ROUNDING_MODES", Form::kEach, kRounding},
    {kIsa, "Fast f16", "FAST_F16_OPERATION", Form::kChoice, kTruth},
    {kIsa, "FBarrier Max Size", "FBARRIER_MAX_SIZE"},
};

// Those that agents and ISAs both have.
constexpr Field kSizeFields[] = {
    {kAgent, "Workgroup Max Size", "WORKGROUP_MAX_SIZE"},
    {kAgent, "Workgroup Max Size per Dimension x", "WORKGROUP_MAX_DIM", Form::kNumber, "", 0},
    {kAgent, "Workgroup Max Size per Dimension y", "WORKGROUP_MAX_DIM", Form::kNumber, "", 1},
    {kAgent, "Workgroup Max Size per Dimension z", "WORKGROUP_MAX_DIM", Form::kNumber, "", 2},
    {kAgent, "Grid Max Size", "GRID_MAX_SIZE"},
    {kAgent, "Grid Max Size per Dimension x", "GRID_MAX_DIM", Form::kNumber, "", 0},
    {kAgent, "Grid Max Size per Dimension y", "GRID_MAX_DIM", Form::kNumber, "", 1},
    {kAgent, "Grid Max Size per Dimension z", "GRID_MAX_DIM", Form::kNumber, "", 2},
};
// clang-format on

std::span<const abi::Attribute> AttributesOf(HsaObject object) {
  if (object == kSystem) return hsa::kSystemAttributes;
  if (object == kAgent) return hsa::kAgentAttributes;
  if (object == kPool) return hsa::kPoolAttributes;
  return hsa::kIsaAttributes;
}

// One bit for each of the field's words that is among those of `value`.
uint64_t WordsIn(const Field& field, std::string_view value) {
  const std::vector<std::string_view> words = Split(field.words, "|");
  uint64_t bits = 0;
  const bool has_spaces = Contains(field.words, " ");
  for (const std::string_view word : Split(value, has_spaces ? "," : ",;& ")) {
    const auto found = std::ranges::find(words, Trim(word));
    if (found != words.end()) bits |= uint64_t{1} << (found - words.begin());
  }
  return bits;
}

std::optional<uint64_t> NumberOf(const Field& field, std::string_view value) {
  const std::optional<uint64_t> whole = LeadingNumber(value);
  const std::string_view fraction = After(value, ".").value_or("");
  switch (field.form) {
    case Form::kKibibytes:
      return whole ? std::optional(*whole * 1024) : std::nullopt;
    case Form::kMegahertz:
      if (!whole) return std::nullopt;
      return *whole * 1'000'000 + LeadingNumber(fraction).value_or(0);
    case Form::kMinor:
      return LeadingNumber(fraction);
    case Form::kChoice: {
      const uint64_t bits = WordsIn(field, value);
      if (bits == 0) return std::nullopt;
      return std::countr_zero(bits);
    }
    case Form::kFlags:
    case Form::kEach:
      return WordsIn(field, value);
    default:
      return whole;
  }
}

void Store(const Field& field, HsaObject object, std::string_view value,
           const std::string& function, Answers& answers) {
  const std::string key = Query(function, field.attribute);
  if (field.form == Form::kText) {
    answers[key] = Answer::Text(value);
    return;
  }
  const std::optional<uint64_t> number = NumberOf(field, value);
  if (!number) return;
  const abi::Member& attribute =
      std::ranges::find(AttributesOf(object), field.attribute,
                        &abi::Attribute::name)
          ->value;
  if (attribute.count == 1) {
    answers[key] = Answer::Number(*number);
    return;
  }
  Answer& answer = answers[key];
  answer.kind = Answer::Kind::kBytes;
  answer.data.resize(attribute.size * attribute.count);
  if (field.form == Form::kEach) {
    for (size_t i = 0; i < attribute.count; ++i)
      answer.data[i * attribute.size] = static_cast<char>(*number >> i & 1);
  } else {
    answer.data.replace(field.element * attribute.size, attribute.size,
                        BytesOf(*number).substr(0, attribute.size));
  }
}

}  // namespace

void ReadRocminfoField(HsaObject object, std::string_view label,
                       std::string_view value, const std::string& function,
                       Answers& answers) {
  for (const Field& field : kFields) {
    if (field.object == object && field.label == label)
      Store(field, object, value, function, answers);
  }
  for (const Field& field : kSizeFields) {
    if ((object == kAgent || object == kIsa) && field.label == label)
      Store(field, object, value, function, answers);
  }
}

}  // namespace gputwin
