#include "fakes/builder/plan.h"

#include <algorithm>

#include "src/base/text.h"
#include "src/device/device.h"

namespace gputwin::builder {
namespace {

// An odd multiplier gives distinct numbers distinct, unlike-looking ids.
uint64_t Scrambled(uint64_t number) {
  return (number + 1) * 0x9e3779b97f4a7c15;
}

}  // namespace

std::string Card::address() const {
  return FormatPciAddress(domain, bus, slot, 0);
}

std::string Card::uuid() const {
  return Cat(BytesOf(Scrambled(number)), BytesOf(Scrambled(Scrambled(number))));
}

uint64_t AmdNode::unique_id() const { return Scrambled(card.number); }

std::vector<Card> Plan::CardsOf(Vendor vendor) const {
  std::vector<Card> own;
  std::ranges::copy_if(
      cards, std::back_inserter(own),
      [vendor](const Card& card) { return card.model.vendor == vendor; });
  return own;
}

std::string Plan::LibraryPath(std::string_view linux_path,
                              std::string_view dll) const {
  return system == System::kWindows ? Cat("C:\\Windows\\System32\\", dll)
                                    : std::string(linux_path);
}

void AddFile(Snapshot& snapshot, std::string path, std::string content) {
  snapshot.files.insert_or_assign(std::move(path),
                                  FileRecord{.content = std::move(content)});
}

void AddLink(Snapshot& snapshot, std::string path, std::string target) {
  snapshot.files.insert_or_assign(
      std::move(path), FileRecord{FileRecord::Kind::kLink, std::move(target)});
}

void AddFolder(Snapshot& snapshot, std::string path) {
  snapshot.files.insert_or_assign(std::move(path),
                                  FileRecord{FileRecord::Kind::kDirectory});
}

void AddDeviceNode(Snapshot& snapshot, std::string path, uint32_t mode,
                   uint32_t group, const std::string& error) {
  snapshot.files.insert_or_assign(std::move(path),
                                  FileRecord{.kind = FileRecord::Kind::kDevice,
                                             .access_error = error,
                                             .mode = mode,
                                             .owner = 0,
                                             .group = group});
}

LibraryRecord& AddLibrary(Snapshot& snapshot, std::string_view id,
                          const std::string& path,
                          std::initializer_list<const char*> start) {
  LibraryRecord& library = snapshot.libraries[std::string(id)];
  library.candidates = {path};
  library.mapped_files = {path};
  for (const char* function : start)
    library.listing.answers[function] = Answer::Status(0);
  return library;
}

}  // namespace gputwin::builder
