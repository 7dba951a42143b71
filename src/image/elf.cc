#include "src/base/text.h"
#include "src/image/object_file.h"

namespace gputwin {
namespace {

constexpr uint32_t kSectionNull = 0;
constexpr uint32_t kSectionNoBits = 8;
constexpr uint32_t kSegmentLoad = 1;
constexpr uint32_t kSegmentDynamic = 2;
constexpr uint16_t kTypeRelocatable = 1;
constexpr uint16_t kIndexElsewhere = 0xffff;

enum DynamicTag : uint64_t {
  kEnd = 0,
  kNeeded = 1,
  kStrings = 5,
  kRpath = 15,
  kRunpath = 29
};

struct Segment {
  uint32_t type;
  uint64_t address;
  Region content;
};

// The two classes differ only in the width of a word, but for one field of a
// program header.
class Elf {
 public:
  static absl::StatusOr<Elf> Open(Region file) {
    if (!file.bytes().starts_with(kElfMagic))
      return file.Error(0, "this is not an ELF file");
    const Elf elf(file, file.U8(4) == 1 ? 4 : 8);
    GPUTWIN_RETURN_IF_ERROR(
        file.Slice(0, 40 + 3 * elf.word_, "the ELF header").status());
    if (file.U8(4) != 1 && file.U8(4) != 2)
      return file.Error(4, "the ELF class is neither 32 nor 64 bits");
    if (file.U8(5) != 1)
      return file.Error(5, "only little-endian ELF files are read");
    return elf;
  }

  uint64_t word() const { return word_; }
  uint64_t Word(Region region, uint64_t offset) const {
    return region.Number(offset, word_);
  }

  absl::StatusOr<std::vector<Segment>> Segments() const {
    const uint64_t size = Count(kSegmentSize);
    std::vector<Segment> segments;
    if (Count(kSegmentCount) == 0) return segments;
    if (size < 8 + 6 * word_)
      return file_.Error(24 + word_, "the program headers are too small");
    GPUTWIN_VALUE_OR_RETURN(
        table, file_.Table(Word(file_, 24 + word_), Count(kSegmentCount), size,
                           "the program header table"));
    for (uint64_t at = 0; at < table.size(); at += size) {
      const uint64_t bytes = Word(table, at + 4 * word_);
      if (bytes == 0) continue;
      GPUTWIN_VALUE_OR_RETURN(
          content, file_.Slice(Word(table, at + word_), bytes, "a segment"));
      segments.push_back({table.U32(at), Word(table, at + 2 * word_), content});
    }
    return segments;
  }

  absl::StatusOr<std::vector<Section>> Sections() const {
    const uint64_t start = Word(file_, 24 + 2 * word_);
    const uint64_t size = Count(kSectionSize);
    std::vector<Section> sections;
    if (start == 0) return sections;
    if (size < 16 + 6 * word_)
      return file_.Error(24 + 2 * word_, "the section headers are too small");
    // Numbers that do not fit the file's header are in the first section's.
    GPUTWIN_VALUE_OR_RETURN(first,
                            file_.Slice(start, size, "the section table"));
    uint64_t count = Count(kSectionCount);
    if (count == 0) count = Word(first, 8 + 3 * word_);
    uint64_t names_index = Count(kNamesIndex);
    if (names_index == kIndexElsewhere) names_index = first.U32(8 + 4 * word_);
    GPUTWIN_VALUE_OR_RETURN(
        table, file_.Table(start, count, size, "the section table"));
    if (names_index == 0 || names_index >= count)
      return table.Error(0, "no section holds the sections' names");
    GPUTWIN_VALUE_OR_RETURN(names, Content(table.From(names_index * size)));
    for (uint64_t at = 0; at < table.size(); at += size) {
      if (table.U32(at) >= names.size()) {
        return table.Error(at,
                           "a section's name lies outside the table of names");
      }
      GPUTWIN_VALUE_OR_RETURN(content, Content(table.From(at)));
      sections.push_back({names.Text(table.U32(at)), content});
    }
    return sections;
  }

 private:
  // The 16-bit fields that end the header.
  enum Field : uint64_t {
    kSegmentSize,
    kSegmentCount,
    kSectionSize,
    kSectionCount,
    kNamesIndex
  };

  Elf(Region file, uint64_t word) : file_(file), word_(word) {}

  uint16_t Count(Field field) const {
    return file_.U16(30 + 3 * word_ + 2 * field);
  }

  absl::StatusOr<Region> Content(Region header) const {
    const uint32_t type = header.U32(4);
    if (type == kSectionNull || type == kSectionNoBits || IsCubinMemory(type))
      return Region();
    return file_.Slice(Word(header, 8 + 2 * word_), Word(header, 8 + 3 * word_),
                       "a section");
  }

  // A relocatable cubin has types of its own for zeroed global, local and
  // shared memory, which take no room in the file.
  bool IsCubinMemory(uint32_t type) const {
    return file_.U16(18) == kElfMachineCuda &&
           (type == 0x70000007 || type == 0x70000009 || type == 0x7000000a ||
            type == 0x70000015);
  }

  Region file_;
  uint64_t word_;
};

Region AtAddress(const std::vector<Segment>& segments, uint64_t address) {
  for (const Segment& segment : segments) {
    if (segment.type == kSegmentLoad && address >= segment.address &&
        address - segment.address < segment.content.size()) {
      return segment.content.From(address - segment.address);
    }
  }
  return {};
}

absl::StatusOr<Dependencies> ReadDynamic(const Elf& elf, Region dynamic,
                                         const std::vector<Segment>& segments) {
  constexpr size_t kMostEntries = 4096;
  constexpr size_t kLongestText = 1 << 16;
  const uint64_t step = 2 * elf.word();
  Region strings;
  uint64_t end = 0;
  for (; elf.Word(dynamic, end) != kEnd; end += step) {
    if (end / step == kMostEntries) {
      return dynamic.Error(end,
                           "the dynamic segment has more than 4096 entries");
    }
    if (elf.Word(dynamic, end) == kStrings)
      strings = AtAddress(segments, elf.Word(dynamic, end + elf.word()));
  }
  Dependencies found;
  for (uint64_t at = 0; at < end; at += step) {
    const uint64_t tag = elf.Word(dynamic, at);
    if (tag != kNeeded && tag != kRpath && tag != kRunpath) continue;
    const uint64_t offset = elf.Word(dynamic, at + elf.word());
    if (offset >= strings.size())
      return dynamic.Error(at, "a dynamic entry's text lies outside the file");
    if (tag == kNeeded) {
      found.needed.emplace_back(strings.Text(offset));
      continue;
    }
    // As for the loader, the last entry of a kind counts.
    std::vector<std::string>& paths =
        tag == kRpath ? found.rpath : found.runpath;
    paths.clear();
    for (std::string_view text = strings.Text(offset, kLongestText);
         !text.empty();) {
      paths.emplace_back(TakeField(text, ':'));
    }
  }
  return found;
}

}  // namespace

absl::StatusOr<ObjectFile> ReadElf(Region file) {
  GPUTWIN_VALUE_OR_RETURN(elf, Elf::Open(file));
  GPUTWIN_VALUE_OR_RETURN(sections, elf.Sections());
  // A cubin ends with its program headers, and a file with no sections has
  // nothing else to show that it is cut short.
  if (sections.empty() || file.U16(18) == kElfMachineCuda) {
    GPUTWIN_RETURN_IF_ERROR(elf.Segments().status());
  }
  return ObjectFile{file.U16(16) != kTypeRelocatable, std::move(sections)};
}

absl::StatusOr<Dependencies> ReadDependencies(std::string_view elf_file) {
  GPUTWIN_VALUE_OR_RETURN(elf, Elf::Open(Region(elf_file)));
  GPUTWIN_VALUE_OR_RETURN(segments, elf.Segments());
  for (const Segment& segment : segments) {
    if (segment.type == kSegmentDynamic)
      return ReadDynamic(elf, segment.content, segments);
  }
  return Dependencies();
}

}  // namespace gputwin
