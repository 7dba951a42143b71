#include "src/capture/readings.h"

#include <algorithm>

#include "src/abi/question.h"
#include "src/abi/registry.h"
#include "src/base/text.h"
#include "src/snapshot/used_memory.h"

namespace gputwin {
namespace {

void DropReading(const abi::Question& question, Answers& answers,
                 size_t part = 0) {
  const auto found = answers.find(question.Key(part));
  if (found == answers.end()) return;
  if (question.changes()) {
    answers.erase(found);
    return;
  }
  std::string& bytes = found->second.data;
  for (const abi::Member& member : question.members()) {
    if (member.changes && member.offset + member.size <= bytes.size())
      bytes.replace(member.offset, member.size, member.size, '\0');
  }
}

void DropFromListing(const abi::VendorLibrary& library, Listing& listing) {
  for (const abi::Question& question :
       abi::QuestionsOf(library, abi::Scope::kLibrary))
    DropReading(question, listing.answers);
  for (const abi::Question& question :
       abi::QuestionsOf(library, abi::Scope::kDevice)) {
    if (!question.changes() && question.row->members.empty()) continue;
    for (Answers& device : listing.devices) DropReading(question, device);
  }
  const size_t instances = abi::InstanceQuestions(library).size();
  for (const abi::Question& question :
       abi::QuestionsOf(library, abi::Scope::kInstance)) {
    for (Answers& device : listing.devices) {
      for (size_t i = 0; i < instances; ++i) DropReading(question, device, i);
    }
  }
  const std::string used = Cat(":", kUsedPart);
  for (Answers& device : listing.devices) {
    std::erase_if(device, [&](const auto& answer) {
      return answer.first.ends_with(used);
    });
  }
}

}  // namespace

void DropReadings(Snapshot& snapshot) {
  std::erase_if(snapshot.files, [](const auto& file) {
    const std::string_view name = BaseName(file.first);
    return std::ranges::count(kPciReadings, name) > 0 ||
           std::ranges::count(kMonitorReadings, name) > 0;
  });
  for (auto& [id, record] : snapshot.libraries) {
    const abi::VendorLibrary* library = abi::FindLibrary(id);
    if (library == nullptr) continue;
    DropFromListing(*library, record.listing);
    if (record.listing_as_set)
      DropFromListing(*library, *record.listing_as_set);
  }
}

}  // namespace gputwin
