#include "src/image/device_code.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "src/base/text.h"
#include "src/image/object_file.h"
#include "src/target/amd.h"

namespace gputwin {
namespace {

using Kind = Code::Kind;
using Variant = NvidiaTarget::Variant;

constexpr uint8_t kOsAbiAmdHsa = 64;
constexpr std::string_view kSpirvMagic = "\x03\x02\x23\x07";

bool IsElfFor(uint16_t machine, std::string_view head) {
  return head.starts_with(kElfMagic) && Region(head).U16(18) == machine;
}

// Two bits: unsupported, any, off, on.
std::optional<bool> FeatureOf(uint32_t bits) {
  if ((bits & 2) == 0) return std::nullopt;
  return (bits & 1) != 0;
}

// The flags do not tell sm_90a from sm_90, nor sm_100f from sm_100.
Variant VariantInSections(const ObjectFile& cubin, uint32_t sm) {
  constexpr uint8_t kSizedRecord = 4;
  constexpr uint8_t kSpecificAttribute = 9;
  Variant variant = Variant::kPlain;
  for (const auto& [name, content] : cubin.sections) {
    if (name == ".nv.compat") {
      for (uint64_t at = 0; at < content.size(); at += 4) {
        if (content.U8(at) == kSizedRecord) {
          at += content.U16(at + 2);
        } else if (content.U8(at + 1) == kSpecificAttribute &&
                   content.U8(at + 2) != 0) {
          return Variant::kSpecific;
        }
      }
    } else if (name == ".note.nv.tkinfo") {
      // The command line of ptxas.
      const std::string option = absl::StrCat("-arch sm_", sm);
      if (content.bytes().find(option + "a") != std::string_view::npos)
        return Variant::kSpecific;
      if (content.bytes().find(option + "f") != std::string_view::npos)
        variant = Variant::kFamily;
    }
  }
  return variant;
}

// Removes and returns the next word, string or punctuation mark of PTX text;
// empty at its end.
std::string_view TakeToken(std::string_view& text) {
  const auto skip_past = [&](std::string_view end, size_t from) {
    const size_t found = text.find(end, from);
    text.remove_prefix(found == std::string_view::npos ? text.size()
                                                       : found + end.size());
  };
  TakePrefix(text, "\xef\xbb\xbf");
  while (!text.empty()) {
    if (text.starts_with("//")) {
      skip_past("\n", 2);
    } else if (text.starts_with("/*")) {
      skip_past("*/", 2);
    } else if (absl::ascii_isspace(text[0])) {
      text.remove_prefix(1);
    } else {
      break;
    }
  }
  const std::string_view start = text;
  if (text.starts_with('"')) {
    skip_past("\"", 1);
  } else if (!text.empty()) {
    const auto end = std::ranges::find_if_not(text, [](char c) {
      return absl::ascii_isalnum(c) || c == '_' || c == '.';
    });
    text.remove_prefix(std::max<size_t>(end - text.begin(), 1));
  }
  return start.substr(0, start.size() - text.size());
}

std::optional<PtxVersion> TakePtxVersion(std::string_view& text) {
  if (TakeToken(text) != ".version") return std::nullopt;
  std::string_view number = TakeToken(text);
  const auto major = DigitsValue<uint16_t>(TakeField(number, '.'));
  const auto minor = DigitsValue<uint16_t>(number);
  if (!major || !minor) return std::nullopt;
  return PtxVersion{*major, *minor};
}

}  // namespace

bool IsCodeObject(std::string_view head) {
  return IsElfFor(kElfMachineAmdGpu, head);
}
bool IsCubin(std::string_view head) { return IsElfFor(kElfMachineCuda, head); }
bool IsPtx(std::string_view head) { return TakePtxVersion(head).has_value(); }

absl::StatusOr<Code> ReadCodeObject(Region image) {
  GPUTWIN_VALUE_OR_RETURN(
      header, image.Slice(0, kCodeHeadSize, "the code object's header"));
  const uint32_t flags = header.U32(48);
  Code code{.kind = Kind::kCodeObject, .vendor = Vendor::kAmd};
  if (header.U8(7) == kOsAbiAmdHsa) code.code_object_version = header.U8(8) + 2;
  if (code.code_object_version >= kCodeObjectVersionForGeneric)
    code.generic_version = static_cast<int>(flags >> 24);
  const AmdProcessor* const processor = FindAmdProcessorByElfMach(flags & 0xff);
  if (processor == nullptr) {
    code.target = absl::StrCat("amdgcn-0x", HexDigits(flags & 0xff));
    return code;
  }
  AmdTargetId id{.processor = std::string(processor->name)};
  // Older versions have no "any", and are refused whatever their features.
  if (code.code_object_version >= kOldestCodeObjectVersion) {
    // The loader ignores the bits where xnack is always on, as on gfx1250.
    if (processor->xnack) id.xnack = FeatureOf(flags >> 8);
    id.sramecc = FeatureOf(flags >> 10);
  }
  code.target = id.ToString();
  return code;
}

absl::StatusOr<Code> ReadCubin(Region image) {
  GPUTWIN_VALUE_OR_RETURN(cubin, ReadElf(image));
  // ABI version 8, of CUDA 12.8's newest targets and CUDA 13, moved both
  // fields.
  const bool is_new_abi = image.U8(8) >= 8;
  const uint32_t flags = image.U32(image.U8(4) == 1 ? 36 : 48);
  NvidiaTarget target{.sm = (is_new_abi ? flags >> 8 : flags) & 0xff};
  const bool is_specific = (flags & (is_new_abi ? 0x8 : 0x800)) != 0;
  target.variant =
      is_specific ? Variant::kSpecific : VariantInSections(cubin, target.sm);
  return Code{.kind = Kind::kCubin,
              .vendor = Vendor::kNvidia,
              .target = target.ToString()};
}

absl::StatusOr<Code> ReadPtx(Region image) {
  std::string_view text = image.bytes();
  const auto error = [&](const char* problem) {
    return image.Error(image.size() - text.size(), problem);
  };
  const std::optional<PtxVersion> version = TakePtxVersion(text);
  if (!version) return error("the PTX does not start with its .version");
  if (TakeToken(text) != ".target")
    return error("the PTX has no .target after its .version");
  absl::StatusOr<NvidiaTarget> target = ParseNvidiaTarget(TakeToken(text));
  if (!target.ok())
    return error("the PTX's .target is not a name such as sm_80");
  target->is_virtual = true;
  int64_t depth = 0;
  for (std::string_view token = TakeToken(text); !token.empty();
       token = TakeToken(text)) {
    if (token == "{" || token == "(") ++depth;
    if (token == "}" || token == ")") --depth;
  }
  if (depth != 0) return error("the PTX ends inside a function");
  return Code{.kind = Kind::kPtx,
              .vendor = Vendor::kNvidia,
              .target = target->ToString(),
              .ptx_version = *version};
}

absl::StatusOr<Code> ReadLabelledCode(std::string_view triple,
                                      std::string_view target, Region image) {
  const std::string_view head = image.bytes().substr(0, kCodeHeadSize);
  const absl::StatusOr<AmdTargetId> id = ParseAmdTargetId(target);
  if (IsCodeObject(head)) {
    GPUTWIN_VALUE_OR_RETURN(code, ReadCodeObject(image));
    if (!id.ok()) return code;
    const std::string built = code.target.substr(0, code.target.find(':'));
    if (FindAmdProcessor(built) != nullptr && built != id->processor) {
      return image.Error(0, absl::StrCat("the image labelled ", id->processor,
                                         " is a code object for ", built));
    }
    // The runtime chooses by the label.
    code.target = id->ToString();
    return code;
  }
  Code code;
  code.target =
      id.ok() ? id->ToString()
              : absl::CHexEscape(std::string(target.empty() ? triple : target));
  if (triple.find("-amd-") != std::string_view::npos)
    code.vendor = Vendor::kAmd;
  if (triple.starts_with("nvptx")) code.vendor = Vendor::kNvidia;
  if (head.starts_with(kBitcodeMagic)) code.kind = Kind::kBitcode;
  if (head.starts_with(kSpirvMagic) || triple.starts_with("spir"))
    code.kind = Kind::kSpirv;
  if (code.vendor == Vendor::kNvidia && IsCubin(head)) code.kind = Kind::kCubin;
  if (code.vendor == Vendor::kNvidia && IsPtx(image.bytes()))
    return ReadPtx(image);
  return code;
}

bool IsEmptyNvidiaCode(std::string_view image) {
  if (!IsCubin(image) && image.find(".target") != std::string_view::npos) {
    for (std::string_view token = TakeToken(image); !token.empty();
         token = TakeToken(image)) {
      if (token == ".entry" || token == ".func" || token == ".global" ||
          token == ".const") {
        return false;
      }
    }
    return true;
  }
  const absl::StatusOr<ObjectFile> cubin = ReadElf(Region(image));
  return cubin.ok() &&
         std::ranges::none_of(cubin->sections, [](const Section& section) {
           return section.name.starts_with(".text") ||
                  section.name.starts_with(".nv.global") ||
                  section.name == ".nv.constant3";
         });
}

}  // namespace gputwin
