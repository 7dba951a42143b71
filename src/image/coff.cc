#include <algorithm>

#include "src/base/text.h"
#include "src/image/object_file.h"

namespace gputwin {
namespace {

constexpr std::string_view kPeSignature("PE\0\0", 4);
constexpr std::string_view kBigObjectClass =
    "\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8";
constexpr uint16_t kMachineAmd64 = 0x8664;
constexpr uint16_t kMachineArm64 = 0xaa64;
constexpr uint64_t kSectionHeaderSize = 40;

// A text file may start with "MZ" too, but has no NUL bytes.
bool IsPe(std::string_view head) {
  return head.starts_with("MZ") &&
         head.substr(0, 64).find('\0') != std::string_view::npos;
}

// The form with room for more than 65,279 sections.
bool IsBigObject(Region head) {
  return head.U32(0) == 0xffff0000 &&
         head.From(12).bytes().starts_with(kBigObjectClass);
}

struct Layout {
  uint64_t sections = 0;
  uint64_t section_count = 0;
  uint64_t symbols = 0;
  uint64_t symbols_size = 0;
};

absl::StatusOr<Layout> ReadLayout(Region file) {
  if (IsBigObject(file)) {
    GPUTWIN_VALUE_OR_RETURN(header, file.Slice(0, 56, "the COFF header"));
    return Layout{header.size(), header.U32(44), header.U32(48),
                  uint64_t{header.U32(52)} * 20};
  }
  uint64_t start = 0;
  if (IsPe(file.bytes())) {
    GPUTWIN_VALUE_OR_RETURN(stub, file.Slice(0, 64, "the DOS header"));
    GPUTWIN_VALUE_OR_RETURN(signature,
                            file.Slice(stub.U32(60), 4, "the PE signature"));
    if (signature.bytes() != kPeSignature)
      return signature.Error(0, "the PE signature is missing");
    start = stub.U32(60) + signature.size();
  }
  GPUTWIN_VALUE_OR_RETURN(header, file.Slice(start, 20, "the COFF header"));
  return Layout{start + header.size() + header.U16(16), header.U16(2),
                header.U32(8), uint64_t{header.U32(12)} * 18};
}

// A long name is a slash and an offset into the string table: decimal, or after
// a second slash in base 64.
std::string_view NameOf(Region header, Region strings) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string_view name = header.Text(0, 8);
  if (TakePrefix(name, "//")) {
    uint64_t offset = 0;
    for (const char digit : name)
      offset = offset * 64 + kDigits.find(digit) % 64;
    return strings.Text(offset);
  }
  if (TakePrefix(name, "/")) return strings.Text(DigitsValue(name).value_or(0));
  return name;
}

}  // namespace

bool IsCoff(std::string_view head) {
  const Region region(head);
  const bool is_object =
      (region.U16(0) == kMachineAmd64 || region.U16(0) == kMachineArm64) &&
      region.U16(16) == 0;
  return is_object || IsPe(head) || IsBigObject(region);
}

absl::StatusOr<ObjectFile> ReadCoff(Region file) {
  GPUTWIN_VALUE_OR_RETURN(layout, ReadLayout(file));
  GPUTWIN_VALUE_OR_RETURN(table,
                          file.Table(layout.sections, layout.section_count,
                                     kSectionHeaderSize, "the section table"));
  Region strings;
  if (layout.symbols != 0) {
    const uint64_t start = layout.symbols + layout.symbols_size;
    GPUTWIN_VALUE_OR_RETURN(
        whole,
        file.Slice(start, std::max(file.U32(start), 4U), "the string table"));
    strings = whole;
  }
  ObjectFile object{.is_linked = IsPe(file.bytes())};
  for (uint64_t at = 0; at < table.size(); at += kSectionHeaderSize) {
    const Region header = table.From(at);
    const uint32_t start = header.U32(20);
    GPUTWIN_VALUE_OR_RETURN(
        content,
        file.Slice(start, start == 0 ? 0 : header.U32(16), "a section"));
    // In a linked file, the size in memory leaves the padding out.
    const uint64_t size = object.is_linked ? header.U32(8) : content.size();
    object.sections.push_back(
        {NameOf(header, strings),
         Region(content.bytes().substr(0, size), content.file_offset())});
  }
  return object;
}

}  // namespace gputwin
